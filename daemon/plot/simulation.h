/* What happened in a simulation. */
#pragma once

#include "plot/figure.h"
#include "train/simulator.h"

/*
 * Simulates, and draws the floor with every trail, and the timeline of the robot that fared worst.
 * `names` has one for each robot.
 */
bool plot_simulation(struct figure *figure, const struct md_scenario *scenario,
                     const struct md_policy *policy, const char *const *names,
                     struct md_score *score, struct md_error *error);
