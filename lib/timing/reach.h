/* The exact solver of a phase plane, by reachability (Pham and Pham, 2018). */
#pragma once

#include "timing/plane.h"

/*
 * Writes the fastest x at each node of the plane's grid. If the end cannot be reached, returns
 * false, with the stage that no motion gets through in `blocked`.
 */
bool md_reach(const struct md_plane *plane, double *x, size_t *blocked);

/*
 * The greatest x, up to the stage's cap, with a step to `highest` or below; negative if none has.
 */
double md_highest_entry(const struct md_plane *plane, size_t stage, double highest);

/*
 * Writes the slowest x, which may rest on the way. At an end that it `keeps`, it is the fastest's.
 */
void md_reach_slowest(const struct md_plane *plane, const double *fastest, const bool keeps[2],
                      double *x);
