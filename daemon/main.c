#include "base/scalar.h"
#include "commands/administer.h"
#include "commands/map.h"
#include "commands/plan.h"
#include "commands/serve.h"
#include "commands/simulate.h"
#include "commands/train.h"

#include <sodium.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *summary, *usage;
    int (*run)(int count, char **arguments);
} commands[] = {
    {"serve", "serve the REST API", serve_usage, command_serve},
    {"plan", "time a path, from files", plan_usage, command_plan},
    {"train", "train a policy, into an ONNX file", train_usage, command_train},
    {"simulate", "score policies on scenario files", simulate_usage, command_simulate},
    {"map", "turn a ROS or Moving AI map into walls", map_usage, command_map},
    {"token", "create, list and revoke bearer tokens", token_usage, command_token},
    {"backup", "copy the database, even while it is served", backup_usage, command_backup},
    {"restore", "put a backup in the database's place", restore_usage, command_restore},
    {"check-config", "check a file of settings", check_config_usage, command_check_config},
};

static bool is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static void print_usage(FILE *out)
{
    fputs("usage: motiond COMMAND [--help]\n       motiond --version\n\n", out);
    for (size_t i = 0; i < MD_COUNT(commands); i++)
        fprintf(out, "  %-14s%s\n", commands[i].name, commands[i].summary);
}

int main(int count, char **arguments)
{
    const char *first = count > 1 ? arguments[1] : "";
    if (strcmp(first, "--version") == 0)
        return puts(PACKAGE_STRING) < 0;
    if (is_help(first)) {
        print_usage(stdout);
        return 0;
    }
    if (sodium_init() < 0) {
        fputs("motiond: cannot start libsodium\n", stderr);
        return 1;
    }
    for (size_t i = 0; i < MD_COUNT(commands); i++)
        if (strcmp(first, commands[i].name) == 0)
            return is_help(arguments[count - 1]) ? fputs(commands[i].usage, stdout) < 0
                                                 : commands[i].run(count - 1, arguments + 1);
    if (*first)
        fprintf(stderr, "motiond: %s is not a command\n", first);
    print_usage(stderr);
    return 2;
}
