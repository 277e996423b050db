#include "store/backup.h"
#include "commands/administer.h"
#include "commands/config.h"
#include "commands/options.h"
#include "util/log.h"
#include "util/words.h"

#include <stdlib.h>

const char backup_usage[] =
    "usage: motiond backup FILE [--config FILE] [--db FILE]\n"
    "\n"
    "Copies one moment of the database to a new FILE, and checks it. The daemon may be serving.\n"
    "\n" DATABASE_OPTIONS;

const char restore_usage[] =
    "usage: motiond restore FILE [--config FILE] [--db FILE]\n"
    "\n"
    "Checks the backup FILE, and puts a copy in the database's place. The daemon must be stopped.\n"
    "The database that was there is kept beside it.\n"
    "\n" DATABASE_OPTIONS;

static bool read_options(int count, char **arguments, struct config *config, const char **copy,
                         struct md_error *error)
{
    const char *values[2] = {0};
    *copy = NULL;
    return options_read(count, arguments, WORDS("config=", "db="), values, copy, error) &&
           (*copy || md_fail(error, MD_MALFORMED, "name the backup's file; see motiond %s --help",
                             arguments[0])) &&
           config_find_database(config, values[0], values[1], error);
}

int command_backup(int count, char **arguments)
{
    struct config config;
    struct md_error error;
    const char *copy;
    if (!read_options(count, arguments, &config, &copy, &error))
        return exit_with(EXIT_USAGE, &error);
    return backup_make(config.database, copy, &error) ? EXIT_SUCCESS
                                                      : exit_with(EXIT_FAILURE, &error);
}

int command_restore(int count, char **arguments)
{
    struct config config;
    struct md_error error;
    const char *copy;
    char former[PATH_MAX];
    if (!read_options(count, arguments, &config, &copy, &error))
        return exit_with(EXIT_USAGE, &error);
    if (!backup_restore(copy, config.database, former, &error))
        return exit_with(EXIT_FAILURE, &error);
    if (*former)
        log_at(LOG_INFO, "the database that was there is now %s", former);
    return EXIT_SUCCESS;
}
