#include "public/errors.h"

#include "base/scalar.h"
#include "behavior/decide.h"
#include "behavior/limits.h"
#include "train/built_in.h"

#include <stdlib.h>
#include <string.h>

struct robot {
    struct md_robot mind;
    struct md_route route; /* it has no points if there is none */
};

struct motiond_fleet {
    struct md_rules rules;
    struct md_crowd crowd;
    struct md_arena floor_arena, policy_arena;
    struct md_floor floor;
    struct md_neighbor *room;
    struct md_policy policy;
    struct md_object sensed[MD_MOST_SENSED_OBSTACLES];
    double time; /* of the last decision, or minus infinity */
    size_t count;
    struct robot robots[];
};

static struct md_vec2 vector_at(const double *numbers)
{
    return (struct md_vec2){numbers[0], numbers[1]};
}

static bool check_count(size_t count, size_t most, const char *what, struct md_error *error)
{
    return count <= most || md_fail(error, MD_TOO_LARGE, "there may be at most %zu %s", most, what);
}

/* The numbers belong to `what` of that index. */
static bool check_numbers(const double *numbers, size_t count, double most, const char *what,
                          size_t index, struct md_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(numbers[i]) <= most))
            return md_fail(error, MD_MALFORMED, "%s %zu has %g, which is not within %g of 0", what,
                           index, numbers[i], most);
    return true;
}

static bool take_settings(struct md_rules *rules, enum motiond_drive drive,
                          const struct motiond_setting *settings, struct md_error *error)
{
    *rules = md_default_rules;
    rules->drive = drive == MOTIOND_DIFFERENTIAL ? MD_DIFFERENTIAL : MD_HOLONOMIC;
    for (; settings && settings->name; settings++) {
        const struct md_rule_range *range = md_rule_ranges;
        while (range->name && strcmp(range->name, settings->name) != 0)
            range++;
        if (!range->name)
            return md_fail(error, MD_MALFORMED, "%.60s is an unknown setting", settings->name);
        memcpy((char *)rules + range->offset, &settings->value, sizeof(double));
    }
    return md_rules_check(rules, error);
}

struct motiond_fleet *motiond_fleet_new(size_t robots, enum motiond_drive drive,
                                        const struct motiond_setting *settings,
                                        struct motiond_error *error)
{
    struct md_error own;
    struct md_rules rules;
    struct motiond_fleet *fleet = NULL;
    if (!check_count(robots, MD_MOST_ROBOTS, "robots", &own) ||
        !take_settings(&rules, drive, settings, &own) ||
        !((fleet = calloc(1, sizeof *fleet + robots * sizeof *fleet->robots)) ||
          md_fail_memory(&own))) {
        md_publish_error(&own, error);
        return NULL;
    }
    fleet->rules = rules;
    fleet->count = robots;
    fleet->time = -INFINITY;
    md_crowd_set_rules(&fleet->crowd, &fleet->rules);
    if (motiond_fleet_set_walls(fleet, NULL, 0, error) &&
        motiond_fleet_use_policy(fleet, "default", error))
        return fleet;
    motiond_fleet_free(fleet);
    return NULL;
}

void motiond_fleet_free(struct motiond_fleet *fleet)
{
    if (!fleet)
        return;
    for (size_t i = 0; i < fleet->count; i++)
        free(fleet->robots[i].route.points);
    md_arena_free(&fleet->floor_arena);
    md_arena_free(&fleet->policy_arena);
    free(fleet);
}

static bool use_policy(struct motiond_fleet *fleet, const struct md_built_in *source,
                       struct motiond_error *error)
{
    struct md_error own;
    struct md_arena arena = {0};
    struct md_policy policy;
    if (!md_built_in_load(source, &arena, &policy, &own)) {
        md_arena_free(&arena);
        return md_publish_error(&own, error);
    }
    md_arena_free(&fleet->policy_arena);
    fleet->policy_arena = arena;
    fleet->policy = policy;
    for (size_t i = 0; i < fleet->count; i++)
        md_robot_restart(&fleet->robots[i].mind);
    return true;
}

bool motiond_fleet_use_onnx(struct motiond_fleet *fleet, const void *onnx, size_t size,
                            struct motiond_error *error)
{
    return use_policy(fleet, &(struct md_built_in){.onnx = {onnx, size}}, error);
}

bool motiond_fleet_use_policy(struct motiond_fleet *fleet, const char *name,
                              struct motiond_error *error)
{
    struct md_error own;
    const struct md_built_in *built_in = md_built_in_find(name);
    if (built_in)
        return use_policy(fleet, built_in, error);
    md_error_set(&own, MD_MALFORMED, "no policy named %.60s is built in", name);
    return md_publish_error(&own, error);
}

static bool build_floor(const double *ends, size_t count, struct md_arena *arena,
                        struct md_floor *floor, struct md_error *error)
{
    struct md_object *walls = MD_NEW(arena, struct md_object, count);
    if (!walls)
        return md_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (!check_numbers(ends + 4 * i, 4, MD_MOST_COORDINATE, "wall", i, error))
            return false;
        walls[i] =
            (struct md_object){.from = vector_at(ends + 4 * i), .to = vector_at(ends + 4 * i + 2)};
    }
    return md_floor_build((struct md_objects){count, walls}, (struct md_objects){0}, arena, floor,
                          error);
}

bool motiond_fleet_set_walls(struct motiond_fleet *fleet, const double *walls, size_t count,
                             struct motiond_error *error)
{
    struct md_error own;
    struct md_arena arena = {0};
    struct md_floor floor;
    struct md_neighbor *room = NULL;
    if (!check_count(count, MD_MOST_WALLS, "walls", &own) ||
        !build_floor(walls, count, &arena, &floor, &own) ||
        !((room = MD_NEW(&arena, struct md_neighbor,
                         count + fleet->count + MD_MOST_SENSED_OBSTACLES)) ||
          md_fail_memory(&own))) {
        md_arena_free(&arena);
        return md_publish_error(&own, error);
    }
    md_arena_free(&fleet->floor_arena);
    fleet->floor_arena = arena;
    fleet->floor = floor;
    fleet->room = room;
    return true;
}

static bool build_route(const double *points, size_t count, double speed, struct md_route *route,
                        struct md_error *error)
{
    *route = (struct md_route){.count = count, .speed = speed};
    if (!count)
        return true;
    if (count < 2 || !(speed >= 0))
        return md_fail(error, MD_MALFORMED,
                       "a route has two points or more, and a speed from 0 up");
    for (size_t i = 0; i < count; i++)
        if (!check_numbers(points + 2 * i, 2, MD_MOST_COORDINATE, "point", i, error))
            return false;
    route->points = calloc(count, sizeof *route->points);
    if (!route->points)
        return md_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        route->points[i].position = vector_at(points + 2 * i);
    md_route_measure(route);
    return true;
}

bool motiond_fleet_set_route(struct motiond_fleet *fleet, size_t robot, const double *points,
                             size_t count, double speed, struct motiond_error *error)
{
    struct md_error own;
    struct md_route route;
    if (!(robot < fleet->count || md_fail(&own, MD_MALFORMED, "there is no robot %zu", robot)) ||
        !check_count(count, MD_MOST_ROUTE_POINTS, "points in a route", &own) ||
        !build_route(points, count, speed, &route, &own))
        return md_publish_error(&own, error);
    free(fleet->robots[robot].route.points);
    fleet->robots[robot].route = route;
    md_robot_restart(&fleet->robots[robot].mind);
    return true;
}

static bool check_states(const struct motiond_fleet *fleet, double time,
                         const struct motiond_state *states, struct md_error *error)
{
    if (!(time > fleet->time && isfinite(time)))
        return md_fail(error, MD_MALFORMED, "the time is %g, and must be after %g", time,
                       fleet->time);
    for (size_t i = 0; i < fleet->count; i++)
        if (!check_numbers(states[i].position, 2, MD_MOST_COORDINATE, "robot", i, error) ||
            !check_numbers(states[i].velocity, 2, MD_MOST_SPEED, "robot", i, error) ||
            !check_numbers(&states[i].heading, 1, MD_MOST_HEADING, "robot", i, error))
            return false;
    return true;
}

static bool take_obstacles(const struct motiond_obstacle *obstacles, size_t count,
                           struct md_object *sensed, struct md_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const struct motiond_obstacle *obstacle = &obstacles[i];
        if (!check_numbers(obstacle->position, 2, MD_MOST_COORDINATE, "obstacle", i, error) ||
            !check_numbers(obstacle->velocity, 2, MD_MOST_SPEED, "obstacle", i, error))
            return false;
        if (!(obstacle->radius >= 0 && obstacle->radius <= MD_MOST_COORDINATE))
            return md_fail(error, MD_MALFORMED, "obstacle %zu has a radius of %g", i,
                           obstacle->radius);
        sensed[i] = md_disc(vector_at(obstacle->position), obstacle->radius);
        sensed[i].velocity = vector_at(obstacle->velocity);
    }
    return true;
}

static struct motiond_command command_for(const struct motiond_fleet *fleet,
                                          const struct md_world *world, struct robot *robot)
{
    struct md_decision decision =
        md_decide(world, &(struct md_question){.robot = &robot->mind,
                                               .route = robot->route.count ? &robot->route : NULL,
                                               .policy = &fleet->policy});
    md_control twist = fleet->rules.drive == MD_DIFFERENTIAL ? decision.control : (md_control){0};
    struct motiond_command command = {.velocity = {decision.velocity.x, decision.velocity.y},
                                      .twist = {twist.x, twist.y},
                                      .valid_for = md_valid_for(&fleet->rules),
                                      .shielded = decision.shielded};
    strncpy(command.status, md_progress_name(decision.progress), sizeof command.status - 1);
    strncpy(command.behavior, md_behavior_name(decision.behavior).text,
            sizeof command.behavior - 1);
    return command;
}

bool motiond_fleet_decide(struct motiond_fleet *fleet, double time,
                          const struct motiond_state *states,
                          const struct motiond_obstacle *obstacles, size_t obstacle_count,
                          struct motiond_command *commands, struct motiond_error *error)
{
    struct md_error own;
    if (!check_states(fleet, time, states, &own) ||
        !check_count(obstacle_count, MD_MOST_SENSED_OBSTACLES, "obstacles", &own) ||
        !take_obstacles(obstacles, obstacle_count, fleet->sensed, &own))
        return md_publish_error(&own, error);
    double elapsed = md_elapsed(&fleet->rules, time - fleet->time);
    fleet->time = time;
    for (size_t i = 0; i < fleet->count; i++)
        md_robot_report(&fleet->robots[i].mind, &fleet->rules, &fleet->crowd,
                        &(struct md_state){vector_at(states[i].position),
                                           vector_at(states[i].velocity), states[i].heading, time,
                                           elapsed});
    struct md_world world = {
        &fleet->rules, &fleet->floor, &fleet->crowd, {obstacle_count, fleet->sensed}, fleet->room};
    for (size_t i = 0; i < fleet->count; i++)
        commands[i] = command_for(fleet, &world, &fleet->robots[i]);
    return true;
}
