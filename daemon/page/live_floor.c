/* A fleet's floor as it is now. The loop only copies the robots, and another thread draws them. */
#include "live/fleet.h"
#include "page/plots.h"
#include "page/routes.h"
#include "util/clock.h"

enum { MOST_CORNERS = 256, MOST_CORNERS_IN_ALL = 32768 };

struct snapshot {
    struct floor_request request;
    struct scene scene;
    struct floor_robot *robots;
    struct polyline *routes;
    struct md_vec2 *corners; /* the next that is free */
    size_t corners_each;

    const struct fleet *fleet; /* these hold only on the loop */
    struct md_arena *arena;
    const char *chosen;
    double now;
    bool failed;
};

static struct polyline copy_route(struct snapshot *snapshot, const struct robot *robot, size_t most)
{
    const struct md_route *route = &robot->run->route;
    struct md_vec2 *corners = snapshot->corners;
    size_t count = 0;
    corners[count++] = route->points[route->leg].position;
    for (size_t at = route->leg; count < most && at + 1 < route->count;) {
        at = route->points[at].next;
        corners[count++] = route->points[at].position;
    }
    snapshot->corners += count;
    return (struct polyline){count, corners};
}

static void copy_robot(void *object, void *context)
{
    const struct robot *robot = object;
    struct snapshot *snapshot = context;
    const struct md_motion *motion = &robot->mind.measured;
    const struct md_decision *decision = &robot->decision;
    size_t index = snapshot->scene.robot_count++;
    struct floor_robot *copy = &snapshot->robots[index];
    *copy = (struct floor_robot){
        md_arena_text(snapshot->arena, robot->name),
        motion->position,
        snapshot->fleet->setup.rules.drive == MD_DIFFERENTIAL ? motion->heading : motion->velocity,
        decision->behavior,
        .blocked = decision->progress == MD_BLOCKED,
        .shielded = decision->shielded,
        .silent = fleet_is_silent(snapshot->fleet, robot, snapshot->now),
        .chosen = snapshot->chosen && strcmp(snapshot->chosen, robot->name) == 0,
        .has_sighting = decision->progress == MD_BLOCKED,
        .sighting = decision->blocker.position};
    if (robot->run && !robot->run->route.arrived)
        snapshot->routes[index] =
            copy_route(snapshot, robot, copy->chosen ? MOST_CORNERS : snapshot->corners_each);
    snapshot->failed = snapshot->failed || !copy->name;
}

static struct next draw(struct call *call)
{
    struct snapshot *snapshot = call->state;
    if (snapshot->request.map && !load_map(call, call->names[0], &snapshot->scene))
        return refuse();
    plot_floor(&snapshot->request.figure, &snapshot->scene, snapshot->request.view);
    return reply_with_figure(call, &snapshot->request.figure, "The floor, with its robots now");
}

struct next page_live_floor(struct call *call)
{
    struct snapshot *snapshot = call_new_state(call, sizeof *snapshot);
    if (!snapshot || !read_floor_request(call, &snapshot->request) ||
        !(snapshot->fleet = fleet_find(&call->service->live, call->names[0], &call->error)))
        return refuse();
    size_t count = snapshot->fleet->robots.count;
    snapshot->corners_each =
        (size_t)md_clamp(MOST_CORNERS_IN_ALL / (double)(count + 1), 2, MOST_CORNERS);
    snapshot->corners = md_arena_take(
        &call->arena, (count * snapshot->corners_each + MOST_CORNERS) * sizeof *snapshot->corners);
    snapshot->scene.robots = snapshot->robots = MD_NEW(&call->arena, struct floor_robot, count);
    snapshot->scene.routes_ahead = snapshot->routes = MD_NEW(&call->arena, struct polyline, count);
    snapshot->scene.radius = snapshot->fleet->setup.rules.radius;
    snapshot->arena = &call->arena;
    snapshot->chosen = call_parameter(call, "robot");
    snapshot->now = clock_seconds(CLOCK_MONOTONIC);
    snapshot->failed = !snapshot->corners || !snapshot->robots || !snapshot->routes;
    if (!snapshot->failed)
        table_each(&snapshot->fleet->robots, copy_robot, snapshot);
    if (snapshot->failed) {
        (void)md_fail_memory(&call->error);
        return refuse();
    }
    return then(snapshot->request.map ? ON_PLANNER : ON_WORKER, draw);
}
