/*
 * usage: robots PORT COUNT SECONDS, with a robot's token in $MOTIOND_TOKEN
 *
 * Robots of the fleet "default" on loopback, at 20 Hz, each on a connection of its own. They follow
 * their commands between random goals. Any reply but a 200 ends the run as a failure.
 */
#include "base/random.h"
#include "base/scalar.h"
#include "base/vec2.h"
#include "util/clock.h"

#include <err.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RATE = 20, SHIFTS = 10, ROW = 25, SPACING = 4, GOAL_TICKS = 30 * RATE, MOST_MS = 1000 };

struct robot {
    int socket;
    struct md_vec2 home, position, velocity, goal;
    long goal_tick; /* when it is to get a new goal at the latest */
};

static uint64_t random_state = 1;
static long decisions, arrivals, waits_by_ms[MOST_MS + 1];

static void join(struct robot *robot, long number, in_port_t port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    long row = number / ROW, column = number % ROW;
    robot->home = robot->position =
        (struct md_vec2){SPACING * (double)column, SPACING * (double)row};
    robot->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(robot->socket, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "connect");
}

static void ask(struct robot *robot, long number, long tick, const char *token)
{
    char body[256], request[512];
    if (tick >= robot->goal_tick) {
        robot->goal = (struct md_vec2){robot->home.x + 20 * md_random(&random_state) - 10,
                                       robot->home.y + 20 * md_random(&random_state) - 10};
        robot->goal_tick = tick + GOAL_TICKS;
    }
    int size = snprintf(body, sizeof body,
                        "{\"robot\":\"r%ld\",\"position\":[%.4f,%.4f],\"velocity\":[%.4f,%.4f],"
                        "\"goal\":[%.1f,%.1f]}",
                        number, robot->position.x, robot->position.y, robot->velocity.x,
                        robot->velocity.y, robot->goal.x, robot->goal.y);
    size = snprintf(request, sizeof request,
                    "POST /v1/fleets/default/decisions HTTP/1.1\r\nHost: localhost\r\n"
                    "Authorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
                    token, size, body);
    if (write(robot->socket, request, (size_t)size) != size)
        err(1, "write");
}

static void follow(struct robot *robot)
{
    char reply[2048], *velocity;
    size_t size = 0;
    for (const char *length = NULL, *body = NULL;
         !body || !length || strlen(body + 4) < strtoul(length + 15, NULL, 10);) {
        ssize_t more = read(robot->socket, reply + size, sizeof reply - 1 - size);
        if (more <= 0)
            errx(1, "a connection was closed");
        reply[size += (size_t)more] = '\0';
        length = strstr(reply, "Content-Length:");
        body = strstr(reply, "\r\n\r\n");
    }
    if (strncmp(reply, "HTTP/1.1 200", 12) != 0 || !(velocity = strstr(reply, "\"velocity\":[")))
        errx(1, "%s", reply);
    robot->velocity.x = strtod(strchr(velocity, '[') + 1, &velocity);
    robot->velocity.y = strtod(velocity + 1, NULL);
    robot->position.x += robot->velocity.x / RATE;
    robot->position.y += robot->velocity.y / RATE;
    decisions++;
    if (strstr(reply, "\"status\":\"arrived\"")) {
        robot->goal_tick = 0;
        arrivals++;
    }
}

/* In whole milliseconds, rounded up. */
static int wait_at(double share)
{
    int ms = 0;
    for (long seen = waits_by_ms[0]; (double)seen < share * (double)decisions;)
        seen += waits_by_ms[++ms];
    return ms + 1;
}

int main(int count, char **arguments)
{
    const char *token = getenv("MOTIOND_TOKEN");
    if (count != 4 || !token)
        errx(2, "usage: robots PORT COUNT SECONDS, with a token in $MOTIOND_TOKEN");
    long fleet = strtol(arguments[2], NULL, 10), ticks = RATE * strtol(arguments[3], NULL, 10);
    struct robot *robots = calloc((size_t)fleet, sizeof *robots);
    if (!robots)
        err(1, "calloc");
    for (long i = 0; i < fleet; i++)
        join(&robots[i], i, (in_port_t)strtol(arguments[1], NULL, 10));
    double start = clock_seconds(CLOCK_MONOTONIC);
    for (long slot = 0; slot < ticks * SHIFTS; slot++) { /* a tenth of the robots asks at once */
        double early = start + (double)slot / (RATE * SHIFTS) - clock_seconds(CLOCK_MONOTONIC);
        if (early > 0)
            usleep((useconds_t)(1e6 * early));
        double asked = clock_seconds(CLOCK_MONOTONIC);
        for (long i = slot % SHIFTS; i < fleet; i += SHIFTS)
            ask(&robots[i], i, slot / SHIFTS, token);
        for (long i = slot % SHIFTS; i < fleet; i += SHIFTS) {
            follow(&robots[i]);
            waits_by_ms[(int)md_min(1000 * (clock_seconds(CLOCK_MONOTONIC) - asked), MOST_MS)]++;
        }
    }
    printf(
        "%ld decisions in %.0f s, and %ld arrivals; waits: median %d ms, 99%% %d ms, worst %d ms\n",
        decisions, clock_seconds(CLOCK_MONOTONIC) - start, arrivals, wait_at(0.5), wait_at(0.99),
        wait_at(1));
    free(robots);
    return 0;
}
