#include "store/logs.h"

#include "store/jobs.h"
#include "store/lessons.h"
#include "util/clock.h"

enum { SAME_ID, SAME_JOB, SAME_RESULT };

static bool find_same(struct db *db, const struct stored_log *log, struct md_arena *scratch,
                      const struct cell **row, struct md_error *error)
{
    return db_find(db,
                   SQL("SELECT l.id, job, l.result "
                       "FROM torque_logs AS l INDEXED BY torque_logs_by_digest "
                       "LEFT JOIN job_log ON job_log.id = job WHERE digest = ?1 AND arm = ?2 "
                       "AND mechanics = ?3 AND plan IS ?4 AND (?5 = 0 OR revision = ?5) "
                       "AND coalesce(outcome = 'done', state IN ('queued', 'running'))",
                       db_text(log->digest), db_text(log->arm), db_text(log->mechanics),
                       db_text(log->plan), db_integer(log->revision)),
                   scratch, row, error);
}

bool logs_find_same(struct db *db, struct stored_log *log, struct md_arena *scratch,
                    struct md_error *error)
{
    const struct cell *row;
    if (!find_same(db, log, scratch, &row, error))
        return false;
    log->id = row ? row[SAME_ID].integer : 0;
    return true;
}

/* For a log that is applied, and whose job was deleted since. */
static bool restore_job(struct db *db, const struct cell *same, struct md_arena *scratch,
                        int64_t *job, struct md_error *error)
{
    return jobs_add(db, "feedback", scratch, job, error) &&
           jobs_end(db, *job, "done", same[SAME_RESULT].text, NULL, &(bool){0}, error) &&
           db_run(
               db,
               SQL("UPDATE torque_logs SET job = ? WHERE id = ?", db_integer(*job), same[SAME_ID]),
               error);
}

bool logs_add(struct db *db, struct stored_log *log, struct md_arena *scratch, int64_t *job,
              struct md_error *error)
{
    const struct cell *row;
    if (!find_same(db, log, scratch, &row, error))
        return false;
    if (row) {
        *job = row[SAME_JOB].integer;
        return *job || restore_job(db, row, scratch, job, error);
    }
    if (log->id)
        return md_fail(error, MD_CONFLICT,
                       "the same log was undone meanwhile; send the request again");
    if (!jobs_add(db, "feedback", scratch, job, error) ||
        !db_find(db,
                 SQL("INSERT INTO torque_logs SELECT NULL, ?1, ?2, ?3, ?4, nullif(?5, 0), ?6, "
                     "?7, ?8, ?9, NULL, NULL WHERE ?4 IS NULL OR EXISTS (SELECT 1 "
                     "FROM plan_revisions WHERE plan = ?4 AND revision = ?5) RETURNING id",
                     db_text(log->arm), db_text(log->load), db_text(log->mechanics),
                     db_text(log->plan), db_integer(log->revision), db_integer(*job),
                     db_real(unix_time()), db_integer(log->samples), db_text(log->digest)),
                 scratch, &row, error))
        return false;
    return row ? db_run(db,
                        SQL("INSERT INTO log_samples VALUES (?, ?, ?, ?)", *row, db_text(log->arm),
                            db_text(log->load), log->blob),
                        error)
               : md_fail(error, MD_UNKNOWN, "plan %s was deleted meanwhile", log->plan);
}

bool logs_of_job(struct db *db, int64_t job, struct md_arena *arena, struct stored_log *log,
                 struct md_error *error)
{
    const struct cell *row;
    if (!db_find(
            db,
            SQL("SELECT id, l.arm, l.load, mechanics, plan, revision, samples, digest, contents "
                "FROM torque_logs AS l JOIN log_samples ON log = id WHERE job = ?",
                db_integer(job)),
            arena, &row, error))
        return false;
    if (!row)
        return md_fail(error, MD_UNKNOWN, "its log was deleted");
    *log =
        (struct stored_log){row[0].integer, row[1].text,    row[2].text, row[3].text, row[4].text,
                            row[5].integer, row[6].integer, row[7].text, row[8]};
    return true;
}

bool logs_mark_applied(struct db *db, int64_t id, const char *result, struct md_error *error)
{
    return db_run(db,
                  SQL("UPDATE torque_logs SET outcome = 'done', result = ? WHERE id = ?",
                      db_text(result), db_integer(id)),
                  error);
}

const char *logs_find_recent(struct db *db, const char *arm, int64_t id, struct md_arena *arena,
                             struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db,
                 SQL("SELECT l.load, log FROM torque_logs AS l LEFT JOIN log_samples ON log = id "
                     "WHERE id = ? AND l.arm = ?",
                     db_integer(id), db_text(arm)),
                 arena, &row, error))
        return NULL;
    if (!row)
        md_error_set(error, MD_UNKNOWN, "arm %s has no log %lld", arm, (long long)id);
    else if (!row[1].integer)
        md_error_set(error, MD_CONFLICT,
                     "log %lld is undone already, or older than the %d that can be rolled back; "
                     "choose a later one, or reset the arm's learning",
                     (long long)id, RECENT_LOGS);
    return row && row[1].integer ? row[0].text : NULL;
}
