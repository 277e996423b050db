/* What is to be timed. Every part of the planner reads it, and none changes it. */
#pragma once

#include "path/curve.h"
#include "path/demands.h"
#include "timing/ceiling.h"
#include "timing/doubt.h"

struct md_problem {
    const struct md_arm *arm; /* with limits that pass md_arm_check_limits */
    const struct md_curve *curve;
    struct md_ceiling ceiling;
    double pace; /* the share of full speed to run at: 1, or less for a cautious run */
    const struct md_doubt *doubt; /* or NULL, if the arm's model is taken as it is */
    struct md_demands demands;
    double margin; /* the share of every limit that the plane keeps back, beyond its own caution */
};

/* Doubt and a motor's curve narrow a torque limit from both sides, by how the arm moves. */
static inline bool md_limits_depend_on_motion(const struct md_problem *problem)
{
    return (problem->doubt || md_arm_has_curves(problem->arm)) &&
           md_arm_limits_torque(problem->arm);
}

static inline bool md_has_limit(const struct md_problem *problem, enum md_limit limit)
{
    const struct md_tool_limits *tool = &problem->demands.tool;
    if ((int)limit < MD_JOINT_KINDS)
        return problem->arm->joints[0].limits[limit] > 0;
    return tool->limits[limit - MD_TOOL_SPEED] > 0 || (limit == MD_TOOL_SPEED && tool->zone_count);
}

/* A zone's edge that is this near to a break of the curve is at it. */
static const double md_zone_rounding = 1e-10;

/* The lowest limit on the tool's speed between two values of s; infinite if there is none. */
static inline double md_tool_speed_limit(const struct md_problem *problem, double from, double to)
{
    const struct md_tool_limits *tool = &problem->demands.tool;
    const double *s = problem->curve->waypoint_s;
    double limit = tool->speed > 0 ? tool->speed : __builtin_inf();
    for (size_t i = 0; i < tool->zone_count; i++) {
        const struct md_zone *zone = &tool->zones[i];
        if (from < s[zone->to] - md_zone_rounding && to > s[zone->from] + md_zone_rounding &&
            zone->speed < limit)
            limit = zone->speed;
    }
    return limit;
}
