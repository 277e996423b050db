/* Starting, reloading and stopping, by hand and as systemd does. */
#include "api/workload.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SERVE "serve", "--listen", "127.0.0.1:0", OWN_DATABASE

SCENARIO(a_start_that_cannot_work_says_why)
{
    RUN(1, "another motiond", SERVE);
    check(symlink("motiond.db", in_folder("alias.db")) == 0);
    RUN(1, "another motiond", SERVE, "--db", "alias.db");
    RUN(1, "already in use", SERVE, "--listen", text_of("127.0.0.1:%u", motiond.port));
    RUN(1, "No such file", SERVE, "--db", "absent/motiond.db");
    RUN(2, "--port is not an option", SERVE, "--port", "1");
    write_file(in_folder("wrong.conf"), "# settings\nhistory_days = 7\nhistroy_days = 7\n");
    RUN(2, "wrong.conf:3: histroy_days is an unknown key", SERVE, "--config", "wrong.conf");
    RUN(1, "not a database", SERVE, "--db", "wrong.conf");
}

SCENARIO(check_config_names_the_line_of_a_mistake)
{
    const char *mistakes[][2] = {{"listen = 8470", "an address and a port"},
                                 {"listen = [::1]", "an address and a port"},
                                 {"listen = 0.0.0.0:8470", "beyond loopback"},
                                 {"history_days = 7d", "plain digits"},
                                 {"history_megabytes = 2,048", "plain digits"},
                                 {"plain_http = maybe", "yes or no"},
                                 {"DB = other.db", "also set on line 2"},
                                 {"tls_key = key.pem", "needs tls_certificate"},
                                 {"tls_certificate = absent.pem\ntls_key = x", "No such file"},
                                 {"listen = \"[::1]:1\"", "remove the quotes"},
                                 {"stall_seconds =\u00A05", "no-break space"},
                                 {"stall_seconds 5", "KEY = VALUE"}};
    for (size_t i = 0; i < MD_COUNT(mistakes); i++) {
        write_file(in_folder("a.conf"), text_of("# settings\rdb = a.db\r\n\n%s\n", mistakes[i][0]));
        assert_contains(RUN(2, "a.conf:4: ", "check-config", "a.conf"), mistakes[i][1]);
    }
    RUN(2, "Is a directory", "check-config", ".");
    RUN(0, "is valid", "check-config", "--config", SOURCE_DIR "/etc/motiond.conf");
    check(mkdir(in_folder("etc"), 0700) == 0);
    write_file(in_folder("etc/a.conf"), "db = ../motiond.db\n");
    RUN(1, "another motiond", "serve", "--listen", "127.0.0.1:0", "--config", "etc/a.conf");
}

SCENARIO(a_newer_or_foreign_database_is_left_untouched)
{
    const char *cases[][2] = {{"PRAGMA user_version = 999", "version 999"},
                              {"PRAGMA application_id = 0", "another program"}};
    assert_int_equal(daemon_stop(SIGTERM), 0);
    for (size_t i = 0; i < MD_COUNT(cases); i++) {
        query(cases[i][0]);
        struct bytes before = read_file(in_folder("motiond.db"));
        RUN(1, cases[i][1], SERVE);
        RUN(1, cases[i][1], "token", "create", "a", "--role", "admin", OWN_DATABASE);
        struct bytes after = read_file(in_folder("motiond.db"));
        check(before.size == after.size && memcmp(before.data, after.data, before.size) == 0);
    }
}

static void reload(const char *settings, const char *logged)
{
    write_file(motiond.config, settings);
    kill(motiond.pid, SIGHUP);
    await_log(logged);
}

SCENARIO(a_reload_takes_all_or_nothing)
{
    const char *request = raw_post(DECISIONS, STATE);
    restart_with("");
    decide(1);
    reload("max_connections = 1\nhistory_days = 0\n", "test.conf:2: history_days");
    reload("max_connections = 1\nplain_http = yes\n",
           "test.conf:2: this change of plain_http needs a restart");
    assert_contains(send_raw(request), "HTTP/1.1 200");
    reload("max_connections = 1\n", "reloaded");
    assert_contains(send_raw(request), "HTTP/1.1 503");
    decide(1);
}

static void await_notice(int notices, const char *part)
{
    char text[256];
    ssize_t size;
    for (int i = 0; i < PATIENCE && (size = recv(notices, text, sizeof text, 0)) > 0; i++)
        if (memmem(text, (size_t)size, part, strlen(part)))
            return;
    fail_with("systemd was not told %s\n", part);
}

SCENARIO(systemd_is_told_each_state_and_the_journal_each_priority)
{
    struct sockaddr_un address = {AF_UNIX, ""};
    struct stat log;
    int notices = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    snprintf(address.sun_path, sizeof address.sun_path, "%s", in_folder("notify"));
    check(bind(notices, (struct sockaddr *)&address, sizeof address) == 0);
    setsockopt(notices, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENT_SECONDS},
               sizeof(struct timeval));
    check(stat(in_folder("log"), &log) == 0);
    motiond.environment =
        (const char *[]){text_of("NOTIFY_SOCKET=%s", address.sun_path), "WATCHDOG_USEC=400000",
                         text_of("JOURNAL_STREAM=%llu:%llu", (unsigned long long)log.st_dev,
                                 (unsigned long long)log.st_ino),
                         NULL};
    RUN(1, "motiond: cannot use", SERVE);
    check(recv(notices, &(char){0}, 1, MSG_DONTWAIT) < 0);
    restart_with("");
    await_notice(notices, "READY=1");
    await_notice(notices, "WATCHDOG=1");
    await_notice(notices, "WATCHDOG=1");
    write_file(motiond.config, "wrong");
    kill(motiond.pid, SIGHUP);
    await_notice(notices, "RELOADING=1");
    await_notice(notices, "READY=1");
    kill(motiond.pid, SIGTERM);
    await_notice(notices, "STOPPING=1");
    close(notices);
    assert_int_equal(daemon_stop(0), 0);
    assert_contains(daemon_log(), "<6>listening on");
    assert_contains(daemon_log(), "\n<3>the settings stay");
}

SCENARIO(a_passed_socket_keeps_clients_across_a_restart)
{
    motiond.listener = listen_on(INADDR_LOOPBACK);
    daemon_crash();
    decide(1);
    assert_int_equal(daemon_stop(SIGTERM), 0);
    int waiting = raw_open(raw_post(DECISIONS, STATE));
    daemon_start();
    assert_contains(raw_finish(waiting), "HTTP/1.1 200");
}

SCENARIO(a_stop_finishes_requests_and_history_and_jobs_run_again)
{
    int job = start_long_job();
    const char *request = raw_post("/v1/plans", plan_body(7, ""));
    size_t sent = strlen(request) - 10;
    int upload = raw_open(text_of("%.*s", (int)sent, request));
    decide(25);
    kill(motiond.pid, SIGTERM);
    await_log("stopping");
    expect_refusal(503, "stopping", send_text("POST", DECISIONS, STATE));
    raw_send(upload, request + sent);
    assert_contains(raw_finish(upload), "HTTP/1.1 201");
    assert_int_equal(daemon_stop(0), 0);
    assert_string_equal(query(DECISION_COUNT), "25");
    assert_string_equal(query("SELECT count(*) FROM jobs WHERE ended IS NULL"), "1");
    query("UPDATE job_log SET state = 'queued'");
    daemon_start();
    await_query(text_of("SELECT state FROM jobs WHERE id = %d", job), "running");
}

SCENARIO(a_stop_under_load_keeps_every_plan_that_was_answered)
{
    struct volley volleys[20];
    size_t answered = 0;
    for (size_t i = 0; i < MD_COUNT(volleys); i++)
        volleys[i] = volley_begin(1, "/v1/plans", plan_body(i, ""));
    answered += volley_end(volleys[0]);
    kill(motiond.pid, SIGTERM);
    for (size_t i = 1; i < MD_COUNT(volleys); i++)
        answered += volley_end(volleys[i]);
    assert_int_equal(daemon_stop(0), 0);
    check(answered > 0);
    assert_string_equal(query("SELECT count(*) FROM plans"), text_of("%zu", answered));
}
