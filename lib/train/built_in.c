#include "train/built_in.h"

#include <string.h>

static const char default_onnx[] = {
#include "etc/policies/default.onnx.inc"
};

const struct md_built_in md_built_ins[] = {{"default", .onnx = {default_onnx, sizeof default_onnx}},
                                           {"rule", .rule = &md_rule},
                                           {"fsa", .rule = &md_fsa},
                                           {"lookahead", .rule = &md_lookahead},
                                           {0}};

const struct md_built_in *md_built_in_find(const char *name)
{
    const struct md_built_in *policy = md_built_ins;
    while (policy->name && strcmp(policy->name, name) != 0)
        policy++;
    return policy->name ? policy : NULL;
}

bool md_built_in_load(const struct md_built_in *built_in, struct md_arena *arena,
                      struct md_policy *policy, struct md_error *error)
{
    if (!built_in->rule)
        return md_policy_load(built_in->onnx.data, built_in->onnx.size, arena, policy, error);
    *policy = *built_in->rule;
    return true;
}
