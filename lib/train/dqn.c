#include "train/dqn.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { FLOATS_IN_A_LINE = 16 }; /* of the cache */

/* Each has a row for each transition that was drawn. */
struct md_batch {
    size_t *indices;
    float *before, *after, *weights, *targets;
    uint8_t *actions;
};

static bool create_batch(struct md_dqn *dqn, size_t rows, size_t inputs, struct md_arena *arena)
{
    struct md_batch *batch = dqn->batch = MD_NEW(arena, struct md_batch, 1);
    return batch && (batch->indices = MD_NEW(arena, size_t, rows)) &&
           (batch->before = md_new_floats(arena, rows * inputs)) &&
           (batch->after = md_new_floats(arena, rows * inputs)) &&
           (batch->weights = md_new_floats(arena, rows)) &&
           (batch->targets = md_new_floats(arena, rows)) &&
           (batch->actions = MD_NEW(arena, uint8_t, rows));
}

bool md_dqn_create(struct md_dqn *dqn, const struct md_dqn_settings *settings, size_t inputs,
                   size_t actions, uint64_t seed, struct md_arena *arena, struct md_error *error)
{
    struct md_q_shape shape = {inputs, settings->hidden, actions, settings->dueling,
                               settings->batch};
    *dqn = (struct md_dqn){.settings = *settings, .random = seed};
    if (!md_q_create(&dqn->network, shape, arena, error) ||
        !md_replay_create(&dqn->replay, settings->buffer, inputs, settings->prioritized, arena,
                          error))
        return false;
    float **sets[] = {&dqn->parameters, &dqn->target, &dqn->gradient, &dqn->adam.mean,
                      &dqn->adam.square};
    for (size_t i = 0; i < MD_COUNT(sets); i++)
        if (!(*sets[i] = md_new_floats(arena, dqn->network.size)))
            return md_fail_memory(error);
    dqn->target = settings->target_every ? dqn->target : dqn->parameters;
    md_q_randomize(&dqn->network, dqn->parameters, &dqn->random);
    return create_batch(dqn, settings->batch, inputs, arena) || md_fail_memory(error);
}

void md_trace_act(struct md_trace *trace, const float *observation, size_t action)
{
    size_t slot = trace->end++ % trace->settings->n_step, inputs = trace->replay->inputs;
    memcpy(&trace->observations[slot * inputs], observation, inputs * sizeof *observation);
    trace->actions[slot] = (uint8_t)action;
}

void md_trace_reward(struct md_trace *trace, double reward, const float *next)
{
    size_t steps = trace->settings->n_step;
    if (trace->end > trace->first)
        trace->rewards[(trace->end - 1) % steps] = reward;
    for (; trace->end - trace->first >= (next ? steps : 1); trace->first++) {
        const float *before = &trace->observations[trace->first % steps * trace->replay->inputs];
        double sum = 0, discount = 1;
        for (size_t step = trace->first; step < trace->end; step++) {
            sum += discount * trace->rewards[step % steps];
            discount *= trace->settings->gamma;
        }
        struct md_transition transition = {(float)sum, next ? (float)discount : 0,
                                           trace->actions[trace->first % steps]};
        md_replay_add(trace->replay, transition, before, next ? next : before);
    }
}

/* The weights undo the bias of drawing by priority, and are scaled so that the greatest is 1. */
static void draw_batch(struct md_dqn *dqn, double correction)
{
    const struct md_replay *replay = &dqn->replay;
    struct md_batch *batch = dqn->batch;
    size_t rows = dqn->settings.batch, inputs = replay->inputs;
    float most = 0;
    for (size_t row = 0; row < rows; row++) {
        double odds;
        size_t index = batch->indices[row] = md_replay_draw(replay, &dqn->random, &odds);
        __builtin_prefetch(&replay->transitions[index]);
        for (size_t i = 0; i < 2 * inputs; i += FLOATS_IN_A_LINE)
            __builtin_prefetch(&replay->observations[index * 2 * inputs + i]);
        batch->weights[row] = odds == 1 ? 1 : powf((float)odds, (float)-correction);
        most = batch->weights[row] > most ? batch->weights[row] : most;
    }
    for (size_t row = 0; row < rows; row++) {
        const float *pair = &replay->observations[batch->indices[row] * 2 * inputs];
        memcpy(&batch->before[row * inputs], pair, inputs * sizeof *pair);
        memcpy(&batch->after[row * inputs], pair + inputs, inputs * sizeof *pair);
        batch->weights[row] /= most;
    }
}

/* With double Q, the learning network picks the next action, and the target network values it. */
static void find_targets(struct md_dqn *dqn)
{
    struct md_batch *batch = dqn->batch;
    size_t rows = dqn->settings.batch, width = dqn->network.widths[MD_Q_LAYERS];
    const float *picker = dqn->settings.double_q ? dqn->parameters : dqn->target;
    const float *q = md_q_forward(&dqn->network, picker, batch->after, rows);
    for (size_t row = 0; row < rows; row++)
        batch->actions[row] = (uint8_t)md_q_best(&dqn->network, &q[row * width]);
    if (picker != dqn->target)
        q = md_q_forward(&dqn->network, dqn->target, batch->after, rows);
    for (size_t row = 0; row < rows; row++) {
        const struct md_transition *drawn = &dqn->replay.transitions[batch->indices[row]];
        batch->targets[row] =
            drawn->reward + drawn->discount * q[row * width + batch->actions[row]];
        batch->actions[row] = drawn->action;
    }
}

double md_dqn_update(struct md_dqn *dqn, double done)
{
    const struct md_dqn_settings *settings = &dqn->settings;
    struct md_batch *batch = dqn->batch;
    size_t rows = settings->batch, width = dqn->network.widths[MD_Q_LAYERS];
    if (settings->target_every && dqn->adam.steps % settings->target_every == 0)
        memcpy(dqn->target, dqn->parameters, dqn->network.size * sizeof *dqn->target);
    draw_batch(dqn, 0.4 + 0.6 * done);
    find_targets(dqn);
    const float *q = md_q_forward(&dqn->network, dqn->parameters, batch->before, rows);
    double loss = 0;
    for (size_t row = 0; row < rows; row++) {
        double difference = q[row * width + batch->actions[row]] - batch->targets[row];
        double slope = md_clamp(difference, -1, 1);
        loss += slope * (difference - slope / 2) / (double)rows;
        batch->weights[row] *= (float)(slope / (double)rows);
        md_replay_rate(&dqn->replay, batch->indices[row], difference);
    }
    md_q_backward(&dqn->network, dqn->parameters, batch->before, rows, batch->actions,
                  batch->weights, dqn->gradient);
    md_adam_step(&dqn->adam, settings->learning_rate * (1 - 0.95 * done), dqn->gradient,
                 dqn->network.size, dqn->parameters);
    return loss;
}
