/* A network as a policy. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "behavior/policy.h"
#include "net/net.h"

/* What a network's inputs are. */
enum md_layout { MD_POSITION, MD_CLIENT, MD_WAREHOUSE };

/* In that order, and then NULL. */
extern const char *const md_layout_names[];

/* 0 for the client's own, which may have any size. */
size_t md_layout_size(enum md_layout layout);

void md_layout_observe(enum md_layout layout, struct md_situation *situation, size_t count,
                       float *values);

/* s for which a choice holds. */
double md_layout_interval(enum md_layout layout);

/* The rule takes over from a warehouse network that makes no progress, but not from a NaN. */
bool md_layout_is_overruled(enum md_layout layout, const struct md_robot *robot);

/* As text. Both are NULL for a network that cannot drive a robot. */
struct md_labels {
    const char *behaviors; /* one for each output, with commas between */
    const char *observation;
};

/* One thread at a time may choose by it, because of the workspace. */
struct md_supervisor {
    struct md_net net;
    struct md_labels labels;
    enum md_layout layout;
    const md_behavior *behaviors; /* one for each output */
    float *workspace;
};

/* It lives in `arena`. A label that is not given is taken from the file's metadata. */
bool md_supervisor_load(const void *onnx, size_t size, struct md_labels given,
                        struct md_arena *arena, struct md_supervisor *supervisor,
                        struct md_error *error);

/* It has labels, and needs no observation from the robots. */
static inline bool md_supervisor_observes(const struct md_supervisor *supervisor)
{
    return supervisor->labels.observation && supervisor->layout != MD_CLIENT;
}

/* It points at `supervisor`, which has labels. A NaN among the scores is no answer. */
struct md_policy md_supervisor_policy(struct md_supervisor *supervisor);

/* For a file whose metadata makes it observe. The policy lives in `arena`. */
bool md_policy_load(const void *onnx, size_t size, struct md_arena *arena, struct md_policy *policy,
                    struct md_error *error);
