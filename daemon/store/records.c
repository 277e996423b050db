#include "store/records.h"

#include "json/write.h"

/* Several rows to a statement cost much less than a statement each. */
enum { COLUMNS = 26, ROWS_AT_ONCE = 16 };
#define INSERT_DECISIONS "INSERT OR FAIL INTO decision_log VALUES "
#define ONE_ROW "(NULL,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"
#define FOUR_TIMES(rows) rows "," rows "," rows "," rows

/* The cells point into `behavior`. Returns their end. */
static struct cell *list_cells(const struct decision_record *record, struct md_name *behavior,
                               struct cell *cell)
{
    const struct md_decision *decision = &record->decision;
    const struct md_sighting *nearest = &decision->nearest;
    bool alone = isinf(nearest->gap);
    *behavior = md_behavior_name(decision->behavior);
    *cell++ = db_real(record->received);
    *cell++ = db_text(record->fleet);
    *cell++ = db_text(record->robot);
    *cell++ = record->run ? db_integer(record->run) : db_text(NULL);
    *cell++ = db_real(record->time);
    *cell++ = db_real(record->position.x);
    *cell++ = db_real(record->position.y);
    *cell++ = db_real(record->velocity.x);
    *cell++ = db_real(record->velocity.y);
    *cell++ = db_real(record->heading);
    *cell++ = db_real(decision->off_course);
    *cell++ = db_text(behavior->text);
    *cell++ = db_real(decision->velocity.x);
    *cell++ = db_real(decision->velocity.y);
    *cell++ = db_real(record->turn_rate);
    *cell++ = db_text(md_progress_name(decision->progress));
    *cell++ = db_text(decision->progress == MD_BLOCKED ? md_kind_name(decision->blocker.kind)
                                                       : md_progress_reason(decision->progress));
    *cell++ = db_text(record->blocker);
    *cell++ = db_integer(decision->shielded);
    *cell++ = db_real(nearest->gap);
    *cell++ = db_text(alone ? NULL : md_kind_name(nearest->kind));
    *cell++ = db_text(record->nearest);
    *cell++ = db_real(alone ? NAN : nearest->position.x);
    *cell++ = db_real(alone ? NAN : nearest->position.y);
    *cell++ = db_text(record->policy);
    *cell++ = db_integer(record->version);
    return cell;
}

bool record_decisions(struct db *db, const struct decision_record *first, struct md_error *error)
{
    size_t left = 0;
    for (const struct decision_record *record = first; record; record = record->next)
        left++;
    while (first) {
        struct cell cells[ROWS_AT_ONCE * COLUMNS + 1], *end = cells;
        struct md_name behaviors[ROWS_AT_ONCE];
        size_t rows = left < ROWS_AT_ONCE ? 1 : ROWS_AT_ONCE;
        for (size_t row = 0; first && row < rows; row++, left--, first = first->next)
            end = list_cells(first, &behaviors[row], end);
        *end = (struct cell){0};
        const char *sql =
            rows == 1 ? INSERT_DECISIONS ONE_ROW : INSERT_DECISIONS FOUR_TIMES(FOUR_TIMES(ONE_ROW));
        if (!db_run(db, (struct statement){sql, cells}, error))
            return false;
    }
    return true;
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
    bool done = route
                    ? db_run(db,
                             SQL("INSERT OR REPLACE INTO run_log (id, fleet, robot, task, started, "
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
    return db_run(
        db,
        SQL("UPDATE OR FAIL run_log SET leg = ?, speed = ?, outcome = ?, ended = ?, delay = ?, "
            "least_clearance = ?, switches = ?, shield_interventions = ?, policy = ?, "
            "version = ? WHERE id = ? AND ended IS NULL",
            db_integer((int64_t)run->route.leg), db_real(run->route.speed),
            db_text(outcomes[run->event]), db_real(outcomes[run->event] ? run->time : NAN),
            db_real(run->delay), db_real(run->tally.least_clearance),
            db_integer(run->tally.switches), db_integer(run->tally.interventions),
            db_text(run->policy), db_integer(run->version), db_integer(run->id)),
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
                  SQL("INSERT INTO robot_places VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO "
                      "UPDATE SET seen = ?3, x = ?4, y = ?5, stop_x = ?6, stop_y = ?7",
                      db_text(run->fleet), db_text(run->robot), db_real(run->seen),
                      db_real(run->position.x), db_real(run->position.y), db_real(run->stop.x),
                      db_real(run->stop.y)),
                  error);
}

static bool record_run(struct db *db, const struct run_record *run, struct md_error *error)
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

bool record_runs(struct db *db, const struct run_record *first, struct md_error *error)
{
    while (first && record_run(db, first, error))
        first = first->next;
    return !first;
}
