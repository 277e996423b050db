/*
 * What processes tell each other through locks on the database file, apart from SQLite's own. They
 * end with their process. Close the descriptor after every connection, since closing any descriptor
 * of a file drops SQLite's locks on it.
 */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* A new file is for its owner and group alone. If root makes it, they are those of its folder. */
bool lock_open(const char *database, bool create, int *lock, struct md_error *error);

/* `lock` may be -1. */
void lock_close(int lock);

/* One process has a database: two daemons would each decide from a memory of their own. */
bool lock_claim(int lock, struct md_error *error);

/* The daemon says how many changes of tokens it has taken in: 0 before it first reads them. */
void lock_announce_tokens(int lock, int64_t changes);

/* Waits, for some seconds, until no daemon is behind that count. */
bool lock_await_tokens(int lock, int64_t changes, struct md_error *error);
