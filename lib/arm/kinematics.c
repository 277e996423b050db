#include "arm/kinematics.h"

#include "arm/spatial.h"

#include <math.h>

struct md_frame md_joint_motion(bool prismatic, double value)
{
    double sine = prismatic ? 0 : sin(value), cosine = prismatic ? 1 : cos(value);
    return (struct md_frame){{{{cosine, -sine, 0}, {sine, cosine, 0}, {0, 0, 1}}},
                             {0, 0, prismatic ? value : 0}};
}

struct md_frame md_tool_frame(const struct md_arm *arm, const double *q)
{
    struct md_frame frame = arm->tool->frame;
    for (int i = arm->tool->body; i >= 0; i = arm->bodies[i].parent) {
        const struct md_body *body = &arm->bodies[i];
        double value = body->multiplier * q[body->joint] + body->offset;
        frame = md_frame_compose(body->origin,
                                 md_frame_compose(md_joint_motion(body->prismatic, value), frame));
    }
    return frame;
}

MD_INLINE struct motion motion_of(const struct md_arm *arm, int body, const struct pose *poses,
                                  const md_lanes *velocity, const md_lanes *acceleration)
{
    int chain[MD_MAX_BODIES], length = 0;
    for (; body >= 0; body = arm->bodies[body].parent)
        chain[length++] = body;
    struct motion motion = base_motion(arm, false);
    while (length--)
        motion = body_motion(&arm->bodies[chain[length]], &poses[chain[length]], &motion, velocity,
                             acceleration);
    return motion;
}

MD_INLINE void put_vector(struct vector vector, md_lanes *to)
{
    to[0] = vector.x;
    to[1] = vector.y;
    to[2] = vector.z;
}

/* Velocities give the point's velocity as accelerations from rest give its acceleration. */
MD_KERNEL void md_point_motion(const struct md_arm *arm, const struct md_link *link,
                               const double point[3], const md_lanes *q, const md_lanes *velocity,
                               const md_lanes *acceleration, struct md_point_motion *motion)
{
    struct md_frame in_link = {md_frame_identity.rotation, {point[0], point[1], point[2]}};
    struct vector lever = constant(md_frame_compose(link->frame, in_link).position);
    struct pose poses[MD_MAX_BODIES];
    find_poses(arm, q, poses);
    struct motion from_rest = motion_of(arm, link->body, poses, NULL, velocity);
    struct motion own = motion_of(arm, link->body, poses, velocity, acceleration);
    put_vector(add(from_rest.acceleration, cross(own.spin, lever)), motion->velocity);
    put_vector(own.spin, motion->spin);
    put_vector(add(add(own.acceleration, cross(own.spin_rate, lever)),
                   cross(own.spin, cross(own.spin, lever))),
               motion->acceleration);
}
