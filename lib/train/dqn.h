/* Deep Q-learning, from whatever observations and rewards it is given. */
#pragma once

#include "net/q_network.h"
#include "train/replay.h"

enum { MD_MOST_STEPS = 16 };

struct md_dqn_settings {
    size_t hidden, batch, buffer;
    size_t n_step;       /* rewards summed before a value is looked up */
    size_t target_every; /* updates between copies to the target network; 0 for no such network */
    double gamma, learning_rate;
    bool dueling, double_q, prioritized;
};

/* It lives in the arena that it was created with. */
struct md_dqn {
    struct md_dqn_settings settings;
    struct md_q_network network;
    float *parameters, *target, *gradient;
    struct md_adam adam;
    struct md_replay replay;
    uint64_t random;
    struct md_batch *batch;
};

bool md_dqn_create(struct md_dqn *dqn, const struct md_dqn_settings *settings, size_t inputs,
                   size_t actions, uint64_t seed, struct md_arena *arena, struct md_error *error);

/* One agent's last steps, which wait for their rewards. The caller sets its first three members. */
struct md_trace {
    const struct md_dqn_settings *settings;
    struct md_replay *replay; /* where they go */
    float *observations;      /* room for n_step */
    uint8_t actions[MD_MOST_STEPS];
    double rewards[MD_MOST_STEPS];
    size_t first, end;
};

void md_trace_act(struct md_trace *trace, const float *observation, size_t action);

/* What the last action earned, and where it led. With NULL for that, the episode is over. */
void md_trace_reward(struct md_trace *trace, double reward, const float *next);

/*
 * One gradient step on Huber's loss, which it returns. `done` runs from 0 to 1 over a training: the
 * rate falls with it, and the correction for priorities grows to be whole.
 */
double md_dqn_update(struct md_dqn *dqn, double done);
