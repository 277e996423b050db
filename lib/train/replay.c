#include "train/replay.h"

#include "base/random.h"
#include "base/scalar.h"

#include <string.h>

bool md_replay_create(struct md_replay *replay, size_t capacity, size_t inputs, bool prioritized,
                      struct md_arena *arena, struct md_error *error)
{
    *replay = (struct md_replay){
        .capacity = capacity,
        .inputs = inputs,
        .transitions = md_arena_take(arena, capacity * sizeof *replay->transitions),
        .observations = md_arena_take(arena, capacity * 2 * inputs * sizeof(float)),
        .sums = prioritized ? MD_NEW(arena, double, 2 * capacity) : NULL,
        .most_priority = 1};
    return (replay->transitions && replay->observations && (replay->sums || !prioritized)) ||
           md_fail_memory(error);
}

static void set_priority(struct md_replay *replay, size_t index, double priority)
{
    size_t node = replay->capacity + index;
    replay->most_priority = md_max(priority, replay->most_priority);
    for (replay->sums[node] = priority; (node /= 2);)
        replay->sums[node] = replay->sums[2 * node] + replay->sums[2 * node + 1];
}

void md_replay_add(struct md_replay *replay, struct md_transition transition, const float *before,
                   const float *after)
{
    float *pair = &replay->observations[replay->next * 2 * replay->inputs];
    memcpy(pair, before, replay->inputs * sizeof *pair);
    memcpy(pair + replay->inputs, after, replay->inputs * sizeof *pair);
    replay->transitions[replay->next] = transition;
    if (replay->sums)
        set_priority(replay, replay->next, replay->most_priority);
    replay->count += replay->count < replay->capacity;
    replay->next = (replay->next + 1) % replay->capacity;
}

void md_replay_add_all(struct md_replay *replay, const struct md_replay *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const float *pair = &more->observations[i * 2 * more->inputs];
        md_replay_add(replay, more->transitions[i], pair, pair + more->inputs);
    }
}

size_t md_replay_draw(const struct md_replay *replay, uint64_t *random, double *odds)
{
    *odds = 1;
    if (!replay->sums)
        return md_random_below(random, replay->count);
    double place = md_random(random) * replay->sums[1];
    size_t node = 1;
    while (node < replay->capacity) {
        node *= 2;
        bool right = place >= replay->sums[node] && replay->sums[node + 1] > 0;
        place -= right ? replay->sums[node] : 0;
        node += right;
    }
    *odds = replay->sums[node] / replay->sums[1] * (double)replay->count;
    return node - replay->capacity;
}

void md_replay_rate(struct md_replay *replay, size_t index, double difference)
{
    if (replay->sums)
        set_priority(replay, index, sqrt(fabs(difference) + 1e-3));
}
