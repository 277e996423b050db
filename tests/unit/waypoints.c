/* The default fit, together with the timing that follows it. */
#include "support/arms.h"
#include "support/check.h"
#include "support/motions.h"
#include "timing/sample.h"

static struct md_path polyline(size_t joints, size_t count, const double *waypoints)
{
    return (struct md_path){
        .joint_count = joints, .waypoint_count = count, .waypoints = waypoints, .tolerance = 0.002};
}

static bool plan(struct motion *m, const struct md_path *path)
{
    return plan_motion(m, *path);
}

static double time_of(const struct motion *m, size_t waypoint)
{
    return md_profile_time_at(&m->plan.profile, m->curve.waypoint_s[waypoint]);
}

static double distance_to_segment(size_t joints, const double *q, const double *a, const double *b)
{
    double along = 0, length = 1e-300, squared = 0;
    for (size_t j = 0; j < joints; j++) {
        along += (q[j] - a[j]) * (b[j] - a[j]);
        length += (b[j] - a[j]) * (b[j] - a[j]);
    }
    for (size_t j = 0; j < joints; j++)
        squared += pow(a[j] + md_clamp(along / length, 0, 1) * (b[j] - a[j]) - q[j], 2);
    return sqrt(squared);
}

/*
 * At each waypoint's time it is near that waypoint, and until the next one's, near the line
 * between.
 */
static void assert_follows(const struct motion *m, const struct md_path *path)
{
    struct md_sampler sampler = {.curve = &m->curve, .profile = &m->plan.profile};
    struct md_sample sample;
    size_t joints = path->joint_count, last = path->waypoint_count - 1, steps = last > 50 ? 2 : 12;
    for (size_t i = 0; i <= last; i++) {
        const double *here = md_waypoint(path, i), *next = md_waypoint(path, i + (i < last));
        double from = time_of(m, i), to = time_of(m, i + (i < last));
        assert_between(to - from, -1e-12, INFINITY);
        for (size_t step = 0; step < steps; step++) {
            md_sample_at(&sampler, from + (to - from) * (double)step / (double)steps, &sample);
            assert_between(distance_to_segment(joints, sample.position, here, step ? next : here),
                           0, (i == last || (i == 0 && step == 0) ? 0 : path->tolerance) + 1e-9);
        }
    }
}

static double time_with_stops(const struct md_arm *arm, const struct md_path *path)
{
    double total = 0;
    for (size_t i = 1; i < path->waypoint_count; i++) {
        double speed = INFINITY, push = INFINITY;
        for (size_t j = 0; j < arm->joint_count; j++) {
            double step = fabs(md_waypoint(path, i)[j] - md_waypoint(path, i - 1)[j]);
            speed = fmin(speed, arm->joints[j].velocity / step);
            push = fmin(push, arm->joints[j].acceleration / step);
        }
        total += isinf(speed) ? 0 : trapezoid(1, speed, push);
    }
    return total;
}

SCENARIO(a_corner_is_blended_and_a_reversal_stops)
{
    struct motion m = {.arm = bare_arm(2, 1, 20)};
    struct md_path path = polyline(2, 4, (double[]){0, 0, 1, 0, 2, 0.2, 1, 0});
    assert_ok(plan(&m, &path));
    assert_follows(&m, &path);
    assert_between(sample_at(&m, time_of(&m, 1)).velocity[0], 0.99, 1);
    assert_near(sample_at(&m, time_of(&m, 2)).velocity[0], 0, 1e-9);
    assert_near(sample_at(&m, time_of(&m, 2)).position[0], 2, 1e-12);
}

SCENARIO(repeats_and_waypoints_on_a_line_cost_nothing)
{
    struct motion m = {.arm = bare_arm(1, 1, 2)};
    struct md_path path = polyline(1, 8, (double[]){0, 0, 1e-6, 1, 1, 1 - 1e-15, 3, 3});
    assert_ok(plan(&m, &path));
    assert_between(duration(&m) / trapezoid(3, 1, 2), 1, 1.005);
    assert_follows(&m, &path);
}

/* Sums of sines, sampled evenly, with noise of that deviation. */
static double *recording(size_t joints, size_t count, double turns, double noise, uint64_t shape)
{
    double *waypoints = allocate(count * joints, sizeof *waypoints);
    for (size_t j = 0; j < joints; j++) {
        double rate = 1 + fmod((double)(shape + j) * 0.618, 1), phase = (double)(shape * j + j);
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * M_PI * turns * (double)i / (double)(count - 1);
            waypoints[i * joints + j] = 0.7 * sin(rate * angle + phase) +
                                        0.15 * sin(2.3 * rate * angle) +
                                        noise * (uniform(-1, 1) + uniform(-1, 1) + uniform(-1, 1));
        }
    }
    return waypoints;
}

SCENARIO(dense_noisy_samples_run_as_fast_as_their_curve)
{
    seed_random(1);
    for (uint64_t shape = 0; shape < 24; shape++) {
        size_t joints = 2 + shape % 6, counts[] = {300, 900, 8000};
        struct motion smooth = {.arm = bare_arm(joints, 2, shape % 2 ? 4 : 15)}, fitted = smooth;
        struct md_path curve = polyline(joints, 200, recording(joints, 200, 0.7, 0, shape));
        curve.fit = MD_FIT_SPLINE;
        size_t count = counts[shape / 2 % 3];
        struct md_path path = polyline(joints, count,
                                       recording(joints, count, 0.7,
                                                 shape < 6    ? 0
                                                 : shape < 18 ? 1e-4
                                                              : 2e-4,
                                                 shape));
        assert_ok(plan(&smooth, &curve) && plan(&fitted, &path));
        assert_between(duration(&fitted) / duration(&smooth), 0.97, 1.03);
        assert_follows(&fitted, &path);
    }
}

SCENARIO(one_path_may_mix_corners_and_dense_samples)
{
    enum { DENSE = 600 };
    seed_random(2);
    double *waypoints = allocate((size_t)3 * (DENSE + 2), sizeof *waypoints);
    memcpy(waypoints + 3, recording(3, DENSE, 0.5, 1e-4, 1), (size_t)3 * DENSE * sizeof *waypoints);
    waypoints[0] = waypoints[3 * DENSE + 4] = 2;
    struct motion whole = {.arm = bare_arm(3, 2, 6)}, part = whole;
    struct md_path path = polyline(3, DENSE + 2, waypoints);
    struct md_path parts[] = {polyline(3, 2, waypoints), polyline(3, DENSE, waypoints + 3),
                              polyline(3, 2, md_waypoint(&path, DENSE))};
    double sum = 0;
    for (size_t i = 0; i < MD_COUNT(parts); i++) {
        assert_ok(plan(&part, &parts[i]));
        sum += duration(&part);
    }
    assert_ok(plan(&whole, &path));
    assert_between(duration(&whole) / sum, 0.9, 1.005);
    assert_follows(&whole, &path);
}

SCENARIO(a_continuous_joint_goes_the_short_way_round)
{
    struct motion m = {.arm = bare_arm(2, 1, 2)};
    m.arm.joints[0].continuous = true;
    struct md_path path = polyline(2, 3, (double[]){3, 3, -3, -3, -3 + 3.1416, -3});
    for (path.fit = MD_FIT_POLYLINE; path.fit <= MD_FIT_SPLINE; path.fit++) {
        assert_ok(plan(&m, &path));
        assert_near(sample_at(&m, duration(&m)).position[0], 2 * M_PI - 3 + 3.1416, 1e-12);
        assert_near(sample_at(&m, duration(&m)).position[1], -3, 1e-12);
    }
}

SCENARIO(tool_distance_is_a_sound_parameter_when_only_the_wrist_turns)
{
    /* The tool lies on the last joint's axis, and then on a circle of 0.21 m about the first's. */
    struct motion m = {.arm = arm_of(read_file(EXAMPLE_URDF).data)};
    struct md_path path =
        polyline(6, 3, (double[]){0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0.1, 0, 0, 0, 0, 1});
    path.parameter = MD_BY_TOOL;
    assert_ok(plan(&m, &path));
    assert_follows(&m, &path);
    assert_limits_hold(&m, 500);
    assert_near(m.curve.waypoint_s[1], 0.1 / (0.1 + hypot(2 * 0.21 * sin(0.05), 0.01)), 1e-9);
}

enum kind { CORNERS, DENSE, NOISY, REPEATS, TINY, REVERSALS, LOOP, KINDS };

/* Appends up to `room` waypoints of one kind after the last, and returns the new count. */
static size_t extend(double *waypoints, size_t count, size_t joints, size_t room)
{
    enum kind kind = below(KINDS);
    size_t added = kind == DENSE || kind == NOISY ? 20 + below(room - 20) : 1 + below(5);
    double *samples = recording(joints, added + 1, uniform(0.02, 0.4),
                                kind == NOISY ? pow(10, uniform(-5, -3)) : 0, below(99));
    double stride = kind == TINY      ? pow(10, uniform(-15, -3))
                    : kind == REPEATS ? 0
                                      : pow(10, uniform(-2.5, 0));
    for (size_t i = count; i < count + added; i++)
        for (size_t j = 0; j < joints; j++) {
            double *q = &waypoints[i * joints + j], before = q[-(ptrdiff_t)joints];
            if (kind == DENSE || kind == NOISY)
                *q = before + samples[(i - count + 1) * joints + j] -
                     samples[(i - count) * joints + j];
            else if (kind == REVERSALS && i > 1)
                *q = q[-2 * (ptrdiff_t)joints];
            else
                *q = kind == LOOP && i + 1 == count + added ? waypoints[j]
                                                            : before + uniform(-stride, stride);
        }
    return count + added;
}

/* Some joints stand still, and some have a range that just holds their waypoints. */
static struct md_path random_path(struct md_arm *arm)
{
    enum { ROOM = 150, MOST_PARTS = 4 };
    size_t joints = arm->joint_count, count = 1;
    double *waypoints = allocate((1 + ROOM * MOST_PARTS) * joints, sizeof *waypoints);
    for (size_t j = 0; j < joints; j++)
        waypoints[j] = uniform(-2, 2);
    for (size_t parts = 1 + below(MOST_PARTS); parts > 0; parts--)
        count = extend(waypoints, count, joints, ROOM);
    for (size_t j = 0; j < joints; j++) {
        struct md_joint *joint = &arm->joints[j];
        bool still = below(8) == 0, tight = below(4) == 0;
        joint->lower = joint->upper = waypoints[j];
        for (size_t i = 0; i < count; i++) {
            waypoints[i * joints + j] = waypoints[(still ? 0 : i * joints) + j];
            joint->lower = tight ? fmin(joint->lower, waypoints[i * joints + j]) : -INFINITY;
            joint->upper = tight ? fmax(joint->upper, waypoints[i * joints + j]) : INFINITY;
        }
    }
    struct md_path path = polyline(joints, count, waypoints);
    path.tolerance = below(2) ? 0.002 : below(10) ? pow(10, uniform(-5, -1)) : 0;
    path.parameter = arm->body_count && below(4) == 0 ? MD_BY_TOOL : MD_BY_DEFAULT;
    return path;
}

static void limit_tool(struct motion *m, size_t waypoints)
{
    struct md_zone *zones = allocate(2, sizeof *zones);
    struct md_tool_limits *tool = &m->demands.tool;
    *tool = (struct md_tool_limits){
        .link = (size_t)(m->arm.tool - m->arm.links), .zone_count = below(3), .zones = zones};
    for (int k = 0; k < 3; k++) {
        tool->point[k] = uniform(-0.2, 0.2);
        tool->limits[k] = below(2) ? pow(10, uniform(-1, 0.3)) * (1 + 2 * k) : 0;
    }
    for (size_t i = 0; i < 2; i++) {
        size_t from = below(waypoints - 1);
        zones[i] =
            (struct md_zone){from, from + 1 + below(waypoints - 1 - from), uniform(0.02, 0.5)};
    }
}

/* Asks for any velocity, and then for one in the range that the refusal gives. */
static void move_end(struct motion *m, const struct md_path *path, int which)
{
    double *velocity = allocate(m->arm.joint_count, sizeof *velocity), length = 0;
    for (size_t j = 0; j < m->arm.joint_count; j++)
        velocity[j] = uniform(10, 20);
    m->demands.velocity[which] = velocity;
    assert_fails(plan(m, path), MD_IMPOSSIBLE,
                 which == MD_START ? "start_velocity" : "end_velocity");
    char *at = strstr(error.detail, "give from ");
    double share = at ? strtod(at + strlen("give from "), NULL) : 0;
    share = below(2) ? 1 : uniform(fmax(share, 0.01), 1);
    at = at ? strchr(at, '[') : NULL;
    for (size_t j = 0; at && j < m->arm.joint_count; j++)
        length = hypot(length, velocity[j] = share * strtod(at + 1, &at));
    m->demands.velocity[which] = length > 1e-9 ? velocity : NULL;
    assert_ok(plan(m, path));
    struct md_sample end = sample_at(m, which * duration(m));
    for (size_t j = 0; length > 1e-9 && j < m->arm.joint_count; j++)
        assert_near(end.velocity[j], velocity[j], 1.5e-3 * length);
}

static void check_further_limits(struct motion *m, const struct md_path *path)
{
    double per_acceleration = below(2) ? pow(10, uniform(0, 3)) : 0;
    for (size_t j = 0; j < m->arm.joint_count; j++)
        m->arm.joints[j].jerk = per_acceleration * uniform(5, 20);
    if (below(2))
        randomise_directions(&m->arm);
    if (m->arm.body_count && below(3))
        limit_tool(m, path->waypoint_count);
    assert_ok(plan(m, path));
    for (int which = MD_START; which <= MD_END; which++)
        if (below(4) == 0)
            move_end(m, path, which);
    if (below(3) == 0) {
        double asked = m->demands.duration = duration(m) * uniform(1, 3);
        error.status = MD_OK;
        if (plan(m, path))
            assert_near(duration(m), asked, 1e-9 * asked);
        else /* an arm that moves may have no room to slow down */
            check(md_has_moving_end(&m->demands) && strstr(error.detail, "the most possible is"));
        m->demands.duration = 0;
        assert_ok(error.status == MD_OK || plan(m, path));
    }
    assert_limits_hold(m, 2000);
    assert_follows(m, path);
}

static void check_random_path(uint64_t seed)
{
    seed_random(seed);
    struct motion m = {.arm = seed % 4 ? bare_arm(1 + below(8), 1, 1)
                                       : arm_of(read_file(EXAMPLE_URDF).data)};
    randomise_limits(&m.arm);
    struct md_path path = random_path(&m.arm);
    assert_ok(plan(&m, &path));
    assert_limits_hold(&m, 400);
    assert_follows(&m, &path);
    if (!m.arm.body_count)
        assert_between(duration(&m), 0, 1.005 * time_with_stops(&m.arm, &path));
    for (size_t i = 0; seed % 8 < 2 && i < path.waypoint_count * path.joint_count; i++)
        ((double *)path.waypoints)[i] *= 1 + uniform(-4e-16, 4e-16);
    if (seed % 8 < 2)
        assert_ok(plan(&m, &path)); /* rounding does not change the verdict */
    if (seed % 3 == 0)
        check_further_limits(&m, &path);
}

/* MOTIOND_TEST_SEEDS=FIRST-LAST runs others. */
SCENARIO(random_paths_of_every_kind_are_planned_within_limits_and_tolerance)
{
    const char *range = getenv("MOTIOND_TEST_SEEDS");
    char *end;
    uint64_t first = strtoull(range ? range : "1-200", &end, 10),
             last = *end ? strtoull(end + 1, NULL, 10) : first;
    for (seed_under_test = first; seed_under_test <= last; seed_under_test++) {
        check_random_path(seed_under_test);
        md_arena_free(&arena);
    }
    seed_under_test = 0;
}
