/* `motiond simulate`. */
#pragma once

/* `arguments[0]` is the command's name. Returns the exit status. */
int command_simulate(int count, char **arguments);

extern const char simulate_usage[];
