#include "api/client.h"

#include <signal.h>

static struct reply plan(const char *members)
{
    return send_text(
        "POST", "/v1/plans",
        text_of("{'joint_names': ['a', 'b'], 'limits': {'velocity': 2, 'acceleration': 3}, "
                "'period': 0.1,"
                "'path': {'fit': 'spline', 'waypoints': [[0, 0], [1, 0.3], [0.5, 1], [2, 1]]}, %s}",
                members));
}

#define SARSA "'solver': 'sarsa'"

SCENARIO(the_next_request_starts_from_the_stored_table)
{
    json_t *cold = expect(201, plan(SARSA));
    assert_string_equal(text_at(cold, "solver"), "sarsa");
    daemon_crash();
    json_t *warm = expect(200, plan(SARSA));
    check(number_at(warm, "learning.episodes") < 0.05 * number_at(cold, "learning.episodes"));
    check(json_equal(at(warm, "trajectory"), at(cold, "trajectory")));
    assert_near(number_at(warm, "revision"), 1, 0);
    assert_string_equal(query("SELECT episodes, entries < stages * levels / 50 FROM q_tables"),
                        text_of("%.0f|1", number_at(cold, "learning.episodes")));

    json_t *exact = expect(200, plan("'solver': 'reach'"));
    assert_between(number_at(cold, "duration") / number_at(exact, "duration"), 1, 1.03);
    json_t *coarse = expect(200, plan(SARSA ", 'sarsa': {'stages': 60, 'levels': 200}"));
    check(json_is_false(at(coarse, "learning.resumed")) &&
          number_at(coarse, "duration") > number_at(cold, "duration"));
    assert_string_equal(query("SELECT revision, solver FROM plans"), "1|sarsa 2|reach 3|sarsa");
}

SCENARIO(a_table_is_listed_exported_deleted_and_imported)
{
    json_t *cold = expect(201, plan(SARSA ", 'sarsa': {'stages': 100, 'seed': 7}"));
    const char *url = text_of("/v1/q-tables/%s", text_at(cold, "id"));
    assert_near(number_at(GET("/v1/q-tables"), "q_tables.0.stages"), 100, 0);
    json_t *table = GET(url);
    expect(204, send_text("DELETE", url, NULL));
    expect_refusal(404, "no Q-table", send_text("DELETE", url, NULL));
    expect(200, plan(SARSA ", 'sarsa': {'stages': 100, 'seed': 7}"));
    check(json_equal(GET(url), table));

    expect(204, send_text("DELETE", text_of("/v1/plans/%s", text_at(cold, "id")), NULL));
    expect_refusal(409, "its own arm, path and limits",
                   send_json("PUT", "/v1/q-tables/other", table));
    expect(201, send_json("PUT", url, table));
    json_t *warm = expect(201, plan(SARSA));
    assert_near(number_at(warm, "learning.episodes"), 1, 0);
    check(json_equal(at(warm, "trajectory"), at(cold, "trajectory")));
    json_array_set_new(at(table, "entries.0"), 0, json_integer(100));
    expect_refusal(400, "entries[0][0] is 100", send_json("PUT", url, table));
}

SCENARIO(long_learning_is_a_job_that_shows_progress_and_can_be_cancelled)
{
    expect(202, plan(SARSA ", 'sarsa': {'episodes': 1e11}"));
    expect(202, plan(SARSA ", 'background': true"));
    await_query("SELECT state, progress > 0 FROM jobs", "running|1 queued|0");
    assert_int_equal(daemon_stop(SIGTERM), 0);
    daemon_start();
    assert_string_equal(text_at(expect(200, send_text("DELETE", "/v1/jobs/1", NULL)), "state"),
                        "cancelled");
    await_query("SELECT state FROM jobs", "cancelled done");
    json_t *result = at(GET("/v1/jobs/2"), "result");
    check(json_is_false(at(result, "learning.resumed")));
    assert_near(number_at(GET(text_of("/v1/plans/%s", text_at(result, "id"))), "duration"),
                number_at(result, "duration"), 0);
    assert_string_equal(query("SELECT count(*) FROM job_requests"), "0");
}

SCENARIO(wrong_settings_are_refused)
{
    expect_refusal(400, "sarsa needs", plan("'sarsa': {'alpha': 0.5}"));
    expect_refusal(400, "sarsa.epsilon is 2", plan(SARSA ", 'sarsa': {'epsilon': 2}"));
    expect_refusal(413, "states", plan(SARSA ", 'sarsa': {'stages': 10000, 'levels': 10000}"));
    expect_refusal(422, "too few", plan(SARSA ", 'sarsa': {'stages': 2}"));
    assert_string_equal(
        query("SELECT (SELECT count(*) FROM plans) + (SELECT count(*) FROM q_tables)"), "0");
}
