/* The first grid of a smooth profile. */
#pragma once

#include "timing/problem.h"
#include "timing/profile.h"

/*
 * Splits the grid of a solution that knows no jerk limits, where those will make the speed change
 * by much. Its x is a guess of the smooth solution. `smooth` lives in `arena`.
 */
bool md_grid_smooth(const struct md_problem *problem, const struct md_profile *solved,
                    size_t most_stages, struct md_arena *arena, struct md_profile *smooth,
                    struct md_error *error);
