#include "support/motions.h"

#include "support/arms.h"
#include "support/check.h"
#include "timing/sample.h"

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

static void assert_sample_holds(const struct md_arm *arm, const struct md_sample *sample)
{
    double torque[MD_MAX_JOINTS];
    torque_at(arm, sample->position, sample->velocity, sample->acceleration, torque);
    for (size_t j = 0; j < arm->joint_count; j++) {
        const struct md_joint *joint = &arm->joints[j];
        double v = sample->velocity[j];
        assert_near(v, 0, joint->velocity);
        assert_between(sample->position[j], joint->lower - 1e-6, joint->upper + 1e-6);
        if (joint->acceleration > 0)
            assert_near(sample->acceleration[j], 0, joint->acceleration);
        if (joint->torque > 0) { /* with friction that switches sharply, and softly */
            double limit = md_torque_limit(joint, fabs(v));
            assert_near(torque[j] + joint->coulomb * ((v > 0) - (v < 0)), 0, limit);
            assert_near(torque[j] + joint->coulomb * tanh(v / 0.01), 0, limit);
        }
    }
}

void assert_limits_hold(const struct motion *motion, int samples)
{
    struct md_sampler sampler = {.curve = &motion->curve, .profile = &motion->plan.profile};
    struct md_sample sample, before;
    double step = duration(motion) / samples;
    for (int i = 0; i <= samples + 1; i++) {
        md_sample_at(&sampler, i * step, &sample);
        assert_sample_holds(&motion->arm, &sample);
        for (size_t j = 0; i > 0 && j < motion->arm.joint_count; j++) {
            const struct md_joint *joint = &motion->arm.joints[j];
            assert_near(sample.position[j], before.position[j], joint->velocity * step + 1e-12);
            if (joint->acceleration > 0)
                assert_near(sample.velocity[j], before.velocity[j],
                            joint->acceleration * step + 1e-12);
        }
        before = sample;
    }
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
