/* `motiond train`. */
#pragma once

/* `arguments[0]` is the command's name. Returns the exit status. */
int command_train(int count, char **arguments);

extern const char train_usage[];
