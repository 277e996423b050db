/*
 * usage: robots PORT COUNT BATCH SECONDS SEED, with a token in $MOTIOND_TOKEN
 *
 * Robots of the fleet "default" on loopback, which follow their commands between random goals at
 * 20 Hz. Each BATCH of them has a connection, and a turn of its own within the period. It prints
 * how long they waited, as JSON. Any reply but a 200 ends the run as a failure.
 */
#include "base/random.h"
#include "base/vec2.h"
#include "util/buffer.h"
#include "util/clock.h"

#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum { RATE = 20, ROW = 50, SPACING = 4, GOAL_TICKS = 30 * RATE, WARMING_TICKS = RATE };

struct robot {
    struct md_vec2 home, position, velocity, goal;
    long goal_tick; /* when it is to get a new goal at the latest */
};

struct sender {
    int socket;
    long first, count; /* its robots */
    long due, sent, answered;
    double asked; /* when it sent; or, if its last reply held it up, when it should have */
    struct buffer reply;
};

static struct {
    const char *token;
    uint64_t random;
    struct robot *robots;
    struct sender *senders;
    long sender_count, ticks, wait_count, decisions;
    double start, *waits;
} run;

static double now(void)
{
    return clock_seconds(CLOCK_MONOTONIC) - run.start;
}

static double time_of_turn(long turn)
{
    return (double)turn / (double)(RATE * run.sender_count);
}

static void *allocate(long count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    if (!memory)
        err(1, "calloc");
    return memory;
}

static void write_state(struct buffer *body, long number, long tick)
{
    struct robot *robot = &run.robots[number];
    if (tick >= robot->goal_tick) {
        robot->goal = (struct md_vec2){robot->home.x + 20 * md_random(&run.random) - 10,
                                       robot->home.y + 20 * md_random(&run.random) - 10};
        robot->goal_tick = tick + GOAL_TICKS;
    }
    buffer_printf(body,
                  "{\"robot\":\"r%ld\",\"position\":[%.4f,%.4f],\"velocity\":[%.4f,%.4f],"
                  "\"goal\":[%.1f,%.1f]}",
                  number, robot->position.x, robot->position.y, robot->velocity.x,
                  robot->velocity.y, robot->goal.x, robot->goal.y);
}

static void ask(struct sender *sender, bool held_up)
{
    static struct buffer body, request;
    body.size = request.size = 0;
    for (long i = 0; i < sender->count; i++) {
        buffer_printf(&body, "%s", i ? "," : sender->count > 1 ? "{\"robots\":[" : "");
        write_state(&body, sender->first + i, sender->sent);
    }
    buffer_printf(&body, "%s", sender->count > 1 ? "]}" : "");
    buffer_printf(&request,
                  "POST /v1/fleets/default/decisions HTTP/1.1\r\nHost: localhost\r\n"
                  "Authorization: Bearer %s\r\nContent-Length: %zu\r\n\r\n",
                  run.token, body.size);
    buffer_append(&request, body.data, body.size);
    sender->asked =
        held_up ? time_of_turn(sender->sent * run.sender_count + (sender - run.senders)) : now();
    sender->sent++;
    if (write(sender->socket, request.data, request.size) != (ssize_t)request.size)
        err(1, "write");
}

/* The reply is searched and not parsed, so that one core can stand for thousands of robots. */
static void follow(const struct sender *sender, char *text)
{
    for (long i = 0; i < sender->count; i++) {
        struct robot *robot = &run.robots[sender->first + i];
        if (!(text = strstr(text, "\"velocity\":[")))
            errx(1, "a decision is missing");
        robot->velocity.x = strtod(strchr(text, '[') + 1, &text);
        robot->velocity.y = strtod(text + 1, &text);
        robot->position.x += robot->velocity.x / RATE;
        robot->position.y += robot->velocity.y / RATE;
        if (md_distance2(robot->position, robot->goal) < 0.05 * 0.05)
            robot->goal_tick = 0;
    }
    run.decisions += sender->count;
}

/* Returns whether the reply is now whole. */
static bool receive(struct sender *sender)
{
    struct buffer *reply = &sender->reply;
    size_t room = 512 * (size_t)(1 + sender->count);
    char *end = buffer_reserve(reply, room + 1);
    ssize_t size = end ? read(sender->socket, end, room) : 0;
    if (size <= 0)
        errx(1, "a connection was closed");
    reply->size += (size_t)size;
    end[size] = '\0';
    char *length = strstr(reply->data, "Content-Length:"), *body = strstr(reply->data, "\r\n\r\n");
    if (!length || !body || end + size < body + 4 + strtoul(strchr(length, ':') + 1, NULL, 10))
        return false;
    if (strncmp(reply->data, "HTTP/1.1 200", 12) != 0)
        errx(1, "%s", reply->data);
    if (sender->answered++ >= WARMING_TICKS)
        run.waits[run.wait_count++] = now() - sender->asked;
    follow(sender, body);
    reply->size = 0;
    return true;
}

static void drive(int events)
{
    long turns = run.ticks * run.sender_count;
    for (long turn = 0, answered = 0; answered < turns;) {
        for (; turn < turns && time_of_turn(turn) <= now(); turn++) {
            struct sender *sender = &run.senders[turn % run.sender_count];
            if (sender->due++ == sender->answered)
                ask(sender, false);
        }
        struct epoll_event ready[64];
        double rest = turn < turns ? fmax(0, time_of_turn(turn) - now()) : 0.1;
        int count =
            epoll_pwait2(events, ready, 64, &(struct timespec){0, (long)(1e9 * rest)}, NULL);
        for (int i = 0; i < count; i++) {
            struct sender *sender = ready[i].data.ptr;
            if (!receive(sender))
                continue;
            answered++;
            if (sender->due > sender->sent)
                ask(sender, true);
        }
    }
}

static void join(struct sender *sender, in_port_t port, int events)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    for (long i = sender->first; i < sender->first + sender->count; i++) {
        long row = i / ROW, column = i % ROW;
        run.robots[i].home = run.robots[i].position =
            (struct md_vec2){SPACING * (double)column, SPACING * (double)row};
    }
    sender->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(sender->socket, (struct sockaddr *)&address, sizeof address) != 0 ||
        setsockopt(sender->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0 ||
        epoll_ctl(events, EPOLL_CTL_ADD, sender->socket,
                  &(struct epoll_event){EPOLLIN, {.ptr = sender}}) != 0)
        err(1, "connect");
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int count, char **arguments)
{
    enum { PORT = 1, COUNT, BATCH, SECONDS, SEED, ARGUMENTS };
    long given[ARGUMENTS] = {0};
    struct rlimit files = {0};
    for (int i = 1; i < count && i < ARGUMENTS; i++)
        given[i] = strtol(arguments[i], NULL, 10);
    run.token = getenv("MOTIOND_TOKEN");
    if (!run.token || given[BATCH] < 1 || given[COUNT] < given[BATCH] || given[SECONDS] < 2)
        errx(2, "usage: robots PORT COUNT BATCH SECONDS SEED, with a token in $MOTIOND_TOKEN");
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    run.random = (uint64_t)given[SEED];
    run.sender_count = given[COUNT] / given[BATCH];
    run.ticks = RATE * given[SECONDS];
    run.robots = allocate(given[COUNT], sizeof *run.robots);
    run.senders = allocate(run.sender_count, sizeof *run.senders);
    run.waits = allocate(run.sender_count * run.ticks, sizeof *run.waits);
    int events = epoll_create1(0);
    for (long i = 0; i < run.sender_count; i++) {
        run.senders[i] = (struct sender){.first = i * given[BATCH], .count = given[BATCH]};
        join(&run.senders[i], (in_port_t)given[PORT], events);
    }
    run.start = clock_seconds(CLOCK_MONOTONIC);
    drive(events);
    double seconds = now();
    qsort(run.waits, (size_t)run.wait_count, sizeof *run.waits, compare);
    printf("{\"decisions\": %ld, \"seconds\": %g, \"median\": %g, \"p99\": %g, \"worst\": %g}\n",
           run.decisions, seconds, run.waits[run.wait_count / 2],
           run.waits[run.wait_count * 99 / 100], run.waits[run.wait_count - 1]);
    return 0;
}
