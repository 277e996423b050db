/* Where the stages lie. Grids only ever get finer, and each lives in the arena given. */
#pragma once

#include "timing/problem.h"
#include "timing/profile.h"

/*
 * A coarse grid whose nodes lie where dq/ds or d2q/ds2 has changed enough, with a node at each
 * break and at each edge of a zone.
 */
bool md_grid_first(const struct md_problem *problem, size_t most_stages, struct md_arena *arena,
                   struct md_profile *grid, struct md_error *error);

/*
 * Cuts each stage into about parts[stage], or fewer if that would pass `most_stages`, and carries
 * x over as a guess. The parts take equal time, which makes them short near rest. `parts` is spent.
 */
bool md_grid_split(const struct md_profile *coarse, double *parts, size_t most_stages,
                   struct md_arena *arena, struct md_profile *fine, struct md_error *error);

/* The first grid, split evenly to about that many stages, and no more. */
bool md_grid_of_size(const struct md_problem *problem, size_t stages, struct md_arena *arena,
                     struct md_profile *grid, struct md_error *error);
