/* Finding logged decisions, with work that does not grow with the log. */
#pragma once

#include "store/db.h"

/*
 * The id of the first decision that was received at `time` or later, in Unix seconds; or one past
 * the newest. It takes ids to be in the order of time.
 */
bool decisions_find_time(struct db *db, double time, int64_t *id, struct md_error *error);

struct decision_search {
    int64_t first, last;                /* ids */
    double since, until;                /* Unix seconds; finite */
    int64_t run;                        /* or 0 for any */
    const char *fleet, *robot, *status; /* or NULL */
    bool newest_first;
    int64_t limit;
};

/*
 * Gives the rows as their documents have them. Without a run, only a stretch of the log is looked
 * at: `*reached` is then the id at which it gave up, and otherwise 0.
 */
bool decisions_search(struct db *db, struct decision_search search, struct md_arena *arena,
                      struct rows *rows, int64_t *reached, struct md_error *error);
