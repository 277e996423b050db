#include "support/arms.h"
#include "support/check.h"
#include "support/motions.h"
#include "timing/grid.h"
#include "timing/learn.h"

static struct md_problem random_problem(struct motion *m, bool with_torque)
{
    m->arm = with_torque ? arm_of(read_file(EXAMPLE_URDF).data) : bare_arm(1 + below(6), 1, 1);
    randomise_limits(&m->arm);
    size_t count = 2 + below(4);
    double *waypoints = allocate(count * m->arm.joint_count, sizeof *waypoints);
    for (size_t i = 0; i < count * m->arm.joint_count; i++)
        waypoints[i] = uniform(-0.7, 0.7);
    struct md_path path = {.fit = below(2),
                           .joint_count = m->arm.joint_count,
                           .waypoint_count = count,
                           .waypoints = waypoints,
                           .tolerance = 0.02};
    assert_ok(md_plan_waypoints(&m->arm, &path, 1, &arena, &m->curve, &m->plan, &error));
    return (struct md_problem){&m->arm, &m->curve, .pace = 1};
}

/* Backward over every state and action. */
static double least_time_on(const struct md_lattice *lattice, const double *s)
{
    double *later = allocate(lattice->levels + 1, sizeof *later);
    for (size_t stage = lattice->plane->stages; stage-- > 0;) {
        double *times = allocate(lattice->levels + 1, sizeof *times);
        for (uint32_t level = 0; level <= lattice->levels; level++) {
            struct md_actions actions = md_lattice_actions(lattice, stage, level);
            times[level] = INFINITY;
            for (int32_t next = actions.low; next <= actions.high; next++) {
                double speeds = md_lattice_speed(lattice, stage, level) +
                                md_lattice_speed(lattice, stage + 1, (uint32_t)next);
                times[level] =
                    fmin(times[level], 2 * (s[stage + 1] - s[stage]) / speeds + later[next]);
            }
        }
        later = times;
    }
    return later[0];
}

SCENARIO(sarsa_ends_within_half_a_percent_of_dynamic_programming)
{
    seed_random(1);
    for (int round = 0; round < 12; round++) {
        struct motion m = {0};
        struct md_problem problem = random_problem(&m, round % 2);
        struct md_profile grid;
        struct md_plane plane;
        struct md_lattice lattice = {&plane, 500, allocate(121, sizeof(double))};
        struct md_q_values q;
        struct md_sarsa_settings settings = md_sarsa_defaults;
        uint64_t episodes = 0;
        settings.epsilon = round % 3 * 0.1;
        settings.rho = round % 4 * 0.1;
        assert_ok(md_grid_of_size(&problem, 120, &arena, &grid, &error) &&
                  md_plane_build(&problem, &grid, false, &arena, &plane, &error));
        md_lattice_space(&lattice);
        assert_ok(md_q_open(&q, &lattice, NULL, &error));
        assert_ok(md_sarsa(&q, &settings, (struct md_watcher){0}, grid.x, &episodes, &error));
        md_q_close(&q);
        check(md_profile_integrate(&grid));
        assert_between(md_profile_duration(&grid) / least_time_on(&lattice, grid.s), 1 - 1e-12,
                       1.005);
    }
}

SCENARIO(a_learned_motion_holds_its_limits_and_is_resumed_in_one_episode)
{
    seed_random(2);
    for (int round = 0; round < 6; round++) {
        struct motion exact;
        struct md_problem problem = random_problem(&exact, round % 2);
        struct motion cold = exact, warm = exact;
        struct md_learning first = {.settings = md_sarsa_defaults}, second = first;
        assert_ok(md_plan_by_learning(&problem, &first, &arena, &cold.plan, &error));
        assert_between(duration(&cold) / duration(&exact), 0.995, 1.03);
        assert_limits_hold(&cold, 1000);
        check(first.episodes > 100 && !first.resumed);
        check(first.table.entry_count < (size_t)first.table.stages * first.table.levels / 50);
        second.prior = &first.table;
        assert_ok(md_plan_by_learning(&problem, &second, &arena, &warm.plan, &error));
        check(second.episodes == 1 && second.resumed && duration(&warm) == duration(&cold));
    }
}

/*
 * Three stages of a line, with the one level above rest: the way is forced, and only values change.
 */
SCENARIO(values_follow_the_sarsa_update)
{
    struct motion m = {.arm = bare_arm(1, 1, 100)};
    assert_ok(md_fit(
        &(struct md_path){.joint_count = 1, .waypoint_count = 2, .waypoints = (double[]){0, 1}},
        &m.arm, &arena, &m.curve, &error));
    struct md_problem problem = {&m.arm, &m.curve, .pace = 1};
    struct md_profile grid = {3, (double[]){0, 0.25, 0.75, 1}, (double[4]){0}, (double[4]){0},
                              NULL};
    struct md_plane plane;
    struct md_lattice lattice = {&plane, 1, allocate(100, sizeof(double))};
    struct md_q_values q;
    struct md_q_table table;
    uint64_t episodes = 0;
    assert_ok(md_plane_build(&problem, &grid, false, &arena, &plane, &error));
    md_lattice_space(&lattice);
    assert_ok(md_q_open(&q, &lattice, NULL, &error));
    for (int pass = 0; pass < 2; pass++)
        assert_ok(md_sarsa(&q, &(struct md_sarsa_settings){.alpha = 0.5, .gamma = 0.8},
                           (struct md_watcher){0}, grid.x, &episodes, &error));
    assert_ok(md_q_save(&q, &arena, &table, &error));
    md_q_close(&q);
    assert_int_equal(table.entry_count, 3); /* the rewards are 1, 2 and 1 */
    assert_near(table.entries[0].value, 0.5 + 0.5 * (1 + 0.8 * 1 - 0.5), 1e-5);
    assert_near(table.entries[1].value, 1 + 0.5 * (2 + 0.8 * 0.5 - 1), 1e-5);
    assert_near(table.entries[2].value, 0.5 + 0.5 * (1 - 0.5), 1e-5);
}

SCENARIO(a_table_that_bars_every_way_is_forgotten)
{
    struct motion m = {0};
    seed_random(3);
    struct md_problem problem = random_problem(&m, false);
    double spacing[101] = {0};
    for (size_t node = 1; node < 100; node++)
        spacing[node] = 0.001;
    struct md_q_table barred = {100, 400, 1e-3, spacing,
                                0,   1,   NULL, &(struct md_dead_ends){50, 0, 400}};
    struct md_learning learning = {.settings = md_sarsa_defaults, .prior = &barred};
    assert_ok(md_plan_by_learning(&problem, &learning, &arena, &m.plan, &error));
    check(!learning.resumed && learning.table.levels == 400);
    assert_limits_hold(&m, 500);
}
