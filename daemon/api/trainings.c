#include "store/trainings.h"
#include "api/fleet_routes.h"
#include "api/rows.h"
#include "api/service_routes.h"
#include "doc/training.h"
#include "jobs/training.h"
#include "live/policy.h"
#include "store/jobs.h"
#include "store/policies.h"

#define TRAININGS                                                                                  \
    "SELECT " JOB_COLUMNS ", policy, recipe AS \"recipe json\", curve AS \"curve json\" "          \
    "FROM job_log JOIN trainings ON job = id "

struct live *live_of(struct call *call)
{
    training_swap_in(&call->service->runners.news, &call->service->live.policies);
    return &call->service->live;
}

static bool write_training(struct call *call, int64_t id)
{
    struct rows rows;
    if (!db_query(call->db, SQL(TRAININGS "WHERE id = ?", db_integer(id)), &call->arena, &rows,
                  &call->error))
        return false;
    if (!rows.count)
        return md_fail(&call->error, MD_UNKNOWN, "there is no training %lld", (long long)id);
    write_row(&call->reply, &rows, 0);
    return true;
}

static struct next announce(struct call *call)
{
    runners_wake(&call->service->runners, &training_job);
    return reply(call, 202);
}

static struct next store(struct call *call)
{
    const struct training_doc *doc = call->state;
    int64_t id;
    return jobs_add_request(call->db, training_job.name, call->body.data, &call->arena, &id,
                            &call->error) &&
                   trainings_add(call->db, id, doc->policy, doc->description, &call->error) &&
                   write_training(call, id)
               ? then(ON_LOOP, announce)
               : refuse();
}

struct next api_train(struct call *call)
{
    struct training_doc *doc = call_new_state(call, sizeof *doc);
    struct field root;
    if (!doc || !call_parse_body(call, &root) || !training_read(&root, doc) ||
        !require(member(&root, "policy")) ||
        (md_built_in_find(doc->policy) && !policies_fail_unknown(doc->policy, 0, &call->error)))
        return refuse();
    return then(ON_DURABLE_WRITER, store);
}

struct next api_list_trainings(struct call *call)
{
    return reply_with_page(call, "trainings",
                           TRAININGS "WHERE id > coalesce(?1, 0) ORDER BY id LIMIT ?2");
}

struct next api_get_training(struct call *call)
{
    int64_t id;
    return call_number(call, 0, &id) && write_training(call, id) ? reply(call, 200) : refuse();
}

struct next api_delete_training(struct call *call)
{
    int64_t id;
    if (!call_number(call, 0, &id) || !write_training(call, id))
        return refuse();
    buffer_free(&call->reply);
    return api_delete_job(call);
}
