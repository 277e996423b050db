#include "behavior/probe.h"

static double distance_ahead(const struct md_surroundings *around,
                             const struct md_neighbor *neighbor, struct md_vec2 direction,
                             double gap)
{
    if (md_dot2(direction, neighbor->away) >= 0)
        return INFINITY;
    return md_time_to_reach(&neighbor->object, around->position, direction, around->radius + gap);
}

struct md_hit md_first_ahead(const struct md_surroundings *around, struct md_vec2 direction,
                             double gap, enum md_kind last_kind, double most_metres)
{
    struct md_hit hit = {NULL, most_metres};
    for (size_t i = 0; i < around->count; i++) {
        const struct md_neighbor *neighbor = &around->neighbors[i];
        if (neighbor->kind > last_kind || neighbor->gap - gap >= hit.after)
            continue;
        double metres = distance_ahead(around, neighbor, direction, gap);
        hit = metres < hit.after ? (struct md_hit){neighbor, metres} : hit;
    }
    return hit;
}

struct md_hit md_first_met(const struct md_surroundings *around, struct md_vec2 velocity,
                           double gap, enum md_kind first_kind, double most_seconds)
{
    struct md_hit hit = {NULL, most_seconds};
    for (size_t i = 0; i < around->count; i++) {
        const struct md_neighbor *neighbor = &around->neighbors[i];
        double seconds = neighbor->kind < first_kind
                             ? INFINITY
                             : md_time_to_gap(around, neighbor, velocity, gap);
        hit = seconds < hit.after ? (struct md_hit){neighbor, seconds} : hit;
    }
    return hit;
}
