#include "store/jobs.h"

#include "util/clock.h"

enum { MOST_UNFINISHED = 1000 };

bool jobs_find(struct db *db, int64_t id, struct md_arena *arena, struct rows *job,
               struct md_error *error)
{
    return db_query(db, SQL("SELECT " JOB_COLUMNS " FROM job_log WHERE id = ?", db_integer(id)),
                    arena, job, error) &&
           (job->count || md_fail(error, MD_UNKNOWN, "there is no job %lld", (long long)id));
}

bool jobs_next(struct db *db, const char *kind, struct md_arena *scratch, int64_t *id,
               struct md_error *error)
{
    const struct cell *row;
    bool read =
        db_find(db,
                SQL("SELECT id FROM job_log WHERE ended IS NULL AND kind = ? ORDER BY id LIMIT 1",
                    db_text(kind)),
                scratch, &row, error);
    *id = row ? row->integer : 0;
    return read;
}

bool jobs_advance(struct db *db, int64_t id, double progress, bool *running, struct md_error *error)
{
    bool done = db_run(
        db,
        SQL("UPDATE job_log SET state = 'running', progress = ? WHERE id = ? AND ended IS NULL",
            db_real(progress), db_integer(id)),
        error);
    *running = done && db_changes(db);
    return done;
}

bool jobs_end(struct db *db, int64_t id, const char *state, const char *result, const char *cause,
              bool *ended, struct md_error *error)
{
    bool done = db_run(
        db,
        SQL("UPDATE job_log SET state = ?1, progress = iif(?1 = 'done', 1, progress), "
            "ended = ?2, result = ?3, cause = ?4 WHERE id = ?5 AND ended IS NULL",
            db_text(state), db_real(unix_time()), db_text(result), db_text(cause), db_integer(id)),
        error);
    *ended = done && db_changes(db);
    return done && db_run(db, SQL("DELETE FROM job_requests WHERE job = ?", db_integer(id)), error);
}

bool jobs_delete(struct db *db, int64_t id, struct md_error *error)
{
    return db_run(db, SQL("DELETE FROM job_log WHERE id = ?", db_integer(id)), error);
}

bool jobs_add(struct db *db, const char *kind, struct md_arena *scratch, int64_t *id,
              struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db,
                 SQL("INSERT INTO job_log (kind, state, created) SELECT ?1, 'queued', ?2 "
                     "WHERE (SELECT count(*) FROM job_log WHERE ended IS NULL AND kind = ?1) < ?3 "
                     "RETURNING id",
                     db_text(kind), db_real(unix_time()), db_integer(MOST_UNFINISHED)),
                 scratch, &row, error))
        return false;
    *id = row ? row->integer : 0;
    return row || md_fail(error, MD_BUSY, "%d jobs are waiting; try again later", MOST_UNFINISHED);
}

bool jobs_add_request(struct db *db, const char *kind, const char *document,
                      struct md_arena *scratch, int64_t *id, struct md_error *error)
{
    return jobs_add(db, kind, scratch, id, error) &&
           db_run(db,
                  SQL("INSERT INTO job_requests VALUES (?, ?)", db_integer(*id), db_text(document)),
                  error);
}

const struct cell *jobs_find_request(struct db *db, int64_t id, struct md_arena *arena,
                                     struct md_error *error)
{
    const struct cell *row;
    if (db_find(db, SQL("SELECT document FROM job_requests WHERE job = ?", db_integer(id)), arena,
                &row, error) &&
        !row)
        md_error_set(error, MD_UNKNOWN, "its request was deleted");
    return row;
}
