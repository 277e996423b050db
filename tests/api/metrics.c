#include "api/workload.h"

#define DECIDING "{method=\"POST\",route=\"/v1/fleets/{name}/decisions\""

static const char *scrape(void)
{
    struct reply reply = send_text("GET", "/metrics", NULL);
    expect(200, reply);
    return reply.body.data;
}

static double value_of(const char *metrics, const char *series)
{
    const char *line = text_of("\nmotiond_%s ", series);
    assert_contains(metrics, line);
    return strtod(strstr(metrics, line) + strlen(line), NULL);
}

SCENARIO(metrics_count_what_happened_and_hold_no_name_of_a_user)
{
    expect(201, send_text("PUT", "/v1/fleets/secret", FLEET));
    decide(7);
    expect(200, send_text("POST", "/v1/fleets/secret/decisions",
                          "{'robot': 'secret', 'position': [0, 0], 'velocity': [1, 0], 'goal': [9, "
                          "0], 'obstacles': [{'position': [0.6, 0], 'radius': 0.2}]}"));
    expect(404, send_text("GET", "/secret", NULL));
    expect(404, send_text("GET", "/v1/arms/secret", NULL));
    start_long_job();
    await_query(DECISION_COUNT, "8");
    const char *metrics = scrape();
    check(!strstr(metrics, "secret"));
    const struct {
        const char *series;
        double value;
    } wanted[] = {
        {"decisions_total", 8},
        {"shield_interventions_total", strtod(query("SELECT sum(shielded) FROM decisions"), NULL)},
        {"robots", 2},
        {"request_duration_seconds_count" DECIDING "}", 8},
        {"request_duration_seconds_bucket" DECIDING ",le=\"+Inf\"}", 8},
        {"replies_total{code=\"404\"}", 2},
        {"unfinished_jobs{kind=\"plan\"}", 1},
        {"unfinished_jobs{kind=\"training\"}", 0},
        {"waiting_requests{queue=\"planners\"}", 0},
        {"history_dropped_total", 0},
    };
    for (size_t i = 0; i < MD_COUNT(wanted); i++)
        assert_near(value_of(metrics, wanted[i].series), wanted[i].value, 0);
    check(value_of(metrics, "request_duration_seconds_sum" DECIDING "}") > 0);
    assert_between(value_of(metrics, "database_bytes"), (double)file_size("motiond.db") + 1,
                   (double)(file_size("motiond.db") + file_size("motiond.db-wal")));
}

/* ./bootstrap test puts promtool on the path. */
SCENARIO(metrics_pass_promtool)
{
    if (!*expect_script("command -v promtool || :"))
        skip();
    decide(1);
    write_file(in_folder("metrics"), scrape());
    assert_string_equal(expect_script("promtool check metrics <metrics"), "");
}
