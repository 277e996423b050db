/* Robots in closed loop, through the simulator. */
#include "behavior/observe.h"
#include "behavior/shield.h"
#include "net/onnx_export.h"
#include "support/fleets.h"
#include "train/floors.h"
#include "train/supervisor.h"

#define LIST(type, ...)                                                                            \
    MD_COUNT(((const type[]){__VA_ARGS__})), (const type[])                                        \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define OBJECTS(...)                                                                               \
    {                                                                                              \
        LIST(struct md_object, __VA_ARGS__)                                                        \
    }
#define WALL(x0, y0, x1, y1)                                                                       \
    {                                                                                              \
        .from = {x0, y0}, .to = { x1, y1 }                                                         \
    }
#define ROUTE(...)                                                                                 \
    {                                                                                              \
        LIST(struct md_vec2, __VA_ARGS__), .speed = 1                                              \
    }
#define ROBOTS(...) .robot_count = LIST(struct md_errand, __VA_ARGS__)

/* As it is; with a differential drive; with latency and noise; and with all of those. */
enum { VARIANTS = 4 };
static struct md_rules variant(struct md_rules rules, size_t which)
{
    rules.drive = which % 2 ? MD_DIFFERENTIAL : MD_HOLONOMIC;
    rules.latency = which % VARIANTS > 1 ? 0.1 : 0;
    rules.position_noise = which % VARIANTS > 1 ? 0.02 : 0;
    return rules;
}

static void expect_all_to_arrive(struct md_scenario scenario, double most_delay)
{
    for (size_t i = 0; i < (size_t)2 * VARIANTS; i++) {
        seed_under_test = i + 1;
        scenario.rules = variant(warehouse, i);
        struct md_score score =
            simulate(&scenario, built_in_policy(i < VARIANTS ? "rule" : "default"));
        assert_int_equal(score.safe, scenario.robot_count);
        assert_between(score.delay / (double)score.robots, 0, most_delay);
    }
    seed_under_test = 0;
}

static struct md_simulation *start(const struct md_scenario *scenario)
{
    struct md_simulation *simulation = md_simulation_start(scenario, 0, &arena, &error);
    assert_ok(simulation);
    return simulation;
}

static const struct md_simulated *run_for(struct md_simulation *simulation,
                                          const struct md_policy *policy, int seconds)
{
    for (int step = 0; step < 20 * seconds; step++)
        md_simulation_step(simulation, policy);
    return simulation->robots;
}

static md_control shielded(double wall, struct md_vec2 velocity, struct md_vec2 wanted)
{
    struct md_surroundings around = surroundings_at((struct md_vec2){0}, 0.3, 5);
    offer(&around, (struct md_object)WALL(wall, -9, wall, 9));
    return md_shield(&warehouse, &around, &(struct md_motion){.velocity = velocity}, wanted);
}

SCENARIO(the_shield_slows_for_a_wall_and_lets_a_robot_leave_it)
{
    /* From 0.9 m/s, one period and then braking at 0.9 m/s^2 take 0.495 m. 1 cm is spare. */
    assert_vec2(shielded(0.955, (struct md_vec2){0.9, 0}, (struct md_vec2){1.5, 0}), 0.9, 0);
    assert_vec2(shielded(0.35, (struct md_vec2){0}, (struct md_vec2){1, 0}), 0, 0);
    assert_vec2(shielded(0.35, (struct md_vec2){0}, (struct md_vec2){1, 1}), 0, 0.075);
    assert_vec2(shielded(0.35, (struct md_vec2){0}, (struct md_vec2){-1, 0}), -0.075, 0);
}

/* Its last layer is random too, or it favours one behaviour whatever it sees. */
static struct md_policy random_network(uint64_t seed, int favourite)
{
    struct md_q_network network;
    struct md_scaling scalings[MD_WAREHOUSE_VALUES];
    struct md_bytes file;
    struct md_supervisor *supervisor = allocate(1, sizeof *supervisor);
    assert_ok(md_q_create(&network, (struct md_q_shape){MD_WAREHOUSE_VALUES, 16, 8, false, 1},
                          &arena, &error));
    float *parameters = allocate(network.size, sizeof *parameters);
    md_q_randomize(&network, parameters, &seed);
    if (favourite >= 0)
        parameters[network.size - network.widths[MD_Q_LAYERS] + (size_t)favourite] = 1e6F;
    for (size_t i = 0; i < MD_COUNT(scalings); i++)
        scalings[i] = (struct md_scaling){0, 5};
    assert_ok(md_onnx_export(&(struct md_export){&network, parameters, scalings, 0, NULL}, &arena,
                             &file, &error));
    struct md_labels labels = {
        "track,avoid>track,circle_left,circle_right,pass_left,pass_right,move>avoid,stop",
        "warehouse"};
    assert_ok(md_supervisor_load(file.data, file.size, labels, &arena, supervisor, &error));
    return md_supervisor_policy(supervisor);
}

SCENARIO(no_network_brings_shielded_robots_too_close)
{
    for (uint64_t seed = 1; seed <= (uint64_t)VARIANTS * MD_FLOOR_KINDS; seed++) {
        seed_under_test = seed;
        const struct md_scenario *drawn =
            md_generate(seed / VARIANTS % MD_FLOOR_KINDS, NULL, seed, &arena, &error);
        assert_ok(drawn);
        struct md_scenario scenario = *drawn;
        struct md_policy policy = random_network(seed, -1);
        scenario.rules = variant(scenario.rules, seed);
        scenario.movers.count = 0;
        scenario.horizon = 20;
        assert_int_equal(simulate(&scenario, &policy).close_steps, 0);
    }
    seed_under_test = 0;
}

SCENARIO(without_the_shield_the_simulator_sees_the_collision)
{
    struct md_scenario scenario = {warehouse, 20,
                                   ROBOTS(ROUTE({0, 0}, {8, 0}), ROUTE({8, 0}, {0, 0}))};
    struct md_policy straight_on = random_network(1, MD_TRACK);
    scenario.rules.shield = false;
    struct md_score score = simulate(&scenario, &straight_on);
    check(score.safe == 0 && score.close_steps > 10);
    assert_between(score.least_clearance, -0.6, -0.5);
}

SCENARIO(the_default_policy_gets_through_floors_that_it_has_not_seen)
{
    struct md_score sum = MD_NO_SCORE;
    for (uint64_t seed = 0; seed < (uint64_t)2 * MD_FLOOR_KINDS; seed++) {
        const struct md_scenario *scenario =
            md_generate(seed % MD_FLOOR_KINDS, &warehouse, 5000 + seed, &arena, &error);
        assert_ok(scenario);
        md_score_add(&sum, simulate(scenario, built_in_policy("default")));
    }
    assert_int_equal(sum.safe, sum.robots);
    assert_between(sum.delay / (double)sum.robots, 0, 1);
}

SCENARIO(the_rule_takes_over_from_a_network_that_only_stops)
{
    struct md_scenario scenario = {warehouse, 60, ROBOTS(ROUTE({0, 0}, {2, 0}))};
    struct md_policy idler = random_network(1, MD_STOP);
    struct md_score score = simulate(&scenario, &idler);
    check(score.safe == 1 && score.delay > 2);
}

SCENARIO(mirror_images_pass_each_other_in_the_open_and_at_a_door)
{
    expect_all_to_arrive(
        (struct md_scenario){.horizon = 30,
                             ROBOTS(ROUTE({-5, 0}, {5, 0}), ROUTE({5, 0}, {-5, 0}),
                                    ROUTE({0, -5}, {0, 5}), ROUTE({0, 5}, {0, -5}))},
        2);
    expect_all_to_arrive(
        (struct md_scenario){.horizon = 60,
                             .walls = OBJECTS(WALL(0, 0.65, 0, 30), WALL(0, -0.65, 0, -30)),
                             ROBOTS(ROUTE({-5, 0}, {5, 0}), ROUTE({5, 0}, {-5, 0}))},
        15);
    expect_all_to_arrive(
        (struct md_scenario){.horizon = 90,
                             .walls = OBJECTS(WALL(-2, 0.65, 2, 0.65), WALL(-2, -0.65, 2, -0.65),
                                              WALL(0, 0.65, 0, 30), WALL(0, -0.65, 0, -30)),
                             ROBOTS(ROUTE({-6, 0}, {6, 0}), ROUTE({6, 0}, {-6, 0}))},
        30);
}

SCENARIO(a_robot_finds_its_way_out_of_a_pocket)
{
    expect_all_to_arrive(
        (struct md_scenario){.horizon = 60,
                             .walls = OBJECTS(WALL(4, 0.8, 4, 1.5), WALL(4, 1.5, 10, 1.5),
                                              WALL(10, 1.5, 10, -1.5), WALL(10, -1.5, 4, -1.5),
                                              WALL(4, -1.5, 4, -0.8)),
                             ROBOTS(ROUTE({0, 0}, {20, 0}))},
        5);
}

SCENARIO(a_robot_that_was_pushed_behind_a_rack_takes_the_short_way_back)
{
    struct md_scenario scenario = {warehouse, 30,
                                   OBJECTS(WALL(1.3, -1.3, 25, -1.3), WALL(1.3, -1.3, 1.3, -6.5),
                                           WALL(1.3, -6.5, 25, -6.5), WALL(25, -1.3, 25, -6.5)),
                                   ROBOTS(ROUTE({0, 0}, {8, 0}))};
    struct md_simulation *simulation = start(&scenario);
    simulation->robots->motion.position = (struct md_vec2){1.5, -7.5};
    assert_between(run_for(simulation, &md_rule, 20)->arrival, 8, 14);
}

SCENARIO(a_closed_route_is_followed_past_obstacles_on_a_leg_and_on_a_corner)
{
    expect_all_to_arrive(
        (struct md_scenario){
            .horizon = 60,
            .obstacles = OBJECTS({{4, 0}, {4, 0}, .radius = 0.4}, {{8, 6}, {8, 6}, .radius = 0.6}),
            ROBOTS(ROUTE({0, 0}, {8, 0}, {8, 0}, {8, 6}, {0, 0}))},
        1);
}

SCENARIO(a_route_of_fine_steps_is_driven_like_a_line)
{
    enum { POINTS = 400 };
    struct md_vec2 *points = allocate(POINTS, sizeof *points);
    for (size_t i = 0; i < POINTS; i++)
        points[i] = (struct md_vec2){0.05 * (double)(i >> 1), 0.05 * (double)((i + 1) >> 1)};
    expect_all_to_arrive((struct md_scenario){.horizon = 17,
                                              .obstacles = OBJECTS({{5, 5}, {5, 5}, .radius = 0.5}),
                                              ROBOTS({POINTS, points, .speed = 1})},
                         2);
}

SCENARIO(robots_that_start_too_close_move_apart)
{
    struct md_scenario scenario = {warehouse, 20, .walls = OBJECTS(WALL(-9, -0.35, 9, -0.35)),
                                   ROBOTS(ROUTE({0, 0}, {-4, 3}), ROUTE({0.62, 0}, {4, 3}))};
    for (size_t i = 0; i < 2; i++) {
        scenario.rules = variant(warehouse, i);
        const struct md_simulated *robots =
            run_for(start(&scenario), built_in_policy("default"), 15);
        check(robots[0].route.arrived && robots[1].route.arrived);
        assert_between(robots[0].least_clearance, 0.02 - 1e-9, 1);
    }
}

SCENARIO(a_robot_that_has_arrived_stays_still)
{
    struct md_scenario scenario = {
        .horizon = 60, .walls = OBJECTS(WALL(3.55, -9, 3.55, 9)), ROBOTS(ROUTE({0, 0}, {3, 1}))};
    for (size_t i = 0; i < VARIANTS; i++) {
        scenario.rules = variant(warehouse, i);
        struct md_simulation *simulation = start(&scenario);
        struct md_vec2 place = run_for(simulation, built_in_policy("default"), 8)->motion.position;
        assert_near(md_distance2(place, (struct md_vec2){3, 1}), 0, 0.1);
        assert_vec2(run_for(simulation, built_in_policy("default"), 20)->motion.position, place.x,
                    place.y);
    }
}

SCENARIO(a_robot_in_a_shut_aisle_waits_and_says_what_blocks_it)
{
    struct md_scenario scenario = {.horizon = 60,
                                   .walls = OBJECTS(WALL(-20, 1, 30, 1), WALL(-20, -1, 30, -1)),
                                   .obstacles = OBJECTS({{5, 0}, {5, 0}, .radius = 0.5}),
                                   ROBOTS(ROUTE({0, 0}, {12, 0}))};
    for (size_t i = 0; i < VARIANTS; i++) {
        seed_under_test = i + 1;
        scenario.rules = variant(warehouse, i);
        struct md_simulation *simulation = start(&scenario);
        run_for(simulation, built_in_policy("default"), 12);
        for (int second = 0; second < 20; second++) {
            const struct md_simulated *robot = run_for(simulation, built_in_policy("default"), 1);
            check(robot->decision.progress == MD_BLOCKED &&
                  robot->decision.blocker.kind == MD_OBSTACLE);
            assert_between(robot->motion.position.x, 3.5, 4.3);
        }
    }
    seed_under_test = 0;
}

SCENARIO(a_robot_steps_aside_for_someone_who_walks_at_it)
{
    expect_all_to_arrive(
        (struct md_scenario){.horizon = 30,
                             .movers = OBJECTS({{12, 0}, {12, 0}, 0.25, {-1.4, 0}}),
                             ROBOTS(ROUTE({0, 0}, {12, 0}))},
        2);
    /* The first robot has arrived by then. */
    expect_all_to_arrive(
        (struct md_scenario){.horizon = 30,
                             .movers = OBJECTS({{12, 0}, {12, 0}, 0.25, {-1.4, 0}}),
                             ROBOTS(ROUTE({0, 0}, {1, 0}), ROUTE({0, 20}, {15, 20}))},
        2);
}

SCENARIO(the_default_policy_keeps_to_a_timed_reference_past_an_obstacle)
{
    struct md_scenario scenario = {warehouse, 20,
                                   .obstacles = OBJECTS({{5, 0}, {5, 0}, .radius = 0.5}),
                                   ROBOTS({.reference = {{0, 0}, {0.8, 0}}})};
    const struct md_simulated *robot = run_for(start(&scenario), built_in_policy("default"), 20);
    assert_int_equal(robot->close_steps, 0);
    assert_near(md_distance2(robot->motion.position, (struct md_vec2){16, 0}), 0, 0.05);
}

/* Either end of its range, or the usual value. */
static struct md_rules extreme_rules(void)
{
    struct md_rules rules;
    do {
        rules = variant(warehouse, below(VARIANTS));
        for (const struct md_rule_range *range = md_rule_ranges; range->name; range++)
            if (below(3) == 0)
                *(double *)((char *)&rules + range->offset) = below(2) ? range->least : range->most;
    } while (!md_rules_check(&rules, &error));
    return rules;
}

static struct md_vec2 lattice_point(void)
{
    double x = (double)below(3);
    return (struct md_vec2){x, (double)below(3)};
}

SCENARIO(commands_stay_within_the_limits_when_rules_are_extreme_and_things_coincide)
{
    const struct md_policy policies[] = {md_rule, md_lookahead, *built_in_policy("default"),
                                         random_network(1, -1)};
    for (seed_under_test = 1; seed_under_test <= 300; seed_under_test++) {
        struct md_vec2 points[9];
        struct md_object objects[3];
        seed_random(seed_under_test);
        for (size_t i = 0; i < MD_COUNT(points); i++)
            points[i] = lattice_point();
        for (size_t i = 0; i < MD_COUNT(objects); i++)
            objects[i] = md_disc(lattice_point(), i ? 0.5 * (double)below(2) : 0);
        objects[0].to = lattice_point();
        objects[2].velocity = lattice_point();
        struct md_scenario scenario = {extreme_rules(),
                                       1,
                                       {1, objects},
                                       {1, objects + 1},
                                       {1, objects + 2},
                                       ROBOTS({4, points, .speed = 1},
                                              {3, points + 4, .speed = 1e4},
                                              {.reference = {points[7], points[8]}})};
        struct md_simulation *simulation = start(&scenario);
        for (int step = 0; step < 20; step++) {
            md_simulation_step(simulation, &policies[seed_under_test % MD_COUNT(policies)]);
            for (size_t i = 0; i < 2; i++)
                assert_between(md_norm2(simulation->robots[i].decision.velocity), 0,
                               scenario.rules.max_speed * (1 + 1e-9));
            check(isfinite(md_norm2(simulation->robots[2].decision.control)));
        }
    }
    seed_under_test = 0;
}
