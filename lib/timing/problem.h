/* What is to be timed. Every part of the planner reads it, and none changes it. */
#pragma once

#include "path/curve.h"
#include "timing/ceiling.h"
#include "timing/doubt.h"

struct md_problem {
    const struct md_arm *arm; /* with limits that pass md_arm_check_limits */
    const struct md_curve *curve;
    struct md_ceiling ceiling;
    double pace; /* the share of full speed to run at: 1, or less for a cautious run */
    const struct md_doubt *doubt; /* or NULL, if the arm's model is taken as it is */
};

/* Doubt and a motor's curve narrow a torque limit from both sides, by how the arm moves. */
static inline bool md_limits_depend_on_motion(const struct md_problem *problem)
{
    return (problem->doubt || md_arm_has_curves(problem->arm)) &&
           md_arm_limits_torque(problem->arm);
}

enum md_limit { MD_VELOCITY, MD_ACCELERATION, MD_TORQUE, MD_LIMIT_KINDS };

static inline const char *md_limit_name(enum md_limit limit)
{
    return limit == MD_VELOCITY ? "velocity" : limit == MD_ACCELERATION ? "acceleration" : "torque";
}

static inline bool md_has_limit(const struct md_arm *arm, enum md_limit limit)
{
    return limit == MD_VELOCITY ||
           (limit == MD_TORQUE ? md_arm_limits_torque(arm) : md_arm_limits_acceleration(arm));
}
