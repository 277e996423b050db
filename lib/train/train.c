#include "train/train.h"

#include "base/random.h"
#include "behavior/behaviors.h"
#include "behavior/observe.h"
#include "train/floors.h"

#include <string.h>

/* One robot of an episode. All share the network. */
struct agent {
    struct md_trace trace;
    struct md_outcome outcome;
    size_t close_steps; /* as of its last choice */
};

struct session {
    const struct md_recipe *recipe;
    const char *description;
    struct md_watcher watcher;
    struct md_training *training;
    struct md_error *error;
    enum md_layout layout;
    size_t inputs, actions;
    md_behavior behaviors[MD_MOST_ORDERS];
    struct md_scaling scalings[MD_WAREHOUSE_VALUES];
    struct md_dqn dqn;
    float *best; /* parameters */
    uint64_t random;
    size_t decisions, episodes, checks, checks_per_point;
    struct md_learning_point sums; /* since the last point */

    struct md_simulation *simulation; /* the rest are the episode's */
    struct agent *agents;
    bool follows_rule;
};

/* Positions are brought to about -2 to 2. The warehouse's values are in that range already. */
static void find_scalings(struct session *session)
{
    const struct md_recipe *recipe = session->recipe;
    struct md_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < session->inputs; i++)
        session->scalings[i] = (struct md_scaling){0, 1};
    if (session->layout != MD_POSITION)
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
    session->scalings[0] = (struct md_scaling){(float)(low.x + high.x) / 2, factor};
    session->scalings[1] = (struct md_scaling){(float)(low.y + high.y) / 2, factor};
}

static double share_done(const struct session *session)
{
    return md_min((double)session->decisions / (double)session->recipe->decisions, 1);
}

static size_t pick_action(struct session *session, struct md_situation *situation,
                          const float *observation)
{
    double chance = md_max(0.2 * (1 - 3 * share_done(session)), 0.02);
    if (md_random(&session->random) < chance)
        return md_random_below(&session->random, session->actions);
    return session->follows_rule ? md_rule.choose(situation, NULL)
                                 : md_dqn_best(&session->dqn, observation);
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

static md_behavior choose_and_learn(struct md_situation *situation, void *context)
{
    struct session *session = context;
    const struct md_simulated *robot = (const void *)situation->robot;
    struct agent *agent = &session->agents[robot - session->simulation->robots];
    float observation[MD_WAREHOUSE_VALUES];
    md_layout_observe(session->layout, situation, session->inputs, observation);
    for (size_t i = 0; i < session->inputs; i++)
        observation[i] =
            (observation[i] - session->scalings[i].centre) * session->scalings[i].factor;
    agent->outcome.situation = situation;
    agent->outcome.close_steps = robot->close_steps - agent->close_steps;
    double reward = md_recipe_reward(session->recipe, &agent->outcome);
    md_trace_reward(&agent->trace, &session->dqn, reward, observation);

    size_t action = pick_action(session, situation, observation);
    md_behavior behavior =
        md_layout_overrule(session->layout, situation, session->behaviors[action]);
    /* Only the warehouse is overruled, and its behaviours are its actions. */
    md_trace_act(&agent->trace, &session->dqn, observation,
                 behavior == session->behaviors[action] ? action : behavior);
    agent->close_steps = robot->close_steps;
    agent->outcome.departure =
        session->layout == MD_WAREHOUSE ? departure_from_rule(situation, behavior) : 0;
    agent->outcome.former_lateness = situation->course.lateness;
    agent->outcome.switched = behavior != situation->robot->behavior;

    session->sums.decisions++;
    session->sums.reward += reward;
    if (++session->decisions % session->recipe->update_every == 0 &&
        session->dqn.replay.count >= session->recipe->dqn.batch) {
        session->sums.updates++;
        session->sums.loss += md_dqn_update(&session->dqn, share_done(session));
    }
    return behavior;
}

static bool export(const struct session *session, const float *parameters, struct md_arena *arena,
                   struct md_bytes *file)
{
    char names[MD_MOST_ORDERS * sizeof(struct md_name)] = "", *end = names;
    for (size_t i = 0; i < session->actions; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), md_behavior_name(session->behaviors[i]).text);
    const struct md_property properties[] = {{"behaviors", names},
                                             {"observation", md_layout_names[session->layout]},
                                             {"recipe", session->description}};
    struct md_export source = {&session->dqn.network, parameters, session->scalings,
                               MD_COUNT(properties), properties};
    return md_onnx_export(&source, arena, file, session->error);
}

/* It goes through the file, so that the score is that of what a daemon would run. */
static bool validate(struct session *session, double *score)
{
    struct md_arena arena = {0};
    struct md_bytes file;
    struct md_supervisor supervisor = {.layout = session->layout};
    struct md_policy policy = md_supervisor_policy(&supervisor);
    bool done = export(session, session->dqn.parameters, &arena, &file) &&
                (md_supervisor_load(file.data, file.size, (struct md_labels){0}, &arena,
                                    &supervisor, session->error) ||
                 md_fail_in(session->error, "the training diverged; lower learning_rate")) &&
                md_validate(session->recipe, &policy, session->watcher, score, session->error);
    md_arena_free(&arena);
    return done;
}

/* A small classic validation costs next to nothing, so each point of the curve has several. */
static size_t checks_per_point(const struct md_recipe *recipe)
{
    double steps = 0;
    for (size_t i = 0; i < recipe->scenario_count; i++)
        steps += (double)recipe->scenarios[i].robot_count * recipe->scenarios[i].horizon /
                 recipe->scenarios[i].rules.period;
    double affordable = 2 * (double)recipe->decisions / MD_LEARNING_POINTS / steps;
    return recipe->preset == MD_CLASSIC_PRESET ? (size_t)md_clamp(affordable, 1, 40) : 1;
}

static bool check_when_due(struct session *session)
{
    struct md_training *training = session->training;
    size_t each = session->checks_per_point;
    double score;
    if (session->decisions * MD_LEARNING_POINTS * each <
        (session->checks + 1) * session->recipe->decisions)
        return true;
    if (!validate(session, &score))
        return false;
    if (score > training->score) {
        training->score = score;
        memcpy(session->best, session->dqn.parameters, session->dqn.network.size * sizeof(float));
    }
    if (++session->checks % each)
        return true;
    const struct md_learning_point *sums = &session->sums;
    training->curve[training->point_count++] =
        (struct md_learning_point){session->decisions, session->dqn.adam.steps,
                                   sums->reward / md_max((double)sums->decisions, 1),
                                   sums->loss / md_max((double)sums->updates, 1), score};
    session->sums = (struct md_learning_point){0};
    return true;
}

/* The warehouse takes a recipe's own floors in every other episode. */
static const struct md_scenario *next_scenario(struct session *session, struct md_arena *arena)
{
    /* Floors with few robots give few decisions, and come up more often. */
    static const enum md_floor_kind kinds[] = {MD_CLUTTER, MD_PEOPLE,  MD_POCKETS,  MD_HEAD_ON,
                                               MD_PEOPLE,  MD_PALLETS, MD_CROSSING, MD_PEOPLE,
                                               MD_POCKETS, MD_SWAP,    MD_PEOPLE,   MD_CLUTTER,
                                               MD_DOORS,   MD_PEOPLE,  MD_RACKS,    MD_PEOPLE};
    const struct md_recipe *recipe = session->recipe;
    size_t episode = session->episodes++;
    size_t turns = recipe->preset == MD_WAREHOUSE_PRESET && recipe->scenario_count ? 2 : 1;
    if (recipe->scenario_count && episode % turns == 0)
        return &recipe->scenarios[episode / turns % recipe->scenario_count];
    md_random(&session->random);
    return md_generate(kinds[episode / turns % MD_COUNT(kinds)], recipe->rules, session->random,
                       arena, session->error);
}

static bool begin_episode(struct session *session, struct md_arena *arena)
{
    const struct md_scenario *scenario = next_scenario(session, arena);
    session->simulation =
        scenario ? md_simulation_start(scenario, session->episodes, arena, session->error) : NULL;
    if (!session->simulation)
        return false;
    size_t floats = session->recipe->dqn.n_step * session->inputs;
    float *observations = MD_NEW(arena, float, scenario->robot_count *floats);
    session->agents = MD_NEW(arena, struct agent, scenario->robot_count);
    if (!session->agents || !observations)
        return md_fail_memory(session->error);
    for (size_t i = 0; i < scenario->robot_count; i++)
        session->agents[i].trace.observations = observations + i * floats;
    session->follows_rule = session->layout == MD_WAREHOUSE &&
                            md_random(&session->random) < 0.7 - 4 * share_done(session);
    return true;
}

static bool is_over(const struct session *session)
{
    return session->training->point_count == MD_LEARNING_POINTS;
}

static bool run_episode(struct session *session)
{
    struct md_watcher watcher = session->watcher;
    struct md_simulation *simulation = session->simulation;
    struct md_policy policy = {choose_and_learn, session, md_layout_interval(session->layout)};
    size_t before = session->decisions;
    for (bool going = true; going && !is_over(session);) {
        going = md_simulation_step(simulation, &policy);
        for (size_t i = 0; i < simulation->scenario->robot_count; i++)
            if (isfinite(simulation->robots[i].arrival))
                md_trace_reward(&session->agents[i].trace, &session->dqn, 0, NULL);
        session->training->progress = share_done(session);
        if (!check_when_due(session))
            return false;
        if (watcher.carry_on && !watcher.carry_on(watcher.context, session->training->progress))
            return md_fail(session->error, MD_STOPPED, "the training was stopped");
    }
    return session->decisions > before || is_over(session) ||
           md_fail(session->error, MD_IMPOSSIBLE,
                   "a scenario has nothing to learn from, since its robots start at their goals");
}

bool md_train(const struct md_recipe *recipe, const char *description, struct md_watcher watcher,
              struct md_arena *arena, struct md_training *training, struct md_error *error)
{
    struct md_arena scratch = {0}, episode = {0};
    struct session session = {recipe,
                              description,
                              watcher,
                              training,
                              error,
                              md_recipe_layout(recipe),
                              .random = ~recipe->seed << 32};
    session.inputs = md_layout_size(session.layout);
    session.actions = md_recipe_behaviors(recipe, session.behaviors);
    session.checks_per_point = checks_per_point(recipe);
    find_scalings(&session);
    *training = (struct md_training){.score = -INFINITY};
    bool going = md_dqn_create(&session.dqn, &recipe->dqn, session.inputs, session.actions,
                               recipe->seed, &scratch, error) &&
                 ((session.best = MD_NEW(&scratch, float, session.dqn.network.size)) ||
                  md_fail_memory(error));
    while (going && !is_over(&session)) {
        going = begin_episode(&session, &episode) && run_episode(&session);
        md_arena_free(&episode);
    }
    going = going && export(&session, session.best, arena, &training->file);
    md_arena_free(&scratch);
    return going;
}
