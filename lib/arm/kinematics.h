/* Forward kinematics. */
#pragma once

#include "arm/arm.h"
#include "base/lanes.h"

/* The tool's frame in the root link, at the joint positions `q`. The arm has bodies. */
struct md_frame md_tool_frame(const struct md_arm *arm, const double *q);

/* A turn about z, or a slide along it. */
struct md_frame md_joint_motion(bool prismatic, double value);

/* In the frame of the point's body, for MD_LANES states at once. */
struct md_point_motion {
    md_lanes velocity[3], spin[3], acceleration[3];
};

/* Of a point that is given in a link that moves. Gravity does not count. */
void md_point_motion(const struct md_arm *arm, const struct md_link *link, const double point[3],
                     const md_lanes *q, const md_lanes *velocity, const md_lanes *acceleration,
                     struct md_point_motion *motion) __attribute__((nonnull));

MD_INLINE md_lanes md_lanes_dot3(const md_lanes a[3], const md_lanes b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
