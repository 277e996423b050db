#include "train/actor.h"

#include "base/random.h"
#include "behavior/behaviors.h"
#include "behavior/way.h"
#include "train/floors.h"

/* One robot of an episode. All share the network. */
struct md_agent {
    struct md_trace trace;
    struct md_outcome outcome;
    size_t close_steps; /* as of its last choice */
};

/* Positions are brought to about -2 to 2. The warehouse's values are in that range already. */
static void find_scalings(struct md_brief *brief)
{
    const struct md_recipe *recipe = brief->recipe;
    struct md_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < brief->shape.inputs; i++)
        brief->scalings[i] = (struct md_scaling){0, 1};
    if (brief->layout != MD_POSITION)
        return;
    for (const struct md_scenario *at = recipe->scenarios;
         at < recipe->scenarios + recipe->scenario_count; at++)
        for (const struct md_errand *errand = at->errands; errand < at->errands + at->robot_count;
             errand++)
            for (size_t i = 0; i < (errand->count ? errand->count : 2); i++) {
                struct md_vec2 point =
                    errand->count ? errand->points[i]
                                  : md_step2(errand->reference.position, errand->reference.velocity,
                                             (double)i * at->horizon);
                low = (struct md_vec2){md_min(low.x, point.x), md_min(low.y, point.y)};
                high = (struct md_vec2){md_max(high.x, point.x), md_max(high.y, point.y)};
            }
    float factor = (float)(4 / md_max(md_max(high.x - low.x, high.y - low.y), 1));
    brief->scalings[0] = (struct md_scaling){(float)(low.x + high.x) / 2, factor};
    brief->scalings[1] = (struct md_scaling){(float)(low.y + high.y) / 2, factor};
}

void md_brief_init(struct md_brief *brief, const struct md_recipe *recipe)
{
    *brief = (struct md_brief){recipe, md_recipe_layout(recipe), .done = 0};
    brief->shape =
        (struct md_q_shape){md_layout_size(brief->layout), recipe->dqn.hidden,
                            md_recipe_behaviors(recipe, brief->behaviors), recipe->dqn.dueling, 1};
    find_scalings(brief);
}

/* A turn ends with a whole step, in which each robot may give up all that its trace holds. */
static size_t most_transitions(const struct md_brief *brief)
{
    const struct md_recipe *recipe = brief->recipe;
    double robots = MD_DRAFT_ROBOTS;
    for (size_t i = 0; i < recipe->scenario_count; i++)
        robots = md_max(robots, (double)recipe->scenarios[i].robot_count);
    return (size_t)md_min((double)brief->turn + robots * (double)(recipe->dqn.n_step + 1),
                          (double)recipe->dqn.buffer);
}

bool md_actor_create(struct md_actor *actor, const struct md_brief *brief, size_t index,
                     struct md_arena *arena, struct md_error *error)
{
    *actor = (struct md_actor){brief, .random = ~brief->recipe->seed << 32 | index << 24,
                               .next_episode = index};
    return md_q_create(&actor->network, brief->shape, arena, error) &&
           md_replay_create(&actor->fresh, most_transitions(brief), brief->shape.inputs, false,
                            arena, error);
}

static size_t pick_action(struct md_actor *actor, struct md_situation *situation,
                          const float *observation)
{
    const struct md_brief *brief = actor->brief;
    if (md_random(&actor->random) < md_max(0.2 * (1 - 3 * brief->done), 0.02))
        return md_random_below(&actor->random, brief->shape.actions);
    if (actor->follows_rule)
        return md_rule.choose(situation, NULL);
    return md_q_best(&actor->network,
                     md_q_forward(&actor->network, brief->parameters, observation, 1));
}

/* Among standing things the rule follows each way round to its end, and is hard to better. */
static double departure_from_rule(struct md_situation *situation, md_behavior behavior)
{
    md_behavior advised = md_rule.choose(situation, NULL);
    if (behavior == advised)
        return 0;
    double apart = md_distance2(md_behavior_velocity(situation, behavior),
                                md_behavior_velocity(situation, advised));
    bool traffic = false;
    for (size_t i = 0; i < situation->around.count; i++)
        traffic = traffic || !md_is_standing(&situation->around.neighbors[i]);
    return md_min(0.15 + apart / (0.2 * situation->rules->max_speed), 1) * (traffic ? 1 : 5);
}

static md_behavior choose_and_note(struct md_situation *situation, void *context)
{
    struct md_actor *actor = context;
    const struct md_brief *brief = actor->brief;
    const struct md_simulated *robot = (const void *)situation->robot;
    struct md_agent *agent = &actor->agents[robot - actor->simulation->robots];
    float observation[MD_WAREHOUSE_VALUES];
    md_layout_observe(brief->layout, situation, brief->shape.inputs, observation);
    for (size_t i = 0; i < brief->shape.inputs; i++)
        observation[i] = (observation[i] - brief->scalings[i].centre) * brief->scalings[i].factor;
    agent->outcome.situation = situation;
    agent->outcome.former_detour = agent->outcome.detour;
    if (brief->layout == MD_WAREHOUSE)
        agent->outcome.detour =
            md_min(md_detour_on(situation, MD_LEFT), md_detour_on(situation, MD_RIGHT));
    agent->outcome.close_steps = robot->close_steps - agent->close_steps;
    double reward = md_recipe_reward(brief->recipe, &agent->outcome);
    md_trace_reward(&agent->trace, reward, observation);

    size_t action = pick_action(actor, situation, observation);
    if (md_layout_is_overruled(brief->layout, situation->robot))
        action = md_rule.choose(situation, NULL); /* the warehouse's behaviours are its actions */
    md_behavior behavior = brief->behaviors[action];
    md_trace_act(&agent->trace, observation, action);
    agent->close_steps = robot->close_steps;
    agent->outcome.departure = brief->layout == MD_WAREHOUSE
                                   ? departure_from_rule(situation, behavior)
                                   : md_task_at(behavior, 0) != MD_MOVE;
    agent->outcome.former_lateness = situation->course.lateness;
    agent->outcome.switched = behavior != situation->robot->behavior;
    actor->decisions++;
    actor->reward += reward;
    actor->has_decided = true;
    return behavior;
}

/* The warehouse takes a recipe's own floors in every other episode. */
static const struct md_scenario *next_scenario(struct md_actor *actor, struct md_error *error)
{
    /* Floors with few robots give few decisions, and come up more often. */
    static const enum md_floor_kind kinds[] = {MD_CLUTTER, MD_PEOPLE,  MD_POCKETS,  MD_HEAD_ON,
                                               MD_PEOPLE,  MD_PALLETS, MD_CROSSING, MD_PEOPLE,
                                               MD_POCKETS, MD_SWAP,    MD_PEOPLE,   MD_CLUTTER,
                                               MD_DOORS,   MD_PEOPLE,  MD_RACKS,    MD_PEOPLE};
    const struct md_recipe *recipe = actor->brief->recipe;
    size_t episode = actor->next_episode;
    size_t turns = recipe->preset == MD_WAREHOUSE_PRESET && recipe->scenario_count ? 2 : 1;
    actor->next_episode += actor->brief->actors;
    md_random(&actor->random);
    if (recipe->scenario_count && episode % turns == 0)
        return &recipe->scenarios[episode / turns % recipe->scenario_count];
    return md_generate(kinds[episode / turns % MD_COUNT(kinds)], recipe->rules, actor->random,
                       &actor->episode, error);
}

static bool begin_episode(struct md_actor *actor, struct md_error *error)
{
    const struct md_brief *brief = actor->brief;
    const struct md_dqn_settings *settings = &brief->recipe->dqn;
    struct md_arena *arena = &actor->episode;
    md_arena_free(arena);
    const struct md_scenario *scenario = next_scenario(actor, error);
    if (!scenario ||
        !(actor->simulation = md_simulation_start(scenario, actor->next_episode, arena, error)))
        return false;
    size_t floats = settings->n_step * brief->shape.inputs;
    float *observations = MD_NEW(arena, float, scenario->robot_count *floats);
    actor->agents = MD_NEW(arena, struct md_agent, scenario->robot_count);
    if (!actor->agents || !observations)
        return md_fail_memory(error);
    for (size_t i = 0; i < scenario->robot_count; i++)
        actor->agents[i].trace =
            (struct md_trace){settings, &actor->fresh, .observations = observations + i * floats};
    actor->follows_rule =
        brief->layout == MD_WAREHOUSE && md_random(&actor->random) < 0.7 - 4 * brief->done;
    actor->has_decided = false;
    return true;
}

static bool step(struct md_actor *actor, struct md_error *error)
{
    struct md_simulation *simulation = actor->simulation;
    struct md_policy policy = {choose_and_note, actor, md_layout_interval(actor->brief->layout)};
    if (!md_simulation_step(simulation, &policy))
        actor->simulation = NULL;
    for (size_t i = 0; i < simulation->scenario->robot_count; i++)
        if (isfinite(simulation->robots[i].arrival))
            md_trace_reward(&actor->agents[i].trace, 0, NULL);
    return actor->simulation || actor->has_decided ||
           md_fail(error, MD_IMPOSSIBLE,
                   "a scenario has nothing to learn from, since its robots start at their goals");
}

bool md_actor_take_turn(struct md_actor *actor, struct md_watcher watcher, struct md_error *error)
{
    actor->decisions = actor->fresh.count = actor->fresh.next = 0;
    actor->reward = 0;
    while (actor->decisions < actor->brief->turn) {
        if (!md_carry_on(watcher, 0, error))
            return false;
        if (!(actor->simulation || begin_episode(actor, error)) || !step(actor, error))
            return false;
    }
    return true;
}
