/* One thread's connection to the database. Results are copied out, so no statement stays open. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <math.h>
#include <sqlite3.h>
#include <stdint.h>

/* A NULL cell has NULL text, an integer of 0 and a real of NaN. */
struct cell {
    int type; /* SQLITE_INTEGER and so on */
    int64_t integer;
    double real;      /* also set for an integer */
    const char *text; /* or a blob's bytes, which are aligned for doubles */
    size_t size;
};

static inline struct cell db_integer(int64_t value)
{
    return (struct cell){.type = SQLITE_INTEGER, .integer = value};
}

/* NULL unless finite. */
static inline struct cell db_real(double value)
{
    return (struct cell){.type = isfinite(value) ? SQLITE_FLOAT : SQLITE_NULL, .real = value};
}

/* NULL for NULL. */
static inline struct cell db_text(const char *text)
{
    return (struct cell){.type = text ? SQLITE_TEXT : SQLITE_NULL, .text = text};
}

static inline struct cell db_blob(const void *bytes, size_t size)
{
    return (struct cell){.type = SQLITE_BLOB, .text = bytes, .size = size};
}

/* Statements are cached by the address of their text, so `sql` must be a constant. */
struct statement {
    const char *sql;
    const struct cell *parameters; /* one for each that the text has, and then one of type 0 */
};
#define SQL(text, ...)                                                                             \
    ((struct statement){text, (const struct cell[]){__VA_ARGS__ __VA_OPT__(, ){0}}})

struct rows {
    size_t count, columns;
    const char **names;
    struct cell *cells;
};

static inline const struct cell *row_at(const struct rows *rows, size_t row)
{
    return &rows->cells[row * rows->columns];
}

struct db;

/* The file must exist, and may be empty. NULL on failure. */
struct db *db_open(const char *path, bool writes, struct md_error *error);
void db_close(struct db *db);

bool db_run(struct db *db, struct statement statement, struct md_error *error);

/* Runs text that is not cached, and may hold several statements. */
bool db_script(struct db *db, const char *sql, struct md_error *error);

/* The rows live in `arena`. */
bool db_query(struct db *db, struct statement statement, struct md_arena *arena, struct rows *rows,
              struct md_error *error);

/* Likewise, for the first row only. `*row` is NULL if there is none. */
bool db_find(struct db *db, struct statement statement, struct md_arena *arena,
             const struct cell **row, struct md_error *error);

/* The whole number that starts the first row, which must exist. */
bool db_number(struct db *db, struct statement statement, int64_t *number, struct md_error *error);

/* How many rows the last statement changed. */
int64_t db_changes(const struct db *db);

bool db_in_transaction(const struct db *db);

/* Between transactions: empties the WAL into the database if it is long. */
void db_checkpoint(struct db *db);
bool db_needs_checkpoint(const struct db *db);

/* The size of the WAL, if a reader kept the last checkpoint from finishing; or else 0. */
int64_t db_pinned_bytes(const struct db *db);

/* Of the database and its WAL, on the disk. */
int64_t db_file_bytes(const struct db *db);
