/* The page's files, plots and replays, as any client gets them. tests/page has a browser's view. */
#include "api/client.h"
#include "plot/chart.h"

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

/* The commands of the path of that colour, in the first chart of that class. */
static const char *path_of(const char *plot, const char *chart, const char *color)
{
    const char *at = strstr(plot, text_of("<svg class=\"%s\"", chart));
    at = at ? strstr(at, text_of("stroke=\"%s\"", color)) : NULL;
    at = at ? strstr(at, " d=\"") : NULL;
    check(at);
    return at + strlen(" d=\"");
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
    const char *timeline = get_plot("/v1/replays/50/timeline.svg");
    assert_contains(timeline, "data-x=\"0 7.9\"");
    assert_contains(path_of(timeline, "speed", BLUE), "M880.8 "); /* afresh, at 7.45 s of 7.9 */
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
    const char *recipe = "{'policy': 'p', 'preset': 'classic', 'decisions': 1200}";
    expect(202, send_text("POST", "/v1/trainings", recipe));
    expect(202, send_text("POST", "/v1/trainings", recipe));
    await_query("SELECT state FROM jobs WHERE id = 1", "done");
    assert_contains(get_plot("/v1/trainings/1/curve.svg"), "data-x=\"0 1272\"");
    expect_refusal(404, "no training 3", send_text("GET", "/v1/trainings/3/curve.svg", NULL));
    assert_int_equal(number_at(GET("/v1/jobs?order=newest&limit=1"), "next"), 2);
    assert_int_equal(number_at(GET("/v1/jobs?order=newest&after=2"), "jobs.0.id"), 1);
}

/* In px from the chart's top. */
static struct range heights_of(const char *path)
{
    struct range heights = NO_RANGE;
    for (char *end = (char *)path; *end != '"';) {
        (void)strtod(end + 1, &end);
        heights = range_with(heights, strtod(end, &end));
    }
    return heights;
}

SCENARIO(a_trapezoid_is_plotted_alike_by_the_daemon_and_the_command)
{
    const char *request = "{'joint_names': ['a'], 'limits': {'velocity': 1, 'acceleration': 2}, "
                          "'path': {'waypoints': [[0], [2]]}, 'samples': false}";
    const char *id = text_at(expect(201, send_text("POST", "/v1/plans", request)), "id");
    const char *plot = get_plot(text_of("/v1/plans/%s/plot.svg", id));
    double top = 100 * 0.06 / 1.12; /* of a chart from limit to limit, with its padding */
    assert_near(heights_of(path_of(plot, "velocity", BLUE)).low, top, 0.4);
    assert_near(heights_of(path_of(plot, "velocity", BLUE)).high, 50, 0.4);
    assert_near(heights_of(path_of(plot, "velocity", RED)).low, top, 0.1);
    assert_near(heights_of(path_of(plot, "acceleration", ORANGE)).high, 100 - top, 0.4);
    assert_near(heights_of(path_of(plot, "phase-plane", BLUE)).low, 240 * (1 - 1 / 1.3), 0.4);
    assert_contains(plot, "%: velocity of a<");

    write_file(in_folder("request.json"), with_double_quotes(request).data);
    assert_string_equal(RUN(0, "<svg", "plan", "request.json", "--svg", "-"), plot);
    RUN(0, "\"duration\"", "plan", "request.json", "--svg", "plan.svg");
    assert_string_equal(read_file(in_folder("plan.svg")).data, plot);
    check(!strstr(get_plot(text_of("/v1/plans/%s/plot.svg?part=joints", id)), "phase-plane"));
    expect_refusal(404, "revision",
                   send_text("GET", text_of("/v1/plans/%s/plot.svg?revision=2", id), NULL));
}

SCENARIO(measured_torque_lies_on_the_plan_whatever_its_clock)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    json_t *plan =
        expect(201, send_text("POST", "/v1/plans",
                              "{'arm': 'six', 'period': 0.002, 'torque': true, 'path': "
                              "{'waypoints': [[0, 0, 0, 0, 0, 0], [2, 1, 1, 0, 0, 0]]}}"));
    json_t *times = at(plan, "trajectory.time");
    for (size_t i = 0; i < json_array_size(times); i++)
        json_array_set_new(times, i, json_real(0.2 + 0.002 * (double)i));
    json_t *log = keep(json_pack("{sssOsO}", "unit", "Nm", "time", times, "torque",
                                 at(plan, "trajectory.torque")));
    expect(202, send_json("POST", text_of("/v1/plans/%s/feedback", text_at(plan, "id")), log));
    await_query("SELECT state FROM jobs", "done");
    const char *plot = get_plot(text_of("/v1/plans/%s/plot.svg?revision=1", text_at(plan, "id")));
    const char *measured = path_of(plot, "torque", INK), *planned = path_of(plot, "torque", PURPLE);
    assert_near(heights_of(measured).low, heights_of(planned).low, 1);
    assert_near(heights_of(measured).high, heights_of(planned).high, 1);
    assert_between(strtod(measured + 1, NULL), 0, 2);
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
