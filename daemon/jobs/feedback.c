#include "jobs/feedback.h"

#include "feedback/penalty.h"
#include "jobs/job.h"
#include "store/blob.h"
#include "store/lessons.h"
#include "store/q_tables.h"

/* A log that lasts this many times its motion, and a second, is on another clock. */
static const double most_excused = 10;

static bool open_plan(struct feedback *feedback, struct db *db, struct arm_cache *arms,
                      struct md_arena *arena, struct md_error *error)
{
    struct stored_plan *plan = &feedback->planning.plan;
    if (!plans_load(db, arms, feedback->log.plan, feedback->log.revision, arena, plan, error))
        return false;
    feedback->findings.logged = plan->answer.plan.profile;
    feedback->findings.logged_revision = plan->answer.revision;
    return md_arm_limits_torque(&plan->answer.arm) ||
           md_fail(error, MD_IMPOSSIBLE,
                   "plan %s has no torque limits to hold a log against; plan on an arm whose "
                   "dynamics are \"exact\" or \"learn\"",
                   plan->answer.id);
}

static bool open_arm(struct feedback *feedback, struct db *db, struct arm_cache *arms,
                     struct md_arena *arena, struct md_error *error)
{
    const struct stored_log *log = &feedback->log;
    struct plan_answer *answer = &feedback->planning.plan.answer;
    const struct arm_doc *doc = arms_find(db, arms, log->arm, arena, error);
    if (!doc)
        return false;
    if (doc->dynamics != DYNAMICS_LEARN)
        return md_fail(
            error, MD_IMPOSSIBLE,
            "arm %s does not learn; set its dynamics to \"learn\", or post the log to a plan",
            log->arm);
    if (!arm_with_load(doc, log->arm, log->load, arena, &answer->loaded, error))
        return false;
    if (log->mechanics && strcmp(log->mechanics, answer->loaded.mechanics.text) != 0)
        return md_fail(error, MD_IMPOSSIBLE,
                       "arm %s was replaced while the log waited; send it again", log->arm);
    answer->arm = answer->loaded.model;
    return lessons_load(db, &answer->loaded, NULL, arena, &answer->lessons, error);
}

bool feedback_open(struct feedback *feedback, struct db *db, struct arm_cache *arms,
                   struct md_arena *arena, struct md_error *error)
{
    return (feedback->log.plan ? open_plan : open_arm)(feedback, db, arms, arena, error);
}

/*
 * An arm that does not learn has no model to poison, so its overloads count on the log's own clock.
 */
static bool excuse(struct feedback *feedback, struct md_arena *arena, struct md_error *error)
{
    const struct md_torque_log *log = &feedback->samples;
    size_t first = md_log_find(log, 0);
    if (feedback->planning.plan.answer.loaded.learns || error->status != MD_IMPOSSIBLE ||
        log->position || first == log->count ||
        log->time[first] > md_profile_duration(&feedback->findings.logged) ||
        log->time[log->count - 1] >
            most_excused * (1 + md_profile_duration(&feedback->findings.logged)))
        return false;
    error->status = MD_OK;
    feedback->findings.lesson.delay_is_clear = false;
    feedback->findings.unexplained = md_arena_text(arena, error->detail);
    return feedback->findings.unexplained || md_fail_memory(error);
}

bool feedback_study(struct feedback *feedback, struct md_arena *arena, struct md_error *error)
{
    const struct plan_answer *answer = &feedback->planning.plan.answer;
    struct md_run run = {.model = &answer->loaded.model, .log = feedback->samples};
    if (feedback->log.plan) {
        run.curve = &answer->curve;
        run.profile = &feedback->findings.logged;
    } else if (!run.log.position) {
        return md_fail(
            error, MD_IMPOSSIBLE,
            "a log with no plan needs the joints' positions; add them, or post it to its plan");
    }
    return md_study(&run, &answer->lessons.knowledge, arena, &feedback->findings.lesson, error) ||
           excuse(feedback, arena, error) ||
           (error->status == MD_IMPOSSIBLE && md_fail_in(error, "the log is refused"));
}

struct correction {
    struct feedback feedback;
    bool is_penalised;
    struct md_q_table table;
};

static bool add_lessons(struct feedback *feedback, struct md_arena *arena, struct md_error *error)
{
    struct plan_answer *answer = &feedback->planning.plan.answer;
    struct findings *findings = &feedback->findings;
    struct lessons lessons = answer->lessons;
    struct md_problem problem = {.arm = &answer->arm, .curve = answer->id ? &answer->curve : NULL};
    double delay = findings->lesson.delay_is_clear ? findings->lesson.delay : 0;
    if (!md_find_overloads(&problem, &findings->logged, &feedback->samples, delay, arena,
                           &findings->overloads, error) ||
        !md_ceiling_merge(&lessons.ruled_out, &findings->overloads.ruled_out, arena,
                          &lessons.ruled_out, error))
        return false;
    if (answer->id && (answer->loaded.learns || findings->overloads.ruled_out.count))
        lessons.plan_log = feedback->log.id;
    if (answer->loaded.learns) {
        lessons.knowledge = findings->lesson.after;
        lessons.epoch = !lessons.logs || findings->lesson.change ? feedback->log.id : lessons.epoch;
        lessons.arm_log = feedback->log.id;
        lessons.logs++;
    }
    return plan_answer_teach(answer, &lessons, arena, error);
}

/* Before the plan is solved again, while it has the pace that its table was last used at. */
static bool penalise(struct correction *correction, struct db *db, struct md_arena *arena,
                     struct md_error *error)
{
    const struct feedback *feedback = &correction->feedback;
    struct md_problem problem = plan_answer_problem(&feedback->planning.plan.answer);
    if (!feedback->findings.overloads.ruled_out.count)
        return true;
    if (!q_tables_load(db, feedback->log.plan, ANY_BELIEF, arena, &correction->table, error))
        return is_absent(error);
    correction->is_penalised = md_penalise_table(&problem, &correction->table, arena, error);
    if (error->status == MD_IMPOSSIBLE) /* an imported table that never suited this path */
        error->status = MD_OK;
    return error->status == MD_OK;
}

/*
 * If no motion is left, the plan stays stale, so that each request for it is refused with the
 * cause.
 */
static bool revise(struct feedback *feedback, struct md_arena *arena, struct md_error *error)
{
    feedback->findings.duration_before =
        md_profile_duration(&feedback->planning.plan.answer.plan.profile);
    if (planning_refresh(&feedback->planning, arena, error))
        return true;
    if (error->status == MD_NO_MEMORY)
        return false;
    error->status = MD_OK;
    feedback->findings.withdrawn = md_arena_text(arena, error->detail);
    return feedback->findings.withdrawn || md_fail_memory(error);
}

static bool work(struct job *job, struct db *db, struct arm_cache *arms)
{
    struct md_arena *arena = &job->arena;
    struct md_error *error = &job->error;
    struct correction *correction = job->state = MD_NEW(arena, struct correction, 1);
    if (!correction)
        return md_fail_memory(error);
    struct feedback *feedback = &correction->feedback;
    struct stored_plan *plan = &feedback->planning.plan;
    if (!logs_of_job(db, job->id, arena, &feedback->log, error) ||
        !feedback_open(feedback, db, arms, arena, error) ||
        (plan->answer.revision != plan->newest_revision &&
         !plans_load(db, arms, feedback->log.plan, 0, arena, plan, error)) ||
        !torque_log_unpack(&feedback->log.blob, plan->answer.arm.joint_count, &feedback->samples,
                           error) ||
        !feedback_study(feedback, arena, error) || !add_lessons(feedback, arena, error) ||
        (feedback->log.plan &&
         !(penalise(correction, db, arena, error) && revise(feedback, arena, error))))
        return false;
    struct buffer out = {0};
    feedback->findings.log = feedback->log.id;
    feedback_result_write(&out, &feedback->findings, &plan->answer);
    job->result = buffer_keep(&out, arena);
    return job->result || md_fail_memory(error);
}

/* Whatever else changes an arm's lessons cancels its jobs, so these are still the newest. */
static bool store(struct job *job, struct db *db)
{
    const struct correction *correction = job->state;
    const struct feedback *feedback = &correction->feedback;
    const struct plan_answer *answer = &feedback->planning.plan.answer;
    return (!planning_has_news(&feedback->planning) ||
            planning_store(&feedback->planning, db, &job->arena, &job->error)) &&
           (!correction->is_penalised ||
            q_tables_update(db, answer->id, &correction->table, &job->arena, &job->error)) &&
           lessons_add(db, feedback->log.id, &answer->loaded, answer->id, &answer->lessons,
                       &job->arena, &job->error) &&
           logs_mark_applied(db, feedback->log.id, job->result, &job->error);
}

const struct job_kind feedback_job = {.name = "feedback", .work = work, .store = store};
