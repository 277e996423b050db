/* A floor from above: live, at a moment of history, or after a simulation. World frame, in m. */
#pragma once

#include "behavior/object.h"
#include "plot/trace.h"

struct polyline {
    size_t count;
    const struct md_vec2 *points;
};

struct floor_robot {
    const char *name;
    struct md_vec2 position;
    struct md_vec2 facing; /* its heading or its velocity, of any length; or zero */
    md_behavior behavior;
    bool blocked, shielded, silent, chosen;
    bool has_sighting;
    struct md_vec2 sighting; /* what blocks it, or is nearest */
};

struct scene {
    /* These do not change with time. They are drawn in the group of the class `map`. */
    struct md_objects walls, obstacles;
    size_t route_count, trail_count;
    const struct polyline *routes;
    const struct trace *trails;

    struct md_objects movers; /* each from where it started to where it is */
    double radius;            /* of a robot */
    size_t robot_count;
    const struct floor_robot *robots;
    const struct polyline *routes_ahead; /* one for each; or NULL */
};

struct view {
    struct range x, y;  /* is shown at least. With NO_RANGE, the trails are, or else everything. */
    double most_height; /* px */
};

void plot_floor(struct figure *figure, const struct scene *scene, struct view view);
