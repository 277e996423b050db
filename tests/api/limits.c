/* Many clients, slow ones, and those that leave. */
#include "api/workload.h"

#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define OK "HTTP/1.1 200"

static int *open_many(size_t count, const char *text)
{
    struct rlimit files;
    check(getrlimit(RLIMIT_NOFILE, &files) == 0);
    files.rlim_cur = files.rlim_max;
    check(setrlimit(RLIMIT_NOFILE, &files) == 0);
    int *links = allocate(count, sizeof *links);
    for (size_t i = 0; i < count; i++)
        links[i] = raw_open(text);
    return links;
}

/* Connections are accepted in order, so the daemon has all earlier ones once this is answered. */
static void await_accepted(void)
{
    assert_contains(send_raw(raw_post(DECISIONS, STATE)), OK);
}

SCENARIO(requests_that_are_ready_at_once_are_all_answered)
{
    const size_t counts[] = {128, 256, 2000};
    const char *request = raw_post(DECISIONS, STATE);
    for (size_t round = 0; round < MD_COUNT(counts); round++) {
        int *links = open_many(counts[round], "");
        await_accepted();
        daemon_freeze();
        for (size_t i = 0; i < counts[round]; i++)
            raw_send(links[i], request);
        kill(motiond.pid, SIGCONT);
        for (size_t i = 0; i < counts[round]; i++)
            assert_contains(raw_finish(links[i]), OK);
    }
}

SCENARIO(a_connection_past_the_limit_is_told_so)
{
    restart_with("max_connections = 4\n");
    decide(1);
    daemon_freeze();
    int *silent = open_many(3, ""), surplus = raw_open(raw_post(DECISIONS, STATE));
    kill(motiond.pid, SIGCONT);
    assert_contains(raw_finish(surplus), "all 4 connections are in use");
    write_file(motiond.config, "max_connections = 4\nstall_seconds = 1\n");
    kill(motiond.pid, SIGHUP);
    for (int i = 0; i < 3; i++)
        assert_string_equal(raw_finish(silent[i]), "");
    decide(1);
    await_accepted();
}

/* Sends a byte now and then, so that the connection is never idle, until there is a reply. */
static const char *drip(int link)
{
    for (int i = 0; i < PATIENCE && !poll(&(struct pollfd){link, POLLIN, 0}, 1, 10); i++)
        send(link, " ", 1, MSG_NOSIGNAL);
    char reply[1024] = "";
    check(recv(link, reply, sizeof reply - 1, 0) > 0);
    close(link);
    return text_of("%s", reply);
}

SCENARIO(slow_clients_are_dropped_and_idle_ones_are_not)
{
    restart_with("stall_seconds = 1\n");
    const char *plan =
        text_at(expect(201, send_text("POST", "/v1/plans", plan_body(99000, ""))), "id");
    int idle = raw_open(""),
        deaf = raw_open(text_of(
            "GET /v1/plans/%s?period=0.00001&format=csv HTTP/1.1\r\nHost: localhost\r\n\r\n",
            plan));
    check(poll(&(struct pollfd){deaf, POLLIN, 0}, 1, 1000 * PATIENT_SECONDS) == 1);
    const char *starts[] = {"GET /healthz HTTP/1.1\r\nAccept: ",
                            "POST " DECISIONS " HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n"};
    for (size_t i = 0; i < MD_COUNT(starts); i++) {
        const char *reply = drip(raw_open(starts[i]));
        assert_contains(reply, "HTTP/1.1 503");
        assert_contains(reply, "too slowly");
    }
    for (int i = 0; i < PATIENCE && send(deaf, " ", 1, MSG_NOSIGNAL) == 1; i++)
        pause_briefly();
    check(errno == EPIPE || errno == ECONNRESET);
    close(deaf);
    raw_send(idle, raw_post(DECISIONS, STATE));
    assert_contains(raw_finish(idle), OK);
}

static size_t count_sockets(void)
{
    glob_t files;
    size_t count = 0;
    check(glob(text_of("/proc/%d/fd/*", motiond.pid), 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char target[8] = "";
        count += readlink(files.gl_pathv[i], target, sizeof target - 1) > 0 &&
                 strcmp(target, "socket:") == 0;
    }
    globfree(&files);
    return count;
}

SCENARIO(clients_may_leave_at_any_point)
{
    restart_with("stall_seconds = 1\n");
    decide(1);
    size_t sockets = count_sockets();
    for (size_t i = 0; i < 60; i++) {
        const char *request =
            raw_post("/v1/plans", plan_body(i, repeated(' ', i % 2 ? 100000 : 0)));
        size_t lengths[] = {30, strlen(request) - 10, strlen(request)};
        int link = raw_open(text_of("%.*s", (int)lengths[i % 3], request));
        if (i % 5 == 0) /* a reset, and not an orderly close */
            setsockopt(link, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        close(link);
        decide(1);
    }
    for (int i = 0; i < PATIENCE && count_sockets() > sockets; i++)
        pause_briefly();
    assert_int_equal(count_sockets(), sockets);
    assert_between(strtod(query("SELECT count(*) FROM plans"), NULL), 0, 20);
}

static const char *large_decision(void)
{
    return text_of("%s" STATE, repeated(' ', 100000));
}

/* While the disk hangs, every plan waits for the writer, however fast the machine is. */
SCENARIO(a_flood_of_plans_is_refused_and_decisions_go_on)
{
    enum { FLOOD = 1100, QUEUE = 1024 };
    restart_with_shim();
    expect(201, send_text("PUT", "/v1/fleets/first", FLEET));
    set_fault("hang", 1);
    int *links = open_many(FLOOD, ""),
        durable = raw_open("DELETE /v1/fleets/first HTTP/1.1\r\nConnection: close\r\n\r\n");
    await_accepted();
    for (size_t i = 0; i < FLOOD; i++)
        raw_send(links[i], raw_post("/v1/plans", plan_body(i, "")));
    struct pollfd *replies = allocate(FLOOD, sizeof *replies);
    for (size_t i = 0; i < FLOOD; i++)
        replies[i] = (struct pollfd){links[i], POLLIN, 0};
    for (int i = 0; i < PATIENCE && poll(replies, FLOOD, 0) < FLOOD - QUEUE; i++, pause_briefly())
        expect(200, send_text("POST", DECISIONS, i % 50 ? STATE : large_decision()));
    set_fault("hang", 0);
    size_t stored = 0;
    for (size_t i = 0; i < FLOOD; i++) {
        const char *reply = raw_finish(links[i]);
        stored += strstr(reply, "HTTP/1.1 201") != NULL;
        check(strstr(reply, "HTTP/1.1 201") || strstr(reply, "1024 requests are waiting"));
    }
    assert_contains(raw_finish(durable), "HTTP/1.1 204");
    assert_between((double)stored, 1, QUEUE);
    assert_string_equal(query("SELECT count(*) FROM plans"), text_of("%zu", stored));
}

SCENARIO(a_flood_of_uploads_is_refused_and_decisions_go_on)
{
    enum { UPLOADS = 17, SIZE = 31 << 20 };
    restart_with("stall_seconds = 120\n");
    const char *part = repeated(' ', SIZE);
    int *links = open_many(UPLOADS, "POST /v1/plans HTTP/1.1\r\nContent-Length: 33000000\r\n\r\n");
    int earlier = raw_open(
        "GET /v1/plans HTTP/1.1\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
    await_accepted();
    for (size_t i = 0; i < UPLOADS - 1; i++)
        raw_send(links[i], part);
    raw_send(links[UPLOADS - 1], part + SIZE - (16 << 20)); /* which makes 512 MiB */
    for (int i = 0; i < PATIENCE && send_text("GET", "/v1/fleets", NULL).status == 200; i++)
        pause_briefly();
    expect_refusal(503, "too many large", send_text("POST", "/v1/plans", plan_body(1, "")));
    expect(200, send_text("GET", "/metrics", NULL));
    raw_send(earlier, "0\r\n\r\n");
    assert_contains(raw_finish(earlier), "too many large");
    decide(1);
    expect(200, send_text("POST", DECISIONS, large_decision()));
    for (size_t i = 0; i < UPLOADS; i++)
        close(links[i]);
    for (int i = 0; i < PATIENCE && send_text("GET", "/v1/fleets", NULL).status == 503; i++)
        pause_briefly();
    expect(201, send_text("POST", "/v1/plans", plan_body(1, "")));
}
