/* The commands that look after a daemon. `arguments[0]` is the name. Each returns its exit status.
 */
#pragma once

int command_token(int count, char **arguments);
int command_backup(int count, char **arguments);
int command_restore(int count, char **arguments);
int command_check_config(int count, char **arguments);

extern const char token_usage[], backup_usage[], restore_usage[], check_config_usage[];

#define DATABASE_OPTIONS                                                                           \
    "  --config FILE  take the database from these settings\n"                                     \
    "  --db FILE      the database (default: that of the installed settings, or motiond.db)\n"
