#include "support/arms.h"
#include "support/check.h"
#include "support/motions.h"
#include "timing/sample.h"
#include "timing/verify.h"

#define assert_optimal(motion, optimum)                                                            \
    assert_between(duration(motion) / (optimum), 1 - 1e-6, 1.005)

#define CART ROBOT(JOINT("cart", "prismatic", "base", LIMIT) POINT_MASS("cart", "10", "0 0 0"))

static bool plan_under(struct motion *m, struct md_ceiling ceiling, double pace,
                       struct md_path path)
{
    path.joint_count = m->arm.joint_count;
    return md_fit(&path, &m->arm, &arena, &m->curve, &error) &&
           md_plan(&(struct md_problem){&m->arm, &m->curve, ceiling, .pace = pace}, &arena,
                   &m->plan, &error);
}

static bool plan(struct motion *m, enum md_fit fit, size_t count, const double *waypoints)
{
    return plan_under(
        m, (struct md_ceiling){0}, 1,
        (struct md_path){.fit = fit, .waypoint_count = count, .waypoints = waypoints});
}

SCENARIO(a_straight_move_is_a_trapezoid_at_any_scale)
{
    for (int power = -18; power <= 6; power++) {
        double distance = pow(10, power / 2.0);
        struct motion m = {.arm = bare_arm(2, 1.5, 4)};
        assert_ok(plan(&m, MD_FIT_SPLINE, 2, (double[]){0, 0, distance / 3, -distance}));
        assert_optimal(&m, trapezoid(distance, 1.5, 4));
        assert_limits_hold(&m, 500);
    }
}

SCENARIO(the_duration_does_not_depend_on_how_a_line_is_parametrised)
{
    struct motion m = {.arm = bare_arm(1, 1, 2)};
    assert_ok(plan(&m, MD_FIT_SPLINE, 4, (double[]){0, 1.0 / 9, 8.0 / 9, 3})); /* 3 s^3 */
    assert_optimal(&m, trapezoid(3, 1, 2));
    assert_ok(plan(&m, MD_FIT_SPLINE, 3, (double[]){0, 2, 0}));
    assert_optimal(&m, 2 * trapezoid(2, 1, 2));
    assert_near(md_profile_time_at(&m.plan.profile, 0.5), duration(&m) / 2, 0.01);
}

SCENARIO(a_polyline_takes_the_sum_of_its_legs)
{
    struct motion m = {.arm = bare_arm(2, 1, 2)};
    assert_ok(plan(&m, MD_FIT_POLYLINE, 4, (double[]){0, 0, 2, 0, 2, 1e-6, 1, 1e-6}));
    assert_optimal(&m, trapezoid(2, 1, 2) + trapezoid(1e-6, 1, 2) + trapezoid(1, 1, 2));
    assert_limits_hold(&m, 2000);
}

SCENARIO(a_path_that_goes_nowhere_takes_no_time)
{
    struct motion m = {.arm = bare_arm(1, 1, 1)};
    for (size_t count = 1; count <= 5; count++) {
        assert_ok(plan(&m, count % 2 ? MD_FIT_SPLINE : MD_FIT_POLYLINE, count,
                       (double[]){0.3, 0.3, 0.3, 0.3, 0.3}));
        assert_near(md_sample_count(&m.plan.profile, 0.001), 1, 0);
    }
}

/* Speeding up at `up` and braking at `down`. */
static double bang_bang(double distance, double up, double down)
{
    return sqrt(2 * distance * (1 / up + 1 / down));
}

SCENARIO(gravity_and_coulomb_friction_slow_the_start_and_help_the_stop)
{
    struct motion lift = {
        .arm = arm_of(ROBOT(JOINT("lift", "prismatic", "base", "<axis xyz='0 0 1'/>" LIMIT)
                                POINT_MASS("lift", "5", "0 0 0")))};
    assert_ok(plan(&lift, MD_FIT_SPLINE, 2, (double[]){0, 2}));
    assert_optimal(&lift, bang_bang(2, 20 - 9.81, 20 + 9.81));
    struct motion cart = {.arm = arm_of(CART)};
    cart.arm.joints[0].coulomb = 30;
    assert_ok(plan(&cart, MD_FIT_SPLINE, 2, (double[]){0, -4}));
    assert_optimal(&cart, bang_bang(4, 7, 13));
    assert_limits_hold(&cart, 2000);
}

SCENARIO(viscous_friction_gives_exponential_speeds)
{
    for (int drag = 20; drag <= 2000; drag *= 10) {
        struct motion m = {.arm = arm_of(CART)};
        m.arm.joints[0].viscous = drag;
        /* Push for one second, and then brake until at rest. */
        double lag = 10.0 / drag, top = 100.0 / drag, braking = lag * log(2 - exp(-1 / lag));
        assert_ok(plan(&m, MD_FIT_SPLINE, 2, (double[]){0, top * (1 - braking)}));
        assert_optimal(&m, 1 + braking);
        assert_limits_hold(&m, 2000);
    }
}

SCENARIO(a_pendulum_swings_through_what_it_cannot_hold)
{
    struct motion m = {.arm = arm_of(PENDULUM)}; /* level, it needs 9.81 N m */
    m.arm.joints[0].torque = 8.5;
    assert_ok(plan(&m, MD_FIT_SPLINE, 2, (double[]){0, 3}));
    assert_limits_hold(&m, 2000);
    m.arm.joints[0].torque = 5;
    assert_fails(plan(&m, MD_FIT_SPLINE, 2, (double[]){0, 3}), MD_IMPOSSIBLE,
                 "joint swing needs 9.81 N m");
    assert_contains(error.detail, "between waypoints 0 and 1 (s = 0.52");
    assert_contains(error.detail, "torque limit is 5");
    assert_fails(plan(&m, MD_FIT_SPLINE, 2, (double[]){0, 1.5}), MD_IMPOSSIBLE,
                 "against gravity at waypoint 1");
}

SCENARIO(a_slow_pace_stretches_time)
{
    struct motion m = {.arm = bare_arm(1, 1, 2)};
    assert_ok(plan_under(&m, (struct md_ceiling){0}, 0.25,
                         (struct md_path){.waypoint_count = 2, .waypoints = (double[]){0, 3}}));
    assert_optimal(&m, 4 * trapezoid(3, 1, 2));
    assert_near(m.plan.peak[MD_VELOCITY], 0.25, 1e-5);
    assert_near(m.plan.peak[MD_ACCELERATION], 0.0625, 1e-5);
}

SCENARIO(a_ruled_out_region_is_skirted)
{
    /*
     * Half speed over the middle fifth of 10 rad. Each change of speed takes 0.5 s and 0.375 rad.
     */
    struct motion m = {.arm = bare_arm(1, 1, 1)};
    struct md_ceiling ceiling = {1, &(struct md_span){0.4, 0.6, 0.0025, 0.0025}};
    assert_ok(plan_under(&m, ceiling, 1,
                         (struct md_path){.waypoint_count = 2, .waypoints = (double[]){0, 10}}));
    assert_optimal(&m, 2 * (1 + 0.5 + (4 - 0.5 - 0.375)) + 4);
}

SCENARIO(verification_sees_an_overshoot_between_nodes)
{
    /* q = 3 s^2 - 2 s^3 is steepest in the middle, where this grid has no node. */
    struct motion m = {.arm = bare_arm(1, 1.45, 1e3)};
    assert_ok(plan(&m, MD_FIT_SPLINE, 4, (double[]){0, 7.0 / 27, 20.0 / 27, 1}));
    struct md_problem problem = {&m.arm, &m.curve, .pace = 1};
    struct md_profile coarse = {3, (double[]){0, 1.0 / 3, 2.0 / 3, 1}, (double[]){0, 1, 1, 0},
                                (double[4]){0}, NULL};
    double shares[3];
    struct md_usage usage = {.shares = shares};
    check(!md_verify(&problem, &coarse, &usage));
    assert_near(usage.peaks[MD_VELOCITY].share, 1.5 / 1.45, 1e-9);
    check(shares[0] < 1 && shares[1] > 1 && shares[2] < 1);
    coarse.x[1] = NAN;
    m.arm.joints[0].velocity = 100;
    check(!md_verify(&problem, &coarse, &usage));
}

SCENARIO(random_paths_hold_every_limit_at_every_instant)
{
    const struct md_arm example = arm_of(read_file(EXAMPLE_URDF).data);
    seed_random(9);
    for (int round = 0; round < 150; round++) {
        struct motion m = {.arm = round % 2 ? example : bare_arm(1 + below(14), 1, 1)};
        randomise_limits(&m.arm);
        size_t joints = m.arm.joint_count, count = 2 + below(12);
        double *waypoints = allocate(count * joints, sizeof *waypoints),
               stride = pow(10, uniform(-5, 0.3));
        for (size_t i = 0; i < count * joints; i++)
            waypoints[i] = i < joints
                               ? uniform(-2, 2)
                               : waypoints[i - joints] + (below(5) ? uniform(-stride, stride) : 0);
        assert_ok(plan(&m, below(4) ? MD_FIT_SPLINE : MD_FIT_POLYLINE, count, waypoints));
        assert_limits_hold(&m, 1500);
        if (duration(&m) > 0)
            assert_between(fmax(m.plan.peak[0], fmax(m.plan.peak[1], m.plan.peak[2])), 0.999, 1);
    }
}
