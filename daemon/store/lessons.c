#include "store/lessons.h"

#include "store/blob.h"
#include "util/clock.h"

/* One statement reads both parts, so that they are of the same moment. */
bool lessons_load(struct db *db, const struct loaded_arm *arm, const char *plan,
                  struct md_arena *arena, struct lessons *lessons, struct md_error *error)
{
    enum { ARM_LOG, LOGS, EPOCH, BELIEF, PLAN_LOG, RULED_OUT, RESIDUAL };
    const struct cell *row;
    *lessons = (struct lessons){0};
    if (!arm->name || !md_arm_limits_torque(&arm->model))
        return true;
    if (!db_find(db,
                 SQL("SELECT a.log, logs, a.epoch, belief, p.log, ruled_out, "
                     "iif(a.epoch = p.epoch, residual, NULL) FROM (SELECT 1) "
                     "LEFT JOIN arm_lessons AS a ON ?4 AND a.log = (SELECT max(log) "
                     "FROM arm_lessons WHERE arm = ?1 AND mechanics = ?2) "
                     "LEFT JOIN plan_lessons AS p ON p.log = (SELECT max(log) FROM plan_lessons "
                     "WHERE plan = ?3)",
                     db_text(arm->name), db_text(arm->mechanics.text), db_text(plan),
                     db_integer(arm->learns)),
                 arena, &row, error))
        return false;
    *lessons = (struct lessons){.logs = row[LOGS].integer,
                                .epoch = row[EPOCH].integer,
                                .arm_log = row[ARM_LOG].integer,
                                .plan_log = row[PLAN_LOG].integer};
    return (!lessons->logs ||
            belief_unpack(&row[BELIEF], &arm->model, &lessons->knowledge.belief, error)) &&
           memory_unpack(&row[RESIDUAL], &arm->model, arena, &lessons->knowledge.memory, error) &&
           ceiling_unpack(&row[RULED_OUT], &lessons->ruled_out, error);
}

/* The logs of this arm and load that are too old to roll back to, and still have their samples. */
#define OLD_LOGS                                                                                   \
    "(SELECT log FROM log_samples WHERE arm = ?1 AND load = ?2 AND log <= ?3 ORDER BY log DESC "   \
    "LIMIT -1 OFFSET ?4)"

/*
 * An old log's lessons are the state to which the next can be rolled back, so it is those before
 * that go.
 */
static bool prune(struct db *db, int64_t log, const struct loaded_arm *arm, struct md_error *error)
{
    static const char *const steps[] = {
        "DELETE FROM arm_lessons WHERE log IN (SELECT older.log FROM arm_lessons AS old "
        "JOIN arm_lessons AS older USING (arm, mechanics) WHERE older.log < old.log "
        "AND old.log IN " OLD_LOGS ")",
        "DELETE FROM plan_lessons WHERE log IN (SELECT older.log FROM plan_lessons AS old "
        "JOIN plan_lessons AS older USING (plan) WHERE older.log < old.log AND old.log IN " OLD_LOGS
        ")",
        "DELETE FROM log_samples WHERE log IN " OLD_LOGS};
    bool done = true;
    for (size_t i = 0; done && i < MD_COUNT(steps); i++)
        done = db_run(db,
                      SQL(steps[i], db_text(arm->name), db_text(arm->load), db_integer(log),
                          db_integer(RECENT_LOGS)),
                      error);
    return done;
}

bool lessons_add(struct db *db, int64_t log, const struct loaded_arm *arm, const char *plan,
                 const struct lessons *lessons, struct md_arena *scratch, struct md_error *error)
{
    struct cell belief, ruled_out, residual;
    if (log == lessons->arm_log &&
        !(belief_pack(&lessons->knowledge.belief, &arm->model, scratch, &belief, error) &&
          db_run(db,
                 SQL("INSERT INTO arm_lessons VALUES (?, ?, ?, ?, ?, ?, ?)", db_integer(log),
                     db_text(arm->name), db_text(arm->load), db_text(arm->mechanics.text),
                     db_integer(lessons->logs), db_integer(lessons->epoch), belief),
                 error)))
        return false;
    if (log == lessons->plan_log &&
        !(ceiling_pack(&lessons->ruled_out, scratch, &ruled_out, error) &&
          memory_pack(lessons->knowledge.memory, &arm->model, scratch, &residual, error) &&
          db_run(db,
                 SQL("INSERT INTO plan_lessons VALUES (?, ?, ?, ?, ?)", db_integer(log),
                     db_text(plan), db_integer(lessons->epoch), ruled_out, residual),
                 error)))
        return false;
    return prune(db, log, arm, error);
}

#define OF_LOAD "arm = ?1 AND load = coalesce(?2, load)"
#define UNDONE_PLAN_LESSONS                                                                        \
    "plan_lessons WHERE log >= ?3 AND plan IN (SELECT id FROM plan_paths WHERE " OF_LOAD ")"

static bool cancel_logs(struct db *db, const char *arm, const char *load, int64_t first_log,
                        const char *cause, struct md_error *error)
{
    return db_run(
        db,
        SQL("UPDATE job_log SET state = 'cancelled', ended = ?4, cause = ?5 WHERE ended IS NULL "
            "AND EXISTS (SELECT 1 FROM torque_logs WHERE job = job_log.id AND id >= ?3 AND " OF_LOAD
            ")",
            db_text(arm), db_text(load), db_integer(first_log), db_real(unix_time()),
            db_text(cause)),
        error);
}

/* A Q-table goes with what penalised it. */
bool lessons_undo(struct db *db, const char *arm, const char *load, int64_t first_log,
                  struct md_error *error)
{
    static const char *const steps[] = {
        "UPDATE torque_logs SET outcome = 'undone' WHERE outcome = 'done' AND id >= ?3 "
        "AND " OF_LOAD,
        "DELETE FROM log_samples WHERE log >= ?3 AND " OF_LOAD,
        "DELETE FROM arm_lessons WHERE log >= ?3 AND " OF_LOAD,
        "DELETE FROM learned_tables WHERE plan IN (SELECT plan FROM " UNDONE_PLAN_LESSONS ")",
        "DELETE FROM " UNDONE_PLAN_LESSONS};
    bool done =
        cancel_logs(db, arm, load, first_log, "the arm's learning was reset or rolled back", error);
    for (size_t i = 0; done && i < MD_COUNT(steps); i++)
        done = db_run(db, SQL(steps[i], db_text(arm), db_text(load), db_integer(first_log)), error);
    return done;
}

bool lessons_delete_arm(struct db *db, const char *arm, struct md_error *error)
{
    return cancel_logs(db, arm, NULL, 0, "its arm was deleted", error) &&
           db_run(db, SQL("DELETE FROM torque_logs WHERE arm = ?", db_text(arm)), error) &&
           db_run(db, SQL("DELETE FROM arm_lessons WHERE arm = ?", db_text(arm)), error);
}
