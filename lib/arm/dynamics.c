/* Recursive Newton-Euler, in each body's own frame. */
#include "arm/dynamics.h"

#include "arm/spatial.h"

struct wrench {
    struct vector force, moment;
};

MD_INLINE struct wrench body_wrench(const struct md_body *body, const struct motion *motion,
                                    bool spins, bool spin_changes)
{
    struct vector lever = constant(body->first_moment), a = motion->acceleration;
    struct wrench wrench = {{body->mass * a.x, body->mass * a.y, body->mass * a.z},
                            cross(lever, a)};
    if (spin_changes) {
        wrench.force = add(wrench.force, cross(motion->spin_rate, lever));
        wrench.moment = add(wrench.moment, multiply(&body->inertia, motion->spin_rate));
    }
    if (spins) {
        wrench.force = add(wrench.force, cross(motion->spin, cross(motion->spin, lever)));
        wrench.moment =
            add(wrench.moment, cross(motion->spin, multiply(&body->inertia, motion->spin)));
    }
    return wrench;
}

MD_INLINE void newton_euler(const struct md_arm *arm, const struct pose *poses,
                            const md_lanes *velocity, const md_lanes *acceleration,
                            bool with_gravity, md_lanes *torque)
{
    const struct motion base = base_motion(arm, with_gravity);
    struct motion motions[MD_MAX_BODIES];
    struct wrench wrenches[MD_MAX_BODIES];
    for (size_t i = 0; i < arm->body_count; i++) {
        const struct md_body *body = &arm->bodies[i];
        const struct motion *parent = body->parent < 0 ? &base : &motions[body->parent];
        motions[i] = body_motion(body, &poses[i], parent, velocity, acceleration);
        wrenches[i] = body_wrench(body, &motions[i], velocity != NULL, acceleration != NULL);
    }
    for (size_t j = 0; j < arm->joint_count; j++)
        torque[j] = (acceleration ? arm->joints[j].rotor * acceleration[j] : md_splat(0)) +
                    with_gravity * arm->joints[j].offset;
    for (size_t i = arm->body_count; i-- > 0;) {
        const struct md_body *body = &arm->bodies[i];
        const struct wrench *own = &wrenches[i];
        torque[body->joint] += body->multiplier * (body->prismatic ? own->force.z : own->moment.z);
        if (body->parent < 0)
            continue;
        struct wrench *parent = &wrenches[body->parent];
        struct vector force = to_parent(body, &poses[i], own->force);
        struct vector moment = to_parent(body, &poses[i], own->moment);
        parent->force = add(parent->force, force);
        parent->moment = add(parent->moment, add(moment, cross(poses[i].position, force)));
    }
}

MD_LARGE_KERNEL void md_dynamics_torque(const struct md_arm *arm, const md_lanes *q,
                                        const md_lanes *velocity, const md_lanes *acceleration,
                                        md_lanes *torque)
{
    struct pose poses[MD_MAX_BODIES];
    find_poses(arm, q, poses);
    newton_euler(arm, poses, velocity, acceleration, true, torque);
    for (size_t j = 0; j < arm->joint_count; j++)
        torque[j] += arm->joints[j].viscous * velocity[j];
}

MD_LARGE_KERNEL void md_dynamics_on_path(const struct md_arm *arm, const md_lanes *q,
                                         const md_lanes *slope, const md_lanes *bend, md_lanes *a,
                                         md_lanes *b, md_lanes *c)
{
    struct pose poses[MD_MAX_BODIES];
    find_poses(arm, q, poses);
    newton_euler(arm, poses, NULL, slope, false, a);
    newton_euler(arm, poses, slope, bend, false, b);
    newton_euler(arm, poses, NULL, NULL, true, c);
}

void md_dynamics_predict(const struct md_arm *arm, const double *q, const double *velocity,
                         const double *acceleration, double *torque)
{
    md_lanes state[3][MD_MAX_JOINTS] = {0}, result[MD_MAX_JOINTS];
    for (size_t j = 0; j < arm->joint_count; j++) {
        state[0][j] = md_splat(q[j]);
        state[1][j] = md_splat(velocity[j]);
        state[2][j] = md_splat(acceleration[j]);
    }
    md_dynamics_torque(arm, state[0], state[1], state[2], result);
    for (size_t j = 0; j < arm->joint_count; j++)
        torque[j] = result[j][0] + arm->joints[j].coulomb * md_friction_sign(velocity[j]);
}
