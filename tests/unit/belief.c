#include "arm/dynamics.h"
#include "base/dense.h"
#include "doc/plan_answer.h"
#include "feedback/forecast.h"
#include "support/arms.h"
#include "support/check.h"
#include "support/motions.h"
#include "support/plant.h"
#include "timing/sample.h"

enum { JOINTS = 6 };

SCENARIO(a_factor_solves_and_inverts)
{
    enum { SIZE = 11 };
    double matrix[SIZE * (SIZE + 1) / 2] = {0}, factor[MD_COUNT(matrix)], inverse[MD_COUNT(matrix)],
                                      vector[SIZE];
    seed_random(1);
    for (int i = 0; i < 2 * SIZE; i++) {
        for (int k = 0; k < SIZE; k++)
            vector[k] = uniform(-1, 1);
        md_add_outer(matrix, vector, SIZE, 0.5);
    }
    check(md_factor(memcpy(factor, matrix, sizeof factor), SIZE, SIZE));
    md_invert(factor, SIZE, vector, inverse);
    for (size_t i = 0; i < SIZE; i++)
        for (size_t k = 0; k < SIZE; k++) {
            double sum = 0;
            for (size_t m = 0; m < SIZE; m++)
                sum += matrix[md_packed_at(i, m)] * inverse[md_packed_at(m, k)];
            assert_near(sum, i == k, 1e-12);
        }
    check(!md_factor((double[]){1, 2, 1}, 2, 2));
}

SCENARIO(the_regressor_times_the_parameters_is_inverse_dynamics)
{
    const char *tree = ROBOT(
        JOINT("slide", "prismatic", "base", "<axis xyz='1 1 0'/>" LIMIT)
            POINT_MASS("slide", "1", "0 0 0") JOINT("left", "revolute", "slide",
                                                    "<origin xyz='0.1 0.2 0' rpy='1 0 2'/>" LIMIT)
                POINT_MASS("left", "1", "0 0 0")
                    JOINT("twin", "revolute", "left",
                          "<origin xyz='0.3 0 0.1'/><axis xyz='0 1 0'/><mimic joint='left' "
                          "multiplier='-2' offset='0.3'/>" LIMIT) POINT_MASS("twin", "1", "0 0 0")
                        JOINT("right", "prismatic", "slide", "<origin xyz='0 -0.2 0.4'/>" LIMIT)
                            POINT_MASS("right", "1", "0 0 0"));
    seed_random(2);
    for (int round = 0; round < 2; round++) {
        struct md_arm arm = arm_of(round ? tree : read_file(EXAMPLE_URDF).data);
        struct md_rows rows;
        double *parameters = allocate(md_parameter_count(&arm), sizeof(double)),
               state[3][MD_MAX_JOINTS] = {0}, torque[MD_MAX_JOINTS];
        md_lanes lanes[3][MD_MAX_JOINTS];
        for (size_t i = 0; i < md_parameter_count(&arm); i++)
            parameters[i] = uniform(-1, 1);
        for (int k = 0; k < 3; k++) {
            arm.gravity[k] = uniform(-9, 9);
            for (size_t j = 0; j < arm.joint_count; j++)
                lanes[k][j] = md_splat(state[k][j] = uniform(-2, 2));
        }
        assert_ok(md_set_parameters(&arm, parameters, &arena, &error) &&
                  md_rows_of(&arm, &arena, &rows, &error));
        md_lanes *elements = allocate(rows.start[arm.joint_count], sizeof *elements);
        md_regressor(&arm, &rows, lanes[0], lanes[1], lanes[2], true, elements);
        md_dynamics_predict(&arm, state[0], state[1], state[2], torque);
        for (size_t j = 0; j < arm.joint_count; j++) {
            double sum = arm.joints[j].viscous * state[1][j] +
                         arm.joints[j].coulomb * tanh(state[1][j] / 0.01);
            for (size_t i = rows.start[j]; i < rows.start[j + 1]; i++)
                sum += elements[i][0] * parameters[rows.parameter[i]];
            assert_near(sum, torque[j], 1e-10);
        }
    }
}

struct trial {
    struct plant plant;
    struct plan_request request;
    struct lessons lessons;
    struct plan_answer answer;
    struct plant_run run;
    struct md_lesson lesson;
};

static struct trial *begin(uint64_t seed, bool with_masses)
{
    struct trial *trial = allocate(1, sizeof *trial);
    struct md_arm model = arm_of(read_file(EXAMPLE_URDF).data);
    seed_random(seed);
    for (size_t j = 0; j < JOINTS; j++)
        model.joints[j].acceleration = 30;
    trial->plant = random_plant(&model, uniform(1, 2));
    model.guessed = true;
    if (!with_masses)
        assert_ok(md_set_parameters(&model, allocate(md_parameter_count(&model), sizeof(double)),
                                    &arena, &error));
    trial->request = (struct plan_request){
        .arm = model, .loaded = {.name = "six", .learns = true, .model = model}};
    return trial;
}

static void choose_path(struct trial *trial)
{
    enum { COUNT = 5 };
    double *waypoints = allocate((size_t)COUNT * JOINTS, sizeof(double));
    for (size_t i = 0; i < (size_t)COUNT * JOINTS; i++)
        waypoints[i] = (i < JOINTS ? 0 : 0.7 * waypoints[i - JOINTS]) + uniform(-0.6, 0.6);
    trial->request.path = (struct md_path){MD_FIT_SPLINE, JOINTS, COUNT, .waypoints = waypoints};
    trial->lessons.knowledge.memory.factors = NULL;
}

static void plan_and_run(struct trial *trial)
{
    assert_ok(plan_answer_make(&trial->request, &trial->lessons, &arena, &trial->answer, &error));
    trial->run = run_plant(&trial->plant, &trial->answer.curve, &trial->answer.plan.profile, 0);
}

static bool study(struct trial *trial, bool with_plan, bool with_positions)
{
    struct md_run run = {&trial->request.loaded.model, with_plan ? &trial->answer.curve : NULL,
                         &trial->answer.plan.profile, log_of(&trial->run, with_positions)};
    if (!md_study(&run, &trial->lessons.knowledge, &arena, &trial->lesson, &error))
        return false;
    trial->lessons.knowledge = trial->lesson.after;
    trial->lessons.logs++;
    return true;
}

/* Runs once, within every limit, and returns the duration over the optimum of the true arm. */
static double learn_once(struct trial *trial)
{
    struct motion best = {.arm = trial->plant.arm};
    assert_ok(md_plan_waypoints(&best.arm, &trial->request.path, 1, &arena, &best.curve, &best.plan,
                                &error));
    plan_and_run(trial);
    assert_between(trial->run.peak, 0, 1.005);
    assert_ok(study(trial, true, false));
    assert_near(trial->lesson.delay, trial->plant.delay, 0.003);
    return md_profile_duration(&trial->answer.plan.profile) / duration(&best);
}

SCENARIO(three_runs_learn_an_arm_and_other_paths_gain)
{
    for (seed_under_test = 1; seed_under_test <= 3; seed_under_test++) {
        struct trial *trial = begin(seed_under_test, true);
        choose_path(trial);
        assert_between(learn_once(trial), 2.5, 4.1);
        assert_between(learn_once(trial), 1, 1.08);
        assert_between(learn_once(trial), 0.999, 1.03);
        choose_path(trial);
        assert_between(learn_once(trial), 1, 1.2);
        assert_between(learn_once(trial), 0.999, 1.03);
        assert_int_equal(trial->lesson.change, MD_UNCHANGED);
        const struct md_belief *belief = &trial->lesson.after.belief;
        for (size_t j = 0; j < JOINTS; j++) {
            size_t coulomb = md_joint_parameter(&trial->plant.arm, j, MD_COULOMB);
            assert_near(belief->mean[coulomb], trial->plant.arm.joints[j].coulomb,
                        3 * md_belief_deviation(belief, coulomb));
            assert_between(md_belief_deviation(belief, coulomb), 0,
                           0.01 * trial->plant.arm.joints[j].torque);
        }
    }
    seed_under_test = 0;
}

SCENARIO(what_the_model_cannot_express_overloads_nothing)
{
    struct trial *trial = begin(4, true);
    trial->plant.unmodelled = true;
    for (int path = 0; path < 2; path++) {
        choose_path(trial);
        for (int run = 0; run < 3; run++)
            learn_once(trial);
        assert_between(trial->run.peak, 0.96, 1);
    }
}

SCENARIO(an_arm_with_no_masses_is_learned_too)
{
    struct trial *trial = begin(5, false);
    choose_path(trial);
    learn_once(trial);
    assert_between(learn_once(trial), 1, 1.15);
    assert_between(learn_once(trial), 0.999, 1.03);
}

SCENARIO(a_changed_load_is_told_from_changed_friction)
{
    struct trial *trial = begin(6, true);
    choose_path(trial);
    for (int run = 0; run < 2; run++)
        learn_once(trial);
    double before =
        md_belief_payload(&trial->lesson.after.belief, &trial->request.loaded.model).mass;
    add_payload(&trial->plant, 1);
    plan_and_run(trial);
    assert_ok(study(trial, true, false));
    assert_int_equal(trial->lesson.change, MD_NEW_LOAD);
    assert_near(md_belief_payload(&trial->lesson.after.belief, &trial->request.loaded.model).mass -
                    before,
                1, 0.25);
    assert_between(learn_once(trial), 0.999, 1.04);

    for (size_t j = 0; j < JOINTS; j++)
        trial->plant.arm.joints[j].coulomb += 0.03 * trial->plant.arm.joints[j].torque;
    plan_and_run(trial);
    assert_ok(study(trial, true, false));
    assert_int_equal(trial->lesson.change, MD_NEW_FRICTION);
    learn_once(trial);
}

SCENARIO(idle_time_and_gaps_do_not_move_the_delay)
{
    struct trial *trial = begin(7, true);
    choose_path(trial);
    plan_and_run(trial);
    for (int with_positions = 0; with_positions < 2; with_positions++) {
        struct plant_run *run = &trial->run;
        *run = run_plant(&trial->plant, &trial->answer.curve, &trial->answer.plan.profile, 2.5);
        size_t kept = 0;
        for (size_t i = 0; i < run->count; i++) {
            if (below(5) == 0 || fabs(run->time[i] - 3.5) < 0.2)
                continue;
            run->time[kept] = run->time[i];
            memmove(&run->torque[kept * JOINTS], &run->torque[i * JOINTS], JOINTS * sizeof(double));
            memmove(&run->position[kept++ * JOINTS], &run->position[i * JOINTS],
                    JOINTS * sizeof(double));
        }
        run->count = kept;
        assert_ok(study(trial, true, with_positions));
        assert_near(trial->lesson.delay, 2.5 + trial->plant.delay, 0.003);
    }
}

SCENARIO(positions_teach_an_arm_with_no_plan)
{
    struct trial *trial = begin(8, true);
    for (int path = 0; path < 2; path++) {
        choose_path(trial);
        plan_and_run(trial);
        assert_ok(study(trial, false, true));
    }
    choose_path(trial);
    assert_between(learn_once(trial), 1, 1.2);
}

/*
 * The same logs would leave no doubt at all, were they taken as independent of the path's residual.
 */
SCENARIO(many_logs_of_one_path_leave_doubt_about_others)
{
    struct trial *trial = begin(9, true);
    trial->plant.unmodelled = true;
    trial->plant.rate = 125;
    choose_path(trial);
    for (int run = 0; run < 12; run++) {
        plan_and_run(trial);
        assert_ok(study(trial, true, false));
    }
    choose_path(trial);
    learn_once(trial);
}

/* The doubt that the planner reads, against the regressor and the covariance at the same states. */
SCENARIO(a_plan_keeps_three_deviations_within_its_limits)
{
    struct trial *trial = begin(10, true);
    choose_path(trial);
    learn_once(trial);
    choose_path(trial);
    plan_and_run(trial);
    const struct md_arm *arm = &trial->answer.arm;
    const struct md_belief *belief = &trial->lessons.knowledge.belief;
    struct md_sampler sampler = {.curve = &trial->answer.curve,
                                 .profile = &trial->answer.plan.profile};
    struct md_rows rows;
    assert_ok(md_rows_of(arm, &arena, &rows, &error));
    md_lanes *elements = allocate(rows.start[JOINTS], sizeof *elements), state[3][JOINTS];
    double highest = 0, torque[JOINTS];
    for (int i = 1; i < 200; i++) {
        struct md_sample at;
        md_sample_at(&sampler, md_profile_duration(sampler.profile) * i / 200, &at);
        for (size_t j = 0; j < JOINTS; j++) {
            state[0][j] = md_splat(at.position[j]);
            state[1][j] = md_splat(at.velocity[j]);
            state[2][j] = md_splat(at.acceleration[j]);
        }
        md_regressor(arm, &rows, state[0], state[1], state[2], true, elements);
        md_dynamics_predict(arm, at.position, at.velocity, at.acceleration, torque);
        for (size_t j = 0; j < JOINTS; j++) {
            double variance =
                pow(0.024 * arm->joints[j].torque, 2); /* the residual's prior, at its least */
            elements[md_row_own(&rows, j, MD_VISCOUS)] = state[1][j];
            elements[md_row_own(&rows, j, MD_COULOMB)] = md_splat(copysign(1, at.velocity[j]));
            for (size_t a = rows.start[j]; a < rows.start[j + 1]; a++)
                for (size_t b = rows.start[j]; b < rows.start[j + 1]; b++)
                    variance +=
                        elements[a][0] * elements[b][0] *
                        belief->covariance[md_packed_at(rows.parameter[a], rows.parameter[b])];
            highest =
                md_max(highest, (fabs(torque[j]) + 3 * sqrt(variance)) / arm->joints[j].torque);
        }
    }
    assert_between(highest, 0.97, 0.995);
}

/* A unit inertia under a torque of 1 - v: v = 1 - exp(-t) on the way up. */
SCENARIO(a_motor_curve_gives_the_closed_form)
{
    struct motion m = {.arm = arm_of(ROBOT(JOINT("slide", "prismatic", "base", LIMIT)
                                               POINT_MASS("slide", "1", "0 0 0")))};
    m.arm.joints[0].velocity = m.arm.joints[0].torque = 1;
    m.arm.joints[0].curve = (struct md_torque_curve){2, {0, 1}, {1, 0}};
    for (int i = 1; i <= 3; i++) {
        double half = i, distance = 2 * (half - 1 + exp(-half));
        assert_ok(md_plan_waypoints(&m.arm,
                                    &(struct md_path){MD_FIT_SPLINE, 1, 2, (double[]){0, distance},
                                                      NULL, .parameter = MD_BY_DEFAULT},
                                    1, &arena, &m.curve, &m.plan, &error));
        assert_between(duration(&m), 2 * half, 2 * half * 1.005);
        assert_limits_hold(&m, 500);
    }
}
