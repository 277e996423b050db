#include "plot/simulation.h"

#include "plot/floor.h"

enum { MOST_TRAIL_POINTS = 400000, FLOOR_HEIGHT = 560 };

struct film {
    struct md_simulation *simulation;
    size_t worst;
    struct trace timeline, *trails;
};

static double lateness(const struct md_simulated *robot)
{
    return robot->route.count ? robot->arrival - robot->route.points[0].left / robot->route.speed
                              : 0;
}

/* The one that was too close for longest, or else the latest. */
static size_t find_worst(const struct md_simulation *simulation)
{
    const struct md_simulated *robots = simulation->robots;
    size_t worst = 0;
    for (size_t i = 1; i < simulation->scenario->robot_count; i++)
        if (robots[i].close_steps != robots[worst].close_steps
                ? robots[i].close_steps > robots[worst].close_steps
                : lateness(&robots[i]) > lateness(&robots[worst]))
            worst = i;
    return worst;
}

static void add_moment(struct trace *trace, const struct md_simulation *simulation, size_t robot)
{
    const struct md_decision *decision = &simulation->robots[robot].decision;
    trace->moments[trace->count++] = (struct moment){
        .seconds = (double)(simulation->step - 1) * simulation->scenario->rules.period,
        .position = simulation->robots[robot].motion.position,
        .speed = md_norm2(decision->velocity),
        .clearance = isfinite(decision->nearest.gap) ? decision->nearest.gap : NAN,
        .tracking_error = decision->off_course,
        .behavior = decision->behavior,
        .shielded = decision->shielded,
        .blocked = decision->progress == MD_BLOCKED};
}

/* A simulation repeats exactly. So a first one tells how long it is, and which robot to follow. */
static bool record(const struct md_scenario *scenario, const struct md_policy *policy,
                   struct md_arena *arena, struct film *film, struct md_error *error)
{
    struct md_simulation *first = md_simulation_start(scenario, 0, arena, error);
    if (!first || !(film->simulation = md_simulation_start(scenario, 0, arena, error)))
        return false;
    while (md_simulation_step(first, policy))
        continue;
    size_t robots = scenario->robot_count, steps = first->step;
    size_t stride = steps * robots / MOST_TRAIL_POINTS + 1, room = steps / stride + 2;
    struct moment *moments = MD_NEW(arena, struct moment, steps + robots * room);
    if (!moments || !(film->trails = MD_NEW(arena, struct trace, robots)))
        return md_fail_memory(error);
    film->worst = find_worst(first);
    film->timeline.moments = moments;
    for (size_t i = 0; i < robots; i++)
        film->trails[i].moments = moments + steps + i * room;
    for (size_t step = 0; step < steps; step++) {
        md_simulation_step(film->simulation, policy);
        if (step <= first->robots[film->worst].steps)
            add_moment(&film->timeline, film->simulation, film->worst);
        for (size_t i = 0; i < robots && (step % stride == 0 || step + 1 == steps); i++)
            add_moment(&film->trails[i], film->simulation, i);
    }
    return true;
}

static bool draw_floor(struct figure *figure, const struct film *film, const char *const *names,
                       struct md_arena *arena, struct md_error *error)
{
    const struct md_scenario *scenario = film->simulation->scenario;
    size_t count = scenario->robot_count;
    struct floor_robot *robots = MD_NEW(arena, struct floor_robot, count);
    struct polyline *routes = MD_NEW(arena, struct polyline, count);
    struct md_object *movers = MD_NEW(arena, struct md_object, scenario->movers.count);
    if (!robots || !routes || !movers)
        return md_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const struct md_simulated *robot = &film->simulation->robots[i];
        routes[i] = (struct polyline){scenario->errands[i].count, scenario->errands[i].points};
        robots[i] = (struct floor_robot){
            names[i], robot->motion.position, .behavior = robot->decision.behavior,
            .blocked = robot->decision.progress == MD_BLOCKED, .chosen = i == film->worst};
    }
    for (size_t i = 0; i < scenario->movers.count; i++) {
        movers[i] = film->simulation->movers[i];
        movers[i].from = scenario->movers.items[i].from;
    }
    struct scene scene = {scenario->walls,
                          scenario->obstacles,
                          count,
                          count,
                          routes,
                          film->trails,
                          {scenario->movers.count, movers},
                          scenario->rules.radius,
                          count,
                          robots,
                          NULL};
    plot_floor(figure, &scene, (struct view){NO_RANGE, NO_RANGE, FLOOR_HEIGHT});
    return true;
}

bool plot_simulation(struct figure *figure, const struct md_scenario *scenario,
                     const struct md_policy *policy, const char *const *names,
                     struct md_score *score, struct md_error *error)
{
    struct md_arena arena = {0};
    struct film film = {0};
    bool drawn = record(scenario, policy, &arena, &film, error) &&
                 draw_floor(figure, &film, names, &arena, error);
    if (drawn) {
        *score = md_simulation_score(film.simulation);
        figure_heading(figure, "The robot that fared worst: %s", names[film.worst]);
        plot_timeline(figure, film.timeline, scenario->rules.safe_distance);
    }
    md_arena_free(&arena);
    return drawn;
}
