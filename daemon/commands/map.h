/* `motiond map`. */
#pragma once

/* `arguments[0]` is the command's name. Returns the exit status. */
int command_map(int count, char **arguments);

extern const char map_usage[];
