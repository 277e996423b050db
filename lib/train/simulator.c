#include "train/simulator.h"

#include "base/random.h"

static const double arrival_radius = 0.15, tolerance = 1e-3; /* m */

static bool place_robot(const struct md_errand *errand, struct md_arena *arena,
                        struct md_simulated *robot)
{
    struct md_route_point *points = MD_NEW(arena, struct md_route_point, errand->count);
    struct md_motion motion = {errand->reference.position, errand->reference.velocity,
                               errand->reference.velocity};
    if (!points)
        return false;
    robot->route =
        (struct md_route){.count = errand->count, .points = points, .speed = errand->speed};
    for (size_t i = 0; i < errand->count; i++)
        points[i].position = errand->points[i];
    if (errand->count) {
        md_route_measure(&robot->route);
        motion = (struct md_motion){.position = errand->points[0],
                                    .heading = md_sub2(errand->points[1], errand->points[0])};
    }
    motion.heading = md_direction2(atan2(motion.heading.y, motion.heading.x));
    robot->motion = motion;
    robot->arrival = robot->least_clearance = INFINITY;
    md_robot_restart(&robot->robot);
    return true;
}

struct md_simulation *md_simulation_start(const struct md_scenario *scenario, uint64_t seed,
                                          struct md_arena *arena, struct md_error *error)
{
    size_t movers = scenario->movers.count, robots = scenario->robot_count;
    size_t objects = scenario->walls.count + scenario->obstacles.count + movers + robots;
    struct md_simulation *simulation = MD_NEW(arena, struct md_simulation, 1);
    bool made = simulation && (simulation->robots = MD_NEW(arena, struct md_simulated, robots)) &&
                (simulation->movers = MD_NEW(arena, struct md_object, 2 * movers)) &&
                (simulation->room = MD_NEW(arena, struct md_neighbor, objects));
    for (size_t i = 0; made && i < robots; i++)
        made = place_robot(&scenario->errands[i], arena, &simulation->robots[i]);
    if (!(made || md_fail_memory(error)) ||
        !md_floor_build(scenario->walls, scenario->obstacles, arena, &simulation->floor, error))
        return NULL;
    for (size_t i = 0; i < movers; i++)
        simulation->movers[i] = scenario->movers.items[i];
    simulation->seen = simulation->movers + movers;
    simulation->scenario = scenario;
    simulation->random = seed;
    md_crowd_set_rules(&simulation->crowd, &scenario->rules);
    return simulation;
}

static double time_of(const struct md_simulation *simulation)
{
    return (double)simulation->step * simulation->scenario->rules.period;
}

static struct md_vec2 measure(struct md_simulation *simulation, struct md_vec2 position)
{
    double noise = simulation->scenario->rules.position_noise;
    if (noise > 0) {
        position.x += noise * md_random_normal(&simulation->random);
        position.y += noise * md_random_normal(&simulation->random);
    }
    return position;
}

/* A robot knows only of the movers that are within its own sensing range. */
static struct md_objects sense(struct md_simulation *simulation, const struct md_simulated *robot)
{
    size_t count = 0;
    for (size_t i = 0; i < simulation->scenario->movers.count; i++) {
        struct md_object mover = simulation->movers[i];
        struct md_vec2 apart = md_sub2(mover.from, robot->motion.position);
        double range = simulation->scenario->rules.sensing_range + mover.radius;
        if (md_dot2(apart, apart) >= range * range)
            continue;
        mover.from = mover.to = measure(simulation, mover.from);
        simulation->seen[count++] = mover;
    }
    return (struct md_objects){count, simulation->seen};
}

static struct md_reference reference_of(const struct md_simulation *simulation, size_t robot)
{
    struct md_reference reference = simulation->scenario->errands[robot].reference;
    reference.position = md_step2(reference.position, reference.velocity, time_of(simulation));
    return reference;
}

static void decide_all(struct md_simulation *simulation, const struct md_policy *policy)
{
    const struct md_rules *rules = &simulation->scenario->rules;
    struct md_world world = {rules, &simulation->floor, &simulation->crowd, {0}, simulation->room};
    for (size_t i = 0; i < simulation->scenario->robot_count; i++) {
        const struct md_motion *motion = &simulation->robots[i].motion;
        struct md_state state = {
            measure(simulation, motion->position), motion->velocity,
            rules->drive == MD_DIFFERENTIAL ? atan2(motion->heading.y, motion->heading.x) : 0,
            time_of(simulation), simulation->step ? rules->period : 0};
        md_robot_report(&simulation->robots[i].robot, rules, &simulation->crowd, &state);
    }
    for (size_t i = 0; i < simulation->scenario->robot_count; i++) {
        struct md_simulated *robot = &simulation->robots[i];
        struct md_reference reference = reference_of(simulation, i);
        robot->decision = md_decide(
            &world, &(struct md_question){.robot = &robot->robot,
                                          .sensed = sense(simulation, robot),
                                          .route = robot->route.count ? &robot->route : NULL,
                                          .reference = &reference,
                                          .policy = policy});
    }
}

static void move_all(struct md_simulation *simulation)
{
    const struct md_scenario *scenario = simulation->scenario;
    const struct md_rules *rules = &scenario->rules;
    size_t ring = (size_t)md_min(round(rules->latency / rules->period), MD_MOST_IN_FLIGHT) + 1;
    for (size_t i = 0; i < scenario->robot_count; i++) {
        struct md_simulated *robot = &simulation->robots[i];
        robot->in_flight[simulation->step % ring] = robot->decision.control;
        robot->motion = md_drive_step(
            rules, robot->motion, robot->in_flight[(simulation->step + 1) % ring], rules->period);
    }
    for (size_t i = 0; i < scenario->movers.count; i++) {
        struct md_object *mover = &simulation->movers[i];
        mover->from = mover->to = md_step2(mover->from, mover->velocity, rules->period);
        if (scenario->turn_rate > 0 &&
            md_random(&simulation->random) < scenario->turn_rate * rules->period)
            mover->velocity = md_turn2(
                mover->velocity, md_direction2(md_random_between(&simulation->random, -0.6, 0.6)));
    }
    simulation->step++;
}

/* The indexes only list what is near. The distances are between the true positions. */
static double true_clearance(struct md_simulation *simulation, const struct md_simulated *robot)
{
    const struct md_rules *rules = &simulation->scenario->rules;
    double slack =
        2 * rules->max_speed * (rules->period + rules->latency) + 10 * rules->position_noise;
    double clearance = robot->decision.nearest.gap;
    struct md_surroundings around = {.position = robot->motion.position,
                                     .radius = rules->radius,
                                     .reach = rules->radius + md_max(clearance, 0) + 2 * slack,
                                     .neighbors = simulation->room};
    if (clearance <= md_max(robot->least_clearance, rules->safe_distance) + slack) {
        clearance = INFINITY;
        md_floor_gather(&simulation->floor, &around);
        md_crowd_gather(&simulation->crowd, rules, &robot->robot.member, &around);
    }
    for (size_t i = 0; i < around.count; i++) {
        const struct md_simulated *other = (const void *)around.neighbors[i].member;
        clearance =
            md_min(clearance,
                   other ? md_distance2(other->motion.position, around.position) - 2 * rules->radius
                         : around.neighbors[i].gap);
    }
    for (size_t i = 0; i < simulation->scenario->movers.count; i++)
        clearance = md_min(clearance,
                           md_distance_to(&simulation->movers[i], around.position) - rules->radius);
    return clearance;
}

static void judge(struct md_simulation *simulation, size_t index, struct md_vec2 mean_error)
{
    struct md_simulated *robot = &simulation->robots[index];
    const struct md_route *route = &robot->route;
    double clearance = true_clearance(simulation, robot);
    robot->least_clearance = md_min(clearance, robot->least_clearance);
    robot->close_steps += clearance < simulation->scenario->rules.safe_distance - tolerance;
    if (isfinite(robot->arrival))
        return;
    struct md_object wanted = md_disc(reference_of(simulation, index).position, 0);
    if (route->count) {
        wanted.from = route->points[route->leg].position;
        wanted.to = route->points[route->points[route->leg].next].position;
        if (route->points[route->leg].next + 1 == route->count &&
            md_distance2(wanted.to, robot->motion.position) <= arrival_radius)
            robot->arrival = time_of(simulation);
    }
    robot->steps++;
    robot->off_shape += md_distance2(robot->robot.member.error, mean_error);
    robot->switches += robot->decision.switched;
    robot->off_route += md_distance_to(&wanted, robot->motion.position);
}

bool md_simulation_step(struct md_simulation *simulation, const struct md_policy *policy)
{
    bool under_way = false;
    decide_all(simulation, policy);
    move_all(simulation);
    struct md_vec2 mean_error = {0};
    for (size_t i = 0, count = simulation->scenario->robot_count; i < count; i++)
        mean_error =
            md_step2(mean_error, simulation->robots[i].robot.member.error, 1 / (double)count);
    for (size_t i = 0; i < simulation->scenario->robot_count; i++) {
        judge(simulation, i, mean_error);
        under_way = under_way || isinf(simulation->robots[i].arrival);
    }
    return under_way && time_of(simulation) < simulation->scenario->horizon - 1e-9;
}

void md_score_add(struct md_score *sum, struct md_score more)
{
    *sum = (struct md_score){sum->robots + more.robots,
                             sum->safe + more.safe,
                             sum->close_steps + more.close_steps,
                             sum->switches + more.switches,
                             sum->delay + more.delay,
                             sum->off_route + more.off_route,
                             sum->off_shape + more.off_shape,
                             md_min(sum->least_clearance, more.least_clearance)};
}

struct md_score md_simulation_score(const struct md_simulation *simulation)
{
    struct md_score score = MD_NO_SCORE;
    for (size_t i = 0; i < simulation->scenario->robot_count; i++) {
        const struct md_simulated *robot = &simulation->robots[i];
        const struct md_route *route = &robot->route;
        double end = md_min(robot->arrival, time_of(simulation));
        double due = route->count ? route->points[0].left / route->speed : end;
        md_score_add(
            &score,
            (struct md_score){1, (!route->count || isfinite(robot->arrival)) && !robot->close_steps,
                              robot->close_steps, robot->switches, md_max(end - due, 0),
                              robot->off_route / (double)robot->steps,
                              robot->off_shape / (double)robot->steps, robot->least_clearance});
    }
    return score;
}

bool md_simulate(const struct md_scenario *scenario, const struct md_policy *policy,
                 struct md_watcher watcher, struct md_score *score, struct md_error *error)
{
    struct md_arena arena = {0};
    struct md_simulation *simulation = md_simulation_start(scenario, 0, &arena, error);
    bool going = simulation;
    while (going && md_simulation_step(simulation, policy))
        going = md_carry_on(watcher, 0, error);
    if (going)
        *score = md_simulation_score(simulation);
    md_arena_free(&arena);
    return going;
}
