/*
 * Newton's step for a smooth profile. Each stage's cost is a quadratic in its three variables, and
 * each stage's end is the next one's start, so one pass backward and one forward solve it. Unlike
 * an elimination in x alone, this takes no differences, and so bears stages of very unequal length.
 */
#pragma once

#include "timing/plane.h"

/* The second derivatives of a cost by x, s'' and the control. */
struct md_curvature {
    md_lanes xx, xp, xc, pp, pc, cc;
};

/* How a stage's variables give the next node, and its best control for a given start. */
struct md_riccati_stage {
    double keeps, length; /* the first is 0 on a ramp, and otherwise 1 */
    double by_control[2];
    bool is_bound; /* its control is what an end demands, and no choice */
    double gain[2], per_curvature, offset;
};

struct md_riccati {
    size_t stages;
    struct md_riccati_stage *of;
    double start[2]; /* the first node is a multiple of this */
    double start_per_curvature;
};

/* The grid's x is 0 at stops alone. False if there is no memory. */
bool md_riccati_begin(const struct md_plane *plane, const struct md_profile *grid,
                      struct md_arena *arena, struct md_riccati *riccati);

/* These take an element for each block. */
void md_riccati_factor(struct md_riccati *riccati, const struct md_curvature *curvatures);

/* `pulls` are the costs' slopes, negated. */
void md_riccati_solve(struct md_riccati *riccati, const struct md_form *pulls,
                      struct md_form *steps);
