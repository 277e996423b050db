#include "jobs/feedback.h"
#include "api/arm_routes.h"
#include "api/rows.h"
#include "doc/torque_log.h"
#include "store/blob.h"

struct posting {
    struct feedback feedback;
    struct digest_hex digest;
};

static struct next announce(struct call *call)
{
    runners_wake(&call->service->runners, &feedback_job);
    return reply(call, 202);
}

static struct next store(struct call *call)
{
    struct posting *posting = call->state;
    int64_t job;
    return logs_add(call->db, &posting->feedback.log, &call->arena, &job, &call->error) &&
                   write_job(call, job)
               ? then(ON_LOOP, announce)
               : refuse();
}

static bool read_samples(struct call *call, const struct log_doc *doc)
{
    struct posting *posting = call->state;
    struct feedback *feedback = &posting->feedback;
    const struct loaded_arm *arm = &feedback->planning.plan.answer.loaded;
    struct stored_log *log = &feedback->log;
    if (!feedback_open(feedback, call->db, call->arms, &call->arena, &call->error) ||
        !torque_log_finish(doc, &arm->model, &feedback->samples) ||
        !torque_log_pack(&feedback->samples, arm->model.joint_count, &call->arena, &log->blob,
                         &call->error))
        return false;
    struct digest digest = digest_begin();
    digest_bytes(&digest, log->blob.text, log->blob.size);
    posting->digest = digest_end(&digest);
    log->digest = posting->digest.text;
    log->arm = arm->name;
    log->load = arm->load;
    log->mechanics = arm->mechanics.text;
    log->samples = (int64_t)feedback->samples.count;
    return logs_find_same(call->db, log, &call->arena, &call->error);
}

/* A log that is sent again is not judged again: the first may have changed the plan and the arm. */
static struct next post(struct call *call, const struct log_doc *doc)
{
    struct feedback *feedback = &((struct posting *)call->state)->feedback;
    if (!read_samples(call, doc))
        return refuse();
    if (feedback->log.id)
        return then(ON_DURABLE_WRITER, store);
    int64_t newest = feedback->planning.plan.newest_revision;
    if (!feedback->log.revision && newest > 1) {
        md_error_set(&call->error, MD_MALFORMED,
                     "revision is required, since the plan has %lld; give the one that was run",
                     (long long)newest);
        return refuse();
    }
    feedback->log.revision = feedback->findings.logged_revision;
    return feedback_study(feedback, &call->arena, &call->error) ? then(ON_DURABLE_WRITER, store)
                                                                : refuse();
}

static struct stored_log *begin(struct call *call, const char *subject, struct log_doc *doc)
{
    struct posting *posting = call_new_state(call, sizeof *posting);
    struct field query;
    return posting && call_parse_query(call, &query) &&
                   torque_log_begin(call->body.data, call->body.size, &query, subject, doc)
               ? &posting->feedback.log
               : NULL;
}

struct next api_plan_feedback(struct call *call)
{
    struct log_doc doc;
    struct stored_log *log = begin(call, "revision", &doc);
    if (!log || !read_whole(member(&doc.root, "revision"), 1, INT32_MAX, &log->revision))
        return refuse();
    log->plan = call->names[0];
    return post(call, &doc);
}

struct next api_arm_feedback(struct call *call)
{
    struct log_doc doc;
    struct stored_log *log = begin(call, "load", &doc);
    if (!log ||
        !(call_parameter(call, "load") ? load_parameter(call, &log->load)
                                       : load_name_read(member(&doc.root, "load"), &log->load)))
        return refuse();
    log->arm = call->names[0];
    log->load = log->load ? log->load : default_load;
    return post(call, &doc);
}

#define LOGS_WHERE(column)                                                                         \
    "SELECT id, arm, load, plan, revision, "                                                       \
    "(SELECT received FROM torque_logs WHERE id = feedback.id) AS received, "                      \
    "samples, job, state, result AS \"result json\" FROM feedback "                                \
    "WHERE " column " = ?3 AND id > coalesce(?1, 0) ORDER BY id LIMIT ?2"

struct next api_list_plan_feedback(struct call *call)
{
    int64_t newest;
    return plans_find_newest(call->db, call->names[0], &call->arena, &newest, &call->error) &&
                   (newest || plans_fail_unknown(call->names[0], &call->error))
               ? reply_with_page(call, "feedback", LOGS_WHERE("plan"))
               : refuse();
}

struct next api_list_arm_feedback(struct call *call)
{
    return arms_find(call->db, call->arms, call->names[0], &call->arena, &call->error)
               ? reply_with_page(call, "feedback", LOGS_WHERE("arm"))
               : refuse();
}
