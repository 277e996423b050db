#include "api/client.h"

#include <signal.h>
#include <sys/resource.h>

#define FLEET "{'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}}"

static void decide(int count)
{
    for (int i = 0; i < count; i++)
        expect(200, send_text("POST", "/v1/fleets/default/decisions",
                              "{'robot': 'r', 'position': [0, 0], 'goal': [0, 0]}"));
}

static void expect_failure(int status, const char *cause, const char *option, const char *value)
{
    const char *output;
    assert_int_equal(
        run_motiond((const char *[]){"serve", "--listen", "127.0.0.1:0", option, value, NULL},
                    &output),
        status);
    assert_contains(output, cause);
}

SCENARIO(a_start_that_cannot_work_says_why)
{
    expect_failure(1, "another motiond", NULL, NULL);
    expect_failure(1, "already in use", "--listen", text_of("127.0.0.1:%u", motiond.port));
    expect_failure(1, "only loopback", "--listen", "0.0.0.0:0");
    expect_failure(1, "No such file", "--db", "absent/motiond.db");
    expect_failure(2, "--port is not an option", "--port", "1");
    write_file(in_folder("wrong.conf"), "# settings\nhistory_days = 7\nhistroy_days = 7\n");
    expect_failure(2, "wrong.conf:3: histroy_days is an unknown key", "--config", "wrong.conf");
    expect_failure(1, "not a database", "--db", "wrong.conf");
    expect_failure(1, "another motiond", "--config", SOURCE_DIR "/etc/motiond.conf");
}

SCENARIO(a_newer_or_foreign_database_is_left_untouched)
{
    const char *cases[][2] = {{"PRAGMA user_version = 999", "version 999"},
                              {"PRAGMA application_id = 0", "another program"}};
    assert_int_equal(daemon_stop(SIGTERM), 0);
    for (size_t i = 0; i < MD_COUNT(cases); i++) {
        query(cases[i][0]);
        struct bytes before = read_file(in_folder("motiond.db"));
        expect_failure(1, cases[i][1], NULL, NULL);
        struct bytes after = read_file(in_folder("motiond.db"));
        check(before.size == after.size && memcmp(before.data, after.data, before.size) == 0);
    }
}

SCENARIO(history_waits_while_another_program_holds_the_lock)
{
    sqlite3 *other = open_database();
    check(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL) == SQLITE_OK);
    decide(20);
    expect_refusal(503, "lock", send_text("PUT", "/v1/fleets/f", FLEET));
    decide(20);
    sqlite3_close(other);
    await_query("SELECT count(*) FROM decisions", "40");
    expect_refusal(404, "no fleet", send_text("POST", "/v1/fleets/f/decisions", "{}"));
}

SCENARIO(decisions_go_on_when_the_disk_takes_no_more)
{
    struct rlimit usual;
    check(prlimit(motiond.pid, RLIMIT_FSIZE, NULL, &usual) == 0);
    check(prlimit(motiond.pid, RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}, NULL) == 0);
    decide(20);
    expect_refusal(507, "disk", send_text("PUT", "/v1/fleets/f", FLEET));
    for (int i = 0; i < PATIENCE && !strstr(daemon_log(), "history cannot be written"); i++)
        pause_briefly();
    assert_contains(daemon_log(), "history cannot be written");
    decide(20);
    check(!strstr(send_text("GET", "/metrics", NULL).body.data,
                  "\nmotiond_history_failed_writes_total 0\n"));
    check(prlimit(motiond.pid, RLIMIT_FSIZE, &usual, NULL) == 0);
    await_query("SELECT count(*) FROM decisions", "40");
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
}

static void restart_with(const char *settings)
{
    assert_int_equal(daemon_stop(SIGTERM), 0);
    motiond.config = in_folder("test.conf");
    write_file(motiond.config, settings);
    daemon_start();
}

SCENARIO(old_and_surplus_history_is_deleted)
{
    decide(30);
    expect(204, send_text("DELETE", "/v1/fleets/default/robots/r", NULL));
    await_query("SELECT count(*), (SELECT count(*) FROM current_runs) FROM decisions", "30|0");
    query("UPDATE decisions SET received = received - 8 * 86400 WHERE id <= 10; UPDATE runs SET "
          "ended = ended - 8 * 86400");
    restart_with("\xEF\xBB\xBFhistory_days = 7\r\n");
    decide(1);
    await_query("SELECT min(id), max(id), (SELECT group_concat(id) FROM runs) FROM decisions",
                "11|31|2");
    restart_with("history_decisions = 5 # rows\n");
    decide(1);
    await_query("SELECT min(id), max(id) FROM decisions", "28|32");
}

SCENARIO(a_stop_under_load_keeps_every_plan_that_was_answered)
{
    struct volley volleys[20];
    size_t answered = 0;
    for (size_t i = 0; i < MD_COUNT(volleys); i++)
        volleys[i] =
            volley_begin(1, "/v1/plans",
                         text_of("{'joint_names': ['a'], 'limits': {'velocity': 1, 'acceleration': "
                                 "1}, 'path': {'waypoints': [[0], [%zu]]}}",
                                 50 + i));
    answered += volley_end(volleys[0]);
    kill(motiond.pid, SIGTERM);
    for (size_t i = 1; i < MD_COUNT(volleys); i++)
        answered += volley_end(volleys[i]);
    assert_int_equal(daemon_stop(0), 0);
    check(answered > 0);
    assert_string_equal(query("SELECT count(*) FROM plans"), text_of("%zu", answered));
}
