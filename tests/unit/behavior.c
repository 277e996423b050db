#include "behavior/behaviors.h"
#include "behavior/nullspace.h"
#include "behavior/observe.h"
#include "behavior/way.h"
#include "support/fleets.h"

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
        md_behavior fsa, lookahead;
    } cases[] = {{1.2, MD_MOVE_AVOID, MD_MOVE_AVOID},
                 {1.05, MD_MOVE_AVOID, MD_AVOID_MOVE},
                 {0.9, MD_AVOID_MOVE, MD_AVOID_MOVE}};
    for (size_t i = 0; i < MD_COUNT(cases); i++) {
        struct md_situation situation = {&rules,
                                         .around = surroundings_at((struct md_vec2){0}, 0, 5),
                                         .reference = {{0.05, 0.01}, {1, 0}}};
        offer(&situation.around, md_disc((struct md_vec2){cases[i].x, 0}, 0));
        assert_int_equal(md_fsa.choose(&situation, NULL), cases[i].fsa);
        assert_int_equal(md_lookahead.choose(&situation, NULL), cases[i].lookahead);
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
        members[i].position = members[i].stop = random_point(30);
        md_crowd_place(&crowd, &members[i]);
    }
    md_crowd_set_rules(&crowd, &warehouse);
    assert_ok(md_floor_build((struct md_objects){COUNT, walls}, (struct md_objects){0}, &arena,
                             &floor, &error));
    for (size_t self = 0; self < COUNT; self++) {
        struct md_surroundings found =
            surroundings_at(members[self].position, 0.3, md_reach_of(&warehouse));
        struct md_surroundings all = surroundings_at(found.position, found.radius, found.reach);
        md_floor_gather(&floor, &found);
        md_crowd_gather(&crowd, &warehouse, &members[self], &found);
        for (size_t i = 0; i < COUNT; i++) {
            offer(&all, walls[i]);
            if (i != self)
                offer(&all, md_disc(members[i].position, 0.3));
        }
        assert_int_equal(found.count, all.count);
    }
}

SCENARIO(each_distinct_priority_order_is_listed_once_and_read_back)
{
    const unsigned two = 1 << MD_MOVE | 1 << MD_AVOID;
    md_behavior orders[MD_MOST_ORDERS], found;
    assert_int_equal(md_list_orders(two, orders), 2);
    assert_string_equal(md_behavior_name(orders[0]).text, "move>avoid");
    assert_string_equal(md_behavior_name(orders[1]).text, "avoid>move");
    assert_int_equal(md_list_orders(two | 1 << MD_DODGE, orders), 5);
    assert_int_equal(md_list_orders(two | 1 << MD_FORMATION, orders), 4);
    /* Each ordered choice among the three tasks of one value, and then move or formation. */
    assert_int_equal(md_list_orders(0x3E, orders), (1 + 3 + 6 + 6) * 2);
    for (size_t i = 0; i < MD_MOST_ORDERS; i++) {
        struct md_name name = md_behavior_name(orders[i]);
        check(md_behavior_find(name.text, strlen(name.text), &found) && found == orders[i]);
    }
    const char *wrong[] = {"", "move>", ">move", "move>move", "mov", "track>move"};
    for (size_t i = 0; i < MD_COUNT(wrong); i++)
        check(!md_behavior_find(wrong[i], strlen(wrong[i]), &found));
}

SCENARIO(the_group_tasks_follow_their_formulas)
{
    const struct md_rules rules = {
        .period = 0.05, .max_accel = 1e6, .safe_distance = 1, .sensing_range = 9};
    const struct md_member left = {.error = {0, 0.2}}, right = {.error = {0, 0.4}};
    struct md_situation situation = {&rules, .around = surroundings_at((struct md_vec2){0}, 0, 9),
                                     .reference.velocity = {1, 0}};
    md_surroundings_offer(&situation.around, &(struct md_object){{-1, 4}, {-1, 4}, 0, {1, 0}},
                          MD_PEER, &left);
    md_surroundings_offer(&situation.around, &(struct md_object){{1, 4}, {1, 4}, 0, {1, 0}},
                          MD_PEER, &right);
    md_surroundings_offer(&situation.around, &(struct md_object){{0, -6}, {0, -6}, 0, {0, 2}},
                          MD_MOVER, NULL);
    assert_vec2(md_behavior_velocity(&situation, MD_FORMATION << 3), 1, 20 * 0.3);
    assert_vec2(md_behavior_velocity(&situation, MD_GATHER << 3 | MD_MOVE << 6), 1,
                20 * (4 - 0.5 - sqrt(2)));
    assert_vec2(md_behavior_velocity(&situation, MD_DODGE << 3 | MD_MOVE << 6), 1, 2 - 9 * 5);
}

SCENARIO(the_time_to_reach_an_object_is_what_small_steps_find)
{
    seed_random(4);
    for (int round = 0; round < 400; round++) {
        struct md_object object = {.from = random_point(3), .radius = uniform(0, 1)};
        object.to = round % 3 ? random_point(3) : object.from;
        struct md_vec2 origin = random_point(4), direction = md_direction2(uniform(-M_PI, M_PI));
        double least = md_min(md_distance_to(&object, origin), 0.4), walked = 0;
        while (walked < 12 &&
               md_distance_to(&object, md_step2(origin, direction, walked + 0.002)) >= least)
            walked += 0.002;
        assert_near(md_min(2 * md_time_to_reach(&object, origin, md_scale2(direction, 2), 0.4), 12),
                    walked, 0.005);
    }
}

static struct md_situation heading_for(double x, const struct md_object *objects, size_t count)
{
    struct md_situation situation = {&warehouse, allocate(1, sizeof(struct md_robot)),
                                     surroundings_at((struct md_vec2){0}, 0.3, 20),
                                     .course = {{x, 0}, {1, 0}, x, .speed = 1, .left = 20}};
    for (size_t i = 0; i < count; i++)
        offer(&situation.around, objects[i]);
    return situation;
}

SCENARIO(a_pass_is_the_tangent_and_chains_over_what_is_too_close)
{
    const struct md_object discs[] = {md_disc((struct md_vec2){3, 0}, 0.5),
                                      md_disc((struct md_vec2){3, 1.5}, 0.5)};
    struct md_situation situation = heading_for(5, discs, 2);
    double clear = 0.5 + 0.3 + 0.15 + 0.01;
    assert_near(md_pass_on(&situation, MD_RIGHT)->turn, asin(clear / 3), 1e-3);
    assert_near(md_pass_on(&situation, MD_LEFT)->turn, atan(0.5) + asin(clear / hypot(3, 1.5)),
                1e-3);
    check(md_behavior_velocity(&situation, MD_PASS_RIGHT).y < -clear / 3);
    check(md_detour_on(&situation, MD_RIGHT) < md_detour_on(&situation, MD_LEFT));
    assert_vec2(md_behavior_velocity(&situation, MD_TRACK), 1, 0);
    assert_vec2(md_behavior_velocity(&situation, MD_SLOW), 0.5, 0);
    assert_int_equal(md_rule.choose(&situation, NULL), MD_PASS_RIGHT);
}

SCENARIO(the_observation_has_56_values_and_does_not_depend_on_the_world_frame)
{
    float values[2][MD_WAREHOUSE_VALUES + 1];
    for (int turned = 0; turned < 2; turned++) {
        struct md_vec2 turn = md_direction2(2.0 * turned);
        struct md_object objects[] = {md_disc(md_turn2((struct md_vec2){2, 0.3}, turn), 0.4),
                                      md_disc(md_turn2((struct md_vec2){1, -2}, turn), 0.2)};
        objects[1].velocity = md_turn2((struct md_vec2){0, 1}, turn);
        struct md_situation situation = heading_for(4, objects, 2);
        situation.course.bearing = turn;
        situation.course.target = md_scale2(turn, 4);
        for (size_t i = 0; i < MD_COUNT(values[0]); i++)
            values[turned][i] = NAN;
        md_observe(&situation, values[turned]);
        check(isnan(values[turned][MD_WAREHOUSE_VALUES]));
    }
    for (size_t i = 0; i < MD_WAREHOUSE_VALUES; i++)
        assert_near(values[0][i], values[1][i], 1e-5);
    assert_near(values[0][21], 1 - (2 - sqrt(0.85 * 0.85 - 0.09)) / 5, 1e-6); /* the ray ahead */
}

SCENARIO(a_state_is_predicted_through_the_commands_in_flight)
{
    struct md_rules rules = warehouse;
    struct md_crowd *crowd = allocate(1, sizeof *crowd);
    struct md_robot robot = {0};
    rules.latency = 0.125;
    md_crowd_set_rules(crowd, &rules);
    for (int step = 0; step < 3; step++) {
        md_robot_report(&robot, &rules, crowd, &(struct md_state){.time = 0.05 * step});
        md_robot_command(&robot, &rules, (md_control){0.03 * (step + 1), 0});
    }
    md_robot_report(&robot, &rules, crowd, &(struct md_state){.time = 0.15});
    assert_vec2(robot.predicted.velocity, 0.09, 0);
    assert_vec2(robot.predicted.position, 0.025 * 0.03 + 0.05 * (0.06 + 0.09), 0);
}
