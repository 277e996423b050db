#include "path/fit.h"
#include "support/check.h"
#include "support/motions.h"

static bool fit_spline(size_t count, const double *waypoints, const double *knots,
                       struct md_curve *curve)
{
    struct md_arm arm = bare_arm(1, 1, 1);
    return md_fit(
        &(struct md_path){MD_FIT_SPLINE, 1, count, waypoints, knots, .parameter = MD_BY_DEFAULT},
        &arm, &arena, curve, &error);
}

static double value_at(const struct md_curve *curve, size_t joint, double s)
{
    size_t piece = md_find_interval(curve->breaks, curve->piece_count, s);
    return MD_CUBIC_VALUE(md_curve_piece(curve, piece)[joint].c, s - curve->breaks[piece]);
}

/* Among cubic splines, only the not-a-knot one does this with no help from derivatives. */
SCENARIO(a_spline_reproduces_a_polynomial)
{
    seed_random(1);
    for (size_t count = 2; count <= 12; count++) {
        double c[] = {uniform(-1, 1), uniform(-1, 1), count > 2 ? uniform(-1, 1) : 0,
                      count > 3 ? uniform(-1, 1) : 0};
        double knots[12], waypoints[12];
        for (size_t i = 0; i < count; i++) {
            knots[i] = i ? knots[i - 1] + uniform(0.05, 1) : -2;
            waypoints[i] = MD_CUBIC_VALUE(c, knots[i]);
        }
        struct md_curve curve;
        assert_ok(fit_spline(count, waypoints, knots, &curve));
        for (int i = 0; i <= 50; i++)
            assert_near(value_at(&curve, 0, i / 50.0),
                        MD_CUBIC_VALUE(c, -2 + i / 50.0 * (knots[count - 1] + 2)), 1e-10);
    }
}

SCENARIO(a_spline_is_smooth_through_its_waypoints)
{
    enum { COUNT = 30 };
    double waypoints[COUNT];
    seed_random(2);
    for (size_t i = 0; i < COUNT; i++)
        waypoints[i] = uniform(-1, 1);
    struct md_curve curve;
    assert_ok(fit_spline(COUNT, waypoints, NULL, &curve));
    for (size_t i = 0; i + 2 < COUNT; i++) {
        const double *before = curve.cubics[i].c, *after = curve.cubics[i + 1].c,
                     length = 1.0 / (COUNT - 1);
        assert_near(MD_CUBIC_VALUE(before, length), waypoints[i + 1], 1e-12);
        assert_near(MD_CUBIC_SLOPE(before, length), after[1], 1e-10);
        assert_near(MD_CUBIC_BEND(before, length), 2 * after[2], 1e-8);
    }
}

SCENARIO(knots_may_follow_joint_distance_even_past_a_repeat)
{
    struct md_arm arm = bare_arm(1, 1, 1);
    struct md_path path = {MD_FIT_SPLINE,          1,    4,
                           (double[]){0, 1, 1, 4}, NULL, .parameter = MD_BY_JOINTS};
    struct md_curve curve;
    assert_ok(md_fit(&path, &arm, &arena, &curve, &error));
    assert_near(curve.breaks[1], 0.25, 1e-3);
    assert_between(curve.breaks[2] - curve.breaks[1], 1e-4, 1e-3);
    assert_near(curve.breaks[3], 1, 1e-15);
}

SCENARIO(knots_must_rise)
{
    const double waypoints[] = {0, 1, 2};
    struct md_curve curve;
    assert_fails(fit_spline(3, waypoints, (double[]){0, 1, 1}, &curve), MD_MALFORMED, "knots[2]");
    assert_fails(fit_spline(3, waypoints, (double[]){0, 1e-12, 1}, &curve), MD_IMPOSSIBLE,
                 "knots[1]");
}

SCENARIO(the_range_is_checked_between_waypoints)
{
    /* The parabola through these peaks at 1.125. */
    struct md_curve curve;
    assert_ok(fit_spline(3, (double[]){0, 1, 1}, NULL, &curve));
    struct md_arm arm = {.joint_count = 1, .joints = {{.name = "wrist", .upper = 1.125}}};
    assert_ok(md_curve_check_range(&curve, &arm, &error));
    arm.joints[0].upper = 1.124;
    assert_fails(md_curve_check_range(&curve, &arm, &error), MD_IMPOSSIBLE,
                 "wrist reaches 1.125 between waypoints 1 and 2");
}

SCENARIO(a_polyline_with_no_tolerance_stops_at_corners_and_reversals_only)
{
    const double waypoints[][2] = {{0, 0}, {0, 0}, {1, 1}, {3, 3}, {4, 4}, {2, 2}, {2, 2}, {2, 5}};
    struct md_path path = {MD_FIT_POLYLINE,           2,    MD_COUNT(waypoints),
                           (const double *)waypoints, NULL, .parameter = MD_BY_DEFAULT};
    struct md_arm arm = bare_arm(2, 1, 1);
    struct md_curve curve;
    assert_ok(md_fit(&path, &arm, &arena, &curve, &error));
    assert_int_equal(curve.piece_count, 3);
    check(curve.stops[1] && curve.stops[2]);
    for (size_t i = 0; i < MD_COUNT(waypoints); i++)
        for (size_t joint = 0; joint < 2; joint++)
            assert_near(value_at(&curve, joint, curve.waypoint_s[i]), waypoints[i][joint], 1e-12);
}
