/* All that a decision needs, in memory. It is the loop's alone, and follows the database's commits.
 */
#pragma once

#include "live/table.h"
#include "store/history.h"

struct live {
    struct table policies, fleets;
    struct history *history;
    struct md_neighbor *room; /* for the most objects that can be around one robot */
    int64_t last_run;
    double next_save; /* monotonic */
    uint64_t requests, decisions, shielded;
};

/* Reads the active policies, the fleets, their robots and their runs. Call live_free even if it
 * fails. */
bool live_load(struct live *live, struct db *db, struct history *history, struct md_error *error);
void live_free(struct live *live);

/* Gives history the places and runs of the robots that have news. */
void live_save(struct live *live);

/* Does that when it is due, and hands history over. Call it several times a second. */
void live_flush(struct live *live);
