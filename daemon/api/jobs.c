#include "store/jobs.h"
#include "api/rows.h"
#include "api/service_routes.h"

bool write_job(struct call *call, int64_t id)
{
    struct rows job;
    if (!jobs_find(call->db, id, &call->arena, &job, &call->error))
        return false;
    write_row(&call->reply, &job, 0);
    return true;
}

struct next api_get_job(struct call *call)
{
    int64_t id;
    return call_number(call, 0, &id) && write_job(call, id) ? reply(call, 200) : refuse();
}

struct next api_list_jobs(struct call *call)
{
    static const char *const queries[] = {
        "SELECT " JOB_COLUMNS " FROM job_log WHERE id > coalesce(?1, 0) ORDER BY id LIMIT ?2",
        "SELECT " JOB_COLUMNS
        " FROM job_log WHERE id < coalesce(?1, 1 << 62) ORDER BY id DESC LIMIT ?2"};
    struct field query;
    int order = 0;
    return call_parse_query(call, &query) &&
                   read_choice(member(&query, "order"), WORDS("oldest", "newest"), &order)
               ? reply_with_page(call, "jobs", queries[order])
               : refuse();
}

/* Cancels a job that has not ended, and deletes one that has. */
struct next api_delete_job(struct call *call)
{
    int64_t id;
    struct rows job;
    bool cancelled;
    if (!call_number(call, 0, &id) || !jobs_find(call->db, id, &call->arena, &job, &call->error) ||
        !jobs_end(call->db, id, "cancelled", NULL, NULL, &cancelled, &call->error))
        return refuse();
    if (cancelled)
        return api_get_job(call);
    return jobs_delete(call->db, id, &call->error) ? reply(call, 204) : refuse();
}
