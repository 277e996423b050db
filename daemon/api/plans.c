#include "api/arm_routes.h"
#include "api/rows.h"
#include "jobs/planning.h"
#include "store/jobs.h"
#include "store/stories.h"
#include "util/clock.h"

/* Learning that asks for more episodes than this, or turns out to take longer, becomes a job. */
enum { MOST_EPISODES_AT_ONCE = 200000, MOST_SECONDS_AT_ONCE = 3 };
enum { MOST_ATTEMPTS = 8 };

static bool write_plan(struct call *call, const struct plan_answer *answer,
                       const struct output *output)
{
    snprintf(call->location, sizeof call->location, "/v1/plans/%s?revision=%lld", answer->id,
             (long long)answer->revision);
    call->reply_type = output_media_type(output);
    return plan_answer_write(&call->reply, answer, output, &call->error);
}

/* Requests for one plan may race each other, and its feedback. The loser starts again. */
struct attempt {
    struct planning planning;
    int count;
};

static struct planning *begin_attempt(struct call *call)
{
    struct attempt *earlier = call->state, *attempt = call_new_state(call, sizeof *attempt);
    if (!attempt)
        return NULL;
    attempt->count = earlier ? earlier->count + 1 : 1;
    call->reply.size = 0;
    return &attempt->planning;
}

static struct next store_plan(struct call *call)
{
    const struct attempt *attempt = call->state;
    if (planning_store(&attempt->planning, call->db, &call->arena, &call->error))
        return reply(call, attempt->planning.is_new ? 201 : 200);
    if (call->error.status != MD_CONFLICT || attempt->count == MOST_ATTEMPTS)
        return refuse();
    call->error.status = MD_OK;
    return call->route->first;
}

/* The reply is written first, so that a plan that cannot be sent is not stored. */
static struct next answer(struct call *call, const struct planning *planning,
                          const struct output *output)
{
    if (!write_plan(call, &planning->plan.answer, output))
        return refuse();
    return planning_has_news(planning) ? then(ON_WRITER, store_plan) : reply(call, 200);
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
    struct planning *planning = begin_attempt(call);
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
    return solved ? answer(call, planning, &request->output) : refuse();
}

/* Whoever names a revision is reading history. The newest must allow for all that is known now. */
struct next api_get_plan(struct call *call)
{
    struct planning *planning = begin_attempt(call);
    struct field query;
    int64_t revision = 0;
    if (!planning || !call_parse_query(call, &query) ||
        !read_whole(member(&query, "revision"), 1, INT32_MAX, &revision) ||
        !plans_load(call->db, call->arms, call->names[0], revision, &call->arena, &planning->plan,
                    &call->error) ||
        !(revision || planning_refresh(planning, &call->arena, &call->error)))
        return refuse();
    struct output output = {.period = planning->plan.period};
    return output_read(&query, &planning->plan.answer.arm, &output)
               ? answer(call, planning, &output)
               : refuse();
}

struct next api_explain_plan(struct call *call)
{
    struct plan_story *story = call_new_state(call, sizeof *story);
    struct field query;
    int64_t revision = 0;
    if (!story || !call_parse_query(call, &query) ||
        !read_whole(member(&query, "revision"), 1, INT32_MAX, &revision) ||
        !stories_load(call->db, call->arms, call->names[0], revision, &call->arena, story,
                      &call->error))
        return refuse();
    plan_story_write(&call->reply, story);
    return reply(call, 200);
}

#define NEWEST_REVISIONS                                                                           \
    "id, revision, arm, load, solver, created, duration FROM plan_revisions JOIN plan_paths ON "   \
    "plan = id WHERE revision = (SELECT max(revision) FROM plan_revisions WHERE plan = id) "

struct next api_list_plans(struct call *call)
{
    struct field query;
    int by_age = 0;
    if (!call_parse_query(call, &query) ||
        !read_choice(member(&query, "order"), WORDS("id", "newest"), &by_age))
        return refuse();
    return reply_with_page(
        call, "plans",
        by_age ? "SELECT plan_revisions.rowid AS serial, " NEWEST_REVISIONS
                 "AND serial < coalesce(CAST(?1 AS INTEGER), 1 << 62) ORDER BY serial DESC LIMIT ?2"
               : "SELECT " NEWEST_REVISIONS "AND id > coalesce(?1, '') ORDER BY id LIMIT ?2");
}

struct next api_delete_plan(struct call *call)
{
    return plans_delete(call->db, call->names[0], &call->error) ? reply(call, 204) : refuse();
}
