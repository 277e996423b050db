#include "api/client.h"

#include <signal.h>

#define ROBOT_LIMITS "'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}"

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
    put_fleet(ROBOT_LIMITS ", 'clock': 'shared'");
    double x = 0;
    int step = 0;
    for (const char *status = ""; strcmp(status, "arrived") != 0 && step < 200; step++) {
        json_t *decision =
            decide(text_of("{'robot': 'r', 'time': %f, 'position': [%f, 0]%s}", 0.05 * step, x,
                           step ? "" : ", 'goal': [4, 0], 'speed': 1"));
        assert_between(number_at(decision, "velocity.0"), 0, 1);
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
    put_fleet(ROBOT_LIMITS);
    decide(text_of("{'robot': 'r', 'position': [0, 0], %s}", route));
    decide("{'robot': 'r', 'position': [5, 0]}");
    assert_int_equal(daemon_stop(SIGTERM), 0);
    assert_string_equal(query("SELECT count(*) FROM decisions"), "2");
    daemon_start();
    for (int again = 0; again < 2; again++) {
        json_t *decision =
            decide(text_of("{'robot': 'r', 'position': [5, 1], 'velocity': [0, 0] %s %s}",
                           again ? "," : "", again ? route : ""));
        assert_near(number_at(decision, "velocity.1"), 0.04, 1e-9);
    }
    decide("{'robot': 'r', 'position': [5, 1], 'goal': [9, 9]}");
    decide("{'robot': 'r', 'position': [5, 1], 'reference': {'position': [5, 1]}}");
    await_query("SELECT id, outcome FROM runs", "1|replaced 2|replaced");
    daemon_crash();
    assert_string_equal(text_at(decide("{'robot': 'r', 'position': [5, 1]}"), "status"), "idle");
}

SCENARIO(robots_of_a_batch_see_each_other)
{
    put_fleet(ROBOT_LIMITS ", 'clock': 'shared'");
    json_t *reply =
        decide("{'time': 0, 'robots': ["
               "{'robot': 'b', 'position': [0, 0], 'velocity': [1, 0], 'goal': [9, 0]},"
               "{'robot': 'a', 'position': [1.9, 0], 'velocity': [-1, 0], 'goal': [-9, 0]},"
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
    put_fleet(ROBOT_LIMITS ", 'clock': 'shared'");
    decide("{'robot': 'a/b \\u673a\\');--', 'time': 0, 'position': [0.75, 0]}");
    assert_string_equal(text_at(decide(state), "status"), "blocked");
    expect(200, send_text("PUT", "/v1/fleets/f",
                          "{" ROBOT_LIMITS ", 'clock': 'shared', 'sensing_range': 20}"));
    assert_string_equal(text_at(decide(state), "status"), "blocked");
    expect(204, send_text("DELETE", "/v1/fleets/f/robots/a%2Fb%20%E6%9C%BA%22);--", NULL));
    assert_string_equal(text_at(decide(state), "status"), "moving");
    await_query("SELECT robot FROM decisions WHERE id = 1", "a/b \xE6\x9C\xBA\");--");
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
    await_query("SELECT count(*), count(DISTINCT run), sum(robot = 'r' || (id - 1)) FROM decisions",
                "5000|5000|5000");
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
    put_fleet(ROBOT_LIMITS ", 'period': 0.1, 'walls': [[[0.45, -9], [0.45, 9]]]");
    json_t *stored = GET("/v1/fleets/f");
    expect_refusal(400, "robot is required", send_text("PUT", "/v1/fleets/f", "{}"));
    expect_refusal(400, "robot.max_sped is an unknown key",
                   send_text("PUT", "/v1/fleets/f", "{'robot': {'max_sped': 1}}"));
    expect_refusal(400, "walls[0]",
                   send_text("PUT", "/v1/fleets/f", "{" ROBOT_LIMITS ", 'walls': [[0, 1, 2, 3]]}"));
    expect_refusal(422, "robot.drive",
                   send_text("PUT", "/v1/fleets/f", "{'robot': {'drive': 'differential'}}"));
    expect_refusal(404, "policy named absent",
                   send_text("PUT", "/v1/fleets/f", "{" ROBOT_LIMITS ", 'policy': 'absent'}"));
    daemon_crash();
    check(json_equal(GET("/v1/fleets/f"), stored));
    check(json_equal(expect(200, send_json("PUT", "/v1/fleets/f", stored)), stored));
    assert_string_equal(
        text_at(decide("{'robot': 'r', 'position': [0, 0], 'goal': [5, 0]}"), "status"), "blocked");
    expect(204, send_text("DELETE", "/v1/fleets/f", NULL));
    expect_refusal(404, "no fleet named f", post("{}"));
    await_query("SELECT outcome FROM runs", "removed");
}
