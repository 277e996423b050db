/* Keeping history: retention, backups, and readers with no right to write. */
#include "api/arm_runs.h"
#include "api/workload.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

SCENARIO(old_history_is_deleted_even_while_idle)
{
    decide(30);
    expect(204, send_text("DELETE", "/v1/fleets/default/robots/r", NULL));
    decide(1);
    await_query(DECISION_COUNT, "31");
    query("UPDATE decision_log SET received = received - 8 * 86400 WHERE id <= 10; UPDATE run_log "
          "SET "
          "ended = ended - 8 * 86400");
    restart_with("\xEF\xBB\xBFhistory_days = 7 # a week\r\n");
    await_query("SELECT min(id), max(id), (SELECT group_concat(id) FROM runs) FROM decisions",
                "11|31|2");
}

SCENARIO(the_oldest_history_makes_room_and_nothing_else_does)
{
    enum { PADDING = 250000 };
    const char *kept = "SELECT count(*), (SELECT count(*) FROM plans) FROM arms";
    plan_for_feedback();
    decide(1);
    await_query(DECISION_COUNT, "1");
    pad_history(PADDING);
    check(file_size("motiond.db") + file_size("motiond.db-wal") > 32 << 20);
    restart_with("history_megabytes = 32\n");
    decide(1);
    await_query(
        "SELECT page_count * page_size <= 24 << 20 FROM pragma_page_count, pragma_page_size", "1");
    await_query("SELECT max(id), count(*) = max(id) - min(id) + 1, count(*) > 50000 FROM decisions",
                text_of("%d|1|1", PADDING + 2));
    assert_int_equal(daemon_stop(SIGTERM), 0);
    check(file_size("motiond.db") + file_size("motiond.db-wal") <= 32 << 20);
    assert_string_equal(query(kept), "1|1");
}

/* Copies of the first log and its job, with reports of 10 kB, and no samples. */
static void pad_logs(int count)
{
    query(text_of(
        "BEGIN IMMEDIATE; WITH RECURSIVE n(i) AS (VALUES (2) UNION ALL SELECT i + 1 FROM n "
        "WHERE i <= %d) INSERT INTO job_log (id, kind, state, created, ended) "
        "SELECT i, kind, state, created, ended FROM job_log, n WHERE id = 1;"
        "CREATE TEMP TABLE padding AS SELECT torque_logs.* FROM torque_logs, job_log "
        "WHERE job_log.id > 1;"
        "UPDATE padding SET id = rowid + 1, job = rowid + 1, result = printf('%%.10000c', ' ');"
        "INSERT INTO torque_logs SELECT * FROM padding; COMMIT",
        count));
}

SCENARIO(reports_of_torque_logs_expire_and_what_they_taught_does_not)
{
    const char *left = "SELECT count(*), sum(id = 1), count(*) = (SELECT count(*) FROM jobs), "
                       "max(id) FROM feedback";
    struct plant plant = example_plant(1);
    expect(201, put_example_arm("six", "{}"));
    run_and_report(&plant, 0, "");
    json_t *learned = plan_path(0, "");
    pad_logs(4000);
    query("UPDATE torque_logs SET received = received - 8 * 86400 WHERE id <= 11");
    restart_with("history_days = 7\n");
    await_query(left, "3991|1|1|4001");
    restart_with("history_megabytes = 32\n");
    await_query(left, "1001|1|1|4001");
    check(json_equal(at(plan_path(0, ""), "duration"), at(learned, "duration")));
    assert_near(number_at(plan_path(1, ""), "learned_from"), 1, 0);
}

SCENARIO(history_keeps_a_share_when_all_else_is_over_the_size)
{
    restart_with("history_megabytes = 32\n");
    decide(10);
    for (int i = 0; i < 2; i++)
        expect(201, send_text("PUT", text_of("/v1/fleets/f%d", i),
                              text_of("%s" FLEET, repeated(' ', 15 << 20))));
    await_log("leave history no room");
    await_query("SELECT count(*), (SELECT count(*) FROM fleets) FROM decisions", "10|3");
}

SCENARIO(a_backup_under_load_restores_its_moment)
{
    const char *feedback = plan_for_feedback();
    expect(201, send_text("PUT", "/v1/fleets/before", FLEET));
    motiond.token = new_token("admin", "admin");
    struct volley volley = volley_begin(100, DECISIONS, STATE);
    RUN(0, "", "backup", "copy.db", OWN_DATABASE);
    assert_int_equal(volley_end(volley), 100);
    expect(201, send_text("PUT", "/v1/fleets/after", FLEET));
    RUN(1, "copy.db exists", "backup", "copy.db", OWN_DATABASE);
    RUN(1, "No such file", "backup", "other.db", "--db", "absent.db");
    RUN(1, "another motiond", "restore", "copy.db", OWN_DATABASE);
    daemon_stop(SIGKILL); /* which leaves a WAL that must not reach the restored database */
    RUN(1, "not a database", "restore", "log", OWN_DATABASE);
    const char *former = strstr(RUN(0, "is now", "restore", "copy.db", OWN_DATABASE), "motiond.db");
    daemon_start();
    GET("/v1/fleets/before");
    GET(feedback);
    expect(404, send_text("GET", "/v1/fleets/after", NULL));
    assert_string_equal(
        query("SELECT * FROM pragma_integrity_check, pragma_auto_vacuum, pragma_journal_mode"),
        "ok|2|wal");
    assert_string_equal(query(text_of("ATTACH '%.*s' AS former; SELECT count(*) FROM former.fleets",
                                      (int)strlen(in_folder(former)) - 1, in_folder(former))),
                        "3");
    RUN(0, "", "restore", "copy.db", "--db", "new.db");
    RUN(0, "admin", "token", "list", "--db", "new.db");
}

static void set_modes(mode_t folder, mode_t files)
{
    const char *names[] = {"motiond.db", "motiond.db-wal", "motiond.db-shm"};
    for (size_t i = 0; i < MD_COUNT(names); i++)
        check(chmod(in_folder(names[i]), files) == 0);
    check(chmod(motiond.folder, folder) == 0);
}

/* In a process that can only read. Root becomes another user of the files' group. */
static int count_as_group_member(void)
{
    enum { OTHER_USER = 65534, FAILED = 255 };
    int status;
    set_modes(0550, 0440);
    pid_t pid = fork();
    if (pid == 0) {
        sqlite3 *db;
        sqlite3_stmt *count;
        bool read = chdir(motiond.folder) == 0 && (geteuid() != 0 || setuid(OTHER_USER) == 0) &&
                    sqlite3_open("motiond.db", &db) == SQLITE_OK &&
                    sqlite3_busy_timeout(db, 10000) == SQLITE_OK &&
                    sqlite3_prepare_v2(db, DECISION_COUNT, -1, &count, NULL) == SQLITE_OK &&
                    sqlite3_step(count) == SQLITE_ROW && sqlite3_db_readonly(db, "main");
        _exit(read ? sqlite3_column_int(count, 0) : FAILED);
    }
    check(waitpid(pid, &status, 0) == pid);
    set_modes(0750, 0640);
    return WEXITSTATUS(status);
}

SCENARIO(the_group_reads_history_whether_the_daemon_runs_or_not)
{
    struct stat status;
    check(stat(in_folder("motiond.db"), &status) == 0 && !(status.st_mode & 0027));
    decide(3);
    await_query(DECISION_COUNT, "3");
    assert_int_equal(count_as_group_member(), 3);
    daemon_stop(SIGKILL);
    assert_int_equal(count_as_group_member(), 3);
    daemon_start();
    decide(2);
    assert_int_equal(daemon_stop(SIGTERM), 0);
    assert_int_equal(count_as_group_member(), 5);
}
