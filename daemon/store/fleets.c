#include "store/fleets.h"

#include "live/fleet.h"
#include "store/policies.h"
#include "util/clock.h"

const struct cell *fleets_find(struct db *db, const char *name, struct md_arena *arena,
                               struct md_error *error)
{
    const struct cell *row;
    if (db_find(db, SQL("SELECT document FROM fleets WHERE name = ?", db_text(name)), arena, &row,
                error) &&
        !row)
        md_error_set(error, MD_UNKNOWN, "there is no fleet named %s", name);
    return row;
}

bool fleets_put(struct db *db, const char *name, const char *policy, const char *document,
                struct md_arena *scratch, bool *created, struct md_error *error)
{
    const struct cell *row;
    if (!policies_check_usable(db, policy, scratch, error) ||
        !db_find(db, SQL("SELECT count(*), sum(name = ?) FROM fleets", db_text(name)), scratch,
                 &row, error))
        return false;
    *created = !row[1].integer;
    if (*created && row[0].integer >= MAX_FLEETS)
        return md_fail(error, MD_TOO_LARGE, "at most %d fleets are kept; delete one", MAX_FLEETS);
    return db_run(db,
                  SQL("INSERT OR REPLACE INTO fleets VALUES (?, ?, ?, ?)", db_text(name),
                      db_text(policy), db_real(unix_time()), db_text(document)),
                  error);
}

bool fleets_delete(struct db *db, const char *name, struct md_arena *scratch,
                   struct md_error *error)
{
    return fleets_find(db, name, scratch, error) &&
           db_run(db, SQL("DELETE FROM fleets WHERE name = ?", db_text(name)), error) &&
           db_run(db, SQL("DELETE FROM robot_places WHERE fleet = ?", db_text(name)), error) &&
           db_run(db, SQL("DELETE FROM current_runs WHERE fleet = ?", db_text(name)), error);
}
