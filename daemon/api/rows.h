/* Rows of the database as replies. */
#pragma once

#include "http/call.h"

/*
 * Writes a row as an object of its columns, less those that are NULL. A column named "KEY json"
 * holds JSON text.
 */
void write_row(struct buffer *out, const struct rows *rows, size_t row);

bool read_page_limit(struct call *call, int64_t *limit);

/*
 * Answers with `limit` rows at most, whose first column is their key. The next page starts after
 * the last of them if there are more, and otherwise after `next`, unless that is NULL.
 */
struct next reply_with_rows(struct call *call, const char *collection, const struct rows *rows,
                            size_t limit, const struct cell *next);

/*
 * Answers with one page of a collection. The query's first column is its key, in order. It takes
 * the key to start after as ?1 (NULL at first) and a limit as ?2; and the path's name, if any, as
 * ?3.
 */
struct next reply_with_page(struct call *call, const char *collection, const char *sql);
