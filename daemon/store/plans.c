#include "store/plans.h"

#include "doc/demands.h"
#include "store/blob.h"
#include "store/lessons.h"
#include "store/q_tables.h"
#include "util/clock.h"
#include "json/write.h"

/* An arm that learns revises its plan after every run, so older revisions keep only their row. */
enum { KEPT_MOTIONS = 200 };

bool plans_fail_unknown(const char *id, struct md_error *error)
{
    return md_fail(error, MD_UNKNOWN, "there is no plan %s", id);
}

enum {
    NEWEST,
    REVISION,
    ARM,
    LOAD,
    MODEL,
    NAMES,
    LIMITS,
    DEMANDS,
    PERIOD,
    PLANNED_ON,
    CURVE,
    PROFILE,
    SOLVER,
    PACE,
    LOGS,
    SECONDS,
    PEAKS
};

static bool load_arm(struct db *db, struct arm_cache *arms, const struct cell *row,
                     struct md_arena *arena, struct plan_answer *answer, struct md_error *error)
{
    struct field field;
    struct joint_list joints;
    if (row[MODEL].text) {
        const struct arm_doc *doc = arms_find_model(db, arms, row[MODEL].text, arena, error);
        if (!doc ||
            !arm_with_load(doc, row[ARM].text, row[LOAD].text, arena, &answer->loaded, error))
            return false;
        answer->arm = answer->loaded.model;
    } else {
        if (!json_parse(row[NAMES].text, row[NAMES].size, arena, error, &field) ||
            !joint_names_read(field, &joints))
            return false;
        bare_arm_of(&joints, &answer->arm);
    }
    struct lessons lessons;
    return json_parse(row[LIMITS].text, row[LIMITS].size, arena, error, &field) &&
           limits_read(field, false, &answer->arm) &&
           lessons_load(db, &answer->loaded, answer->id, arena, &lessons, error) &&
           plan_answer_teach(answer, &lessons, arena, error);
}

bool plans_load(struct db *db, struct arm_cache *arms, const char *id, int64_t revision,
                struct md_arena *arena, struct stored_plan *plan, struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db,
                 SQL("SELECT newest, revision, arm, load, model, joint_names, limits, demands, "
                     "period, planned_on, curve, profile, solver, pace, learned_from, "
                     "planning_seconds, peak_velocity, peak_acceleration, peak_torque, peak_jerk, "
                     "peak_tool_speed, peak_tool_angular_speed, peak_tool_acceleration "
                     "FROM plan_paths, (SELECT max(revision) AS newest FROM plan_revisions "
                     "WHERE plan = ?1) LEFT JOIN plan_revisions ON plan = ?1 "
                     "AND revision = iif(?2, ?2, newest) WHERE id = ?1",
                     db_text(id), db_integer(revision)),
                 arena, &row, error))
        return false;
    if (!row)
        return plans_fail_unknown(id, error);
    if (!row[REVISION].integer)
        return md_fail(error, MD_UNKNOWN, "plan %s has no revision %lld; its newest is %lld", id,
                       (long long)revision, (long long)row[NEWEST].integer);
    if (!row[PROFILE].size && row[REVISION].integer + KEPT_MOTIONS <= row[NEWEST].integer)
        return md_fail(error, MD_UNKNOWN,
                       "revision %lld of plan %s has expired; only the newest %d keep their motion",
                       (long long)revision, id, KEPT_MOTIONS);
    *plan = (struct stored_plan){
        .answer = {.id = id,
                   .solver = find_word(row[SOLVER].text, solver_names) == SOLVER_SARSA
                                 ? SOLVER_SARSA
                                 : SOLVER_REACH,
                   .revision = row[REVISION].integer,
                   .logs = row[LOGS].integer,
                   .pace = row[PACE].real,
                   .planning_seconds = row[SECONDS].real},
        .newest_revision = row[NEWEST].integer,
        .planned_on = row[PLANNED_ON].integer,
        .model = row[MODEL].text,
        .period = row[PERIOD].real};
    for (int kind = 0; kind < MD_LIMIT_KINDS; kind++)
        plan->answer.plan.peak[kind] = row[PEAKS + kind].real;
    struct field demands;
    return load_arm(db, arms, row, arena, &plan->answer, error) &&
           curve_unpack(&row[CURVE], &plan->answer.curve, error) &&
           json_parse(row[DEMANDS].text, row[DEMANDS].size, arena, error, &demands) &&
           demands_read(&demands, &plan->answer.arm, plan->answer.curve.waypoint_count,
                        &plan->answer.demands) &&
           profile_unpack(&row[PROFILE], arena, &plan->answer.plan.profile, error);
}

bool plans_find_newest(struct db *db, const char *id, struct md_arena *scratch, int64_t *revision,
                       struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db, SQL("SELECT max(revision) FROM plan_revisions WHERE plan = ?", db_text(id)),
                 scratch, &row, error))
        return false;
    *revision = row->integer;
    return true;
}

static struct cell peak_of(const struct plan_answer *answer, enum md_limit kind)
{
    const struct md_problem problem = plan_answer_problem(answer);
    return db_real(md_has_limit(&problem, kind) ? answer->plan.peak[kind] : NAN);
}

bool plans_insert_revision(struct db *db, const struct plan_answer *answer,
                           struct md_arena *scratch, struct md_error *error)
{
    struct cell profile;
    return profile_pack(&answer->plan.profile, scratch, &profile, error) &&
           (answer->revision <= KEPT_MOTIONS ||
            db_run(db,
                   SQL("UPDATE plan_revisions SET profile = x'' WHERE plan = ? AND revision = ?",
                       db_text(answer->id), db_integer(answer->revision - KEPT_MOTIONS)),
                   error)) &&
           db_run(db,
                  SQL("INSERT INTO plan_revisions "
                      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      db_text(answer->id), db_integer(answer->revision), db_real(unix_time()),
                      db_text(solver_names[answer->solver]), db_real(answer->pace),
                      db_integer(answer->logs), db_real(md_profile_duration(&answer->plan.profile)),
                      db_real(answer->planning_seconds), peak_of(answer, MD_VELOCITY),
                      peak_of(answer, MD_ACCELERATION), peak_of(answer, MD_TORQUE),
                      peak_of(answer, MD_JERK), peak_of(answer, MD_TOOL_SPEED),
                      peak_of(answer, MD_TOOL_ANGULAR_SPEED), peak_of(answer, MD_TOOL_ACCELERATION),
                      profile),
                  error);
}

bool plans_insert_path(struct db *db, const struct stored_plan *plan, struct md_arena *scratch,
                       struct md_error *error)
{
    const struct plan_answer *answer = &plan->answer;
    const struct cell *arm;
    struct cell curve;
    if (!db_find(db,
                 SQL("SELECT 1 FROM arms WHERE name = ? AND model = ?",
                     db_text(answer->loaded.name), db_text(plan->model)),
                 scratch, &arm, error))
        return false;
    if (plan->model && !arm)
        return md_fail(error, MD_CONFLICT, "arm %s was changed meanwhile; send the request again",
                       answer->loaded.name);
    struct buffer out = {0};
    joint_names_write(&out, NULL, &answer->arm);
    const char *names = buffer_keep(&out, scratch);
    limits_write(&out, NULL, &answer->arm);
    const char *limits = buffer_keep(&out, scratch);
    const char *demands = demands_text(&answer->demands, &answer->arm, scratch);
    return ((names && limits && demands) || md_fail_memory(error)) &&
           curve_pack(&answer->curve, scratch, &curve, error) &&
           db_run(db,
                  SQL("INSERT INTO plan_paths VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      db_text(answer->id), db_text(answer->loaded.name),
                      db_text(plan->model ? answer->loaded.load : NULL), db_text(plan->model),
                      db_text(names), db_text(limits), db_text(demands), db_real(plan->period),
                      db_integer(plan->planned_on), curve),
                  error);
}

bool plans_update(struct db *db, const struct stored_plan *plan, struct md_error *error)
{
    return db_run(db,
                  SQL("UPDATE plan_paths SET period = ?, planned_on = ? WHERE id = ?",
                      db_real(plan->period), db_integer(plan->planned_on),
                      db_text(plan->answer.id)),
                  error);
}

bool plans_delete(struct db *db, const char *id, struct md_error *error)
{
    return db_run(db,
                  SQL("UPDATE job_log SET state = 'cancelled', ended = ?, "
                      "cause = 'its plan was deleted' WHERE ended IS NULL AND id IN (SELECT job "
                      "FROM torque_logs WHERE plan = ?)",
                      db_real(unix_time()), db_text(id)),
                  error) &&
           db_run(db, SQL("DELETE FROM plan_paths WHERE id = ?", db_text(id)), error) &&
           (db_changes(db) || plans_fail_unknown(id, error)) &&
           q_tables_delete(db, id, &(bool){0}, error) && arms_sweep(db, error);
}
