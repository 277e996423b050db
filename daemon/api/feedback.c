#include "api/arm_routes.h"
#include "api/rows.h"
#include "doc/torque_log.h"
#include "store/blob.h"
#include "store/jobs.h"
#include "store/plans.h"

struct posting {
    struct stored_log log;
    struct digest_hex digest;
};

static struct next announce(struct call *call)
{
    runners_wake(&call->service->runners, &feedback_job);
    return reply(call, 202);
}

static struct next store(struct call *call)
{
    const struct posting *posting = call->state;
    int64_t id;
    return jobs_add_feedback(call->db, &posting->log, &call->arena, &id, &call->error) &&
                   write_job(call, id)
               ? then(ON_LOOP, announce)
               : refuse();
}

static bool check_plan(const struct stored_plan *plan, int64_t revision, struct md_error *error)
{
    if (!md_arm_limits_torque(&plan->answer.arm))
        return md_fail(error, MD_IMPOSSIBLE,
                       "plan %s has no torque limits to hold a log against; plan on an arm whose "
                       "dynamics are \"exact\" or \"learn\"",
                       plan->answer.id);
    return revision || plan->newest_revision == 1 ||
           md_fail(error, MD_MALFORMED,
                   "revision is required, since the plan has %lld; give the one that was run",
                   (long long)plan->newest_revision);
}

struct next api_feedback(struct call *call)
{
    struct posting *posting = call_new_state(call, sizeof *posting);
    struct field root;
    int64_t revision;
    struct stored_plan plan;
    struct md_torque_log log;
    struct cell blob;
    if (!posting || !call_parse_body(call, &root) || !torque_log_begin(&root, &revision) ||
        !plans_load(call->db, call->arms, call->names[0], revision, &call->arena, &plan,
                    &call->error) ||
        !check_plan(&plan, revision, &call->error))
        return refuse();
    size_t joints = plan.answer.curve.joint_count;
    if (!torque_log_finish(&root, joints, md_profile_duration(&plan.answer.plan.profile), &log) ||
        !torque_log_pack(&log, joints, &call->arena, &blob, &call->error))
        return refuse();
    struct digest digest = digest_begin();
    digest_bytes(&digest, blob.text, blob.size);
    posting->digest = digest_end(&digest);
    posting->log = (struct stored_log){call->names[0], plan.answer.revision, (int64_t)log.count,
                                       posting->digest.text, blob};
    return then(ON_DURABLE_WRITER, store);
}

struct next api_list_feedback(struct call *call)
{
    struct stored_plan plan;
    if (!plans_load(call->db, call->arms, call->names[0], 0, &call->arena, &plan, &call->error))
        return refuse();
    return reply_with_page(call, "feedback",
                           "SELECT id, revision, received, samples, job, state FROM feedback "
                           "WHERE plan = ?3 AND id > coalesce(?1, 0) ORDER BY id LIMIT ?2");
}
