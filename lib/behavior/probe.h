/* What a robot would run into. */
#pragma once

#include "behavior/surroundings.h"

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
