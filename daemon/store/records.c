#include "store/records.h"

#include "json/write.h"

static struct cell text_unless_empty(const char *text)
{
    return db_text(*text ? text : NULL);
}

bool record_decision(struct db *db, const struct decision_record *record, struct md_error *error)
{
    const struct md_decision *decision = &record->decision;
    const struct md_sighting *nearest = &decision->nearest;
    const char *reason = decision->progress == MD_BLOCKED ? md_kind_name(decision->blocker.kind)
                                                          : md_progress_reason(decision->progress);
    struct md_name behavior = md_behavior_name(decision->behavior);
    bool alone = isinf(nearest->gap);
    return db_run(
        db,
        SQL("INSERT OR FAIL INTO decisions VALUES (NULL, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, "
            "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            db_real(record->received), db_text(record->fleet), db_text(record->robot),
            db_integer(record->run), db_real(record->time), db_real(record->position.x),
            db_real(record->position.y), db_real(record->velocity.x), db_real(record->velocity.y),
            db_real(record->heading), db_real(decision->off_course), db_text(behavior.text),
            db_real(decision->velocity.x), db_real(decision->velocity.y),
            db_real(record->turn_rate), db_text(md_progress_name(decision->progress)),
            db_text(reason), text_unless_empty(record->blocker), db_integer(decision->shielded),
            db_real(nearest->gap), db_text(alone ? NULL : md_kind_name(nearest->kind)),
            text_unless_empty(record->nearest), db_real(alone ? NAN : nearest->position.x),
            db_real(alone ? NAN : nearest->position.y), db_text(record->policy),
            db_integer(record->version)),
        error);
}

static bool insert_run(struct db *db, const struct run_record *run, struct md_error *error)
{
    struct md_arena arena = {0};
    struct buffer points = {0};
    put_open(&points, NULL, '[');
    for (size_t i = 0; i < run->route.count; i++)
        put_point(&points, NULL, run->route.points[i].position);
    put_close(&points, ']');
    const char *route = buffer_keep(&points, &arena);
    bool done = route ? db_run(db,
                               SQL("INSERT OR REPLACE INTO runs (id, fleet, robot, task, started, "
                                   "route) VALUES (?, ?, ?, ?, ?, ?)",
                                   db_integer(run->id), db_text(run->fleet), db_text(run->robot),
                                   db_text(run->to_goal ? "goal" : "route"), db_real(run->time),
                                   db_text(route)),
                               error)
                      : md_fail_memory(error);
    md_arena_free(&arena);
    return done && db_run(db,
                          SQL("INSERT OR REPLACE INTO current_runs VALUES (?, ?, ?)",
                              db_text(run->fleet), db_text(run->robot), db_integer(run->id)),
                          error);
}

/* A run that has ended keeps its figures. */
static bool update_run(struct db *db, const struct run_record *run, struct md_error *error)
{
    static const char *const outcomes[] = {
        [RUN_ARRIVED] = "arrived", [RUN_REPLACED] = "replaced", [RUN_REMOVED] = "removed"};
    return db_run(db,
                  SQL("UPDATE runs SET leg = ?, speed = ?, outcome = ?, ended = ?, delay = ?, "
                      "least_clearance = ?, switches = ?, shield_interventions = ?, policy = ?, "
                      "version = ? WHERE id = ? AND ended IS NULL",
                      db_integer((int64_t)run->route.leg), db_real(run->route.speed),
                      db_text(outcomes[run->event]),
                      db_real(outcomes[run->event] ? run->time : NAN), db_real(run->delay),
                      db_real(run->tally.least_clearance), db_integer(run->tally.switches),
                      db_integer(run->tally.interventions), db_text(run->policy),
                      db_integer(run->version), db_integer(run->id)),
                  error);
}

static bool place_robot(struct db *db, const struct run_record *run, struct md_error *error)
{
    if (run->event == RUN_REMOVED)
        return db_run(db,
                      SQL("DELETE FROM robot_places WHERE fleet = ? AND robot = ?",
                          db_text(run->fleet), db_text(run->robot)),
                      error);
    return db_run(db,
                  SQL("INSERT OR REPLACE INTO robot_places VALUES (?, ?, ?, ?, ?, ?, ?)",
                      db_text(run->fleet), db_text(run->robot), db_real(run->seen),
                      db_real(run->position.x), db_real(run->position.y), db_real(run->stop.x),
                      db_real(run->stop.y)),
                  error);
}

bool record_run(struct db *db, const struct run_record *run, struct md_error *error)
{
    if (!place_robot(db, run, error) ||
        (run->event == RUN_STARTED && !insert_run(db, run, error)) ||
        (run->id && !update_run(db, run, error)))
        return false;
    return (run->event != RUN_REPLACED && run->event != RUN_REMOVED) ||
           db_run(db,
                  SQL("DELETE FROM current_runs WHERE fleet = ? AND robot = ?", db_text(run->fleet),
                      db_text(run->robot)),
                  error);
}
