/* The policies that need no file. */
#pragma once

#include "behavior/policy.h"
#include "net/onnx_export.h"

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
