/*
 * What an arm must hold with no speed. Where it can hold that, a slow enough motion always exists.
 */
#pragma once

#include "timing/problem.h"
#include "timing/profile.h"

/* Each joint's torque against gravity at `s`. */
void md_holding_torque(const struct md_arm *arm, const struct md_curve *curve, double s,
                       double *torque);

/* Fails unless the arm can rest at each end of the curve at which it is to. */
bool md_statics_check_ends(const struct md_problem *problem, struct md_error *error);

/*
 * Fails if, at some node of the grid, gravity and friction alone take all of a joint's torque. Of
 * such stretches it names the one nearest to `s`, at its worst point.
 */
bool md_statics_check_crawl(const struct md_problem *problem, const struct md_profile *grid,
                            double s, struct md_error *error);
