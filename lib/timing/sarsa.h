/* The solver that learns its way through a phase plane. */
#pragma once

#include "base/watcher.h"
#include "timing/q_table.h"

struct md_sarsa_settings {
    double alpha, gamma; /* the learning rate and the discount */
    double epsilon;      /* the chance of a random action, while exploring */
    double rho;          /* the share of a dead end's penalty that each step passes back */
    uint64_t episodes;   /* of exploring; 0 to explore until one gets to the end */
    uint64_t seed;
    uint32_t stages, levels; /* 0 to suit the path, or to take the prior table's */
};

extern const struct md_sarsa_settings md_sarsa_defaults;

/* A step into a dead end gets minus this times its reward. */
static const double md_penalty_factor = 1.25;

/*
 * Explores, and then repeats a pass with no exploring until it gets to the end. If the table gets
 * there as it is, that one pass is all. Writes the pass's x at each node, and adds to `episodes`.
 */
bool md_sarsa(struct md_q_values *q, const struct md_sarsa_settings *settings,
              struct md_watcher watcher, double *x, uint64_t *episodes, struct md_error *error);
