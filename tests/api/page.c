/* The page's files, plots and replays, as any client gets them. tests/page has a browser's view. */
#include "api/client.h"

#define LANE                                                                                       \
    "{'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}, 'clock': 'shared', "           \
    "'policy': 'rule', 'walls': [[[-50, 0.6], [50, 0.6]], [[-50, -0.6], [50, -0.6]]]}"

static const char *get_plot(const char *path)
{
    struct reply reply = send_text("GET", path, NULL);
    assert_int_equal(reply.status, 200);
    assert_string_equal(reply.type, "image/svg+xml");
    return reply.body.data;
}

/* The robot r, with a goal far down the lane. Each step is one period. */
static void report(int first_step, int steps, double x, double speed, const char *more)
{
    for (int step = first_step; step < first_step + steps; step++)
        expect(200, send_text("POST", "/v1/fleets/lane/decisions",
                              text_of("{'robot': 'r', 'time': %g, 'position': [%g, 0], "
                                      "'velocity': [%g, 0], 'goal': [40, 0]%s}",
                                      0.05 * step, x + 0.05 * speed * (step - first_step), speed,
                                      more)));
}

SCENARIO(the_page_needs_no_token_and_its_data_does)
{
    new_token("admin", "admin");
    const char *reply = send_raw("GET / HTTP/1.0\r\n\r\n");
    assert_contains(reply, "Content-Type: text/html");
    assert_contains(reply, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_contains(send_text("GET", "/page/main.js", NULL).type, "text/javascript");
    expect_refusal(404, "no file ../motiond.db", send_text("GET", "/page/..%2Fmotiond.db", NULL));
    expect_refusal(401, "Bearer", send_text("GET", "/v1/fleets/default/floor.svg", NULL));
}

SCENARIO(a_live_floor_is_drawn_for_the_view_that_is_asked)
{
    expect(201, send_text("PUT", "/v1/fleets/lane", LANE));
    report(0, 1, 2, 0, "");
    const char *view = "/v1/fleets/lane/floor.svg?width=466&view=0,-3,8,3";
    assert_contains(get_plot(view), "translate(100.0 150.0)\" data-robot=\"r\"");
    assert_contains(get_plot(view), "M-8 120L408 120");
    check(!strstr(get_plot(text_of("%s&map=false", view)), "M-8 120L408 120"));
    expect_refusal(400, "left,bottom,right,top",
                   send_text("GET", "/v1/fleets/lane/floor.svg?view=1,0,0,1", NULL));
    expect_refusal(400, "width", send_text("GET", "/v1/fleets/lane/floor.svg?width=9", NULL));
    expect_refusal(404, "hall", send_text("GET", "/v1/fleets/hall/floor.svg", NULL));
}

SCENARIO(a_replay_lists_each_stop_with_its_cause)
{
    expect(201, send_text("PUT", "/v1/fleets/lane", LANE));
    report(0, 20, 0, 1, "");
    report(20, 60, 1, 0, ", 'obstacles': [{'position': [1.85, 0], 'radius': 0.4}]");
    report(80, 10, 1, 1, "");
    report(149, 10, 1.5, 1, "");
    await_query("SELECT count(*) FROM decisions", "100");
    json_t *replay = GET("/v1/replays/50");
    assert_int_equal(json_array_size(at(replay, "decisions")), 100);
    assert_near(number_at(replay, "seconds.99"), 7.9, 1e-9);
    assert_int_equal(json_array_size(at(replay, "stops")), 2);
    assert_near(number_at(replay, "stops.0.seconds"), 1, 1e-9);
    assert_near(number_at(replay, "stops.0.duration"), 3, 1e-9);
    assert_string_equal(text_at(replay, "stops.0.decision.status"), "blocked");
    assert_string_equal(text_at(replay, "stops.0.decision.reason"), "obstacle");
    check(json_is_true(at(replay, "stops.1.silent")));
    assert_near(number_at(replay, "stops.1.seconds"), 4.45, 1e-9);
    assert_near(number_at(replay, "stops.1.duration"), 3, 1e-9);

    expect(204, send_text("DELETE", "/v1/fleets/lane", NULL));
    assert_contains(get_plot("/v1/replays/50/timeline.svg"), "data-x=\"0 7.9\"");
    assert_contains(get_plot("/v1/replays/1/floor.svg?at=50&width=466&view=0,-3,8,3"),
                    "translate(50.0 150.0)\" data-robot=\"r\"");
    expect_refusal(404, "no decision 101", send_text("GET", "/v1/replays/101", NULL));
}

SCENARIO(a_long_run_is_replayed_in_parts)
{
    expect(201, send_text("PUT", "/v1/fleets/lane", LANE));
    report(0, 1, 0, 1, "");
    await_query("SELECT count(*) FROM decisions", "1");
    query(
        "WITH RECURSIVE steps (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM steps LIMIT 36100) "
        "INSERT INTO decision_log (received, fleet, robot, run, time, x, y, behavior, command_vx, "
        "command_vy, status, shielded, policy, version) SELECT received, fleet, robot, run, "
        "0.05 * n, x, y, behavior, 1, 0, status, 0, policy, 1 FROM decision_log, steps");
    json_t *replay = GET("/v1/replays/9");
    assert_int_equal(json_array_size(at(replay, "decisions")), 36008);
    check(json_is_false(at(replay, "cut_before")) && json_is_true(at(replay, "cut_after")));
}

SCENARIO(a_training_has_a_learning_curve_and_jobs_list_newest_first)
{
    const char *recipe = "{'policy': 'p', 'preset': 'classic', 'decisions': 1000}";
    expect(202, send_text("POST", "/v1/trainings", recipe));
    expect(202, send_text("POST", "/v1/trainings", recipe));
    await_query("SELECT state FROM jobs WHERE id = 1", "done");
    assert_contains(get_plot("/v1/trainings/1/curve.svg"), "data-x=\"0 1060\"");
    expect_refusal(404, "no training 3", send_text("GET", "/v1/trainings/3/curve.svg", NULL));
    assert_int_equal(number_at(GET("/v1/jobs?order=newest&limit=1"), "next"), 2);
    assert_int_equal(number_at(GET("/v1/jobs?order=newest&after=2"), "jobs.0.id"), 1);
}

SCENARIO(simulate_plots_what_it_scores)
{
    const char *scenario = SOURCE_DIR "/etc/examples/scenario.json";
    assert_string_equal(RUN(0, "junction", "simulate", scenario, "--json", "--svg", "floor.svg"),
                        RUN(0, "junction", "simulate", scenario, "--json"));
    const char *plot = read_file(in_folder("floor.svg")).data;
    assert_contains(plot, ">junction, under the policy rule<");
    assert_contains(plot, "data-robot=\"turning\"");
    assert_contains(plot, "class=\"clearance\"");
    RUN(1, "no/floor.svg", "simulate", scenario, "--svg", "no/floor.svg");
}
