/* Finding the way past things, by turning from the bearing until nothing is ahead. */
#pragma once

#include "behavior/situation.h"

/* The least turn to one side that clears what blocks the way to the target. */
const struct md_pass *md_pass_on(struct md_situation *situation, enum md_side side);

/* How much longer the way is if what first stands in it is passed on that side; or infinity. */
double md_detour_on(struct md_situation *situation, enum md_side side);

/* The least turn for a short step, with everything held still. Zero if the robot is hemmed in. */
struct md_vec2 md_step_aside(const struct md_situation *situation, enum md_side side);
