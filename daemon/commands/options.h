/* What the commands share: their options, and whole files. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "util/buffer.h"

enum { EXIT_USAGE = 2, MAX_OPTIONS = 24 };

/*
 * Each name, up to a NULL, is a long option that takes a value if the name ends in '='. An option
 * that is not given leaves its value NULL. `operand` takes one plain argument, unless it is NULL.
 */
bool options_read(int count, char **arguments, const char *const *names, const char **values,
                  const char **operand, struct md_error *error);

/* Likewise, but any number of plain arguments are moved to the end, from `*first_operand` on. */
bool options_read_all(int count, char **arguments, const char *const *names, const char **values,
                      int *first_operand, struct md_error *error);

/* Logs the error, and returns the status. */
int exit_with(int status, const struct md_error *error);

/* The text lives in `arena`. For these three, "-" is standard input or output. */
bool file_read(const char *path, struct md_arena *arena, const char **text, struct md_error *error);

/* Likewise, for any bytes. A NUL follows them. */
bool file_read_bytes(const char *path, struct md_arena *arena, const char **bytes, size_t *size,
                     struct md_error *error);

bool file_write(const char *path, const struct buffer *contents, struct md_error *error);
