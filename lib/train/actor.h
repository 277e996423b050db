/* Plays a recipe's episodes with a network, a turn at a time, and keeps what it learns of them. */
#pragma once

#include "behavior/observe.h"
#include "net/onnx_export.h"
#include "train/recipe.h"
#include "train/simulator.h"

/* What the actors of a training share. It changes only between their turns. */
struct md_brief {
    const struct md_recipe *recipe;
    enum md_layout layout;
    struct md_q_shape shape;
    md_behavior behaviors[MD_MOST_ORDERS];
    struct md_scaling scalings[MD_WAREHOUSE_VALUES];
    size_t actors, turn; /* how many there are, and the decisions in one's turn */
    float *parameters;
    double done; /* the share of the training */
};

/* Sets all but the last four members. */
void md_brief_init(struct md_brief *brief, const struct md_recipe *recipe);

struct md_actor {
    const struct md_brief *brief;
    struct md_replay fresh; /* these three are of its last turn */
    size_t decisions;
    double reward;

    struct md_q_network network;
    uint64_t random;
    size_t next_episode;

    struct md_arena episode;          /* holds the rest; the caller frees it in the end */
    struct md_simulation *simulation; /* NULL between episodes */
    struct md_agent *agents;
    bool follows_rule, has_decided;
};

/* `index` counts the actors from 0. */
bool md_actor_create(struct md_actor *actor, const struct md_brief *brief, size_t index,
                     struct md_arena *arena, struct md_error *error);

bool md_actor_take_turn(struct md_actor *actor, struct md_watcher watcher, struct md_error *error);
