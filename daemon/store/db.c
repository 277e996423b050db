#include "store/db.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_STATEMENTS = 128, LOCK_WAIT_MS = 2000, PAGE_BYTES = 4096, CHECKPOINT_PAGES = 1000 };

struct db {
    sqlite3 *handle;
    bool writes;
    int wal_pages, pinned_pages;
    size_t cached;
    struct {
        const char *sql;
        sqlite3_stmt *compiled;
    } cache[MOST_STATEMENTS];
};

static bool fail(const struct db *db, struct md_error *error)
{
    int code = sqlite3_errcode(db->handle);
    if (code == SQLITE_NOMEM)
        return md_fail_memory(error);
    if (code == SQLITE_BUSY || code == SQLITE_LOCKED)
        return md_fail(error, MD_BUSY, "another program holds the database's lock; try again");
    const char *message = sqlite3_errmsg(db->handle);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return md_fail(error, MD_INTERNAL, "the database is damaged (%s); restore a backup",
                       message);
    int cause = sqlite3_system_errno(db->handle);
    if (code == SQLITE_CANTOPEN && cause)
        return md_fail(error, MD_INTERNAL, "database: %s: %s", message, strerror(cause));
    bool disk = code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_READONLY;
    return md_fail(error, disk && db->writes ? MD_NOT_STORED : MD_INTERNAL, "database: %s%s",
                   message, disk ? "; check the disk and its free space" : "");
}

/* This takes the place of SQLite's own checkpoints, which would delay a commit's replies. */
static int note_commit(void *db, sqlite3 *handle, const char *name, int pages)
{
    (void)handle, (void)name;
    ((struct db *)db)->wal_pages = pages;
    return SQLITE_OK;
}

struct db *db_open(const char *path, bool writes, struct md_error *error)
{
    struct db *db = calloc(1, sizeof *db);
    if (!db) {
        (void)md_fail_memory(error);
        return NULL;
    }
    db->writes = writes;
    int mode = writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(path, &db->handle, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        fail(db, error);
        db_close(db);
        return NULL;
    }
    /* Other users can read a stopped daemon's database only while its WAL files exist. */
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    sqlite3_busy_timeout(db->handle, LOCK_WAIT_MS);
    sqlite3_wal_hook(db->handle, note_commit, db);
    return db;
}

void db_close(struct db *db)
{
    if (!db)
        return;
    for (size_t i = 0; i < db->cached; i++)
        sqlite3_finalize(db->cache[i].compiled);
    sqlite3_close(db->handle);
    free(db);
}

static sqlite3_stmt *compile(struct db *db, const char *sql)
{
    for (size_t i = 0; i < db->cached; i++)
        if (db->cache[i].sql == sql)
            return db->cache[i].compiled;
    sqlite3_stmt *compiled;
    if (sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &compiled, NULL) !=
        SQLITE_OK)
        return NULL;
    if (db->cached == MOST_STATEMENTS)
        sqlite3_finalize(db->cache[--db->cached].compiled);
    db->cache[db->cached].sql = sql;
    return db->cache[db->cached++].compiled = compiled;
}

static int bind_cell(sqlite3_stmt *compiled, int index, const struct cell *cell)
{
    switch (cell->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(compiled, index, cell->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(compiled, index, cell->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(compiled, index, cell->text, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(compiled, index, cell->text, cell->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(compiled, index);
    }
}

static sqlite3_stmt *prepare(struct db *db, struct statement statement)
{
    sqlite3_stmt *compiled = compile(db, statement.sql);
    for (int i = 0; compiled && statement.parameters[i].type; i++)
        if (bind_cell(compiled, i + 1, &statement.parameters[i]) != SQLITE_OK)
            return NULL;
    return compiled;
}

bool db_run(struct db *db, struct statement statement, struct md_error *error)
{
    sqlite3_stmt *compiled = prepare(db, statement);
    bool done = (compiled && sqlite3_step(compiled) == SQLITE_DONE) || fail(db, error);
    sqlite3_reset(compiled);
    return done;
}

bool db_script(struct db *db, const char *sql, struct md_error *error)
{
    return sqlite3_exec(db->handle, sql, NULL, NULL, NULL) == SQLITE_OK || fail(db, error);
}

static bool copy_cell(sqlite3_stmt *compiled, int column, struct md_arena *arena, struct cell *cell)
{
    *cell = (struct cell){.type = sqlite3_column_type(compiled, column), .real = NAN};
    if (cell->type == SQLITE_INTEGER || cell->type == SQLITE_FLOAT) {
        cell->integer = sqlite3_column_int64(compiled, column);
        cell->real = sqlite3_column_double(compiled, column);
    } else if (cell->type != SQLITE_NULL) {
        bool text = cell->type == SQLITE_TEXT;
        const void *bytes = text ? (const void *)sqlite3_column_text(compiled, column)
                                 : sqlite3_column_blob(compiled, column);
        cell->size = (size_t)sqlite3_column_bytes(compiled, column);
        if (bytes || !(text || cell->size))
            cell->text = md_arena_copy(arena, bytes, cell->size + text);
        return cell->text;
    }
    return true;
}

static bool copy_row(sqlite3_stmt *compiled, struct md_arena *arena, struct rows *rows)
{
    size_t used = rows->count * rows->columns;
    rows->cells =
        md_arena_extend(arena, rows->cells, rows->count++, rows->columns * sizeof *rows->cells);
    if (!rows->cells)
        return false;
    for (size_t column = 0; column < rows->columns; column++)
        if (!copy_cell(compiled, (int)column, arena, &rows->cells[used + column]))
            return false;
    return true;
}

static bool copy_names(sqlite3_stmt *compiled, struct md_arena *arena, struct rows *rows)
{
    rows->names = MD_NEW(arena, const char *, rows->columns);
    for (size_t column = 0; rows->names && column < rows->columns; column++) {
        const char *name = sqlite3_column_name(compiled, (int)column);
        rows->names[column] = name ? md_arena_text(arena, name) : NULL;
        if (!rows->names[column])
            return false;
    }
    return rows->names;
}

bool db_query(struct db *db, struct statement statement, struct md_arena *arena, struct rows *rows,
              struct md_error *error)
{
    sqlite3_stmt *compiled = prepare(db, statement);
    if (!compiled)
        return fail(db, error);
    *rows = (struct rows){.columns = (size_t)sqlite3_column_count(compiled)};
    int code = SQLITE_OK;
    bool copied = copy_names(compiled, arena, rows);
    while (copied && (code = sqlite3_step(compiled)) == SQLITE_ROW)
        copied = copy_row(compiled, arena, rows);
    bool done = copied ? code == SQLITE_DONE || fail(db, error) : md_fail_memory(error);
    sqlite3_reset(compiled);
    return done;
}

bool db_find(struct db *db, struct statement statement, struct md_arena *arena,
             const struct cell **row, struct md_error *error)
{
    struct rows rows = {0};
    bool done = db_query(db, statement, arena, &rows, error);
    *row = done && rows.count ? rows.cells : NULL;
    return done;
}

bool db_number(struct db *db, struct statement statement, int64_t *number, struct md_error *error)
{
    sqlite3_stmt *compiled = prepare(db, statement);
    bool found = (compiled && sqlite3_step(compiled) == SQLITE_ROW) || fail(db, error);
    *number = found ? sqlite3_column_int64(compiled, 0) : 0;
    sqlite3_reset(compiled);
    return found;
}

int64_t db_changes(const struct db *db)
{
    return sqlite3_changes64(db->handle);
}

bool db_in_transaction(const struct db *db)
{
    return !sqlite3_get_autocommit(db->handle);
}

bool db_needs_checkpoint(const struct db *db)
{
    return db->wal_pages >= CHECKPOINT_PAGES;
}

/* It never runs on a WAL that is wholly copied, where it could race with another process's write.
 */
void db_checkpoint(struct db *db)
{
    int pages, copied;
    if (!db_needs_checkpoint(db)) {
        db->pinned_pages = 0;
        return;
    }
    if (sqlite3_wal_checkpoint_v2(db->handle, "main", SQLITE_CHECKPOINT_PASSIVE, &pages, &copied) !=
        SQLITE_OK)
        return;
    db->wal_pages = db->pinned_pages = copied < pages ? pages : 0;
}

int64_t db_pinned_bytes(const struct db *db)
{
    return (int64_t)db->pinned_pages * PAGE_BYTES;
}

static int64_t size_of(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_size : 0;
}

int64_t db_file_bytes(const struct db *db)
{
    const char *path = sqlite3_db_filename(db->handle, "main");
    return *path ? size_of(path) + size_of(sqlite3_filename_wal(path)) : 0;
}
