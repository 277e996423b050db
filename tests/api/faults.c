/* The machine fails, or another program is in the way. Decisions go on, and the cause is told. */
#include "api/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static void await_health(const char *status)
{
    for (int i = 0; i < PATIENCE && strcmp(text_at(GET("/healthz"), "status"), status) != 0; i++)
        pause_briefly();
    assert_string_equal(text_at(GET("/healthz"), "status"), status);
}

static void expect_history_to_wait(const char *cause)
{
    decide(20);
    await_health("degraded");
    assert_contains(text_at(GET("/healthz"), "cause"), cause);
    await_log(cause);
    check(!strstr(send_text("GET", "/metrics", NULL).body.data,
                  "\nmotiond_history_failed_writes_total 0\n"));
    decide(20);
}

static void expect_writes_to_fail(int status, const char *cause)
{
    expect_history_to_wait(cause);
    expect_refusal(status, cause, send_text("PUT", "/v1/fleets/f", FLEET));
    expect_refusal(404, "no fleet", send_text("POST", "/v1/fleets/f/decisions", STATE));
}

static void expect_recovery(const char *decisions)
{
    await_health("ok");
    await_query(DECISION_COUNT, decisions);
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    assert_string_equal(query("PRAGMA integrity_check"), "ok");
}

SCENARIO(decisions_go_on_when_the_disk_is_full)
{
    restart_with_shim();
    set_fault("write", ENOSPC);
    expect_writes_to_fail(507, "disk is full");
    expect_refusal(507, "disk is full", send_text("POST", "/v1/plans", plan_body(1, "")));
    set_fault("write", 0);
    expect_recovery("40");
}

SCENARIO(decisions_go_on_when_writes_fail)
{
    restart_with_shim();
    set_fault("write", EIO);
    expect_writes_to_fail(507, "I/O error");
    set_fault("write", 0);
    expect_recovery("40");
}

SCENARIO(decisions_go_on_at_a_limit_on_file_size)
{
    struct rlimit usual;
    check(prlimit(motiond.pid, RLIMIT_FSIZE, NULL, &usual) == 0);
    check(prlimit(motiond.pid, RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}, NULL) == 0);
    expect_writes_to_fail(507, "check the disk");
    check(prlimit(motiond.pid, RLIMIT_FSIZE, &usual, NULL) == 0);
    expect_recovery("40");
}

SCENARIO(a_daemon_starts_on_a_full_disk)
{
    restart_with_shim();
    expect(201, send_text("PUT", "/v1/fleets/kept", FLEET));
    set_fault("write", ENOSPC);
    daemon_crash();
    expect(200, send_text("POST", "/v1/fleets/kept/decisions", STATE));
    expect_writes_to_fail(507, "disk is full");
    set_fault("write", 0);
    expect_recovery("41");
}

SCENARIO(what_must_survive_power_loss_is_not_acknowledged_before_a_sync)
{
    restart_with_shim();
    const char *feedback = plan_for_feedback();
    set_fault("sync", EIO);
    expect_refusal(507, "I/O error", send_text("PUT", "/v1/fleets/f", FLEET));
    expect_refusal(507, "I/O error", put_example_arm("other", "{}"));
    expect_refusal(507, "I/O error", send_text("POST", feedback, log_body(0)));
    expect_refusal(507, "I/O error",
                   send_text("POST", "/v1/tokens", "{'name': 'a', 'role': 'admin'}"));
    decide(40);
    set_fault("sync", 0);
    expect_recovery("40");
}

static sqlite3 *hold(const char *sql)
{
    sqlite3 *other = open_database();
    check(sqlite3_exec(other, sql, NULL, NULL, NULL) == SQLITE_OK);
    return other;
}

SCENARIO(history_waits_while_another_program_holds_the_lock)
{
    sqlite3 *other = hold("BEGIN IMMEDIATE");
    expect_writes_to_fail(503, "lock");
    sqlite3_close(other);
    expect_recovery("40");
}

SCENARIO(a_reader_that_never_ends_cannot_fill_the_disk)
{
    restart_with("history_megabytes = 32\n");
    sqlite3 *reader = hold("BEGIN; " DECISION_COUNT);
    decide(1);
    await_query(DECISION_COUNT, "1");
    const char *padded = text_of("%s" FLEET, repeated(' ', 2 << 20));
    for (int i = 0; i < 9; i++) {
        expect(201, send_text("PUT", "/v1/fleets/large", padded));
        expect(204, send_text("DELETE", "/v1/fleets/large", NULL));
    }
    expect_history_to_wait("read transaction");
    assert_string_equal(query(DECISION_COUNT), "1");
    sqlite3_close(reader);
    expect_recovery("41");
    assert_between((double)file_size("motiond.db-wal"), 0, 8 << 20);
}

static void damage(const char *table)
{
    long page = strtol(
        query(text_of("SELECT rootpage FROM sqlite_schema WHERE name = '%s'", table)), NULL, 10);
    int file = open(in_folder("motiond.db"), O_WRONLY);
    check(pwrite(file, repeated('\xAA', 4096), 4096, (page - 1) * 4096) == 4096);
    close(file);
}

SCENARIO(damaged_history_stops_nothing_else_and_a_backup_mends_it)
{
    decide(5);
    assert_int_equal(daemon_stop(SIGTERM), 0);
    RUN(0, "", "backup", "copy.db", OWN_DATABASE);
    damage("decision_log");
    daemon_start();
    expect_history_to_wait("damaged");
    expect(201, send_text("PUT", "/v1/fleets/since", FLEET));
    expect(201, send_text("POST", "/v1/plans", plan_body(1, "")));
    RUN(1, "damaged", "backup", "worse.db", OWN_DATABASE);
    check(access(in_folder("worse.db"), F_OK) != 0);
    assert_int_equal(daemon_stop(SIGTERM), 0);
    damage("fleets");
    RUN(1, "restore a backup", "serve", "--listen", "127.0.0.1:0", OWN_DATABASE);
    RUN(0, "replaced", "restore", "copy.db", OWN_DATABASE);
    daemon_start();
    expect_recovery("5");
}

SCENARIO(a_clock_step_changes_no_decision_and_deletes_no_history)
{
    const char *oncoming = "{'robot': 'a', 'position': [0, 0], 'goal': [9, 0]}";
    const long year = 365L * 86400, steps[] = {year, -year};
    restart_with_shim();
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    for (size_t i = 0; i < MD_COUNT(steps); i++) {
        expect(200,
               send_text("POST", "/v1/fleets/f/decisions", "{'robot': 'b', 'position': [0.7, 0]}"));
        set_fault("clock", steps[i]);
        json_t *decision = expect(200, send_text("POST", "/v1/fleets/f/decisions", oncoming));
        assert_between(number_at(decision, "velocity.0"), -1.5, 1e-9);
        await_log(i ? "the clock stepped by -630" : "the clock stepped by +315");
        await_query(DECISION_COUNT, i ? "4" : "2");
    }
    assert_int_equal(daemon_stop(SIGTERM), 0);
    assert_string_equal(query("SELECT group_concat(CAST(round((received - unixepoch()) / 31536000) "
                              "AS INTEGER)) FROM decision_log"),
                        "0,1,1,-1");
}
