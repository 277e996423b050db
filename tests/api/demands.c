/*
 * Jerk limits and a plan's other demands, through the daemon: read, stored, and kept under
 * feedback.
 */
#include "api/arm_runs.h"
#include "support/motions.h"

#define LINE "'joint_names': ['a'], 'path': {'waypoints': [[0], [3]]}"
#define LIMITS "'limits': {'velocity': 2, 'acceleration': 4}"
#define CORNER                                                                                     \
    "'arm': 'six', 'path': {'waypoints': [[0, 0.2, 0.4, 0, 0, 0], [0.8, 0.2, 0.4, 0, 0, 0], "      \
    "[1.4, 0.6, 0.1, 0.5, 0.6, -0.5]]}"

static double seconds(const char *members)
{
    return number_at(expect(201, post_plan(members)), "duration");
}

static const char *url_of(const json_t *reply, const char *rest)
{
    return text_of("/v1/plans/%s%s", text_at(reply, "id"), rest);
}

SCENARIO(jerk_limits_come_as_numbers_or_from_moveit)
{
    assert_between(seconds(LINE ", 'limits': {'velocity': 2, 'acceleration': 4, 'jerk': 20}") /
                       s_curve(3, 2, 4, 20),
                   1, 1.01);
    assert_between(
        seconds("'joint_names': ['a', 'b'], 'path': {'waypoints': [[0, 0], [3, 1]]}, 'limits': "
                "{'joint_limits': {"
                "'a': {'max_velocity': 2, 'max_acceleration': 4, 'has_jerk_limits': true, "
                "'max_jerk': 10}, "
                "'b': {'max_velocity': 2, 'max_acceleration': 4, 'has_jerk_limits': false}}}") /
            s_curve(3, 2, 4, 10),
        1, 1.01);
}

SCENARIO(limits_are_scaled_and_may_be_pairs)
{
    assert_between(
        seconds(LINE
                ", " LIMITS
                ", 'max_velocity_scaling_factor': 0.5, 'max_acceleration_scaling_factor': 0.1") /
            trapezoid(3, 1, 0.4),
        1, 1.005);
    assert_between(seconds(LINE ", 'limits': {'velocity': [[-9, 1]], 'acceleration': [[-1, 4]]}") /
                       (3 + 0.5 + 0.125),
                   1, 1.005);
    json_t *arm =
        expect(201, put_example_arm("six", "{'limits': {'velocity': [[-1, 2], 2, 2, 2, 2, 2]}}"));
    assert_near(number_at(arm, "limits.velocity.0.0"), -1, 0);
    expect_refusal(422, "limits.velocity is wider",
                   post_plan(CORNER ", 'limits': {'velocity': 1.5}"));
    expect_refusal(422, "nothing to scale",
                   post_plan(CORNER ", 'max_acceleration_scaling_factor': 0.5"));
}

SCENARIO(a_stored_plan_keeps_all_its_demands)
{
    const char *request =
        CORNER ", 'limits': {'jerk': [[-200, 300], 300, 300, 300, 300, 300]}, 'start_velocity': "
               "[0.3, 0, 0, 0, 0, 0], 'duration': 9, 'period': 0.05, "
               "'tool_limits': {'point': [0, 0, 0.1], 'angular_speed': 1, 'acceleration': 2, "
               "'zones': [{'from': 1, 'to': 2, 'speed': 0.2}]}";
    expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    json_t *first = expect(201, post_plan(request));
    assert_near(number_at(first, "duration"), 9, 0);
    assert_int_equal(json_array_size(at(first, "trajectory.time")), 181);
    assert_near(number_at(first, "trajectory.velocity.0.0"), 0.3, 1e-5);
    assert_between(number_at(first, "peak.tool_speed"), 0.1, 1);
    daemon_crash();
    check(json_equal(GET(url_of(first, "")), first) &&
          json_equal(expect(200, post_plan(request)), first));
    assert_string_equal(query("SELECT demands ->> 'duration', peak_jerk <= 1 FROM plans"), "9|1");
    assert_string_equal(text_at(GET(url_of(first, "/explanation")), "slowed_by"), "duration");
}

SCENARIO(a_demand_that_cannot_be_met_is_refused_by_name)
{
    static const struct {
        long status;
        const char *members, *cause;
    } cases[] = {
        {422, CORNER ", 'solver': 'sarsa', 'limits': {'jerk': 50}",
         "sarsa cannot honour limits.jerk"},
        {422, LINE ", " LIMITS ", 'solver': 'sarsa', 'start_velocity': [1]",
         "honour start_velocity"},
        {422, LINE ", " LIMITS ", 'solver': 'sarsa', 'end_velocity': [1]", "honour end_velocity"},
        {422, LINE ", " LIMITS ", 'solver': 'sarsa', 'duration': 9", "honour duration"},
        {422, LINE ", " LIMITS ", 'start_velocity': [-1]",
         "180 degrees off the path's tangent; give from 0 to 1 times [1.9"},
        {422, LINE ", " LIMITS ", 'duration': 1", "the least possible is 2.0"},
        {422, CORNER ", 'duration': 1", "slow probe"},
        {422, LINE ", " LIMITS ", 'tool_limits': {'speed': 1}", "tool_limits needs an arm"},
        {422, CORNER ", 'tool_limits': {'speed': 1, 'link': 'absent'}", "tool_limits.link"},
        {400, CORNER ", 'tool_limits': {'link': 'tool'}", "must have speed"},
        {400, CORNER ", 'tool_limits': {'zones': [{'from': 1, 'to': 3, 'speed': 1}]}",
         "zones[0].to"},
        {400, CORNER ", 'tool_limits': {'zones': [{'from': 1, 'to': 1, 'speed': 1}]}",
         "a later waypoint"},
        {400, CORNER ", 'end_velocity': [1]", "end_velocity"},
        {400, LINE ", 'limits': {'velocity': [[1, 2]], 'acceleration': 1}",
         "limits.velocity[0][0]"},
        {400, LINE ", " LIMITS ", 'max_velocity_scaling_factor': 2", "max_velocity_scaling_factor"},
    };
    expect(201, put_example_arm("six", "{}"));
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        expect_refusal(cases[i].status, cases[i].cause, post_plan(cases[i].members));
    assert_string_equal(query("SELECT count(*) FROM plans"), "0");
}

SCENARIO(sarsa_holds_the_tools_limits)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    double least = seconds(CORNER ", 'tool_limits': {'speed': 0.3, 'acceleration': 1}");
    json_t *learned = expect(
        200,
        post_plan(CORNER ", 'tool_limits': {'speed': 0.3, 'acceleration': 1}, 'solver': 'sarsa'"));
    assert_between(number_at(learned, "duration") / least, 0.995, 1.05);
    assert_between(number_at(learned, "peak.tool_speed"), 0.99, 1);
}

SCENARIO(an_arm_learns_from_plans_with_demands_and_goes_on_meeting_them)
{
    const char *demands = CORNER ", 'samples': false, 'limits': {'jerk': 400}, 'start_velocity': "
                                 "[0.2, 0, 0, 0, 0, 0], 'tool_limits': {'speed': 2}";
    struct plant plant = example_plant(3);
    expect(201, put_example_arm("six", "{'limits': {'acceleration': 60}}"));
    json_t *reply = expect(201, post_plan(demands));
    double probe = number_at(reply, "duration");
    for (int logs = 0; logs < 2; logs++) {
        struct plant_run run = run_plan(&plant, reply);
        assert_between(run.peak, 0, 1);
        assert_near(number_at(await_result(expect(202, post_run(reply, log_document(&run, logs)))),
                              "delay"),
                    plant.delay, 0.02);
        reply = expect(200, post_plan(demands));
    }
    assert_between(number_at(reply, "duration") / probe, 0.2, 0.4);
    assert_between(number_at(reply, "peak.jerk"), 0.99, 1);
    assert_between(run_plan(&plant, reply).peak, 0.6, 1);
    assert_near(number_at(GET(url_of(reply, "")), "trajectory.velocity.0.0"), 0.2, 1e-5);
    reply = expect(201, post_plan(text_of("%s, 'duration': 3", demands)));
    assert_near(number_at(reply, "duration"), 3, 0);
    assert_between(run_plan(&plant, reply).peak, 0, 1);
}

SCENARIO(an_explanation_tells_which_limit_takes_the_time)
{
    json_t *older = expect(201, post_plan(LINE ", " LIMITS));
    json_t *story = GET(url_of(older, "/explanation"));
    assert_string_equal(text_at(story, "totals.0.joint"), "a");
    assert_near(number_at(story, "totals.0.seconds") + number_at(story, "totals.1.seconds"), 2,
                0.01);
    assert_string_equal(text_at(story, "stretches.1.limit"), "velocity");
    assert_near(number_at(story, "stretches.1.time.0"), 0.5, 0.05);
    assert_near(number_at(story, "phase_plane.limit_curve.3"), 2.0 / 3, 1e-5);
    expect_refusal(404, "no revision 2",
                   send_text("GET", url_of(older, "/explanation?revision=2"), NULL));

    json_t *newer = expect(201, post_plan(LINE ", " LIMITS ", 'duration': 5")),
           *page = GET("/v1/plans?order=newest&limit=1");
    assert_string_equal(text_at(page, "plans.0.id"), text_at(newer, "id"));
    page = GET(text_of("/v1/plans?order=newest&after=%.0f", number_at(page, "next")));
    assert_string_equal(text_at(page, "plans.0.id"), text_at(older, "id"));
}
