#include "jobs/planning.h"

#include "jobs/job.h"
#include "store/jobs.h"
#include "store/lessons.h"
#include "store/q_tables.h"
#include "json/write.h"

bool is_absent(struct md_error *error)
{
    bool absent = error->status == MD_UNKNOWN;
    error->status = absent ? MD_OK : error->status;
    return absent;
}

bool planning_read(struct planning *planning, const char *text, size_t size, struct db *db,
                   struct arm_cache *arms, struct md_arena *arena, struct md_error *error)
{
    struct plan_request *request = &planning->request;
    struct field root;
    if (!json_parse(text, size, arena, error, &root) || !plan_request_begin(&root, request))
        return false;
    if (request->loaded.name &&
        !(planning->arm = arms_find(db, arms, request->loaded.name, arena, error)))
        return false;
    if (!plan_request_finish(&root, planning->arm, request))
        return false;
    planning->is_new = !plans_load(db, arms, request->id, 0, arena, &planning->plan, error);
    planning->is_updated = !planning->is_new && planning->plan.period != request->output.period;
    planning->plan.period = request->output.period;
    return !planning->is_new || is_absent(error);
}

static bool learn(struct planning *planning, struct md_watcher watcher, struct db *db,
                  struct md_arena *arena, struct md_error *error)
{
    struct md_learning *learning = &planning->learning;
    bool stored = q_tables_load(db, planning->request.id, planning->plan.answer.lessons.arm_log,
                                arena, &planning->prior, error);
    *learning = (struct md_learning){.settings = planning->request.sarsa,
                                     .watcher = watcher,
                                     .prior = stored ? &planning->prior : NULL};
    if (!(stored || is_absent(error)) ||
        !plan_answer_learn(&planning->plan.answer, learning, arena, error))
        return false;
    planning->has_learned = learning->episodes > learning->resumed;
    return true;
}

static bool is_same_motion(const struct md_profile *a, const struct md_profile *b)
{
    bool same = a->stages == b->stages;
    for (size_t node = 0; same && node <= a->stages; node++)
        same = a->s[node] == b->s[node] && a->x[node] == b->x[node];
    return same;
}

static bool is_stale(const struct stored_plan *plan)
{
    return plan->planned_on != lessons_stamp(&plan->answer.lessons);
}

/* A motion that comes out as it was keeps its revision. */
static void number_revision(struct planning *planning, const struct plan_answer *stored)
{
    struct stored_plan *plan = &planning->plan;
    planning->is_revised = plan->answer.solver != stored->solver ||
                           !is_same_motion(&stored->plan.profile, &plan->answer.plan.profile);
    planning->is_updated = planning->is_updated || is_stale(plan);
    plan->planned_on = lessons_stamp(&plan->answer.lessons);
    plan->answer.revision += planning->is_revised;
}

bool planning_refresh(struct planning *planning, struct md_arena *arena, struct md_error *error)
{
    if (!is_stale(&planning->plan))
        return true;
    struct plan_answer stored = planning->plan.answer;
    if (!plan_answer_solve(&planning->plan.answer, arena, error))
        return false;
    number_revision(planning, &stored);
    return true;
}

static bool make_first(struct planning *planning, struct db *db, struct md_arena *arena,
                       struct md_error *error)
{
    const struct plan_request *request = &planning->request;
    struct lessons lessons;
    if (!lessons_load(db, &request->loaded, NULL, arena, &lessons, error))
        return false;
    planning->plan =
        (struct stored_plan){.planned_on = lessons_stamp(&lessons),
                             .model = planning->arm ? planning->arm->digest.text : NULL,
                             .period = request->output.period};
    return plan_answer_make(request, &lessons, arena, &planning->plan.answer, error);
}

bool planning_solve(struct planning *planning, enum solver solver, struct md_watcher watcher,
                    struct db *db, struct md_arena *arena, struct md_error *error)
{
    if (planning->is_new)
        return make_first(planning, db, arena, error) &&
               (solver == SOLVER_REACH || learn(planning, watcher, db, arena, error));
    if (solver == SOLVER_REACH && planning->plan.answer.solver == SOLVER_REACH)
        return planning_refresh(planning, arena, error);
    struct plan_answer stored = planning->plan.answer;
    if (!plan_answer_solve(&planning->plan.answer, arena, error) ||
        (solver == SOLVER_SARSA && !learn(planning, watcher, db, arena, error)))
        return false;
    number_revision(planning, &stored);
    return true;
}

bool planning_has_news(const struct planning *planning)
{
    return planning->is_new || planning->is_revised || planning->has_learned ||
           planning->is_updated;
}

bool planning_store(const struct planning *planning, struct db *db, struct md_arena *scratch,
                    struct md_error *error)
{
    const struct stored_plan *plan = &planning->plan;
    const struct plan_answer *answer = &plan->answer;
    int64_t newest;
    if (!plans_find_newest(db, answer->id, scratch, &newest, error))
        return false;
    if (newest != plan->newest_revision)
        return md_fail(error, MD_CONFLICT, "plan %s was changed meanwhile; send the request again",
                       answer->id);
    return (planning->is_new ? plans_insert_path(db, plan, scratch, error)
                             : plans_update(db, plan, error)) &&
           (!(planning->is_new || planning->is_revised) ||
            plans_insert_revision(db, answer, scratch, error)) &&
           (!planning->has_learned ||
            q_tables_put(db, answer->id, &planning->learning.table, answer->lessons.arm_log,
                         planning->learning.episodes, scratch, error));
}

/* The result is the plan's document, less its samples. */
static bool work(struct job *job, struct db *db, struct arm_cache *arms)
{
    struct planning *planning = job->state = MD_NEW(&job->arena, struct planning, 1);
    if (!planning)
        return md_fail_memory(&job->error);
    const struct cell *request = jobs_find_request(db, job->id, &job->arena, &job->error);
    if (!request ||
        !planning_read(planning, request->text, request->size, db, arms, &job->arena,
                       &job->error) ||
        !planning_solve(planning, planning->request.solver, job->watcher, db, &job->arena,
                        &job->error))
        return false;
    struct buffer out = {0};
    plan_answer_write(&out, &planning->plan.answer,
                      &(struct output){.period = planning->request.output.period}, &job->error);
    job->result = buffer_keep(&out, &job->arena);
    return job->result || md_fail_memory(&job->error);
}

static bool store(struct job *job, struct db *db)
{
    return planning_store(job->state, db, &job->arena, &job->error);
}

const struct job_kind plan_job = {"plan", work, store};
