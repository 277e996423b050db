/*
 * The solver of a smooth grid's plane, by an interior-point method. With s'' continuous, the
 * fastest step is no longer the best one, so all stages are solved together.
 */
#pragma once

#include "timing/plane.h"

/*
 * Replaces the grid's guess with the fastest smooth profile. An end that moves gets as near to its
 * cap as it can. `losses` gets the seconds that each stage loses for being one. If no motion is
 * found, it fails as MD_IMPOSSIBLE, and leaves the guess.
 */
bool md_barrier_fastest(const struct md_plane *plane, struct md_profile *grid, double *losses,
                        struct md_arena *scratch, struct md_error *error);

/* Replaces the fastest with a slow profile, such that each mix of the two holds the rows. */
bool md_barrier_slowest(const struct md_plane *plane, const bool keeps[2],
                        struct md_profile *profile, struct md_arena *scratch,
                        struct md_error *error);
