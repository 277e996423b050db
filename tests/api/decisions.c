#include "api/client.h"

#include <signal.h>

#define ROBOT_LIMITS "'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}"
#define BY_RULE ROBOT_LIMITS ", 'policy': 'rule'"
#define STRAIGHT_ON ROBOT_LIMITS ", 'policy': 'fsa'"

static void put_fleet(const char *settings)
{
    expect(201, send_text("PUT", "/v1/fleets/f", text_of("{%s}", settings)));
}

static struct reply post(const char *state)
{
    return send_text("POST", "/v1/fleets/f/decisions", state);
}

static json_t *decide(const char *state)
{
    return expect(200, post(state));
}

SCENARIO(a_decision_is_the_null_space_formula_and_a_row_of_history)
{
    put_fleet("'policy': 'fsa', 'shield': false, 'safe_distance': 1, 'obstacles': [{'position': "
              "[0.3, 0.4], 'radius': 0}],"
              "'robot': {'radius': 0, 'max_speed': 1000, 'max_accel': 1e6}");
    json_t *decision =
        decide("{'robot': 'r', 'time': 2.5, 'position': [0, 0], 'velocity': [0.5, 0],"
               "'reference': {'position': [0, 0], 'velocity': [1, 0]}}");
    assert_string_equal(text_at(decision, "behavior"), "avoid>move");
    assert_near(number_at(decision, "velocity.0"), -0.6 * 9 * 0.5 + 0.64, 1e-9);
    assert_near(number_at(decision, "velocity.1"), -0.8 * 9 * 0.5 - 0.48, 1e-9);
    assert_near(number_at(decision, "valid_for"), 0.15, 0);
    await_query("SELECT fleet, robot, time, vx, behavior, round(command_vx, 6), status, clearance, "
                "policy, version FROM decisions",
                "f|r|2.5|0.5|avoid>move|-2.06|moving|0.5|fsa|1");
}

SCENARIO(with_no_task_a_robot_stands_still)
{
    put_fleet(ROBOT_LIMITS);
    json_t *decision = decide("{'robot': 'r', 'position': [0, 0], 'velocity': [1, 0]}");
    assert_string_equal(text_at(decision, "status"), "idle");
    check(number_at(decision, "velocity.0") == 0 && number_at(decision, "velocity.1") == 0);
}

SCENARIO(a_robot_that_reports_only_its_position_reaches_its_goal)
{
    put_fleet(BY_RULE ", 'clock': 'shared'");
    double x = 0;
    int step = 0;
    for (const char *status = ""; strcmp(status, "arrived") != 0 && step < 200; step++) {
        json_t *decision =
            decide(text_of("{'robot': 'r', 'time': %f, 'position': [%f, 0]%s}", 0.05 * step, x,
                           step ? "" : ", 'goal': [4, 0], 'speed': 1"));
        assert_between(number_at(decision, "velocity.0"), 0, 1.5);
        x += 0.05 * number_at(decision, "velocity.0");
        status = text_at(decision, "status");
    }
    assert_near(x, 4, 0.05);
    assert_between(step, 80, 110);
    await_query("SELECT task, outcome, route, (SELECT count(*) FROM decisions WHERE run = runs.id) "
                "FROM runs",
                text_of("goal|arrived|[[0,0],[4,0]]|%d", step));
}

SCENARIO(a_run_goes_on_after_a_restart)
{
    const char *route = "'route': [[0, 0], [5, 0], [5, 5], [0, 0.1]], 'speed': 0.04";
    put_fleet(BY_RULE);
    decide(text_of("{'robot': 'r', 'position': [0, 0], %s}", route));
    decide("{'robot': 'r', 'position': [5, 0]}");
    assert_int_equal(daemon_stop(SIGTERM), 0);
    assert_string_equal(query("SELECT count(*) FROM decisions"), "2");
    daemon_start();
    for (int again = 0; again < 2; again++) {
        json_t *decision =
            decide(text_of("{'robot': 'r', 'position': [5, 1], 'velocity': [0, 0] %s %s}",
                           again ? "," : "", again ? route : ""));
        assert_between(number_at(decision, "velocity.1"), 0.04, 0.045);
    }
    decide("{'robot': 'r', 'position': [5, 1], 'goal': [9, 9]}");
    decide("{'robot': 'r', 'position': [5, 1], 'reference': {'position': [5, 1]}}");
    await_query("SELECT id, outcome FROM runs", "1|replaced 2|replaced");
    daemon_crash();
    assert_string_equal(text_at(decide("{'robot': 'r', 'position': [5, 1]}"), "status"), "idle");
}

SCENARIO(robots_of_a_batch_see_each_other)
{
    put_fleet(STRAIGHT_ON ", 'clock': 'shared'");
    json_t *reply =
        decide("{'time': 0, 'robots': ["
               "{'robot': 'b', 'position': [0, 0], 'velocity': [1, 0], 'goal': [9, 0]},"
               "{'robot': 'a', 'position': [1.7, 0], 'velocity': [-1, 0], 'goal': [-9, 0]},"
               "{'robot': 'far', 'position': [0, 50], 'velocity': [1, 0], 'goal': [9, 50]}]}");
    assert_string_equal(text_at(reply, "decisions.0.robot"), "b");
    check(json_is_true(at(reply, "decisions.0.shielded")) &&
          number_at(reply, "decisions.0.velocity.0") < 1);
    check(json_is_true(at(reply, "decisions.1.shielded")) &&
          number_at(reply, "decisions.1.velocity.0") > -1);
    assert_near(number_at(reply, "decisions.2.velocity.0"), 1.075, 1e-9);
}

SCENARIO(a_silent_robot_is_an_obstacle_until_it_is_deleted)
{
    const char *state =
        "{'robot': 'r', 'time': 100, 'position': [0, 0], 'velocity': [0, 0], 'goal': [9, 0]}";
    put_fleet(STRAIGHT_ON ", 'clock': 'shared'");
    decide("{'robot': 'a/b \\u673a\\');--', 'time': 0, 'position': [0.75, 0], 'goal': [0.75, 9]}");
    json_t *decision = decide(state);
    assert_string_equal(text_at(decision, "status"), "blocked");
    assert_string_equal(text_at(decision, "blocked_by.robot"), "a/b \xE6\x9C\xBA\");--");
    json_t *page = GET("/v1/fleets/f/robots");
    check(json_is_true(at(page, "robots.0.silent")) && json_is_false(at(page, "robots.1.silent")));
    assert_string_equal(text_at(page, "robots.1.blocked_by.kind"), "robot");
    assert_near(number_at(page, "robots.1.route.1.0"), 9, 0);
    expect(200, send_text("PUT", "/v1/fleets/f",
                          "{" STRAIGHT_ON ", 'clock': 'shared', 'sensing_range': 20}"));
    assert_string_equal(text_at(decide(state), "status"), "blocked");
    expect(204, send_text("DELETE", "/v1/fleets/f/robots/a%2Fb%20%E6%9C%BA%22);--", NULL));
    assert_string_equal(text_at(decide(state), "status"), "moving");
    await_query(
        "SELECT status, reason, blocking_robot, nearest, nearest_x FROM decisions WHERE id = 2",
        "blocked|robot|a/b \xE6\x9C\xBA\");--|robot|0.75");
}

SCENARIO(a_robot_is_still_an_obstacle_after_a_crash)
{
    const char *state = "{'robot': 'r', 'position': [0, 0], 'velocity': [0, 0], 'goal': [9, 0]}";
    put_fleet(STRAIGHT_ON);
    decide("{'robot': 'parked', 'position': [5, 5]}");
    decide("{'robot': 'parked', 'position': [0.75, 0], 'velocity': [0, 0]}");
    await_query("SELECT x FROM robot_places", "0.75");
    daemon_crash();
    json_t *parked = GET("/v1/fleets/f/robots/parked");
    check(json_is_true(at(parked, "silent")) && number_at(parked, "position.0") == 0.75);
    assert_string_equal(text_at(decide(state), "blocked_by.robot"), "parked");
    expect(204, send_text("DELETE", "/v1/fleets/f/robots/parked", NULL));
    assert_int_equal(daemon_stop(SIGTERM), 0);
    daemon_start();
    assert_string_equal(text_at(decide(state), "status"), "moving");
}

static void expect_stop(const char *state, const char *reason)
{
    json_t *decision = decide(state);
    assert_string_equal(text_at(decision, "status"), "stopped");
    assert_string_equal(text_at(decision, "reason"), reason);
    check(number_at(decision, "velocity.0") == 0 && number_at(decision, "velocity.1") == 0);
}

SCENARIO(a_stale_or_out_of_order_state_gets_a_stop)
{
    put_fleet(BY_RULE ", 'clock': 'shared'");
    decide("{'robot': 'a', 'time': 10, 'position': [0, 0], 'goal': [9, 0]}");
    expect_stop("{'robot': 'a', 'time': 9.95, 'position': [7, 7], 'goal': [1, 1]}", "out_of_order");
    expect_stop("{'robot': 'b', 'time': 9.8, 'position': [0, 5], 'goal': [9, 5]}", "stale");
    json_t *a = GET("/v1/fleets/f/robots/a");
    check(number_at(a, "position.0") == 0 && number_at(a, "goal.0") == 9);
    check(number_at(decide("{'robot': 'b', 'time': 9.9, 'position': [0, 5]}"), "velocity.0") > 0);
    await_query("SELECT reason FROM decisions WHERE status = 'stopped'", "out_of_order stale");

    expect(200, send_text("PUT", "/v1/fleets/f", "{" BY_RULE "}"));
    check(number_at(decide("{'robot': 'a', 'time': 2, 'position': [0, 0]}"), "velocity.0") > 0);
    expect_stop("{'robot': 'a', 'time': 1, 'position': [0, 0]}", "out_of_order");
}

SCENARIO(a_differential_drive_turns_before_it_drives)
{
    put_fleet("'policy': 'rule', 'robot': {'radius': 0.3, 'max_speed': 1, 'max_accel': 1, "
              "'drive': 'differential', 'max_turn_rate': 1.25}");
    expect_refusal(400, "heading is required", post("{'robot': 'r', 'position': [0, 0]}"));
    json_t *away = decide("{'robot': 'r', 'position': [0, 0], 'heading': 2, 'goal': [9, 0]}");
    check(number_at(away, "twist.0") == 0 && number_at(away, "twist.1") == -1.25);
    json_t *toward = decide("{'robot': 'r', 'position': [0, 0], 'heading': 0}");
    check(number_at(toward, "twist.0") == 0.05 && number_at(toward, "twist.1") == 0);
    await_query("SELECT heading, command_turn_rate FROM decisions", "2.0|-1.25 0.0|0.0");
}

SCENARIO(two_robots_that_post_singly_pass_each_other_and_their_runs_are_summed_up)
{
    double x[] = {-3, 3}, y[] = {0, 0}, least = INFINITY;
    int arrived = 0;
    put_fleet(ROBOT_LIMITS ", 'clock': 'shared'");
    for (int step = 0; arrived < 2 && step < 200; step++) {
        arrived = 0;
        for (int i = 0; i < 2; i++) {
            json_t *decision = decide(text_of(
                "{'robot': 'r%d', 'time': %f, 'position': [%f, %f], 'goal': [%d, 0], 'speed': 1}",
                i, 0.05 * step, x[i], y[i], 3 - 6 * i));
            x[i] += 0.05 * number_at(decision, "velocity.0");
            y[i] += 0.05 * number_at(decision, "velocity.1");
            arrived += strcmp(text_at(decision, "status"), "arrived") == 0;
        }
        least = md_min(least, hypot(x[0] - x[1], y[0] - y[1]) - 0.6);
    }
    check(arrived == 2 && least >= 0.15);
    await_query(
        text_of("SELECT outcome, policy, version, delay < 2, abs(least_clearance - %f) < 0.05, "
                "shield_interventions = (SELECT sum(shielded) FROM decisions WHERE run = runs.id) "
                "FROM runs",
                least),
        "arrived|default|1|1|1|1 arrived|default|1|1|1|1");
}

SCENARIO(a_large_batch_is_answered_in_order_and_logged_whole)
{
    json_t *robots = json_array();
    for (int i = 0; i < 5000; i++)
        json_array_append_new(robots, json_pack("{sss[ii]s[ii]}", "robot", text_of("r%d", i),
                                                "position", i % 70 * 2, i / 70 * 2, "goal", 0, -9));
    json_t *reply = expect(200, send_json("POST", "/v1/fleets/default/decisions",
                                          keep(json_pack("{so}", "robots", robots))));
    assert_string_equal(text_at(reply, "decisions.4999.robot"), "r4999");
    json_t *page = GET("/v1/fleets/default/robots?after=r10&limit=2");
    assert_string_equal(text_at(page, "robots.0.robot"), "r100");
    assert_string_equal(text_at(page, "next"), "r1000");
    await_query("SELECT count(*), count(DISTINCT run), sum(robot = 'r' || (id - 1)) FROM decisions",
                "5000|5000|5000");
    assert_between(number_at(GET("/v1/decisions/101"), "received") -
                       number_at(page, "robots.0.seen"),
                   -1e-6, 1.001e-3);
}

SCENARIO(a_refused_state_names_its_field_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"{'position': [0, 0]}", "robot is required"},
        {"{'robot': 'r'}", "position is required"},
        {"{'robot': 'r', 'position': [0]}", "position has 1 elements"},
        {"{'robot': 'r', 'position': [0, '1']}", "position[1] must be a number"},
        {"{'robot': 'r', 'position': [1e300, 0]}", "position[0] is 1e+300"},
        {"{'robot': 'r', 'position': [0, 0], 'gaol': [1, 1]}", "gaol is an unknown key"},
        {"{'robot': 'r', 'position': [0, 0], 'goal': [1, 1], 'route': []}", "only one of"},
        {"{'robot': 'r', 'position': [0, 0], 'route': [[1, 1]]}", "route has 1 elements"},
        {"{'robot': 'r', 'position': [0, 0], 'obstacles': [{'position': [1, 1]}]}",
         "obstacles[0].radius is required"},
        {"{'robots': [{'robot': 'a', 'position': [0.75, 0], 'goal': [1, 1]}, {'robot': 'b', "
         "'position': 1}]}",
         "robots[1].position"},
        {"{'robots': [{'robot': 'a', 'position': [0.75, 0], 'goal': [1, 1]}, {'robot': 'a', "
         "'position': [0, 0]}]}",
         "robots[1]: robot a is in the batch twice"},
    };
    put_fleet(ROBOT_LIMITS);
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        expect_refusal(400, cases[i][1], post(cases[i][0]));
    expect_refusal(404, "no robot named a", send_text("DELETE", "/v1/fleets/f/robots/a", NULL));
    assert_int_equal(daemon_stop(SIGTERM), 0);
    assert_string_equal(
        query("SELECT (SELECT count(*) FROM decisions) + (SELECT count(*) FROM runs)"), "0");
}

SCENARIO(a_fleet_is_stored_checked_and_deleted)
{
    put_fleet(STRAIGHT_ON ", 'period': 0.1, 'walls': [[[0.45, -9], [0.45, 9]]]");
    json_t *stored = GET("/v1/fleets/f");
    expect_refusal(400, "robot is required", send_text("PUT", "/v1/fleets/f", "{}"));
    expect_refusal(400, "robot.max_sped is an unknown key",
                   send_text("PUT", "/v1/fleets/f", "{'robot': {'max_sped': 1}}"));
    expect_refusal(400, "walls[0]",
                   send_text("PUT", "/v1/fleets/f", "{" ROBOT_LIMITS ", 'walls': [[0, 1, 2, 3]]}"));
    expect_refusal(422, "latency may be at most 30 periods",
                   send_text("PUT", "/v1/fleets/f", "{" ROBOT_LIMITS ", 'latency': 2}"));
    expect_refusal(404, "policy named absent",
                   send_text("PUT", "/v1/fleets/f", "{" ROBOT_LIMITS ", 'policy': 'absent'}"));
    daemon_crash();
    check(json_equal(GET("/v1/fleets/f"), stored));
    check(json_equal(expect(200, send_json("PUT", "/v1/fleets/f", stored)), stored));
    assert_string_equal(
        text_at(decide("{'robot': 'r', 'position': [0, 0], 'goal': [5, 0]}"), "blocked_by.kind"),
        "wall");
    expect(204, send_text("DELETE", "/v1/fleets/f", NULL));
    expect_refusal(404, "no fleet named f", post("{}"));
    await_query("SELECT outcome FROM runs", "removed");
}
