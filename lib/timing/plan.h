/* From a curve to its fastest verified motion, or to one that takes a set time. */
#pragma once

#include "timing/problem.h"
#include "timing/profile.h"

struct md_plan {
    struct md_profile profile;
    double peak[MD_LIMIT_KINDS]; /* the greatest share of each kind of limit, at most 1 */
};

/*
 * The plan lives in `arena`. A curve that cannot be run fails as MD_IMPOSSIBLE, with the joint, the
 * limit and the place. Any number of threads may plan on one arm or curve.
 */
bool md_plan(const struct md_problem *problem, struct md_arena *arena, struct md_plan *plan,
             struct md_error *error);
