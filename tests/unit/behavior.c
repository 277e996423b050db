#include "behavior/decide.h"
#include "behavior/nullspace.h"
#include "behavior/shield.h"
#include "support/check.h"

#define assert_vec2(value, wanted_x, wanted_y)                                                     \
    assert_near(md_distance2(value, (struct md_vec2){wanted_x, wanted_y}), 0, 1e-9)

enum { ROOM = 512 };

static const struct md_rules warehouse = {.period = 0.05,
                                          .radius = 0.3,
                                          .max_speed = 1.5,
                                          .max_accel = 1.5,
                                          .safe_distance = 0.15,
                                          .sensing_range = 5,
                                          .shield = true};

static struct md_vec2 random_point(double most)
{
    double x = uniform(-most, most);
    return (struct md_vec2){x, uniform(-most, most)};
}

static struct md_surroundings surroundings_at(struct md_vec2 position, double radius, double reach)
{
    return (struct md_surroundings){
        position, radius, reach, allocate(ROOM, sizeof(struct md_neighbor)), 0, NULL};
}

SCENARIO(a_lower_task_acts_in_the_null_space)
{
    const struct md_task avoid = {{{0.6, 0.8}}, {2}}, move = {{{1, 0}, {0, 1}}, {1, 0}};
    assert_vec2(md_compose((struct md_task[]){move, avoid}, 2), 1, 0);
    assert_vec2(md_compose((struct md_task[]){avoid, move}, 2), 1.2 + 0.64, 1.6 - 0.48);
    assert_vec2(md_compose(NULL, 0), 0, 0);
}

SCENARIO(null_spaces_are_of_all_the_tasks_above)
{
    const struct md_task none = {0}, along_x = {{{2, 0}}, {6}}, parallel = {{{-1, 0}}, {9}};
    const struct md_task along_y = {{{0, 1e-9}}, {4e-9}}, move = {{{1, 0}, {0, 1}}, {7, 7}};
    assert_vec2(md_compose((struct md_task[]){none, along_x, parallel, move}, 4), 3, 7);
    assert_vec2(md_compose((struct md_task[]){along_x, parallel, along_y, move, move}, 5), 3, 4);
    /* Two rows that disagree along one direction meet in the least-squares sense. */
    assert_vec2(md_compose((struct md_task[]){{{{1, 0}, {1, 0}}, {1, 3}}, move}, 2), 2, 7);
}

SCENARIO(the_first_task_is_always_met)
{
    seed_random(1);
    for (int round = 0; round < 500; round++) {
        struct md_task tasks[5] = {0};
        for (size_t i = 0; i < MD_COUNT(tasks); i++)
            for (size_t row = 0, rows = 1 + below(2); row < rows; row++) {
                tasks[i].jacobian[row] = random_point(2);
                tasks[i].rate[row] = uniform(-3, 3);
            }
        struct md_vec2 velocity = md_compose(tasks, MD_COUNT(tasks));
        for (int row = 0; row < 2; row++)
            assert_near(md_dot2(tasks[0].jacobian[row], velocity), tasks[0].rate[row], 1e-6);
    }
}

SCENARIO(the_two_rules_switch_at_their_own_distances)
{
    const struct md_rules rules = {
        .period = 0.05, .max_speed = 1e3, .max_accel = 1e6, .safe_distance = 1, .sensing_range = 5};
    const struct {
        double x;
        enum md_behavior fsa, lookahead;
    } cases[] = {{1.2, MD_MOVE_AVOID, MD_MOVE_AVOID},
                 {1.05, MD_MOVE_AVOID, MD_AVOID_MOVE},
                 {0.9, MD_AVOID_MOVE, MD_AVOID_MOVE}};
    for (size_t i = 0; i < MD_COUNT(cases); i++) {
        struct md_situation situation = {
            &rules, surroundings_at((struct md_vec2){0}, 0, 5), {{0.05, 0.01}, {1, 0}}};
        md_surroundings_offer(&situation.around,
                              &(struct md_object){.from = {cases[i].x, 0}, .to = {cases[i].x, 0}},
                              false);
        assert_int_equal(md_choose_fsa(&situation, NULL), cases[i].fsa);
        assert_int_equal(md_choose_lookahead(&situation, NULL), cases[i].lookahead);
        assert_vec2(md_behavior_velocity(&situation, MD_MOVE_AVOID), 1 + 20 * 0.05, 20 * 0.01);
        assert_vec2(md_behavior_velocity(&situation, MD_AVOID_MOVE), 9 * (cases[i].x - 1),
                    20 * 0.01);
    }
}

SCENARIO(the_indexes_find_what_a_full_search_does)
{
    enum { COUNT = 250 };
    static struct md_crowd crowd;
    struct md_object walls[COUNT];
    struct md_member *members = allocate(COUNT, sizeof *members);
    struct md_floor floor;
    seed_random(2);
    md_crowd_set_rules(
        &crowd,
        &(struct md_rules){.period = 1, .max_speed = 1, .max_accel = 1, .sensing_range = 1});
    for (size_t i = 0; i < COUNT; i++) {
        walls[i] = (struct md_object){.from = random_point(30), .radius = uniform(0, 1)};
        walls[i].to = md_add2(walls[i].from, random_point(i % 20 ? 2 : 50));
        members[i].position = random_point(30);
        md_crowd_place(&crowd, &members[i]);
    }
    md_crowd_set_rules(&crowd, &warehouse);
    assert_ok(md_floor_build(walls, COUNT, &arena, &floor, &error));
    for (size_t self = 0; self < COUNT; self++) {
        struct md_surroundings found =
            surroundings_at(members[self].position, 0.3, md_reach_of(&warehouse));
        struct md_surroundings all = surroundings_at(found.position, found.radius, found.reach);
        md_floor_gather(&floor, &found);
        md_crowd_gather(&crowd, &warehouse, &members[self], &found);
        for (size_t i = 0; i < COUNT; i++) {
            md_surroundings_offer(&all, &walls[i], false);
            if (i != self)
                md_surroundings_offer(
                    &all,
                    &(struct md_object){members[i].position, members[i].position, 0.3, {0, 0}},
                    true);
        }
        assert_int_equal(found.count, all.count);
    }
}

SCENARIO(the_shield_slows_for_a_wall_and_lets_a_robot_leave_it)
{
    struct md_surroundings around = surroundings_at((struct md_vec2){0}, 0.3, 5);
    /* From 0.9 m/s, one period and then braking at 0.9 m/s^2 take 0.495 m. */
    md_surroundings_offer(&around, &(struct md_object){.from = {0.945, -9}, .to = {0.945, 9}},
                          false);
    assert_vec2(md_shield(&warehouse, &around, (struct md_vec2){0.9, 0}, (struct md_vec2){1.5, 0}),
                0.9, 0);
    around = surroundings_at((struct md_vec2){0}, 0.3, 5);
    md_surroundings_offer(&around, &(struct md_object){.from = {0.35, -9}, .to = {0.35, 9}}, false);
    assert_vec2(md_shield(&warehouse, &around, (struct md_vec2){0}, (struct md_vec2){1, 0}), 0, 0);
    assert_vec2(md_shield(&warehouse, &around, (struct md_vec2){0}, (struct md_vec2){-1, 0}),
                -0.075, 0);
}

enum { ROBOTS = 8 };

/* Robots that obey their commands, among what the test puts on the floor. */
struct scene {
    struct md_crowd crowd;
    struct md_floor floor;
    struct md_world world;
    struct md_member robots[ROBOTS];
};

static struct scene *new_scene(const struct md_object *objects, size_t count)
{
    struct scene *scene = allocate(1, sizeof *scene);
    md_crowd_set_rules(&scene->crowd, &warehouse);
    assert_ok(md_floor_build(objects, count, &arena, &scene->floor, &error));
    scene->world = (struct md_world){
        &warehouse, &scene->floor, &scene->crowd, {0}, allocate(ROOM, sizeof(struct md_neighbor))};
    return scene;
}

static void obey(struct md_member *robot, struct md_decision decision)
{
    assert_between(decision.clearance, warehouse.safe_distance - 1e-3, INFINITY);
    assert_between(md_norm2(decision.velocity), 0, warehouse.max_speed + 1e-9);
    robot->velocity = md_within_limits(&warehouse, robot->velocity, decision.velocity);
    robot->position = md_step2(robot->position, robot->velocity, warehouse.period);
    robot->time += warehouse.period;
}

static enum md_behavior choose_at_random(const struct md_situation *situation, void *context)
{
    (void)situation, (void)context;
    return below(4) ? MD_MOVE_AVOID : MD_AVOID_MOVE;
}

SCENARIO(no_policy_brings_shielded_robots_too_close)
{
    const struct md_object objects[] = {
        {.from = {-6, -6}, .to = {6, -6}}, {.from = {6, -6}, .to = {6, 6}},
        {.from = {6, 6}, .to = {-6, 6}},   {.from = {-6, 6}, .to = {-6, -6}},
        {.from = {-2, 1}, .to = {1, 3}},   {.from = {2, -2}, .to = {2, -2}, .radius = 0.7}};
    struct scene *scene = new_scene(objects, MD_COUNT(objects));
    struct md_reference targets[ROBOTS] = {0};
    double travelled = 0;
    seed_random(3);
    for (int i = 0; i < ROBOTS; i++)
        scene->robots[i].position = (struct md_vec2){-5 + 1.4 * i, -5};
    for (int step = 0; step < 6000; step++) {
        struct md_decision decisions[ROBOTS];
        for (int i = 0; i < ROBOTS; i++)
            md_crowd_place(&scene->crowd, &scene->robots[i]);
        for (int i = 0; i < ROBOTS; i++) {
            targets[i].position = below(80) ? targets[i].position : random_point(9);
            decisions[i] =
                md_decide(&scene->world, &(struct md_question){.robot = &scene->robots[i],
                                                               .reference = &targets[i],
                                                               .choose = choose_at_random});
        }
        for (int i = 0; i < ROBOTS; i++) {
            obey(&scene->robots[i], decisions[i]);
            travelled += md_norm2(scene->robots[i].velocity) * warehouse.period;
        }
    }
    check(travelled > 100 * ROBOTS);
}

/* Returns the last decision, at arrival or after `seconds`. The walker moves, if there is one. */
static struct md_decision follow(struct scene *scene, struct md_route route,
                                 struct md_object *walker, int seconds)
{
    struct md_member *robot = &scene->robots[0];
    struct md_decision decision = {0};
    md_route_measure(&route);
    scene->world.sensed = (struct md_objects){walker != NULL, walker};
    while (robot->time < seconds && decision.progress != MD_ARRIVED) {
        md_crowd_place(&scene->crowd, robot);
        decision = md_decide(
            &scene->world,
            &(struct md_question){.robot = robot, .route = &route, .choose = md_choose_lookahead});
        obey(robot, decision);
        if (walker)
            walker->from = walker->to = md_step2(walker->from, walker->velocity, warehouse.period);
    }
    return decision;
}

SCENARIO(a_closed_route_is_followed_round_an_obstacle_to_its_end)
{
    struct scene *scene =
        new_scene(&(struct md_object){.from = {4, 0.2}, .to = {4, 0.2}, .radius = 0.4}, 1);
    struct md_route_point points[] = {
        {{0, 0}, 0}, {{8, 0}, 0}, {{8, 0}, 0}, {{8, 6}, 0}, {{0, 0}, 0}};
    assert_int_equal(
        follow(scene, (struct md_route){.count = 5, .points = points, .speed = 1}, NULL, 60)
            .progress,
        MD_ARRIVED);
    assert_between(scene->robots[0].time, 23, 35);
    assert_near(md_norm2(scene->robots[0].position), 0, 0.05);
}

SCENARIO(a_robot_before_a_wall_is_blocked)
{
    struct scene *scene = new_scene(&(struct md_object){.from = {3, -20}, .to = {3, 20}}, 1);
    struct md_route_point points[] = {{{0, 0}, 0}, {{8, 0}, 0}};
    assert_int_equal(
        follow(scene, (struct md_route){.count = 2, .points = points, .speed = 1.5}, NULL, 10)
            .progress,
        MD_BLOCKED);
    assert_near(scene->robots[0].position.x, 3 - 0.3 - 0.15, 0.01);
}

SCENARIO(a_robot_steps_aside_for_someone_who_walks_at_it)
{
    struct md_object walker = {{10, 0}, {10, 0}, 0.25, {-1.2, 0}};
    struct md_route_point points[] = {{{0, 0}, 0}, {{12, 0}, 0}};
    assert_int_equal(follow(new_scene(NULL, 0),
                            (struct md_route){.count = 2, .points = points, .speed = 1}, &walker,
                            30)
                         .progress,
                     MD_ARRIVED);
}
