/* The ways to choose a behaviour: three rules, and a network. */
#pragma once

#include "behavior/situation.h"

enum { MD_NO_ANSWER = 1 << 30 }; /* in place of a behaviour; the robot stops */

struct md_policy {
    md_behavior (*choose)(struct md_situation *situation, void *context);
    void *context;
    double interval; /* s for which a choice holds; 0 to choose for every state */
};

/* Avoids while inside the safe distance. */
extern const struct md_policy md_fsa;

/* Avoids if one period of moving would end inside the safe distance. */
extern const struct md_policy md_lookahead;

/* Chooses among the warehouse's behaviours. */
extern const struct md_policy md_rule;
