/*
 * Jerk limits, moving ends, tool limits, set durations and one-sided limits, against closed forms.
 */
#include "support/arms.h"
#include "support/check.h"
#include "support/motions.h"
#include "timing/explain.h"

static struct md_path line_to(const double *goal, size_t joints)
{
    double *waypoints = allocate(2 * joints, sizeof *waypoints);
    memcpy(waypoints + joints, goal, joints * sizeof *goal);
    return (struct md_path){.waypoint_count = 2, .waypoints = waypoints, .tolerance = 0.002};
}

static bool plan_line(struct motion *m, double distance)
{
    return plan_motion(m, line_to(&distance, 1));
}

static void assert_takes(const struct motion *m, double least, double slack)
{
    assert_between(duration(m) / least, 1 - 1e-9, 1 + slack);
    assert_limits_hold(m, 3000);
}

SCENARIO(a_straight_move_under_jerk_limits_is_an_s_curve)
{
    for (seed_under_test = 1; seed_under_test <= 150; seed_under_test++) {
        seed_random(seed_under_test);
        double distance = pow(10, uniform(-4, 1.5)), velocity = uniform(0.3, 4),
               acceleration = uniform(1, 30);
        struct motion m = {.arm = bare_arm(1, velocity, acceleration)};
        double jerk = m.arm.joints[0].jerk = pow(10, uniform(0, 5));
        assert_ok(plan_line(&m, distance));
        assert_takes(&m, s_curve(distance, velocity, acceleration, jerk), 0.012);
    }
    seed_under_test = 0;
}

SCENARIO(under_jerk_limits_a_corner_is_blended_with_no_jump_in_acceleration)
{
    struct motion m = {.arm = bare_arm(2, 1, 5)};
    m.arm.joints[0].jerk = m.arm.joints[1].jerk = 50;
    assert_ok(plan_motion(&m, (struct md_path){.waypoint_count = 3,
                                               .waypoints = (double[]){0, 0, 1, 0, 2, 0.3},
                                               .tolerance = 0.02}));
    assert_takes(&m, s_curve(2, 1, 5, 50), 0.015);
}

SCENARIO(limits_may_differ_in_the_two_directions)
{
    struct motion m = {.arm = bare_arm(1, 2, 4)};
    m.arm.joints[0].lesser[MD_VELOCITY] = -1;
    m.arm.joints[0].lesser[MD_ACCELERATION] = 1;
    for (int sign = -1; sign <= 1; sign += 2) {
        double speed = sign > 0 ? 2 : 1;
        assert_ok(plan_line(&m, sign * 5.0));
        assert_takes(&m, 5 / speed + speed / 2 * (1 + 0.25), 0.005);
    }
    /* With no gravity, a pendulum of 0.5 kg m^2 gets 200 rad/s^2 one way, and 50 the other. */
    m = (struct motion){.arm = arm_of(PENDULUM)};
    m.arm.gravity[2] = 0;
    m.arm.joints[0].lesser[MD_TORQUE] = -25;
    assert_ok(plan_line(&m, 3));
    assert_takes(&m, 0.3 + 5 * (1.0 / 200 + 1.0 / 50), 0.005);
}

SCENARIO(a_motion_may_start_and_end_at_speed)
{
    for (int with_jerk = 0; with_jerk < 2; with_jerk++) {
        struct motion m = {.arm = bare_arm(1, 2, 1),
                           .demands.velocity = {(double[]){2}, (double[]){1}}};
        m.arm.joints[0].jerk = 4.0 * with_jerk;
        double braking = 1 + 0.25 * with_jerk;
        assert_ok(plan_line(&m, 6));
        assert_between(duration(&m) / (braking + (6 - 1.5 * braking) / 2), 1, 1.01);
        assert_limits_hold(&m, 1000);
        assert_near(sample_at(&m, 0).velocity[0], 2, 1e-5);
        assert_near(sample_at(&m, duration(&m)).velocity[0], 1, 1e-5);
    }
}

SCENARIO(a_moving_start_may_lie_where_a_spline_hardly_moves)
{
    for (int with_jerk = 0; with_jerk < 2; with_jerk++) {
        /* On q = s^2 + slope s, the joint must move as it would on a line. */
        double slope = with_jerk ? 0.02 : 0.001;
        struct motion m = {.arm = bare_arm(1, 1, 2), .demands.velocity = {(double[]){0.005}}};
        m.arm.joints[0].jerk = 20.0 * with_jerk;
        assert_ok(plan_motion(
            &m, (struct md_path){.fit = MD_FIT_SPLINE,
                                 .waypoint_count = 3,
                                 .waypoints = (double[]){0, 0.25 + slope / 2, 1 + slope}}));
        assert_near(sample_at(&m, 0).velocity[0], 0.005, 1e-6);
        assert_between(duration(&m) / s_curve(1 + slope, 1, 2, with_jerk ? 20 : 1e9), 0.99, 1.02);
        assert_limits_hold(&m, 3000);
    }
}

static double first_listed(void)
{
    const char *list = strchr(error.detail, '[');
    return list ? strtod(list + 1, NULL) : NAN;
}

SCENARIO(a_velocity_that_cannot_be_had_is_refused_with_those_that_can)
{
    struct motion m = {.arm = bare_arm(1, 5, 2), .demands.velocity = {(double[]){3}}};
    assert_fails(plan_line(&m, 1), MD_IMPOSSIBLE,
                 "start_velocity is too fast to stop within the limits; give from 0 to 1 times");
    assert_between(first_listed(), 1.98, 2);
    m.demands.velocity[MD_END] = (double[]){4};
    assert_fails(plan_line(&m, 1), MD_IMPOSSIBLE,
                 "end_velocity is too fast to reach within the limits; give from 0.62");
    assert_between(first_listed() / sqrt(13), 0.99, 1);

    m = (struct motion){.arm = bare_arm(2, 1, 10), .demands.velocity = {(double[]){0.5, 0}}};
    assert_fails(plan_motion(&m, line_to((double[]){1, 1}, 2)), MD_IMPOSSIBLE, "45 degrees off");
    assert_between(first_listed(), 0.99, 1);
    assert_fails(plan_motion(&m, line_to((double[]){0, 0}, 2)), MD_IMPOSSIBLE, "no direction");
    assert_ok(plan_motion(&m, line_to((double[]){1, 0.02}, 2)));
    assert_near(sample_at(&m, 0).velocity[1], 0, 1e-12);
}

SCENARIO(a_motion_can_be_planned_again_from_any_of_its_samples)
{
    const double goal[] = {1.5, -0.7};
    struct motion first = {.arm = bare_arm(2, 1, 2)}, again = first;
    assert_ok(plan_motion(&first, line_to(goal, 2)));
    for (int tenth = 1; tenth < 10; tenth++) {
        struct md_sample now = sample_at(&first, duration(&first) * tenth / 10);
        again.demands.velocity[MD_START] = now.velocity;
        assert_ok(plan_motion(
            &again, (struct md_path){
                        .waypoint_count = 2,
                        .waypoints = (double[]){now.position[0], now.position[1], goal[0], goal[1]},
                        .tolerance = 0.002}));
        assert_near(sample_at(&again, 0).velocity[0], now.velocity[0], 1e-5);
        assert_near(duration(&again) / duration(&first), 1 - tenth / 10.0, 0.005);
    }
}

/* The point lies half a metre from the pendulum's axis. */
SCENARIO(a_tool_holds_its_speeds_and_its_acceleration)
{
    struct motion m = {.arm = arm_of(PENDULUM)};
    m.arm.joints[0].torque = 0;
    m.arm.joints[0].acceleration = 8;
    const struct md_tool_limits point = {.link = (size_t)(m.arm.tool - m.arm.links),
                                         .point = {0.3, 7, -0.4}};
    struct md_tool_limits *tool = &m.demands.tool;
    *tool = point;
    tool->speed = 0.5;
    assert_ok(plan_line(&m, 3));
    assert_takes(&m, trapezoid(3, 1, 8), 0.005);
    tool->angular_speed = 0.7;
    assert_ok(plan_line(&m, 3));
    assert_takes(&m, trapezoid(3, 0.7, 8), 0.005);

    /* The square of the speed rises as sin(2 angle), which takes half the lemniscate's constant. */
    *tool = point;
    tool->acceleration = 2;
    assert_ok(plan_line(&m, 3));
    assert_takes(&m, (2.6220575543 + 3 - M_PI / 2) / 2, 0.008);

    *tool = point;
    tool->zone_count = 1;
    tool->zones = &(struct md_zone){1, 2, 0.25};
    m.arm.joints[0].velocity = 1;
    assert_ok(plan_motion(&m, (struct md_path){.waypoint_count = 4,
                                               .waypoints = (double[]){0, 1.1, 2.1, 3},
                                               .tolerance = 0.002}));
    assert_takes(&m, 2 + 2 + 1.0 / 8 + 0.25 / 8, 0.005);
}

SCENARIO(a_set_duration_is_met_or_the_least_is_named)
{
    for (int kind = 0; kind < 4; kind++) {
        struct motion m = {
            .arm = bare_arm(1, 2, 2),
            .demands = {.velocity = {kind / 2 ? (double[]){1} : NULL}, .duration = 7}};
        m.arm.joints[0].jerk = kind % 2 ? 10 : 0;
        assert_ok(plan_line(&m, 3));
        assert_between(duration(&m), 7 - 1e-9, 7);
        assert_limits_hold(&m, 2000);
        assert_near(sample_at(&m, 0).velocity[0], kind >= 2, 1e-5);
        m.demands.duration = 1;
        assert_fails(plan_line(&m, 3), MD_IMPOSSIBLE, "the least possible is 2.");
        m.demands.duration = strtod(strstr(error.detail, "2."), NULL);
        assert_ok(plan_line(&m, 3));
    }
    /* From 2 rad/s to the same over 1 rad, the slowest brakes to the root of 2, and back. */
    struct motion m = {.arm = bare_arm(1, 3, 2),
                       .demands = {.velocity = {(double[]){2}, (double[]){2}}, .duration = 1}};
    assert_fails(plan_line(&m, 1), MD_IMPOSSIBLE, "the most possible is 0.58");
    m.demands = (struct md_demands){.duration = 1.5};
    assert_ok(plan_line(&m, 0));
    assert_between(duration(&m), 1.5 - 1e-9, 1.5);
}

SCENARIO(a_swing_through_a_pose_that_cannot_be_held_is_slowed_only_as_far_as_it_can_be)
{
    for (int with_jerk = 0; with_jerk < 2; with_jerk++) {
        struct motion m = {.arm = arm_of(PENDULUM)};
        m.arm.joints[0].torque = 9;
        m.arm.joints[0].jerk = 300.0 * with_jerk;
        assert_ok(plan_line(&m, 3));
        m.demands.duration = 1.3 * duration(&m);
        assert_ok(plan_line(&m, 3));
        assert_near(duration(&m), m.demands.duration, 1e-9);
        assert_limits_hold(&m, 2000);
    }
}

SCENARIO(an_explanation_names_the_limit_that_binds_on_each_stretch)
{
    struct motion m = {.arm = bare_arm(2, 1, 10)};
    struct md_explanation explanation;
    m.arm.joints[1].acceleration = 1;
    assert_ok(plan_motion(&m, line_to((double[]){2, 1}, 2)) &&
              md_explain(&(struct md_problem){&m.arm, &m.curve, .pace = 1}, &m.plan.profile, &arena,
                         &explanation, &error));
    assert_int_equal(explanation.count, 3);
    for (size_t i = 0; i < 3; i++) {
        const struct md_binding *stretch = &explanation.stretches[i];
        check(stretch->limit.kind == (i == 1 ? MD_VELOCITY : MD_ACCELERATION) &&
              stretch->limit.joint == (i != 1));
        assert_near(m.plan.profile.time[stretch->end], ((double[]){0.5, 2, 2.5})[i], 0.07);
    }
    assert_near(explanation.limit_curve[1], 0.5, 1e-5);
}
