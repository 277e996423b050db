#include "commands/administer.h"
#include "commands/config.h"
#include "commands/options.h"
#include "util/words.h"

const char check_config_usage[] =
    "usage: motiond check-config [[--config] FILE]\n"
    "\n"
    "Checks a file of settings, by default the installed one, with its certificate and key.\n"
    "A mistake is named with its line, and the exit status is then 2.\n";

int command_check_config(int count, char **arguments)
{
    struct config config;
    struct md_error error;
    struct identity *identity;
    const char *file = NULL;
    if (!options_read(count, arguments, WORDS("config="), &file, &file, &error) ||
        !config_find_database(&config, file, NULL, &error) ||
        !(config.file || md_fail(&error, MD_UNKNOWN, "no settings are installed; name a file")) ||
        !config_prepare(&config, &identity, &error))
        return exit_with(EXIT_USAGE, &error);
    identity_release(identity);
    return printf("%s is valid\n", config.file) < 0;
}
