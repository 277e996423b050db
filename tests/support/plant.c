#include "support/plant.h"

#include "arm/dynamics.h"
#include "support/check.h"
#include "timing/sample.h"

static const double finest_period = 0.001;

void add_payload(struct plant *plant, double kg)
{
    struct md_urdf_link mass = {.mass = kg, .centre = md_frame_identity};
    for (int k = 0; k < 3; k++)
        mass.centre.position[k] = uniform(-0.04, 0.04);
    assert_ok(md_arm_add_mass(&plant->arm, plant->arm.tool, &mass, &arena, &error));
}

struct plant random_plant(const struct md_arm *model, double payload_kg)
{
    struct plant plant = {*model, 0.01, 125 << below(3), uniform(0, 0.02), false};
    add_payload(&plant, payload_kg);
    for (struct md_joint *joint = plant.arm.joints; joint < plant.arm.joints + model->joint_count;
         joint++) {
        joint->rotor = uniform(0.01, 0.03) * joint->torque / joint->velocity;
        joint->viscous = uniform(0.03, 0.15) * joint->torque / joint->velocity;
        joint->coulomb = uniform(0.02, 0.09) * joint->torque;
    }
    return plant;
}

void plant_torque(const struct plant *plant, const double *q, const double *velocity,
                  const double *acceleration, double *torque)
{
    const double rest[MD_MAX_JOINTS] = {0};
    double load[MD_MAX_JOINTS];
    md_dynamics_predict(&plant->arm, q, velocity, acceleration, torque);
    if (!plant->unmodelled)
        return;
    md_dynamics_predict(&plant->arm, q, rest, rest, load);
    for (size_t j = 0; j < plant->arm.joint_count; j++)
        torque[j] += 0.04 * plant->arm.joints[j].torque * sin(2.5 * q[j] + (double)j) +
                     0.08 * fabs(load[j]) * md_friction_sign(velocity[j]);
}

double plant_share(const struct plant *plant, const double *velocity, const double *torque)
{
    double share = 0;
    for (size_t j = 0; j < plant->arm.joint_count; j++)
        share = md_max(share, fabs(torque[j]) / md_torque_limit(&plant->arm.joints[j],
                                                                fabs(velocity[j]), torque[j]));
    return share;
}

void add_noise(const struct plant *plant, double *torque)
{
    for (size_t j = 0; j < plant->arm.joint_count; j++) {
        double size = sqrt(-2 * log(1 - uniform(0, 1)));
        torque[j] += plant->noise * plant->arm.joints[j].torque * size * cos(uniform(0, 2 * M_PI));
    }
}

static struct md_sample state_at(struct md_sampler *sampler, double time)
{
    struct md_sample sample;
    md_sample_at(sampler, md_max(time, 0), &sample);
    if (time < 0)
        memset(sample.acceleration, 0, sizeof sample.acceleration);
    return sample;
}

static double true_peak(const struct plant *plant, struct md_sampler sampler)
{
    double peak = 0, torque[MD_MAX_JOINTS];
    for (size_t i = 0; (double)i < md_sample_count(sampler.profile, finest_period); i++) {
        struct md_sample at = state_at(&sampler, (double)i * finest_period);
        plant_torque(plant, at.position, at.velocity, at.acceleration, torque);
        peak = md_max(peak, plant_share(plant, at.velocity, torque));
    }
    return peak;
}

struct plant_run run_plant(const struct plant *plant, const struct md_curve *curve,
                           const struct md_profile *profile, double idle)
{
    size_t joints = plant->arm.joint_count,
           count = (size_t)((md_profile_duration(profile) + 0.03 + 2 * idle) * plant->rate);
    struct md_sampler sampler = {.curve = curve, .profile = profile};
    struct plant_run run = {count, allocate(count, sizeof(double)),
                            allocate(count * joints, sizeof(double)),
                            allocate(count * joints, sizeof(double)), true_peak(plant, sampler)};
    for (size_t i = 0; i < count; i++) {
        run.time[i] = (double)i / plant->rate;
        struct md_sample at = state_at(&sampler, run.time[i] - idle - plant->delay);
        plant_torque(plant, at.position, at.velocity, at.acceleration, &run.torque[i * joints]);
        add_noise(plant, &run.torque[i * joints]);
        for (size_t j = 0; j < joints; j++)
            run.position[i * joints + j] = at.position[j] + uniform(-2e-5, 2e-5);
    }
    return run;
}
