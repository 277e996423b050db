#include "train/validate.h"

#include "train/floors.h"

enum { SHARES = MD_TRAINING_KINDS + 3, FLOORS_IN_A_SHARE = 12 }; /* three are of grid maps */

static const double classic_switch_cost = 0.05, warehouse_switch_cost = 0.02, failure_cost = 20;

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

static double warehouse_loss(const struct md_score *score)
{
    return score->delay + failure_cost * (double)(score->robots - score->safe);
}

bool md_validate(const struct md_recipe *recipe, const struct md_policy *policy,
                 struct md_watcher watcher, double *score, struct md_error *error)
{
    bool classic = recipe->preset == MD_CLASSIC_PRESET;
    size_t own = recipe->scenario_count;
    size_t generated = classic ? 0 : SHARES * FLOORS_IN_A_SHARE;
    *score = 0;
    for (size_t i = 0; i < own + generated; i++) {
        struct scorer scorer = {recipe, policy, 0};
        struct md_policy scoring = {choose_and_score, &scorer, policy->interval};
        struct md_score result;
        struct md_arena arena = {0};
        const struct md_scenario *scenario = scenario_at(recipe, i, &arena, error);
        bool ran =
            scenario && md_simulate(scenario, classic ? &scoring : policy, watcher, &result, error);
        md_arena_free(&arena);
        if (!ran)
            return false;
        double loss =
            (classic ? classic_switch_cost : warehouse_switch_cost) * (double)result.switches +
            (classic ? failure_cost * (double)result.close_steps - scorer.reward
                     : warehouse_loss(&result));
        double share = (own && generated ? 0.5 : 1) / (double)(i < own ? own : generated);
        *score -= share * loss / (double)result.robots;
    }
    return true;
}
