/* From waypoints to a curve. */
#pragma once

#include "path/curve.h"
#include "path/demands.h"

enum md_fit { MD_FIT_POLYLINE, MD_FIT_SPLINE };

/* What s is a share of. By default: joint distance for a polyline, and the index for a spline. */
enum md_parameter { MD_BY_DEFAULT, MD_BY_JOINTS, MD_BY_TOOL };

struct md_path {
    enum md_fit fit;
    size_t joint_count, waypoint_count; /* at least 1 each */
    const double *waypoints;            /* [waypoint_count][joint_count], finite */
    const double *knots;                /* spline: [waypoint_count], or NULL */
    double tolerance; /* polyline: the farthest that the curve may stray, in joint space */
    enum md_parameter parameter;
    struct md_demands demands;
};

/*
 * A spline is the not-a-knot cubic through the waypoints; three give a parabola, and two a line.
 * A polyline is followed within its tolerance, and passes each waypoint in order within it too.
 * Under jerk limits its bend is continuous, and it is steered a little toward an end's velocity.
 * Continuous joints go the short way round. Fails if a waypoint is outside a joint's range.
 */
bool md_fit(const struct md_path *path, const struct md_arm *arm, struct md_arena *arena,
            struct md_curve *curve, struct md_error *error);

/*
 * The two fits behind md_fit. `lengths` is the distance along the path to each waypoint, or NULL.
 */
bool md_fit_spline(const struct md_path *path, const double *lengths, struct md_arena *arena,
                   struct md_curve *curve, struct md_error *error);
bool md_fit_polyline(const struct md_path *path, const struct md_arm *arm, const double *lengths,
                     struct md_arena *arena, struct md_curve *curve, struct md_error *error);

/* The turn from one waypoint's value to the next that the joint really makes. */
double md_joint_step(const struct md_joint *joint, double from, double to);

static inline const double *md_waypoint(const struct md_path *path, size_t index)
{
    return &path->waypoints[index * path->joint_count];
}
