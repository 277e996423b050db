#include "feedback/overload.h"
#include "path/fit.h"
#include "support/arms.h"
#include "support/check.h"
#include "timing/plan.h"
#include "timing/sample.h"

enum { RATE = 500 };

struct trial {
    struct md_arm model, plant;
    struct md_curve curve;
    struct md_problem problem;
    struct md_plan plan;
    struct md_overloads found;
};

static void begin(struct trial *trial)
{
    static const double waypoints[][6] = {{0, 0.2, 0.4, 0, 0, 0},
                                          {0.8, 0.6, 1, 0.5, 0.4, 0},
                                          {1.2, -0.2, 0.3, 1, -0.4, 1},
                                          {2, 0.3, 0.9, 0, 0, 0}};
    trial->model = trial->plant = arm_of(read_file(EXAMPLE_URDF).data);
    trial->problem = (struct md_problem){&trial->model, &trial->curve, .pace = 1};
    assert_ok(md_fit(&(struct md_path){MD_FIT_SPLINE, 6, 4, (const double *)waypoints, NULL,
                                       .parameter = MD_BY_DEFAULT},
                     &trial->model, &arena, &trial->curve, &error));
}

/* Plans, runs the plant, and rules out what its log shows. Noise is a share of the limit. */
static void run_once(struct trial *trial, double noise)
{
    assert_ok(md_plan(&trial->problem, &arena, &trial->plan, &error));
    size_t count = (size_t)md_sample_count(&trial->plan.profile, 1.0 / RATE);
    double *time = allocate(count, sizeof *time), *torque = allocate(count * 6, sizeof *torque);
    struct md_sampler sampler = {.curve = &trial->curve, .profile = &trial->plan.profile};
    for (size_t i = 0; i < count; i++) {
        struct md_sample sample;
        md_sample_at(&sampler, (double)i / RATE, &sample);
        torque_at(&trial->plant, sample.position, sample.velocity, sample.acceleration,
                  &torque[6 * i]);
        time[i] = (double)i / RATE + 0.008; /* the logger's delay */
        for (size_t j = 0; j < 6; j++)
            torque[6 * i + j] += noise * trial->model.joints[j].torque *
                                 (uniform(-1, 1) + uniform(-1, 1) + uniform(-1, 1));
    }
    assert_ok(md_find_overloads(&trial->problem, &trial->plan.profile,
                                &(struct md_torque_log){count, time, torque, NULL}, 0, &arena,
                                &trial->found, &error));
    assert_ok(md_ceiling_merge(&trial->problem.ceiling, &trial->found.ruled_out, &arena,
                               &trial->problem.ceiling, &error));
}

SCENARIO(noise_on_a_true_model_rules_nothing_out)
{
    struct trial trial;
    begin(&trial);
    seed_random(1);
    for (int run = 0; run < 5; run++) {
        run_once(&trial, 0.01);
        check(fmax(trial.found.peak[0], trial.found.peak[1]) > 1);
        assert_int_equal(trial.problem.ceiling.count, 0);
    }
}

SCENARIO(a_heavier_arm_stops_overloading_within_a_few_runs)
{
    struct trial trial;
    begin(&trial);
    struct md_body *bodies = md_arena_copy(&arena, trial.model.bodies, 6 * sizeof *bodies);
    bodies[5].mass += 1.5;
    trial.plant.bodies = bodies;
    run_once(&trial, 0);
    double first = md_profile_duration(&trial.plan.profile);
    check(trial.found.samples > 10 && trial.found.peak[1] > 1.1);
    for (int run = 0; run < 4 && trial.found.samples; run++)
        run_once(&trial, 0);
    assert_int_equal(trial.found.samples, 0);
    assert_between(md_profile_duration(&trial.plan.profile) / first, 1.01, 1.5);
}

static double height_at(const struct md_ceiling *ceiling, double s)
{
    const struct md_span *span = md_ceiling_at(ceiling, s, &(size_t){0});
    return span ? md_span_height(span, s) : INFINITY;
}

SCENARIO(merged_ceilings_rule_out_both)
{
    struct md_ceiling a = {2, (struct md_span[]){{0, 0.4, 1, 5}, {0.8, 1, 2, 2}}};
    struct md_ceiling b = {1, (struct md_span[]){{0.2, 0.6, 2, 2}}}, both;
    assert_ok(md_ceiling_merge(&a, &b, &arena, &both, &error));
    assert_near(height_at(&both, 0.1), 2, 1e-12);
    assert_near(height_at(&both, 0.3), 2, 1e-12);
    assert_near(height_at(&both, 0.5), 2, 1e-12);
    check(isinf(height_at(&both, 0.7)));
    assert_near(height_at(&both, 0.9), 2, 1e-12);
}
