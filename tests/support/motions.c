#include "support/motions.h"

#include "arm/kinematics.h"
#include "support/arms.h"
#include "support/check.h"

double duration(const struct motion *motion)
{
    return md_profile_duration(&motion->plan.profile);
}

struct md_arm bare_arm(size_t joints, double velocity, double acceleration)
{
    struct md_arm arm = {.joint_count = joints};
    for (size_t j = 0; j < joints; j++)
        arm.joints[j] = (struct md_joint){.name = "j",
                                          .lower = -INFINITY,
                                          .upper = INFINITY,
                                          .velocity = velocity,
                                          .acceleration = acceleration};
    return arm;
}

double trapezoid(double distance, double velocity, double acceleration)
{
    return distance > velocity * velocity / acceleration
               ? distance / velocity + velocity / acceleration
               : 2 * sqrt(distance / acceleration);
}

static double ramp_time(double speed, double acceleration, double jerk)
{
    return speed * jerk > acceleration * acceleration ? speed / acceleration + acceleration / jerk
                                                      : 2 * sqrt(speed / jerk);
}

double s_curve(double distance, double velocity, double acceleration, double jerk)
{
    double k = acceleration * acceleration / jerk,
           top = (sqrt(k * k + 4 * acceleration * distance) - k) / 2;
    top = fmin(top > k ? top : cbrt(distance * distance * jerk / 4), velocity);
    return distance / top + ramp_time(top, acceleration, jerk);
}

bool plan_motion(struct motion *motion, struct md_path path)
{
    const struct md_arm arm = motion->arm;
    path.joint_count = arm.joint_count;
    path.demands = motion->demands;
    return md_plan_waypoints(&arm, &path, 1, &arena, &motion->curve, &motion->plan, &error);
}

struct md_sample sample_at(const struct motion *motion, double time)
{
    struct md_sample sample;
    md_sample_at(&(struct md_sampler){.curve = &motion->curve, .profile = &motion->plan.profile},
                 time, &sample);
    return sample;
}

/* That `change`, over so many seconds, holds the limit if there is one. */
static void assert_within(const struct md_joint *joint, enum md_limit kind, double change,
                          double seconds, double rounding)
{
    if (joint->limits[kind] > 0)
        assert_between(change, -md_joint_limit(joint, kind, -1) * seconds - rounding,
                       md_joint_limit(joint, kind, 1) * seconds + rounding);
}

static void assert_sample_holds(const struct md_arm *arm, const struct md_sample *sample)
{
    double torque[MD_MAX_JOINTS];
    torque_at(arm, sample->position, sample->velocity, sample->acceleration, torque);
    for (size_t j = 0; j < arm->joint_count; j++) {
        const struct md_joint *joint = &arm->joints[j];
        double v = sample->velocity[j];
        assert_between(sample->position[j], joint->lower - 1e-6, joint->upper + 1e-6);
        assert_within(joint, MD_VELOCITY, v, 1, 0);
        assert_within(joint, MD_ACCELERATION, sample->acceleration[j], 1, 0);
        if (joint->torque > 0) { /* with friction that switches sharply, and softly */
            double low = -md_torque_limit(joint, fabs(v), -1),
                   high = md_torque_limit(joint, fabs(v), 1);
            assert_between(torque[j] + joint->coulomb * ((v > 0) - (v < 0)), low, high);
            assert_between(torque[j] + joint->coulomb * tanh(v / 0.01), low, high);
        }
    }
}

/* By differences of the frames of a point on the arm's own tool. */
static void assert_tool_holds(const struct motion *motion, const struct md_sample *sample)
{
    const struct md_tool_limits *tool = &motion->demands.tool;
    const double step = 1e-4, *s = motion->curve.waypoint_s;
    struct md_frame at[3], point = md_frame_identity;
    memcpy(point.position, tool->point, sizeof point.position);
    for (int i = 0; i < 3; i++) {
        double q[MD_MAX_JOINTS], time = (i - 1) * step;
        for (size_t j = 0; j < motion->arm.joint_count; j++)
            q[j] = sample->position[j] +
                   time * (sample->velocity[j] + time * sample->acceleration[j] / 2);
        at[i] = md_frame_compose(md_tool_frame(&motion->arm, q), point);
    }
    double seen[MD_TOOL_KINDS] = {0};
    for (int k = 0; k < 3; k++) {
        seen[0] = hypot(seen[0], (at[2].position[k] - at[0].position[k]) / (2 * step));
        seen[2] = hypot(seen[2], (at[2].position[k] - 2 * at[1].position[k] + at[0].position[k]) /
                                     (step * step));
        for (int i = 0; i < 3; i++)
            seen[1] = hypot(seen[1], (at[2].rotation.m[k][i] - at[0].rotation.m[k][i]) /
                                         (2 * step * M_SQRT2));
    }
    for (int kind = 0; kind < MD_TOOL_KINDS; kind++)
        if (tool->limits[kind] > 0)
            assert_between(seen[kind], 0, tool->limits[kind] * (1 + 1e-5));
    for (size_t i = 0; i < tool->zone_count; i++)
        if (sample->s > s[tool->zones[i].from] + 1e-9 && sample->s < s[tool->zones[i].to] - 1e-9)
            assert_between(seen[0], 0, tool->zones[i].speed * (1 + 1e-5));
}

void assert_limits_hold(const struct motion *motion, int samples)
{
    struct md_sampler sampler = {.curve = &motion->curve, .profile = &motion->plan.profile};
    struct md_sample sample, before = {0};
    double step = duration(motion) / samples;
    for (int i = 0; i <= samples + 1; i++) {
        md_sample_at(&sampler, i * step, &sample);
        assert_sample_holds(&motion->arm, &sample);
        if (md_limits_tool(&motion->demands.tool))
            assert_tool_holds(motion, &sample);
        for (size_t j = 0; j < motion->arm.joint_count; j++) {
            const struct md_joint *joint = &motion->arm.joints[j];
            if (i > 0 || !motion->demands.velocity[MD_START]) {
                assert_within(joint, MD_JERK, sample.acceleration[j] - before.acceleration[j], step,
                              1e-9);
                assert_within(joint, MD_ACCELERATION, sample.velocity[j] - before.velocity[j], step,
                              1e-12);
            }
            if (i > 0)
                assert_within(joint, MD_VELOCITY, sample.position[j] - before.position[j], step,
                              1e-12);
        }
        before = sample;
    }
}

void randomise_directions(struct md_arm *arm)
{
    for (struct md_joint *joint = arm->joints; joint < arm->joints + arm->joint_count; joint++)
        for (int kind = 0; kind < MD_JOINT_KINDS; kind++)
            joint->lesser[kind] = ((double)below(3) - 1) * joint->limits[kind] *
                                  uniform(kind == MD_TORQUE ? 0.85 : 0.2, 1);
}

void randomise_limits(struct md_arm *arm)
{
    bool acceleration = !arm->body_count || below(2), viscous = below(2), coulomb = below(2),
         curves = below(3) == 0;
    for (size_t j = 0; j < arm->joint_count; j++) {
        struct md_joint *joint = &arm->joints[j];
        joint->lower = -INFINITY;
        joint->upper = INFINITY;
        joint->velocity = uniform(0.5, 6);
        joint->acceleration = acceleration ? uniform(2, 60) : 0;
        joint->viscous = viscous ? joint->torque * uniform(0, 0.3) : 0;
        joint->coulomb = coulomb ? joint->torque * uniform(0, 0.1) : 0;
        if (curves && joint->torque > 0) {
            double v = joint->velocity, t = joint->torque;
            joint->curve =
                (struct md_torque_curve){3,
                                         {v * uniform(0, 0.5), v * uniform(0.55, 0.9), v},
                                         {t, t * uniform(0.5, 1), t * uniform(0, 0.5)}};
        }
    }
}
