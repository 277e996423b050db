/* Why a motion takes as long as it does. */
#pragma once

#include "timing/verify.h"

/* A stretch on which one limit is the nearest. */
struct md_binding {
    size_t first, end;    /* stages */
    struct md_peak limit; /* with its greatest share there, at full speed; its s is not used */
    bool is_ruled_out;    /* the motion runs along a region that feedback ruled out, instead */
};

struct md_explanation {
    /* [stages + 1]: the highest ds/dt that the limits allow at each node, if jerk is let be. */
    double *limit_curve;
    size_t count;
    struct md_binding *stretches; /* from the first stage to the last */
};

/* Of a profile that was planned for the problem. The explanation lives in `arena`. */
bool md_explain(const struct md_problem *problem, const struct md_profile *profile,
                struct md_arena *arena, struct md_explanation *explanation, struct md_error *error);
