/* The policies that decisions can use: the built-in ones, and each stored one's active version. */
#pragma once

#include "doc/names.h"
#include "live/model.h"
#include "live/table.h"
#include "train/built_in.h"

enum { MAX_POLICIES = 256 };

struct policy {
    char name[NAME_BYTES + 1];
    struct md_policy chooser;
    struct model *model; /* NULL for a rule */
};

/* Call policy_clear even if this fails. One thread at a time uses the table and its policies. */
bool policy_add_built_in(struct table *table, struct md_error *error);

/* Takes a reference of its own. A fleet's pointer to the policy stays good. */
bool policy_activate(struct table *table, const char *name, struct model *model,
                     struct md_error *error);

/* No fleet may be using it. */
void policy_remove(struct table *table, const char *name);
void policy_clear(struct table *table);

static inline int64_t policy_version(const struct policy *policy)
{
    return policy->model ? policy->model->version : 1;
}
