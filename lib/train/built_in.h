/* The policies that need no file. */
#pragma once

#include "net/onnx_export.h"
#include "train/supervisor.h"

/* Each has a rule or an ONNX file. */
struct md_built_in {
    const char *name;
    const struct md_policy *rule;
    struct md_bytes onnx;
};

/* It ends with a NULL name. */
extern const struct md_built_in md_built_ins[];

/* Or NULL. */
const struct md_built_in *md_built_in_find(const char *name);

/* The policy lives in `arena`. */
bool md_built_in_load(const struct md_built_in *built_in, struct md_arena *arena,
                      struct md_policy *policy, struct md_error *error);
