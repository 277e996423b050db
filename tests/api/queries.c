/* The queries of sql/queries, on what a daemon has logged. */
#include "api/workload.h"

static const char *shipped(const char *name, const char *columns)
{
    struct bytes file = read_file(text_of(SOURCE_DIR "/sql/queries/%s.sql", name));
    return text_of("SELECT %s FROM (%.*s)", columns, (int)(strrchr(file.data, ';') - file.data),
                   file.data);
}

static void post(const char *state)
{
    expect(200, send_text("POST", DECISIONS, state));
}

SCENARIO(the_query_for_near_misses_gives_the_closest_moment)
{
    post("{'robot': 'far', 'position': [0, 2]}");
    post("{'robot': 'parked', 'position': [0, 0]}");
    post("{'robot': 'r', 'position': [0.8, 0], 'velocity': [0, 0]}");
    post("{'robot': 'r', 'position': [0.7, 0], 'velocity': [0.3, 0.4]}");
    post("{'robot': 'r', 'position': [0.75, 0], 'velocity': [0, 0]}");
    await_query(DECISION_COUNT, "5");
    query("UPDATE decision_log SET received = (SELECT max(received) FROM decision_log)");
    assert_string_equal(query(shipped("near_misses", "robot, clearance, nearest, x, speed")),
                        "r|0.1|parked|0.7|0.5");
}

SCENARIO(the_query_for_blocked_places_counts_by_square_and_cause)
{
    expect(200, send_text("PUT", "/v1/fleets/default",
                          "{'policy': 'fsa', 'walls': [[[0, -9], [0, 9]]], 'robot': "
                          "{'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}}"));
    post("{'robot': 'free', 'position': [-20, 0], 'goal': [-30, 0]}");
    for (int i = 0; i < 3; i++)
        post("{'robot': 'r', 'position': [-0.45, 2.5], 'velocity': [0, 0], 'goal': [5, 2.5]}");
    await_query(shipped("blocked_places", "fleet, x, y, blocked_by, decisions, robots"),
                "default|-1.0|2.0|wall|3|1");
}

SCENARIO(the_query_for_policy_versions_sets_them_side_by_side)
{
    post("{'robot': 'a', 'position': [0, 0], 'goal': [1, 0]}");
    post("{'robot': 'a', 'position': [0, 0], 'goal': [0, 0]}");
    expect(200, send_text("PUT", "/v1/fleets/default",
                          "{'policy': 'rule', 'robot': {'radius': 0.3, 'max_speed': 1, "
                          "'max_accel': 1}}"));
    post("{'robot': 'b', 'position': [0, 9], 'goal': [0, 30]}");
    for (int step = 0; step <= 20; step++) /* a second for what should take a fifth of one */
        post(text_of("{'robot': 'a', 'position': [%f, 0], 'goal': [0.2, 0]}", step < 20 ? 0 : 0.2));
    await_query(shipped("policy_versions", "policy, version, runs, arrived, mean_delay"),
                "default|1|2|1|0.0 rule|1|1|1|0.8");
}

/* The first joint, whose limit is 120 N m, has that torque for a moment in mid-motion. */
static void post_peak(const char *feedback, double torque)
{
    json_t *log = keep(json_loads(log_body(0), 0, NULL));
    for (int sample = 28; sample < 34; sample++)
        json_array_set_new(at(log, text_of("torque.%d", sample)), 0, json_real(torque));
    expect(202, send_json("POST", feedback, log));
}

SCENARIO(the_queries_for_cycle_times_and_torque_margins_follow_feedback)
{
    const char *feedback = plan_for_feedback();
    post_peak(feedback, 30);
    post_peak(feedback, 150);
    await_query("SELECT state FROM feedback", "done done");
    assert_contains(query(shipped("torque_margins", "joint, least_margin, peak_share, logs")),
                    "base_turn|-30.0|1.25|2 shoulder|120.0|0.0|2 elbow|60.0|0.0|2");
    assert_string_equal(
        query(shipped("cycle_times", "arm, revision, change > 0, share_of_first > 1")),
        "six|1|NULL|0 six|2|1|1");
}

SCENARIO(the_manual_names_every_column_of_every_view)
{
    const char *manual = read_file(SOURCE_DIR "/docs/history.md").data;
    const char *views[] = {"decisions", "runs",     "plans", "feedback",
                           "policies",  "q_tables", "jobs"};
    for (size_t i = 0; i < MD_COUNT(views); i++) {
        const char *start = strstr(manual, text_of("### `%s`", views[i]));
        check(start);
        char *section = (char *)text_of("%s", start);
        *strstr(section, "\n##") = '\0';
        char *rest = (char *)query(text_of("SELECT name FROM pragma_table_info('%s')", views[i]));
        check(*rest);
        while (rest)
            assert_contains(section, text_of("`%s`", strsep(&rest, " ")));
    }
}
