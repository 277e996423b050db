/* From a curve to a verified motion, by SARSA. */
#pragma once

#include "timing/plan.h"
#include "timing/sarsa.h"

enum { MD_MAX_STATES = 1 << 25 }; /* stages times levels */

struct md_learning {
    struct md_sarsa_settings settings;
    struct md_watcher watcher;
    /* Of this same problem, or NULL; used if its grid is the one asked for. */
    const struct md_q_table *prior;

    struct md_q_table table; /* the rest are results */
    uint64_t episodes;
    bool resumed; /* it went on from the prior table */
};

/* Fails, with its name, on what SARSA cannot honour. */
bool md_check_learnable(const struct md_arm *arm, const struct md_demands *demands,
                        struct md_error *error);

/*
 * Replaces `plan`, which md_plan made for the problem, with a learned one. That plan shows that the
 * path can be run, and is the point about which friction is linearised; the table knows nothing of
 * it.
 */
bool md_plan_by_learning(const struct md_problem *problem, struct md_learning *learning,
                         struct md_arena *arena, struct md_plan *plan, struct md_error *error);
