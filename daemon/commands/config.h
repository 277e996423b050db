/* The daemon's settings, from their defaults, a file and the command line. */
#pragma once

#include "http/peers.h"
#include "store/retention.h"

#include <limits.h>

enum { SETTING_COUNT = 9 };

/* A path that is not set is empty. */
struct config {
    char listen[PATH_MAX], database[PATH_MAX], tls_certificate[PATH_MAX], tls_key[PATH_MAX];
    bool plain_http;
    struct retention_limits retention;
    struct peer_limits peers;

    const char *file;         /* that was read, or NULL */
    int lines[SETTING_COUNT]; /* where it gave each setting, or 0 */
};

/* What the command line gave: --config, and then an option for each setting. Each may be NULL. */
struct config_options {
    const char *values[1 + SETTING_COUNT];
};

extern const char *const config_option_names[];

/*
 * With neither --config nor --db, the installed file is read, if there is one. An error names the
 * file and the line.
 */
bool config_load(struct config *config, const struct config_options *options,
                 struct md_error *error);

/* Likewise, for a command that takes only those two options. */
bool config_find_database(struct config *config, const char *file, const char *database,
                          struct md_error *error);

/* Whether the settings allow a listener on loopback, or beyond it. */
bool config_check_exposure(const struct config *config, bool loopback, struct md_error *error);

/* Checks the settings together, as serving needs them. `*identity` is NULL for plain HTTP. */
bool config_prepare(const struct config *config, struct identity **identity,
                    struct md_error *error);

/* Fails if `next` changes what only a restart can. */
bool config_check_reload(const struct config *config, const struct config *next,
                         struct md_error *error);
