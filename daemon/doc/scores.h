/* Policies' scores on scenarios. */
#pragma once

#include "train/simulator.h"
#include "util/buffer.h"

struct scores {
    size_t scenario_count, policy_count;
    const char **scenarios, **policies; /* their names */
    struct md_score *cells;             /* [scenario][policy] */
};

void scores_write(struct buffer *out, const struct scores *scores);

/* As a table, with a row for each scenario and the policies side by side. */
void scores_print(struct buffer *out, const struct scores *scores);
