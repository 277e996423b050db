#include "timing/sarsa.h"

#include "base/random.h"
#include "base/scalar.h"

#include <math.h>

const struct md_sarsa_settings md_sarsa_defaults = {
    .alpha = 0.8, .gamma = 0.8, .epsilon = 0.01, .rho = 0.1, .seed = 1};

enum {
    LOOK_BACK = 6, /* stages before a dead end at which the next episode starts */
    WATCH_STEPS = 1 << 17,
    MOST_EXPLORED = 1 << 19, /* nodes of the table; past that, no action is random */
};

struct learner {
    struct md_q_values *q;
    const struct md_sarsa_settings *settings;
    size_t stages;
    uint32_t *levels; /* [stages + 1]: the states of the latest episodes */
    uint32_t *taken;  /* [stages]: the nodes of their actions */
    uint64_t random, steps, watched_at, episodes;
    size_t furthest;
};

static uint32_t choose(struct learner *learner, size_t stage, double epsilon)
{
    bool explores = epsilon > 0 && md_random(&learner->random) < epsilon;
    learner->steps++;
    return md_q_choose(learner->q, stage, learner->levels[stage],
                       explores ? md_random(&learner->random) : MD_FASTEST);
}

static void update(struct learner *learner, size_t stage, double target)
{
    float *value = &learner->q->nodes[learner->taken[stage]].value;
    *value += (float)(learner->settings->alpha * (target - *value));
}

static double reward(const struct learner *learner, size_t stage)
{
    return md_lattice_speed(learner->q->lattice, stage, learner->levels[stage]) +
           md_lattice_speed(learner->q->lattice, stage + 1, learner->levels[stage + 1]);
}

/*
 * The action into the dead end gets the penalty as its reward, and each earlier one a share of it.
 */
static void penalise(struct learner *learner, size_t dead_stage)
{
    md_q_mark_dead_end(learner->q, dead_stage, learner->levels[dead_stage]);
    if (dead_stage == 0)
        return;
    double penalty = -md_penalty_factor * reward(learner, dead_stage - 1),
           share = learner->settings->rho;
    update(learner, dead_stage - 1, penalty);
    for (size_t stage = dead_stage - 1; stage-- > 0 && share > 1e-4;) {
        float *value = &learner->q->nodes[learner->taken[stage]].value;
        *value += (float)(learner->settings->alpha * share * penalty);
        share *= learner->settings->rho;
    }
}

/* Returns the node at which it ended: the last one, or a dead end. */
static size_t run_episode(struct learner *learner, size_t stage, double epsilon)
{
    learner->episodes++;
    for (uint32_t action = choose(learner, stage, epsilon); action; stage++) {
        learner->taken[stage] = action;
        learner->levels[stage + 1] = learner->q->nodes[action].action;
        if (stage + 1 == learner->stages) {
            update(learner, stage, reward(learner, stage));
            return stage + 1;
        }
        action = choose(learner, stage + 1, epsilon);
        if (action)
            update(learner, stage,
                   reward(learner, stage) +
                       learner->settings->gamma * learner->q->nodes[action].value);
    }
    penalise(learner, stage);
    return stage;
}

/*
 * Starting just before the last dead end spares each episode the way there, which it would repeat.
 */
static size_t next_start(const struct learner *learner, size_t end)
{
    return end == learner->stages || end < LOOK_BACK ? 0 : end - LOOK_BACK;
}

static bool may_go_on(struct learner *learner, size_t end, struct md_watcher watcher,
                      double progress, struct md_error *error)
{
    if (learner->q->full)
        return md_fail(error, MD_TOO_LARGE,
                       "the Q-table has more than %d values; use fewer stages or levels",
                       MD_MAX_Q_NODES);
    if (end == 0)
        return md_fail(
            error, MD_IMPOSSIBLE,
            "sarsa found no way along the path on its grid; lower rho, raise levels, or use reach");
    learner->furthest = end > learner->furthest ? end : learner->furthest;
    if (!watcher.carry_on || learner->steps < learner->watched_at + WATCH_STEPS)
        return true;
    learner->watched_at = learner->steps;
    return watcher.carry_on(watcher.context, progress) ||
           md_fail(error, MD_STOPPED, "learning was stopped");
}

static double share_reached(const struct learner *learner)
{
    return (double)learner->furthest / (double)learner->stages;
}

static bool explore(struct learner *learner, struct md_watcher watcher, struct md_error *error)
{
    uint64_t wanted = learner->settings->episodes;
    size_t end = 0;
    for (uint64_t done = 0; wanted ? done < wanted : end < learner->stages; done++) {
        double epsilon = learner->q->node_count < MOST_EXPLORED ? learner->settings->epsilon : 0;
        end = run_episode(learner, next_start(learner, end), epsilon);
        if (!may_go_on(learner, end, watcher,
                       (wanted ? (double)done / (double)wanted : share_reached(learner)) / 2,
                       error))
            return false;
    }
    return true;
}

/* This ends, since each episode that fails finds a new dead end. */
static bool exploit(struct learner *learner, struct md_watcher watcher, struct md_error *error)
{
    learner->furthest = 0;
    for (size_t start = 0;;) {
        size_t end = run_episode(learner, start, 0);
        if (!may_go_on(learner, end, watcher, 0.5 + 0.49 * share_reached(learner), error))
            return false;
        if (end == learner->stages && start == 0)
            return true;
        start = next_start(learner, end);
    }
}

bool md_sarsa(struct md_q_values *q, const struct md_sarsa_settings *settings,
              struct md_watcher watcher, double *x, uint64_t *episodes, struct md_error *error)
{
    size_t stages = q->lattice->plane->stages;
    struct learner learner = {.q = q,
                              .settings = settings,
                              .stages = stages,
                              .levels = MD_NEW(&q->arena, uint32_t, stages + 1),
                              .taken = MD_NEW(&q->arena, uint32_t, stages),
                              .random = settings->seed};
    if (!learner.levels || !learner.taken)
        return md_fail_memory(error);
    bool learned = run_episode(&learner, 0, 0) == stages ||
                   (explore(&learner, watcher, error) && exploit(&learner, watcher, error));
    for (size_t node = 0; node <= stages; node++)
        x[node] = pow(md_lattice_speed(q->lattice, node, learner.levels[node]), 2);
    *episodes += learner.episodes;
    return learned;
}
