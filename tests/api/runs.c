/* The history of runs and decisions, in SQL and over REST. */
#include "api/workload.h"

/* The members of that name in a page's rows, with spaces between. */
static const char *listed(json_t *rows, const char *key)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(rows); i++)
        text = text_of("%s%s%g", text, i ? " " : "", number_at(json_array_get(rows, i), key));
    return text;
}

/* The ids of every page. */
static const char *ids_of(const char *collection, const char *filter)
{
    const char *ids = "", *after = "";
    for (;;) {
        json_t *page = GET(text_of("/v1/%s?%s%s", collection, filter, after));
        const char *more = listed(at(page, collection), "id");
        ids = text_of("%s%s%s", ids, *ids && *more ? " " : "", more);
        if (!json_object_get(page, "next"))
            return ids;
        after = text_of("&after=%.0f", number_at(page, "next"));
    }
}

/* Robot 7 arrives in run 1 and then stands. Robot b's run 2 is replaced by run 3. */
static void make_history(void)
{
    const char *states[] = {"'7', 'position': [0, 0], 'goal': [1, 0]",
                            "'b', 'position': [0, 9], 'goal': [5, 9]",
                            "'7', 'position': [1, 0]",
                            "'b', 'position': [0, 9]",
                            "'7', 'position': [1, 0]",
                            "'b', 'position': [0, 9], 'goal': [0, 20]"};
    for (size_t i = 0; i < MD_COUNT(states); i++)
        expect(200, send_text("POST", DECISIONS, text_of("{'robot': %s}", states[i])));
    await_query(DECISION_COUNT, "6");
    query("UPDATE decision_log SET received = unixepoch('2100-01-04 14:03:00') + id + 0.25");
}

SCENARIO(the_views_have_readable_times_and_plain_values)
{
    make_history();
    assert_string_equal(query("SELECT received, run, status FROM decisions WHERE robot = '7'"),
                        "2100-01-04 14:03:01.250|1|moving 2100-01-04 14:03:03.250|1|arrived "
                        "2100-01-04 14:03:05.250|NULL|arrived");
    assert_string_equal(query("SELECT outcome, started > datetime('now', '-1 hour'), "
                              "ended >= started, duration < 3600 FROM runs"),
                        "arrived|1|1|1 replaced|1|1|1 running|1|NULL|NULL");
}

SCENARIO(runs_are_paged_and_filtered)
{
    make_history();
    assert_string_equal(ids_of("runs", "limit=2"), "1 2 3");
    assert_string_equal(ids_of("runs", "limit=1&order=newest&fleet=default"), "3 2 1");
    assert_string_equal(ids_of("runs", "robot=7"), "1");
    assert_string_equal(ids_of("runs", "outcome=running"), "3");
    assert_string_equal(ids_of("runs", "fleet=other"), "");
    json_t *run = GET("/v1/runs/2");
    assert_string_equal(text_at(run, "outcome"), "replaced");
    assert_near(number_at(run, "route.1.0"), 5, 0);
    expect_refusal(404, "no run 4", send_text("GET", "/v1/runs/4", NULL));
    expect_refusal(400, "outcome must be one of", send_text("GET", "/v1/runs?outcome=late", NULL));
}

SCENARIO(decisions_are_paged_and_filtered)
{
    make_history();
    const char *cases[][2] = {
        {"limit=4", "1 2 3 4 5 6"},
        {"limit=1&run=2", "2 4"},
        {"limit=1&run=1&order=newest", "3 1"},
        {"limit=2&robot=b&fleet=default&order=newest", "6 4 2"},
        {"status=arrived", "3 5"},
        {"since=2100-01-04T14:03:02.25&until=2100-01-04%2014:03:05", "2 3 4"},
        {"since=4102754585.25", "5 6"},
        {"until=2100-01-04T15:03:01.25%2B01:00", "1"},
        {"since=2100-01-05", ""},
    };
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        assert_string_equal(ids_of("decisions", cases[i][0]), cases[i][1]);
    json_t *decision = GET("/v1/decisions/4");
    assert_near(number_at(decision, "received"), 4102754584.25, 0);
    assert_near(number_at(decision, "y"), 9, 0);
    check(json_is_false(at(decision, "shielded")));
    expect_refusal(404, "no decision 7", send_text("GET", "/v1/decisions/7", NULL));
    expect_refusal(400, "since must be", send_text("GET", "/v1/decisions?since=14:03", NULL));
}

static int steps_of(const char *sql)
{
    sqlite3 *db = open_database();
    sqlite3_stmt *statement;
    check(sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK);
    while (sqlite3_step(statement) == SQLITE_ROW)
        continue;
    int steps = sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, false);
    sqlite3_finalize(statement);
    sqlite3_close(db);
    return steps;
}

SCENARIO(a_long_history_is_not_read_through)
{
    make_history();
    pad_history(210000);
    query("UPDATE decision_log SET run = 2, robot = 'b' WHERE id IN (100000, 210006)");
    assert_between(steps_of("SELECT * FROM decisions WHERE run = 2 ORDER BY id"), 1, 2000);
    assert_between(
        steps_of("SELECT * FROM runs JOIN decisions ON run = runs.id WHERE outcome = 'replaced'"),
        1, 2000);
    assert_string_equal(ids_of("decisions", "run=2"), "2 4 100000 210006");
    assert_near(number_at(GET("/v1/decisions?robot=b"), "next"), 200000, 0);
    assert_string_equal(ids_of("decisions", "robot=b"), "2 4 6 100000 210006");
    assert_string_equal(ids_of("decisions", "robot=b&order=newest"), "210006 100000 6 4 2");
}
