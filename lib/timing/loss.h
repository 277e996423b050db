/* How much slower a solution is than the true optimum, for being bound to its grid. */
#pragma once

#include "timing/plane.h"

/*
 * Estimates the seconds that each stage loses. `scratch` has two places for
 * each stage.
 */
void md_estimate_losses(const struct md_plane *plane, const struct md_profile *profile,
                        double *scratch, double *losses);
