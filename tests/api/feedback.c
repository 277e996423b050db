#include "api/arm_runs.h"
#include "support/arms.h"

#include <signal.h>

/* Cruises at 1 rad/s for most of its 3 s. */
static const char *new_plan(void)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact', 'limits': {'velocity': 1}}"));
    json_t *plan = expect(201, send_text("POST", "/v1/plans",
                                         "{'arm': 'six', 'period': 0.01, 'path': {'waypoints': "
                                         "[[0, 0.3, 0, 0, 0, 0], [3, 0.3, 0, 0, 0, 0]]}}"));
    return text_of("/v1/plans/%s", text_at(plan, "id"));
}

/* The first joint, whose limit is 120 N m, has `torque` for a fifth of a second from `start`. */
static struct reply post_log(const char *plan, int revision, double start, double torque)
{
    json_t *times = json_array(), *torques = json_array();
    for (int i = 0; i < 750; i++) {
        double time = i / 250.0;
        json_array_append_new(times, json_real(time));
        json_array_append_new(torques, json_pack("[fiiiii]",
                                                 time >= start && time <= start + 0.2 ? torque : 5,
                                                 0, 0, 0, 0, 0));
    }
    return send_json("POST", text_of("%s/feedback", plan),
                     keep(json_pack("{sisssoso}", "revision", revision, "unit", "Nm", "time", times,
                                    "torque", torques)));
}

static double speed_at(const json_t *plan, double angle)
{
    size_t sample = 0;
    while (number_at(plan, text_of("trajectory.position.%zu.0", sample)) < angle)
        sample++;
    return number_at(plan, text_of("trajectory.velocity.%zu.0", sample));
}

SCENARIO(an_overload_slows_the_plan_there_and_nowhere_else)
{
    const char *url = new_plan();
    json_t *first = GET(url), *result = await_result(expect(202, post_log(url, 1, 1.4, -150)));
    assert_near(number_at(result, "peak.0"), 1.25, 1e-9);
    assert_near(number_at(result, "revision"), 2, 0);
    assert_between(number_at(result, "ruled_out.0.time.0"), 1.1, 1.4);
    assert_between(number_at(result, "ruled_out.0.time.1"), 1.6, 1.9);
    daemon_crash();
    json_t *second = GET(url);
    assert_near(number_at(second, "revision"), 2, 0);
    assert_near(speed_at(second, 1.5), sqrt(0.97 / 1.25), 1e-3);
    assert_near(speed_at(second, 0.7), 1, 1e-3);
    assert_near(speed_at(second, 2.3), 1, 1e-3);
    check(json_equal(GET(text_of("%s?revision=1", url)), first));
    json_t *asked_again =
        expect(200, send_text("POST", "/v1/plans",
                              "{'arm': 'six', 'period': 0.01, 'path': {'waypoints': [[0, 0.3, 0, "
                              "0, 0, 0], [3, 0.3, 0, 0, 0, 0]]}}"));
    check(json_equal(asked_again, second));
    assert_string_equal(text_at(GET(text_of("%s/explanation", url)), "totals.1.limit"),
                        "ruled_out");

    await_result(expect(202, post_log(url, 2, 0.6, 150)));
    check(speed_at(GET(url), 0.7) < 0.9 && speed_at(GET(url), 1.5) < 0.9);
    assert_string_equal(query("SELECT revision, samples, state FROM feedback"),
                        "1|750|done 2|750|done");
    assert_near(number_at(GET(text_of("%s/feedback?after=1", url)), "feedback.0.revision"), 2, 0);
    expect_refusal(400, "revision is required",
                   send_text("POST", text_of("%s/feedback", url),
                             "{'unit': 'Nm', 'time': [1], 'torque': [[1, 1, 1, 1, 1, 1]]}"));
}

static size_t count_penalties(const json_t *table)
{
    const json_t *entries = at(table, "entries");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        count += json_number_value(json_array_get(json_array_get(entries, i), 3)) < 0;
    return count;
}

SCENARIO(an_overload_slows_a_plan_that_has_jerk_limits)
{
    expect(201,
           put_example_arm("six", "{'dynamics': 'exact', 'limits': {'velocity': 1, 'jerk': 100}}"));
    json_t *first = expect(201, send_text("POST", "/v1/plans",
                                          "{'arm': 'six', 'period': 0.01, 'path': {'waypoints': "
                                          "[[0, 0.3, 0, 0, 0, 0], [3, 0.3, 0, 0, 0, 0]]}}"));
    const char *url = text_of("/v1/plans/%s", text_at(first, "id"));
    await_result(expect(202, post_log(url, 1, 1.4, -150)));
    await_result(expect(202, post_log(url, 2, 0, 150)));
    json_t *last = GET(url);
    assert_near(speed_at(last, 1.4), sqrt(0.97 / 1.25), 0.01);
    assert_near(speed_at(last, 2.3), 1, 1e-2);
    assert_between(number_at(last, "trajectory.velocity.15.0") /
                       number_at(first, "trajectory.velocity.15.0"),
                   0.6, 0.9);
    assert_between(number_at(last, "peak.jerk"), 0.9, 1);
}

SCENARIO(sarsa_keeps_out_of_what_is_ruled_out)
{
    const char *url = new_plan();
    const char *request =
        "{'arm': 'six', 'period': 0.01, 'solver': 'sarsa', 'path': {'waypoints': "
        "[[0, 0.3, 0, 0, 0, 0], [3, 0.3, 0, 0, 0, 0]]}, 'sarsa': {'stages': 1500, 'levels': 500}}";
    assert_near(speed_at(expect(200, send_text("POST", "/v1/plans", request)), 1.5), 1, 0.01);
    const char *table = text_of("/v1/q-tables/%s", strrchr(url, '/') + 1);
    size_t penalties = count_penalties(GET(table));
    await_result(expect(202, post_log(url, 2, 1.4, 150)));
    check(count_penalties(GET(table)) > penalties + 100);
    json_t *learned = expect(200, send_text("POST", "/v1/plans", request));
    assert_near(number_at(learned, "revision"), 4, 0);
    check(json_is_true(at(learned, "learning.resumed")));
    assert_between(speed_at(learned, 1.5), 0.85, sqrt(0.97 / 1.25));
    assert_near(speed_at(learned, 0.7), 1, 0.01);
}

SCENARIO(a_clean_log_changes_nothing)
{
    const char *url = new_plan();
    json_t *result = await_result(expect(202, post_log(url, 1, 1.4, 119)));
    assert_near(number_at(result, "overloaded_samples"), 0, 0);
    assert_near(number_at(GET(url), "revision"), 1, 0);
    assert_string_equal(text_at(GET("/v1/jobs"), "jobs.0.state"), "done");
    expect(204, send_text("DELETE", "/v1/jobs/1", NULL));
    assert_string_equal(query("SELECT samples, job FROM feedback"), "750|NULL");
    check(json_equal(at(expect(202, post_log(url, 1, 1.4, 119)), "result"), result));
    assert_string_equal(query("SELECT count(*) FROM feedback"), "1");
}

SCENARIO(a_log_applies_once_across_kills_and_retries)
{
    const char *url = new_plan();
    for (int log = 1; log <= 5; log++)
        for (int attempt = 0; attempt < 2; attempt++) {
            assert_near(number_at(expect(202, post_log(url, 1, 0.4 * log, 150)), "id"), log, 0);
            daemon_crash();
        }
    await_query("SELECT count(*), sum(state = 'done'), (SELECT count(*) FROM plans) FROM jobs",
                "5|5|6");
}

SCENARIO(a_job_that_a_crash_cut_short_runs_again)
{
    const char *url = new_plan();
    await_result(expect(202, post_log(url, 1, 1.4, 150)));
    const char *finished = query("SELECT revision, duration FROM plans");
    daemon_stop(SIGKILL);
    query(
        "UPDATE job_log SET state = 'running', ended = NULL, result = NULL; UPDATE plan_paths SET "
        "planned_on = 0;"
        "UPDATE torque_logs SET outcome = NULL; DELETE FROM plan_lessons;"
        "DELETE FROM plan_revisions WHERE revision = 2");
    daemon_start();
    await_query("SELECT revision, duration FROM plans", finished);
}

SCENARIO(a_plan_with_no_slower_motion_is_withdrawn)
{
    /* The pendulum gets over the level only with all its speed. */
    expect(201, send_json("PUT", "/v1/arms/one",
                          keep(json_pack("{sssss{sf}}", "urdf", PENDULUM, "dynamics", "exact",
                                         "limits", "torque", 7.5))));
    const char *request = "{'arm': 'one', 'path': {'waypoints': [[0], [3]]}}";
    const char *url = text_of("/v1/plans/%s",
                              text_at(expect(201, send_text("POST", "/v1/plans", request)), "id"));
    json_t *job = expect(202, send_text("POST", text_of("%s/feedback", url),
                                        "{'unit': 'Nm', 'time': [0.5], 'torque': [[30]]}"));
    assert_contains(text_at(await_result(job), "withdrawn"), "joint swing");
    expect_refusal(422, "overloaded the arm", send_text("POST", "/v1/plans", request));
    expect_refusal(422, "overloaded the arm", send_text("GET", url, NULL));
}

SCENARIO(a_refused_log_names_its_field_and_stores_nothing)
{
    static const struct {
        long status;
        const char *body, *cause;
    } cases[] = {
        {400, "{'time': [1], 'torque': [[0, 0, 0, 0, 0, 0]]}", "unit is required"},
        {422, "{'unit': 'A', 'time': [1], 'torque': [[1, 0, 0, 0, 0, 0]]}", "unit is \"A\""},
        {422, "{'unit': 'kgf', 'time': [1], 'torque': [[1, 0, 0, 0, 0, 0]]}", "unit is \"kgf\""},
        {422, "{'unit': 'Nm', 'time': [1], 'torque': [[0, 0, 0, 0, 0, 0]]}", "all zeros"},
        {404, "{'revision': 2, 'unit': 'Nm'}", "no revision 2"},
        {400, "{'unit': 'Nm', 'time': [1], 'torque': [[0, 0]]}",
         "torque[0] has 2 elements, and must have 6"},
        {400, "{'unit': 'Nm', 'time': [1, 2], 'torque': [[0, 0, 0, 0, 0, 0]]}",
         "torque has 1 rows"},
        {400, "{'unit': 'Nm', 'time': [2, 1], 'torque': [[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]}",
         "time[1] is earlier"},
        {422,
         "{'unit': 'Nm', 'time': [0, 3000], 'torque': [[1, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0]]}",
         "check time_unit"},
    };
    const char *url = new_plan();
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        expect_refusal(cases[i].status, cases[i].cause,
                       send_text("POST", text_of("%s/feedback", url), cases[i].body));
    expect_refusal(404, "no plan absent", post_log("/v1/plans/absent", 1, 0, 0));
    json_t *bare = expect(201, send_bytes("POST", "/v1/plans",
                                          read_file(SOURCE_DIR "/etc/examples/plan.json"), NULL));
    expect_refusal(422, "no torque limits",
                   post_log(text_of("/v1/plans/%s", text_at(bare, "id")), 1, 0, 0));
    assert_string_equal(
        query("SELECT (SELECT count(*) FROM jobs) + (SELECT count(*) FROM feedback)"), "0");
}

SCENARIO(a_rollback_lifts_what_was_ruled_out)
{
    const char *url = new_plan();
    double first = number_at(GET(url), "duration");
    double second = number_at(await_result(expect(202, post_log(url, 1, 1.4, 150))), "duration");
    check(number_at(await_result(expect(202, post_log(url, 2, 0.6, 150))), "duration") > second);
    expect(200, send_text("POST", "/v1/arms/six/learning/rollback", "{'before': 2}"));
    assert_near(number_at(GET(url), "duration"), second, 0);
    expect(204, send_text("DELETE", "/v1/arms/six/learning", NULL));
    assert_near(number_at(GET(url), "duration"), first, 0);
}

SCENARIO(old_logs_give_up_their_samples_and_keep_their_effect)
{
    const char *url = new_plan();
    double slowed = number_at(await_result(expect(202, post_log(url, 1, 1.4, 150))), "duration");
    json_t *job = NULL;
    for (int i = 1; i <= 202; i++)
        job = expect(
            202,
            send_text(
                "POST", text_of("%s/feedback?revision=2", url),
                text_of("{'unit': 'Nm', 'time': [1], 'torque': [[0.%03d, 0, 0, 0, 0, 0]]}", i)));
    await_result(job);
    assert_string_equal(query("SELECT count(*), (SELECT count(*) FROM log_samples) FROM feedback"),
                        "203|200");
    expect_refusal(409, "older than the 200",
                   send_text("POST", "/v1/arms/six/learning/rollback", "{'before': 3}"));
    expect(200, send_text("POST", "/v1/arms/six/learning/rollback", "{'before': 4}"));
    assert_near(number_at(GET(url), "duration"), slowed, 0);
}
