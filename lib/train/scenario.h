/* A floor, and the robots that are to cross it. */
#pragma once

#include "behavior/situation.h"

/* A robot starts at rest on its route's first point, or on its reference and moving with it. */
struct md_errand {
    size_t count; /* of the route's points; 0 for a reference, which keeps its velocity */
    const struct md_vec2 *points;
    double speed; /* m/s */
    struct md_reference reference;
};

struct md_scenario {
    struct md_rules rules;
    double horizon; /* s */
    struct md_objects walls, obstacles;
    struct md_objects movers; /* at time 0; they pass through everything */
    double turn_rate;         /* how often each mover changes its direction, per s */
    size_t robot_count;
    const struct md_errand *errands;
};
