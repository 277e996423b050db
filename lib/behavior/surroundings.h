/* What is near one robot, at one instant. */
#pragma once

#include "behavior/object.h"

#include <stdbool.h>

enum md_kind {
    MD_WALL,
    MD_OBSTACLE, /* on the map, or sensed and standing */
    MD_PARKED,   /* a robot of the fleet that is idle, has arrived or is silent */
    MD_PEER,     /* a robot of the fleet on its way */
    MD_MOVER,    /* sensed and moving; it yields to no one */
};

struct md_neighbor {
    struct md_object object;
    enum md_kind kind;
    const struct md_member *member; /* of a robot; otherwise NULL */
    struct md_vec2 away; /* unit vector from it to the robot; zero if their centres meet */
    double gap;          /* surface to surface */
};

struct md_surroundings {
    struct md_vec2 position;       /* the robot's */
    double radius, reach;          /* the robot's, and the farthest from its centre that counts */
    struct md_neighbor *neighbors; /* the caller's, with room for every object that is offered */
    size_t count;
    const struct md_neighbor *nearest; /* or NULL */
};

static inline bool md_is_standing(const struct md_neighbor *neighbor)
{
    return neighbor->kind < MD_PEER;
}

/* Keeps the object if it is within reach. */
static inline void md_surroundings_offer(struct md_surroundings *around,
                                         const struct md_object *object, enum md_kind kind,
                                         const struct md_member *member)
{
    struct md_vec2 away = md_sub2(
        around->position, md_nearest_on_segment(object->from, object->to, around->position));
    double squared = md_dot2(away, away), reach = around->reach + object->radius;
    if (squared > reach * reach)
        return;
    double distance = sqrt(squared);
    struct md_neighbor *neighbor = &around->neighbors[around->count++];
    *neighbor = (struct md_neighbor){.object = *object,
                                     .kind = kind,
                                     .member = member,
                                     .away = md_scale2(away, distance > 0 ? 1 / distance : 0),
                                     .gap = distance - object->radius - around->radius};
    if (!around->nearest || neighbor->gap < around->nearest->gap)
        around->nearest = neighbor;
}

/* When the robot, at `velocity`, would be within `gap` of a neighbour that keeps its own. */
static inline double md_time_to_gap(const struct md_surroundings *around,
                                    const struct md_neighbor *neighbor, struct md_vec2 velocity,
                                    double gap)
{
    struct md_vec2 relative = md_sub2(velocity, neighbor->object.velocity);
    if (md_dot2(relative, neighbor->away) >= 0)
        return INFINITY;
    return md_time_to_reach(&neighbor->object, around->position, relative, around->radius + gap);
}
