#include "api/arm_routes.h"
#include "api/rows.h"
#include "jobs/planning.h"
#include "store/jobs.h"
#include "util/clock.h"

/* Learning that asks for more episodes than this, or turns out to take longer, becomes a job. */
enum { MOST_EPISODES_AT_ONCE = 200000, MOST_SECONDS_AT_ONCE = 3 };

static bool write_plan(struct call *call, const struct plan_answer *answer,
                       const struct output *output)
{
    snprintf(call->location, sizeof call->location, "/v1/plans/%s?revision=%lld", answer->id,
             (long long)answer->revision);
    call->reply_type = output_media_type(output);
    return plan_answer_write(&call->reply, answer, output, &call->error);
}

static struct next store_plan(struct call *call)
{
    const struct planning *planning = call->state;
    if (!planning_store(planning, call->db, &call->arena, &call->error))
        return refuse();
    return reply(call, planning->is_new ? 201 : 200);
}

static struct next announce_job(struct call *call)
{
    runners_wake(&call->service->runners, &plan_job);
    return reply(call, 202);
}

static struct next store_job(struct call *call)
{
    int64_t id;
    return jobs_add_request(call->db, plan_job.name, call->body.data, &call->arena, &id,
                            &call->error) &&
                   write_job(call, id)
               ? then(ON_LOOP, announce_job)
               : refuse();
}

static bool is_before(void *deadline, double progress)
{
    (void)progress;
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID) < *(const double *)deadline;
}

/* Even for a job, reach runs here, so that a path that cannot be run is refused at once. */
struct next api_plan(struct call *call)
{
    struct planning *planning = call_new_state(call, sizeof *planning);
    if (!planning || !planning_read(planning, call->body.data, call->body.size, call->db,
                                    call->arms, &call->arena, &call->error))
        return refuse();
    const struct plan_request *request = &planning->request;
    bool as_job = request->background || request->sarsa.episodes > MOST_EPISODES_AT_ONCE;
    double deadline = clock_seconds(CLOCK_THREAD_CPUTIME_ID) + MOST_SECONDS_AT_ONCE;
    bool solved = planning_solve(planning, as_job ? SOLVER_REACH : request->solver,
                                 (struct md_watcher){is_before, &deadline}, call->db, &call->arena,
                                 &call->error);
    if (solved ? as_job : call->error.status == MD_STOPPED) {
        call->error.status = MD_OK;
        return then(ON_DURABLE_WRITER, store_job);
    }
    /* The reply is written first, so that a plan that cannot be sent is not stored. */
    if (!solved || !write_plan(call, &planning->plan.answer, &request->output))
        return refuse();
    return planning_has_news(planning) ? then(ON_WRITER, store_plan) : reply(call, 200);
}

/* Whoever names a revision is reading history, and gets even a plan that was withdrawn. */
struct next api_get_plan(struct call *call)
{
    struct field query;
    struct stored_plan plan;
    int64_t revision = 0;
    if (!call_parse_query(call, &query) ||
        !read_whole(member(&query, "revision"), 1, INT32_MAX, &revision) ||
        !plans_load(call->db, call->arms, call->names[0], revision, &call->arena, &plan,
                    &call->error) ||
        !(revision || plans_check_usable(&plan, &call->error)))
        return refuse();
    struct output output = {.period = plan.period};
    return output_read(&query, &plan.answer.arm, &output) && write_plan(call, &plan.answer, &output)
               ? reply(call, 200)
               : refuse();
}

struct next api_list_plans(struct call *call)
{
    return reply_with_page(
        call, "plans",
        "SELECT id, revision, arm, solver, created, duration FROM plans AS listed "
        "WHERE id > coalesce(?1, '') AND revision = "
        "(SELECT max(revision) FROM plan_revisions WHERE plan = listed.id) "
        "ORDER BY id LIMIT ?2");
}

struct next api_delete_plan(struct call *call)
{
    return plans_delete(call->db, call->names[0], &call->error) ? reply(call, 204) : refuse();
}
