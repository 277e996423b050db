/* Following a polyline to its end, on a schedule. */
#pragma once

#include "behavior/rules.h"
#include "behavior/surroundings.h"

/* Where a task leads from here. Units are m and s. */
struct md_course {
    struct md_vec2 target, bearing; /* a point ahead, and the unit vector toward it */
    double distance, speed;         /* to the target, and wanted now */
    double cruise;                  /* the schedule's speed */
    double lateness;                /* behind the schedule */
    double left;                    /* to the goal; infinite for a timed reference */
    struct md_vec2 error;           /* from where the schedule has the robot */
    double offset;                  /* to the left of the route */
};

/* All but the position are from md_route_measure. */
struct md_route_point {
    struct md_vec2 position;
    size_t next; /* the next corner; points that lie nearly in line are passed over */
    double left; /* m from here to the end */
};

struct md_route {
    size_t count; /* at least 2 */
    struct md_route_point *points;
    double speed; /* m/s, wanted */
    size_t leg;   /* progress: the robot is on its way from this point to its next corner */
    bool arrived;
    double lag;  /* m behind the schedule */
    double left; /* m to the end, at the last state; 0 before the first */
    double aim;  /* m along the leg to the target, which never moves back */
};

void md_route_measure(struct md_route *route);

/* The point that the robot last headed for. */
struct md_vec2 md_route_target(const struct md_route *route);

/* s behind the schedule. */
double md_route_lateness(const struct md_route *route, const struct md_rules *rules);

/* Updates the progress, `elapsed` seconds after the last call. */
struct md_course md_route_follow(struct md_route *route, const struct md_rules *rules,
                                 const struct md_surroundings *around, double elapsed);
