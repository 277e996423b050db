/* From waypoints to their fastest verified motion. */
#pragma once

#include "path/fit.h"
#include "timing/plan.h"

/* Whether the path has two curves to choose from: blended, and with a stop at each corner. */
static inline bool md_path_may_stop(const struct md_path *path)
{
    return path->fit != MD_FIT_SPLINE && path->tolerance > 0 && path->waypoint_count > 2;
}

/*
 * Fits the path and times it, at that share of full speed. If following a polyline exactly, with a
 * stop at each corner, is faster or the only way, it does that. Both results live in `arena`.
 */
bool md_plan_waypoints(const struct md_arm *arm, const struct md_path *path, double pace,
                       struct md_arena *arena, struct md_curve *curve, struct md_plan *plan,
                       struct md_error *error);
