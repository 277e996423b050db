/* The transitions that a learner draws from: a ring, sampled evenly or by priority. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

struct md_transition {
    float reward;   /* discounted, over all its steps */
    float discount; /* of the value that follows; 0 after an end */
    uint8_t action;
};

struct md_replay {
    size_t capacity, inputs, count, next;
    struct md_transition *transitions;
    float *observations; /* [capacity][2][inputs]: before and after */
    double *sums;        /* a binary tree over the priorities, whose root is sums[1]; or NULL */
    double most_priority;
};

bool md_replay_create(struct md_replay *replay, size_t capacity, size_t inputs, bool prioritized,
                      struct md_arena *arena, struct md_error *error);

/* It replaces the oldest, and starts with the highest priority so far. */
void md_replay_add(struct md_replay *replay, struct md_transition transition, const float *before,
                   const float *after);

void md_replay_add_all(struct md_replay *replay, const struct md_replay *more);

/* `*odds` is its chance of being drawn, as a multiple of an even chance. */
size_t md_replay_draw(const struct md_replay *replay, uint64_t *random, double *odds);

/* Sets a transition's priority from its last temporal difference. */
void md_replay_rate(struct md_replay *replay, size_t index, double difference);
