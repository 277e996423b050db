#include "api/arm_runs.h"
#include "support/arms.h"

#define BARE "'joint_names': ['a', 'b'], 'limits': {'velocity': [1, 1], 'acceleration': [2, 2]}"
#define ONE_JOINT "'joint_names': ['a'], 'path': {'waypoints': [[0], [1]]}, "
#define SPLINE                                                                                     \
    "'path': {'fit': 'spline', 'waypoints': [[0, 0.2, 0.4, 0, 0, 0], [0.8, 0.6, 1, 0.5, 0.4, 0], " \
    "[2, 0.3, 0.9, 0, 0, 1]]}"

SCENARIO(a_straight_move_is_sampled_at_whole_periods)
{
    json_t *reply = expect(
        201, post_plan(BARE ", 'period': 0.2, 'path': {'waypoints': [[0, 0], [1, 0.5], [2, 1]]}"));
    assert_between(number_at(reply, "duration"), 2.5, 2.5 * 1.005);
    assert_near(number_at(reply, "waypoint_times.1"), 1.25, 0.01);
    assert_near(number_at(reply, "waypoint_times.2"), number_at(reply, "duration"), 0);
    assert_between(number_at(reply, "peak.velocity"), 0.9999, 1);
    json_t *trajectory = at(reply, "trajectory");
    assert_string_equal(text_at(trajectory, "joint_names.1"), "b");
    assert_int_equal(json_array_size(at(trajectory, "time")), 14);
    assert_near(number_at(trajectory, "time.13"), 2.6, 0);
    assert_near(number_at(trajectory, "position.1.0"), 0.04, 1e-6);
    assert_near(number_at(trajectory, "velocity.1.1"), 0.2, 1e-6);
    assert_near(number_at(trajectory, "acceleration.1.0"), 2, 1e-5);
    assert_near(number_at(trajectory, "position.13.0"), 2, 0);
    assert_near(number_at(trajectory, "velocity.13.0"), 0, 0);
}

SCENARIO(the_samples_of_an_arm_hold_its_torque_limits)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact', 'friction': {'viscous': 1.5}}"));
    json_t *reply = expect(201, post_plan("'arm': 'six', " SPLINE));
    struct md_arm arm = arm_of(read_file(EXAMPLE_URDF).data);
    double peak = 0;
    for (size_t i = 0; i < json_array_size(at(reply, "trajectory.time")); i++) {
        double q[6], v[6], a[6], torque[6];
        for (size_t j = 0; j < 6; j++) {
            q[j] = number_at(reply, text_of("trajectory.position.%zu.%zu", i, j));
            v[j] = number_at(reply, text_of("trajectory.velocity.%zu.%zu", i, j));
            a[j] = number_at(reply, text_of("trajectory.acceleration.%zu.%zu", i, j));
        }
        torque_at(&arm, q, v, a, torque);
        for (size_t j = 0; j < 6; j++)
            peak = fmax(peak, fabs(torque[j] + 1.5 * v[j]) / arm.joints[j].torque);
    }
    assert_between(peak, 0.999, 1);
    assert_near(number_at(reply, "peak.torque"), peak, 1e-3);
}

SCENARIO(an_unconfirmed_model_gets_a_slow_probe)
{
    expect(201, put_example_arm("trusted", "{'dynamics': 'exact'}"));
    expect(201, put_example_arm("new", "{}"));
    json_t *fast = expect(201, post_plan("'arm': 'trusted', " SPLINE)),
           *slow = expect(201, post_plan("'arm': 'new', " SPLINE));
    assert_near(number_at(slow, "duration") / number_at(fast, "duration"), 4, 1e-6);
    check(json_is_true(at(slow, "probe")) && json_is_false(at(fast, "probe")));
    assert_contains(text_at(slow, "note"), "exact");
}

SCENARIO(a_plan_is_read_back_whole_after_a_crash)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    json_t *made = expect(201, post_plan("'arm': 'six', 'period': 0.004, " SPLINE)),
           *arm = GET("/v1/arms/six");
    const char *url = text_of("/v1/plans/%s", text_at(made, "id"));
    daemon_crash();
    check(json_equal(GET(url), made));
    check(json_equal(GET("/v1/arms/six"), arm));
    expect(200, send_json("PUT", "/v1/arms/six", arm));
    check(json_equal(
        expect(200, post_plan("'period': 4e-3, 'solver': 'reach', 'arm': 'six', " SPLINE)), made));
    check(!json_object_get(GET(text_of("%s?samples=false", url)), "trajectory"));
    assert_near(number_at(GET(text_of("%s?period=0.5", url)), "trajectory.time.1"), 0.5, 0);
    assert_string_equal(query("SELECT arm, revision, solver, peak_acceleration FROM plans"),
                        "six|1|reach|NULL");
    assert_string_equal(text_at(GET("/v1/plans"), "plans.0.id"), text_at(made, "id"));

    expect(204, send_text("DELETE", "/v1/arms/six", NULL));
    check(json_equal(GET(url), made));
    expect(204, send_text("DELETE", url, NULL));
    expect_refusal(404, "no plan", send_text("GET", url, NULL));
    assert_string_equal(query("SELECT count(*) FROM arm_models"), "0");
}

SCENARIO(other_limits_make_another_plan)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    json_t *first = expect(201, post_plan("'arm': 'six', " SPLINE));
    json_t *narrowed = expect(201, post_plan("'arm': 'six', 'limits': {'velocity': 1}, " SPLINE));
    expect(200, put_example_arm("six", "{'dynamics': 'exact', 'limits': {'velocity': 1}}"));
    json_t *replaced = expect(200, post_plan("'arm': 'six', " SPLINE));
    check(number_at(narrowed, "duration") > 2 && number_at(first, "duration") < 2);
    check(json_equal(at(replaced, "trajectory"), at(narrowed, "trajectory")));
    expect_refusal(422, "limits.velocity is wider",
                   post_plan("'arm': 'six', 'limits': {'velocity': 2}, " SPLINE));
}

SCENARIO(only_the_newest_revisions_keep_their_motion)
{
    json_t *reply = NULL;
    for (int revision = 1; revision <= 202; revision++)
        reply = expect(
            revision > 1 ? 200 : 201,
            post_plan(text_of(ONE_JOINT
                              "'limits': {'velocity': 1, 'acceleration': 2}, 'samples': false, %s",
                              revision % 2 ? "'solver': 'reach'"
                                           : "'solver': 'sarsa', 'sarsa': {'stages': 20}")));
    const char *url = text_of("/v1/plans/%s", text_at(reply, "id"));
    expect_refusal(404, "has expired", send_text("GET", text_of("%s?revision=2", url), NULL));
    assert_near(number_at(GET(text_of("%s?revision=3", url)), "duration"), 1.5, 0.01);
    assert_string_equal(query("SELECT count(duration) FROM plans"), "202");
}

SCENARIO(the_same_plan_asked_for_at_once_is_stored_once)
{
    assert_int_equal(volley_end(volley_begin(
                         30, "/v1/plans", "{" BARE ", 'path': {'waypoints': [[0, 0], [1, 1]]}}")),
                     30);
    assert_string_equal(query("SELECT count(*) FROM plans"), "1");
}

SCENARIO(a_damaged_plan_is_not_served)
{
    json_t *made = expect(201, post_plan(BARE ", 'path': {'waypoints': [[0, 0], [1, 1]]}"));
    query("UPDATE plan_revisions SET profile = CAST(substr(profile, 1, 99) || 'abc' || "
          "substr(profile, 103) AS BLOB)");
    expect_refusal(500, "damaged",
                   send_text("GET", text_of("/v1/plans/%s", text_at(made, "id")), NULL));
}

SCENARIO(a_refused_plan_names_the_cause_and_stores_nothing)
{
    static const struct {
        long status;
        const char *members, *cause;
    } cases[] = {
        {400, SPLINE, "arm is required"},
        {404, "'arm': 'absent', " SPLINE, "no arm named absent"},
        {400, BARE, "path is required"},
        {400, BARE ", 'path': {'waypoints': []}", "path.waypoints has 0"},
        {400, BARE ", 'path': {'waypoints': [[0, 0], [1]]}",
         "path.waypoints[1] has 1 elements, and must have 2"},
        {400, BARE ", 'path': {'waypoints': [[0, 0], [1, null]]}",
         "path.waypoints[1][1] must be a number"},
        {400, BARE ", 'path': {'fit': 'spline', 'knots': [1, 0], 'waypoints': [[0, 0], [1, 1]]}",
         "path.knots[1]"},
        {400, ONE_JOINT "'limits': {'velocity': [1], 'acceleraton': [1]}",
         "limits.acceleraton is an unknown key"},
        {400, ONE_JOINT "'limits': {'velocity': [0], 'acceleration': [1]}",
         "joint a: limits.velocity[0] is 0"},
        {400, ONE_JOINT "'limits': {'velocity': [1]}", "limits.acceleration is required"},
        {422, ONE_JOINT "'limits': {'velocity': [1], 'torque': [1]}", "limits.torque needs an arm"},
        {400, "'arm': 'six', 'limits': {'jerk': -9}, " SPLINE, "limits.jerk"},
        {400, "'arm': 'six', 'solver': 'fast', " SPLINE, "solver must be one of"},
        {400, "'arm': 'six', 'period': 0, " SPLINE, "period is 0"},
        {413, "'arm': 'six', 'period': 1e-6, " SPLINE, "use a longer period"},
        {422, "'arm': 'six', 'joint_names': ['elbow'], " SPLINE, "joint_names"},
        {422, "'arm': 'six', 'path': {'waypoints': [[0, 0, 0, 0, 0, 0], [0, 0, 2.9, 0, 0, 0]]}",
         "joint elbow reaches 2.9 at waypoint 1"},
        {422, "'arm': 'six', 'limits': {'torque': 10}, " SPLINE, "joint shoulder needs"},
    };
    expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        expect_refusal(cases[i].status, cases[i].cause, post_plan(cases[i].members));
    assert_string_equal(query("SELECT count(*) FROM plan_paths"), "0");
}

SCENARIO(zero_limits_are_refused_with_a_remedy_that_works)
{
    json_t *arm = keep(json_pack(
        "{ss}", "urdf",
        ROBOT(JOINT("a", "revolute", "base", "<limit lower='0' upper='0' effort='0' velocity='0'/>")
                  POINT_MASS("a", "1", "0 0 -1"))));
    expect_refusal(422, "give limits.velocity and limits.torque",
                   send_json("PUT", "/v1/arms/one", arm));
    expect_refusal(404, "no arm", send_text("GET", "/v1/arms/one", NULL));
    json_object_set_new(arm, "limits", json_pack("{s[i]s[i]}", "velocity", 2, "torque", 20));
    expect(201, send_json("PUT", "/v1/arms/one", arm));
    expect(201, post_plan("'arm': 'one', 'path': {'waypoints': [[0], [1]]}"));
}

SCENARIO(a_plan_under_huge_urdf_limits_reads_back)
{
    const char *urdf =
        ROBOT(JOINT("a", "continuous", "base", "<limit effort='1e16' velocity='1e16'/>")
                  POINT_MASS("a", "1", "0 0 -1"));
    expect(201, send_json("PUT", "/v1/arms/one",
                          keep(json_pack("{sss{si}}", "urdf", urdf, "limits", "acceleration", 4))));
    json_t *made = expect(201, post_plan("'arm': 'one', 'path': {'waypoints': [[0], [1]]}"));
    check(json_equal(GET(text_of("/v1/plans/%s", text_at(made, "id"))), made));
}

SCENARIO(a_refused_arm_leaves_the_stored_one)
{
    expect(201, put_example_arm("six", "{'joint_names': ['elbow', 'shoulder']}"));
    expect_refusal(422, "urdf: the <robot> has no links",
                   send_text("PUT", "/v1/arms/six", "{'urdf': '<robot/>'}"));
    expect_refusal(400, "limits.torque has 1 elements",
                   put_example_arm("six", "{'limits': {'torque': [1]}}"));
    expect_refusal(422, "limits.acceleration", put_example_arm("six", "{'dynamics': 'none'}"));
    expect_refusal(400, "dynamics must be one of", put_example_arm("six", "{'dynamics': 'exakt'}"));
    assert_near(number_at(GET("/v1/arms/six"), "limits.torque.0"), 60, 0);
    assert_string_equal(text_at(GET("/v1/arms"), "arms.0.name"), "six");
}
