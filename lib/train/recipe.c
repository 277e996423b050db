#include "train/recipe.h"

#include "behavior/behaviors.h"

#define POINT(x, y)                                                                                \
    {                                                                                              \
        .from = {x, y}, .to = { x, y }                                                             \
    }
static const struct md_object classic_obstacles[] = {
    POINT(4, 8.5), POINT(3.5, 2.5), POINT(7.5, 8.2), POINT(5, 0.5), POINT(0, 6), POINT(9, 1)};

static const struct md_errand classic_errands[] = {{.reference = {{-2, 2}, {0.9, 0.9}}},
                                                   {.reference = {{1, 1}, {0.9, 0.9}}},
                                                   {.reference = {{1, -3}, {0.9, 0.9}}}};

/* Points with no limits to speak of. Each is alone, as the robots there do not avoid each other. */
#define CLASSIC_SCENARIO(robot)                                                                    \
    {                                                                                              \
        {.period = 0.05,                                                                           \
         .max_speed = 1e3,                                                                         \
         .max_accel = 1e6,                                                                         \
         .safe_distance = 1,                                                                       \
         .sensing_range = 5},                                                                      \
            .horizon = 12, .obstacles = {MD_COUNT(classic_obstacles), classic_obstacles},          \
            .robot_count = 1, .errands = &classic_errands[robot]                                   \
    }
static const struct md_scenario classic_scenarios[] = {CLASSIC_SCENARIO(0), CLASSIC_SCENARIO(1),
                                                       CLASSIC_SCENARIO(2)};

struct md_recipe md_preset_recipe(enum md_preset preset)
{
    struct md_recipe recipe = {.preset = preset,
                               .seed = 1,
                               .decisions = 3000000,
                               .update_every = 8,
                               .smoothing = 0.25,
                               .dqn = {.hidden = 64,
                                       .batch = 64,
                                       .buffer = 400000,
                                       .n_step = 6,
                                       .target_every = 1000,
                                       .gamma = 0.97,
                                       .learning_rate = 5e-4,
                                       .dueling = true,
                                       .double_q = true}};
    if (preset == MD_WAREHOUSE_PRESET)
        return recipe;
    recipe.decisions = 200000;
    recipe.update_every = 2;
    recipe.smoothing = 0;
    recipe.dqn.buffer = 10000;
    recipe.dqn.n_step = 1;
    recipe.dqn.target_every = 200;
    recipe.dqn.gamma = 0.8;
    recipe.dqn.learning_rate = 6e-3;
    recipe.dqn.hidden = 32;
    recipe.dqn.double_q = false;
    recipe.dqn.prioritized = true;
    recipe.tasks = 1 << MD_MOVE | 1 << MD_AVOID;
    recipe.scenario_count = MD_COUNT(classic_scenarios);
    recipe.scenarios = classic_scenarios;
    return recipe;
}

enum md_layout md_recipe_layout(const struct md_recipe *recipe)
{
    return recipe->preset == MD_CLASSIC_PRESET ? MD_POSITION : MD_WAREHOUSE;
}

size_t md_recipe_behaviors(const struct md_recipe *recipe, md_behavior behaviors[MD_MOST_ORDERS])
{
    if (recipe->preset == MD_CLASSIC_PRESET)
        return md_list_orders(recipe->tasks, behaviors);
    for (md_behavior behavior = 0; behavior < MD_WAREHOUSE_BEHAVIORS; behavior++)
        behaviors[behavior] = behavior;
    return MD_WAREHOUSE_BEHAVIORS;
}

/* -10 tanh(e dt - 0.4), less its value for no error, which changes no choice. */
static double reward_for_error(double error, double period)
{
    return -10 * (tanh(error * period - 0.4) + tanh(0.4));
}

/*
 * Without this, the way into a pocket would pay and the way out would cost. A jump is a thing that
 * came into view or left it, and is no doing of the robot's.
 */
static double seconds_of_detour_saved(const struct md_outcome *outcome)
{
    const struct md_situation *situation = outcome->situation;
    double saved = outcome->former_detour - outcome->detour;
    bool is_jump = !(fabs(saved) <= 2 * situation->rules->max_speed * md_rule.interval);
    return is_jump ? 0 : saved / situation->course.cruise;
}

/* Returns are noisy beside what one choice changes. The last two terms settle the near ties. */
static double warehouse_reward(const struct md_outcome *outcome)
{
    double lateness = outcome->situation->course.lateness;
    return outcome->former_lateness - lateness + seconds_of_detour_saved(outcome) -
           0.01 * md_min(lateness, 8) - 4 * (outcome->close_steps > 0) - 0.12 * outcome->switched -
           0.025 * outcome->departure;
}

/* With nothing in range, all orders move alike. The last term settles that tie. */
static double classic_reward(unsigned tasks, const struct md_outcome *outcome)
{
    const double group_weight = 4; /* of an error in the group, beside one in tracking */
    const struct md_situation *situation = outcome->situation;
    double error = md_norm2(situation->course.error), weight = 1;
    for (enum md_basic task = MD_GATHER; task <= MD_FORMATION; task++)
        if (tasks >> task & 1) {
            error += group_weight * md_group_error(situation, task);
            weight += group_weight;
        }
    return reward_for_error(error, situation->rules->period) -
           0.6 * weight * (outcome->close_steps > 0) - 0.01 * outcome->departure;
}

double md_recipe_reward(const struct md_recipe *recipe, const struct md_outcome *outcome)
{
    return recipe->preset == MD_WAREHOUSE_PRESET ? warehouse_reward(outcome)
                                                 : classic_reward(recipe->tasks, outcome);
}
