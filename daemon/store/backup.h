/* Whole copies of a database. Each is checked and synced before it gets its name. */
#pragma once

#include "base/error.h"

#include <limits.h>

/* It reads one moment of the database, which a daemon may be serving. `copy` must not exist. */
bool backup_make(const char *database, const char *copy, struct md_error *error);

/*
 * No daemon may be serving `database`. What was there is kept, under the name left in `former`,
 * which is empty if there was nothing.
 */
bool backup_restore(const char *copy, const char *database, char former[PATH_MAX],
                    struct md_error *error);
