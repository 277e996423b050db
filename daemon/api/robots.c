/* A fleet's robots as they are now, from memory. */
#include "api/fleet_routes.h"
#include "api/rows.h"
#include "live/fleet.h"
#include "util/clock.h"
#include "util/number.h"

enum { MOST_CORNERS = 64 }; /* of a route, so that a page stays quick to write on the loop */

static void write_run(struct buffer *out, const struct fleet *fleet, const struct run *run)
{
    const struct md_route *route = &run->route;
    put_whole(out, "run", run->id);
    put_fixed(out, "delay", md_route_lateness(route, &fleet->setup.rules));
    put_vec2(out, "goal", route->points[route->count - 1].position);
    put_open(out, "route", '[');
    for (size_t at = route->leg, corners = 0; corners < MOST_CORNERS; corners++) {
        put_vec2(out, NULL, route->points[at].position);
        if (at + 1 == route->count)
            break;
        at = route->points[at].next;
    }
    put_close(out, ']');
}

/* To the millisecond. All its digits would cost as much as the rest of a robot. */
static void put_unix_time(struct buffer *out, const char *key, double time)
{
    char text[NUMBER_BYTES];
    uint64_t milliseconds = (uint64_t)(md_max(time, 0) * 1000);
    char *point = format_digits(text, milliseconds / 1000);
    *format_digits(point, 1000 + milliseconds % 1000) = '\0';
    *point = '.'; /* in place of the leading 1 */
    put_raw(out, key, text);
}

static void write_robot(struct buffer *out, const struct fleet *fleet, const struct robot *robot,
                        double now)
{
    const struct md_motion *motion = &robot->mind.measured;
    put_open(out, NULL, '{');
    put_text(out, "robot", robot->name);
    put_vec2(out, "position", motion->position);
    put_vec2(out, "velocity", motion->velocity);
    if (fleet->setup.rules.drive == MD_DIFFERENTIAL)
        put_fixed(out, "heading", atan2(motion->heading.y, motion->heading.x));
    put_unix_time(out, "seen", robot->received);
    put_bool(out, "silent", fleet_is_silent(fleet, robot, now));
    if (robot->request)
        decision_write_status(out, &(struct named_decision){
                                       robot->decision, *robot->blocker ? robot->blocker : NULL});
    if (robot->run)
        write_run(out, fleet, robot->run);
    put_close(out, '}');
}

struct page {
    struct buffer *out;
    const struct fleet *fleet;
    double now; /* monotonic */
    const char *after, *last;
    int64_t room; /* below 0 if there are more */
};

static void add_to_page(void *object, void *context)
{
    const struct robot *robot = object;
    struct page *page = context;
    if (page->room < 0 || (page->after && strcmp(robot->name, page->after) <= 0) ||
        --page->room < 0)
        return;
    write_robot(page->out, page->fleet, robot, page->now);
    page->last = robot->name;
}

struct next api_list_robots(struct call *call)
{
    struct page page = {&call->reply,
                        fleet_find(&call->service->live, call->names[0], &call->error),
                        clock_seconds(CLOCK_MONOTONIC), .after = call_parameter(call, "after")};
    if (!page.fleet || !read_page_limit(call, &page.room))
        return refuse();
    put_open(page.out, NULL, '{');
    put_open(page.out, "robots", '[');
    table_each(&page.fleet->robots, add_to_page, &page);
    put_close(page.out, ']');
    if (page.room < 0)
        put_text(page.out, "next", page.last);
    put_close(page.out, '}');
    return reply(call, 200);
}

static struct robot *find_robot(struct call *call, struct fleet **fleet)
{
    *fleet = fleet_find(&call->service->live, call->names[0], &call->error);
    struct robot *robot = *fleet ? table_find(&(*fleet)->robots, call->names[1]) : NULL;
    if (*fleet && !robot)
        md_error_set(&call->error, MD_UNKNOWN, "fleet %s has no robot named %.128s", call->names[0],
                     call->names[1]);
    return robot;
}

struct next api_get_robot(struct call *call)
{
    struct fleet *fleet;
    const struct robot *robot = find_robot(call, &fleet);
    if (!robot)
        return refuse();
    write_robot(&call->reply, fleet, robot, clock_seconds(CLOCK_MONOTONIC));
    return reply(call, 200);
}

struct next api_delete_robot(struct call *call)
{
    struct fleet *fleet;
    struct robot *robot = find_robot(call, &fleet);
    if (!robot)
        return refuse();
    fleet_remove_robot(&call->service->live, fleet, robot);
    return reply(call, 204);
}
