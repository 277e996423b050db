#include "store/policies.h"
#include "api/fleet_routes.h"
#include "api/rows.h"
#include "live/policy.h"
#include "json/write.h"

#include <float.h>

/* Versions, as their documents have them. */
#define VERSIONS                                                                                   \
    "SELECT version, name, iif(version = active_version, 'true', 'false') AS \"active json\", "    \
    "created, inputs, outputs, behaviors, observation, length(onnx) AS bytes, sha256, training, "  \
    "score, recipe AS \"recipe json\" FROM policy_names JOIN policy_versions ON policy = name "

enum { MAX_OBSERVATIONS = 10000, MAX_SCORES = 1000000 };

static void release_model(void *model)
{
    model_release(model);
}

/* The call keeps the model as its state until it is over. */
static struct model *keep_model(struct call *call, struct model *model)
{
    call->state = model;
    call->release = release_model;
    return model;
}

/* Version 0 is the active one. */
static bool write_version(struct call *call, int64_t version)
{
    struct rows rows;
    if (!db_query(call->db,
                  SQL(VERSIONS "WHERE name = ?1 AND version = iif(?2, ?2, active_version)",
                      db_text(call->names[0]), db_integer(version)),
                  &call->arena, &rows, &call->error))
        return false;
    if (!rows.count)
        return policies_fail_unknown(call->names[0], version, &call->error);
    write_row(&call->reply, &rows, 0);
    return true;
}

/* Decisions run on the loop too, so this falls between two of them. */
static struct next swap_in(struct call *call)
{
    if (!policy_activate(&live_of(call)->policies, call->names[0], call->state, &call->error))
        return refuse();
    return reply(call, call->status);
}

static struct next store_version(struct call *call)
{
    struct model *model = call->state;
    if (!policies_insert(call->db, call->names[0], model, db_blob(call->body.data, call->body.size),
                         &call->arena, &call->error) ||
        !write_version(call, model->version))
        return refuse();
    call->status = 201;
    return model->version == 1 ? then(ON_LOOP, swap_in) : reply(call, call->status);
}

struct next api_upload(struct call *call)
{
    struct md_labels labels = {call_parameter(call, "behaviors"),
                               call_parameter(call, "observation")};
    return keep_model(call, model_load(call->body.data, call->body.size, labels, &call->error))
               ? then(ON_DURABLE_WRITER, store_version)
               : refuse();
}

static struct next store_activation(struct call *call)
{
    const struct model *model = call->state;
    if (!policies_activate(call->db, call->names[0], model, &call->arena, &call->error) ||
        !write_version(call, model->version))
        return refuse();
    call->status = 200;
    return then(ON_LOOP, swap_in);
}

struct next api_activate(struct call *call)
{
    struct field root;
    int64_t version = 0;
    if (!call_parse_body(call, &root) || !read_object(&root, WORDS("version")) ||
        !require(member(&root, "version")) ||
        !read_whole(member(&root, "version"), 1, INT32_MAX, &version) ||
        !keep_model(call,
                    policies_load(call->db, call->names[0], version, &call->arena, &call->error)))
        return refuse();
    return then(ON_DURABLE_WRITER, store_activation);
}

/* An observation that the model has no usable answer for gets a null action. */
static bool write_evaluation(struct call *call, const struct model *model,
                             const double *observations, size_t count)
{
    struct buffer *out = &call->reply;
    float *workspace = MD_NEW(&call->arena, float, model->supervisor.net.workspace_floats);
    double *actions = MD_NEW(&call->arena, double, count);
    if (!workspace || !actions)
        return md_fail_memory(&call->error);
    put_open(out, NULL, '{');
    put_whole(out, "version", model->version);
    put_open(out, "q", '[');
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < model->supervisor.net.inputs; k++)
            workspace[k] = (float)*observations++;
        const float *scores = md_net_run(&model->supervisor.net, workspace);
        size_t action;
        actions[i] =
            md_net_best(scores, model->supervisor.net.outputs, &action) ? (double)action : NAN;
        put_open(out, NULL, '[');
        for (size_t k = 0; k < model->supervisor.net.outputs; k++)
            (fabsf(scores[k]) < 0.01F ? put_number : put_fixed)(out, NULL, scores[k]);
        put_close(out, ']');
    }
    put_close(out, ']');
    put_fixed_array(out, "actions", actions, count);
    put_close(out, '}');
    return true;
}

static struct next evaluate(struct call *call)
{
    const struct model *model = call->state;
    size_t count,
        most = (size_t)md_clamp((double)MAX_SCORES / (double)model->supervisor.net.outputs, 1,
                                MAX_OBSERVATIONS);
    double *observations;
    struct field root;
    if (!call_parse_body(call, &root) || !read_object(&root, WORDS("observations")) ||
        !read_rows(member(&root, "observations"), model->supervisor.net.inputs, most, FLT_MAX,
                   &count, &observations) ||
        !write_evaluation(call, model, observations, count))
        return refuse();
    return reply(call, 200);
}

struct next api_evaluate(struct call *call)
{
    const struct policy *policy = table_find(&live_of(call)->policies, call->names[0]);
    if (!policy || !policy->model) {
        policies_fail_unknown(call->names[0], 0, &call->error);
        return refuse();
    }
    keep_model(call, model_retain(policy->model));
    return then(ON_PLANNER, evaluate);
}

struct next api_list_policies(struct call *call)
{
    return reply_with_page(call, "policies",
                           "SELECT name, active_version AS version FROM policy_names "
                           "WHERE name > coalesce(?1, '') ORDER BY name LIMIT ?2");
}

struct next api_get_policy(struct call *call)
{
    if (!md_built_in_find(call->names[0]))
        return write_version(call, 0) ? reply(call, 200) : refuse();
    put_open(&call->reply, NULL, '{');
    put_whole(&call->reply, "version", 1);
    put_text(&call->reply, "name", call->names[0]);
    put_bool(&call->reply, "built_in", true);
    put_close(&call->reply, '}');
    return reply(call, 200);
}

struct next api_list_versions(struct call *call)
{
    if (!write_version(call, 0))
        return refuse();
    buffer_free(&call->reply);
    return reply_with_page(call, "versions",
                           VERSIONS "WHERE name = ?3 "
                                    "AND version > coalesce(?1, 0) ORDER BY version LIMIT ?2");
}

struct next api_get_version(struct call *call)
{
    int64_t version;
    return call_number(call, 1, &version) && write_version(call, version) ? reply(call, 200)
                                                                          : refuse();
}

struct next api_get_onnx(struct call *call)
{
    int64_t version;
    const struct cell *file =
        call_number(call, 1, &version)
            ? policies_find_file(call->db, call->names[0], version, &call->arena, &call->error)
            : NULL;
    if (!file)
        return refuse();
    buffer_append(&call->reply, file->text, file->size);
    call->reply_type = "application/octet-stream";
    return reply(call, 200);
}

static struct next unload(struct call *call)
{
    policy_remove(&live_of(call)->policies, call->names[0]);
    return reply(call, 204);
}

struct next api_delete_policy(struct call *call)
{
    return policies_delete(call->db, call->names[0], &call->arena, &call->error)
               ? then(ON_LOOP, unload)
               : refuse();
}
