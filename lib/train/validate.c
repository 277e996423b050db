#include "train/validate.h"

#include "base/parallel.h"
#include "train/floors.h"

enum { SHARES = MD_TRAINING_KINDS + 3, FLOORS_IN_A_SHARE = 12 }; /* three are of grid maps */

static const double classic_switch_cost = 0.5, warehouse_switch_cost = 0.02, failure_cost = 20;

/* The seeds are 0, 1, 2 and so on, where training draws 64 random bits for each floor. */
static const struct md_scenario *scenario_at(const struct md_recipe *recipe, size_t index,
                                             struct md_arena *arena, struct md_error *error)
{
    if (index < recipe->scenario_count)
        return &recipe->scenarios[index];
    index -= recipe->scenario_count;
    size_t kind = index % SHARES;
    return md_generate(kind < MD_TRAINING_KINDS ? kind : MD_GRID_MAP, recipe->rules, index, arena,
                       error);
}

/* It passes the choices on, and sums what they earn. */
struct scorer {
    const struct md_recipe *recipe;
    const struct md_policy *policy;
    double reward;
};

static md_behavior choose_and_score(struct md_situation *situation, void *context)
{
    struct scorer *scorer = context;
    scorer->reward +=
        md_recipe_reward(scorer->recipe, &(struct md_outcome){.situation = situation});
    return scorer->policy->choose(situation, scorer->policy->context);
}

struct validation {
    const struct md_recipe *recipe;
    const struct md_supervisor *supervisor;
    double *losses; /* of a robot, on each floor */
};

static bool find_loss(const struct validation *validation, size_t index, struct md_watcher watcher,
                      struct md_arena *arena, struct md_error *error)
{
    const struct md_recipe *recipe = validation->recipe;
    struct md_supervisor own = *validation->supervisor;
    if (!(own.workspace = MD_NEW(arena, float, own.net.workspace_floats)))
        return md_fail_memory(error);
    struct md_policy policy = md_supervisor_policy(&own);
    struct scorer scorer = {recipe, &policy, 0};
    struct md_policy scoring = {choose_and_score, &scorer, policy.interval};
    struct md_score result;
    bool classic = recipe->preset == MD_CLASSIC_PRESET;
    const struct md_scenario *scenario = scenario_at(recipe, index, arena, error);
    if (!scenario || !md_simulate(scenario, classic ? &scoring : &policy, watcher, &result, error))
        return false;
    double switches = (double)result.switches;
    double loss = classic ? classic_switch_cost * switches +
                                failure_cost * (double)result.close_steps - scorer.reward
                          : warehouse_switch_cost * switches + result.delay +
                                failure_cost * (double)(result.robots - result.safe);
    validation->losses[index] = loss / (double)result.robots;
    return true;
}

static bool run_floor(void *validation, size_t index, struct md_watcher watcher,
                      struct md_error *error)
{
    struct md_arena arena = {0};
    bool ran = find_loss(validation, index, watcher, &arena, error);
    md_arena_free(&arena);
    return ran;
}

bool md_validate(const struct md_recipe *recipe, const struct md_supervisor *supervisor,
                 struct md_watcher watcher, double *score, struct md_error *error)
{
    size_t own = recipe->scenario_count;
    size_t generated = recipe->preset == MD_CLASSIC_PRESET ? 0 : SHARES * FLOORS_IN_A_SHARE;
    struct md_arena arena = {0};
    struct validation validation = {recipe, supervisor, MD_NEW(&arena, double, own + generated)};
    bool ran =
        (validation.losses || md_fail_memory(error)) &&
        md_run_tasks((struct md_tasks){own + generated, run_floor, &validation}, watcher, error);
    *score = 0;
    for (size_t i = 0; ran && i < own + generated; i++)
        *score -= validation.losses[i] * (own && generated ? 0.5 : 1) /
                  (double)(i < own ? own : generated);
    md_arena_free(&arena);
    return ran;
}
