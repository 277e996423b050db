/* All that a training depends on, and the two presets. */
#pragma once

#include "train/dqn.h"
#include "train/scenario.h"
#include "train/supervisor.h"

enum md_preset { MD_CLASSIC_PRESET, MD_WAREHOUSE_PRESET };

struct md_recipe {
    enum md_preset preset;
    uint64_t seed;
    size_t decisions;    /* to learn from, in all */
    size_t update_every; /* decisions */
    double smoothing;    /* the share of the training so far over which the network is averaged */
    struct md_dqn_settings dqn;
    unsigned tasks;               /* of the classic preset, as md_list_orders takes them */
    const struct md_rules *rules; /* for generated floors; NULL draws a robot for each */
    size_t scenario_count;
    const struct md_scenario *scenarios;
};

/* The classic one has the published scenario. */
struct md_recipe md_preset_recipe(enum md_preset preset);

enum md_layout md_recipe_layout(const struct md_recipe *recipe);

/* The behaviour of each action. Returns how many there are. */
size_t md_recipe_behaviors(const struct md_recipe *recipe, md_behavior behaviors[MD_MOST_ORDERS]);

/* What the last choice earned, now that it has led here, with so many steps too close. */
struct md_outcome {
    const struct md_situation *situation;
    double former_lateness;       /* s, at that choice */
    double former_detour, detour; /* m, on the shorter side: at that choice, and now */
    bool switched;
    /* From the rule's choice: 0 to 1 in traffic, and up to 5 with none. In the classic preset, 1
     * unless move came first. */
    double departure;
    size_t close_steps;
};

double md_recipe_reward(const struct md_recipe *recipe, const struct md_outcome *outcome);
