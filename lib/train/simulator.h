/* Robots that obey the decisions of md_decide, as far as their drives can. */
#pragma once

#include "base/watcher.h"
#include "behavior/decide.h"
#include "train/scenario.h"

struct md_simulated {
    struct md_robot robot;   /* what the daemon would know of it; first, so that the two convert */
    struct md_motion motion; /* the truth */
    struct md_route route;
    md_control in_flight[MD_MOST_IN_FLIGHT + 1];
    struct md_decision decision; /* its last */
    double arrival;              /* s; infinite until then */
    size_t steps, switches;      /* until it arrived */
    double off_route, off_shape; /* m, summed over those steps */
    size_t close_steps;
    double least_clearance; /* m */
};

/* It lives in the arena that it was started with. */
struct md_simulation {
    const struct md_scenario *scenario;
    size_t step;
    struct md_simulated *robots;
    struct md_object *movers, *seen;
    struct md_floor floor;
    struct md_crowd crowd;
    struct md_neighbor *room;
    uint64_t random;
};

/* NULL on failure. The seed is for the noise and the movers' turns. */
struct md_simulation *md_simulation_start(const struct md_scenario *scenario, uint64_t seed,
                                          struct md_arena *arena, struct md_error *error);

/* One period. False once every robot has arrived, or the time is up. */
bool md_simulation_step(struct md_simulation *simulation, const struct md_policy *policy);

/* Sums over robots. */
struct md_score {
    size_t robots, safe; /* the second arrived, or kept to a reference, and were never too close */
    size_t close_steps, switches;
    double delay;           /* s past the route's length over its speed */
    double off_route;       /* m; each robot's mean distance from its route or its reference */
    double off_shape;       /* m; likewise from where it would be if all strayed alike */
    double least_clearance; /* m; the least, and not a sum */
};

#define MD_NO_SCORE ((struct md_score){.least_clearance = INFINITY})

void md_score_add(struct md_score *sum, struct md_score more);
struct md_score md_simulation_score(const struct md_simulation *simulation);

/* From start to end. The watcher may be zeroed; it is told no progress. */
bool md_simulate(const struct md_scenario *scenario, const struct md_policy *policy,
                 struct md_watcher watcher, struct md_score *score, struct md_error *error);
