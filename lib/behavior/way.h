/* Finding the way past things, by turning from the bearing until nothing is ahead. */
#pragma once

#include "behavior/situation.h"

/* The least turn to one side that clears what blocks the way to the target. */
const struct md_pass *md_pass_on(struct md_situation *situation, enum md_side side);

/* How much longer the way is if what first stands in it is passed on that side; or infinity. */
double md_detour_on(struct md_situation *situation, enum md_side side);

/* The least turn for a short step, with everything held still. Zero if the robot is hemmed in. */
struct md_vec2 md_step_aside(const struct md_situation *situation, enum md_side side);

struct md_hit {
    const struct md_neighbor *neighbor; /* or NULL */
    double after;                       /* m or s; the limit that was given if nothing is hit */
};

/* What the robot first comes within `gap` of, if it goes straight and all else is held still. */
struct md_hit md_first_ahead(const struct md_surroundings *around, struct md_vec2 direction,
                             double gap, enum md_kind last_kind, double most_metres);

/* Likewise at `velocity`, if all else keeps its own. */
struct md_hit md_first_met(const struct md_surroundings *around, struct md_vec2 velocity,
                           double gap, enum md_kind first_kind, double most_seconds);
