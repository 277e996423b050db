/* A robot on a route. */
#pragma once

#include "store/records.h"

#include <stdint.h>

/* Freed with free(). */
struct run {
    int64_t id;
    bool to_goal; /* the route is a line from where the robot was when it got the goal */
    struct run_tally tally;
    struct md_route route;
    struct md_route_point points[];
};

/* At the robot's full speed. `count` is at least 2. NULL if there is no memory. */
struct run *run_create(const struct md_vec2 *points, size_t count, bool to_goal);

/* `run` may be NULL. */
static inline bool run_is_under_way(const struct run *run)
{
    return run && !run->route.arrived;
}

/* True if the points, or the one goal, are those that the run was given. `run` may be NULL. */
bool run_has_task(const struct run *run, const struct md_vec2 *points, size_t count);
