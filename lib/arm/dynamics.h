/* Inverse dynamics, for MD_LANES states at once. Each array has one entry per joint. */
#pragma once

#include "arm/arm.h"
#include "base/lanes.h"

#include <math.h>

/* The torque that the motion needs against inertia, gravity and viscous friction. */
void md_dynamics_torque(const struct md_arm *arm, const md_lanes *q, const md_lanes *velocity,
                        const md_lanes *acceleration, md_lanes *torque) __attribute__((nonnull));

/*
 * All torque but friction on a path q(s), as a * s'' + b * s'^2 + c. `slope` and `bend` are the
 * first and second derivatives of q by s.
 */
void md_dynamics_on_path(const struct md_arm *arm, const md_lanes *q, const md_lanes *slope,
                         const md_lanes *bend, md_lanes *a, md_lanes *b, md_lanes *c)
    __attribute__((nonnull));

/* The whole torque of one state, with Coulomb friction as a tanh of the velocity. */
void md_dynamics_predict(const struct md_arm *arm, const double *q, const double *velocity,
                         const double *acceleration, double *torque);

static const double md_friction_fade_speed = 0.01; /* rad/s or m/s */

/* The share of Coulomb friction that acts at a velocity, with its sign. */
static inline double md_friction_sign(double velocity)
{
    return fabs(velocity) < 20 * md_friction_fade_speed ? tanh(velocity / md_friction_fade_speed)
                                                        : copysign(1, velocity);
}

/*
 * The most torque that Coulomb friction adds at joint velocities up to `velocity`. It resists in
 * full as soon as the joint moves, but its help in braking fades toward rest, since real friction
 * does not switch cleanly there. The least, from velocity v up, is -md_coulomb_most(coulomb, -v).
 */
MD_INLINE md_lanes md_coulomb_most(md_lanes coulomb, md_lanes velocity)
{
    md_lanes share = md_select(velocity > 0, md_splat(1), md_splat(-1));
    md_mask fading = (velocity <= 0) & (velocity > -20 * md_friction_fade_speed);
    for (int lane = 0; md_any(fading) && lane < MD_LANES; lane++)
        if (fading[lane])
            share[lane] = md_friction_sign(velocity[lane]);
    return share * coulomb;
}
