/* One log as normal equations, and the belief that follows from them. */
#pragma once

#include "feedback/belief.h"
#include "feedback/residual.h"

/*
 * A joint's unknowns are its bases' weights and then its row's parameters. The torque comes last.
 */
struct md_evidence {
    const struct md_arm *model;
    struct md_rows rows;
    double *normal[MD_MAX_JOINTS]; /* packed by rows */
};

static inline size_t md_evidence_size(const struct md_rows *rows, size_t joint)
{
    return MD_BASES + md_row_size(rows, joint) + 1;
}

/* With no samples yet. */
bool md_evidence_begin(const struct md_arm *model, struct md_arena *arena,
                       struct md_evidence *evidence, struct md_error *error);

struct md_posterior {
    struct md_belief belief; /* with the prior's misfit */
    struct md_path_memory memory;
    double weights[MD_MAX_JOINTS][MD_BASES]; /* of the residual */
    double cost;   /* -2 log of the log's likelihood under the prior, less a constant */
    double strain; /* the squared distance of the parameters from the prior's, in its deviations */
};

/* The result lives in `arena`. */
bool md_evidence_apply(const struct md_evidence *evidence, const struct md_belief *prior,
                       struct md_path_memory memory, struct md_arena *arena,
                       struct md_posterior *posterior, struct md_error *error);
