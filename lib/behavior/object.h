/* The one shape of everything on a floor. */
#pragma once

#include "base/vec2.h"

/* Every point within `radius` of a segment: a wall has no radius, and a disc no length. */
struct md_object {
    struct md_vec2 from, to;
    double radius;
    struct md_vec2 velocity;
};

struct md_objects {
    size_t count;
    const struct md_object *items;
};

static inline struct md_object md_disc(struct md_vec2 centre, double radius)
{
    return (struct md_object){.from = centre, .to = centre, .radius = radius};
}

/* From the object's surface to the point; negative inside it. */
static inline double md_distance_to(const struct md_object *object, struct md_vec2 point)
{
    return md_distance2(point, md_nearest_on_segment(object->from, object->to, point)) -
           object->radius;
}

/* Surface to surface; negative if they overlap. */
double md_gap_between(const struct md_object *a, const struct md_object *b);

/*
 * When a point that leaves `origin` at `velocity` comes within `clearance` of the object, held
 * still; or infinity. If it is that near already, 0 if it is closing in, and otherwise infinity.
 */
double md_time_to_reach(const struct md_object *object, struct md_vec2 origin,
                        struct md_vec2 velocity, double clearance);
