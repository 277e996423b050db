#include "live/policy.h"

#include <stdlib.h>

static bool add_built_in(struct table *table, const struct md_built_in *built_in,
                         struct md_error *error)
{
    if (built_in->rule) {
        struct policy *policy = table_add(table, built_in->name, sizeof *policy);
        if (policy)
            policy->chooser = *built_in->rule;
        return policy || md_fail_memory(error);
    }
    struct model *model =
        model_load(built_in->onnx.data, built_in->onnx.size, (struct md_labels){0}, error);
    if (model)
        model->version = 1;
    bool added = model && policy_activate(table, built_in->name, model, error);
    model_release(model);
    return added;
}

bool policy_add_built_in(struct table *table, struct md_error *error)
{
    for (const struct md_built_in *built_in = md_built_ins; built_in->name; built_in++)
        if (!add_built_in(table, built_in, error))
            return false;
    return true;
}

bool policy_activate(struct table *table, const char *name, struct model *model,
                     struct md_error *error)
{
    struct policy *policy = table_find(table, name);
    policy = policy ? policy : table_add(table, name, sizeof *policy);
    if (!policy)
        return md_fail_memory(error);
    model_release(policy->model);
    policy->model = model_retain(model);
    policy->chooser = md_supervisor_policy(&model->supervisor);
    return true;
}

static void destroy(void *policy)
{
    model_release(((struct policy *)policy)->model);
    free(policy);
}

void policy_remove(struct table *table, const char *name)
{
    struct policy *policy = table_find(table, name);
    if (policy) {
        table_remove(table, policy);
        destroy(policy);
    }
}

void policy_clear(struct table *table)
{
    table_clear(table, destroy);
}
