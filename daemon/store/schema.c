#include "store/schema.h"

#include "base/scalar.h"

#include <stdio.h>

enum { APPLICATION_ID = 0x6D6F746E }; /* "motn" */

static const char initial[] = {
#include "sql/001_service.sql.inc"

#include "sql/001_arms.sql.inc"

#include "sql/001_fleets.sql.inc"
    0};

/* The schema's version is the number of these that have run. A released one never changes. */
static const char *const migrations[] = {initial};

bool schema_version(struct db *db, size_t *version, struct md_error *error)
{
    struct md_arena arena = {0};
    const struct cell *row;
    bool known =
        db_find(db,
                SQL("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                    "FROM pragma_application_id, pragma_user_version"),
                &arena, &row, error);
    if (known && row[0].integer != APPLICATION_ID &&
        (row[0].integer || row[1].integer || row[2].integer))
        known =
            md_fail(error, MD_IMPOSSIBLE, "it is another program's database; choose another file");
    *version = known ? (size_t)row[1].integer : 0;
    md_arena_free(&arena);
    return known && (*version <= MD_COUNT(migrations) ||
                     md_fail(error, MD_IMPOSSIBLE,
                             "its schema is version %zu, and this motiond knows up to %zu; run a "
                             "newer motiond",
                             *version, MD_COUNT(migrations)));
}

bool schema_is_current(size_t version)
{
    return version == MD_COUNT(migrations);
}

bool schema_prepare(struct db *db, struct md_error *error)
{
    size_t version;
    if (!schema_version(db, &version, error) ||
        (version == 0 && !db_script(db, "PRAGMA auto_vacuum = INCREMENTAL", error)) ||
        !db_script(db,
                   "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                   "PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY;"
                   "PRAGMA secure_delete = FAST",
                   error))
        return false;
    for (; version < MD_COUNT(migrations); version++) {
        char finish[128];
        snprintf(finish, sizeof finish,
                 "PRAGMA application_id = %d; PRAGMA user_version = %zu; COMMIT", APPLICATION_ID,
                 version + 1);
        if (!db_script(db, "BEGIN IMMEDIATE", error) ||
            !db_script(db, migrations[version], error) || !db_script(db, finish, error))
            return md_fail_in(error, "migration %zu", version + 1);
    }
    return true;
}
