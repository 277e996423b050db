/* A request for a plan against what is stored, for the API to answer at once or as a job. */
#pragma once

#include "store/plans.h"

/* All of it lives in the arena that it was read in. */
struct planning {
    struct plan_request request;
    const struct arm_doc *arm; /* or NULL */
    struct stored_plan plan;
    struct md_learning learning;
    struct md_q_table prior;
    bool is_new, is_revised, has_learned;
    bool is_updated; /* in its period, or in what it is known to allow for */
};

/* Reads the request, and its plan if that is stored. */
bool planning_read(struct planning *planning, const char *text, size_t size, struct db *db,
                   struct arm_cache *arms, struct md_arena *arena, struct md_error *error);

/* Makes `plan.answer` the answer by that solver. */
bool planning_solve(struct planning *planning, enum solver solver, struct md_watcher watcher,
                    struct db *db, struct md_arena *arena, struct md_error *error);

/*
 * For a planning that has only its stored plan's newest revision: solves it again if the lessons
 * have changed.
 */
bool planning_refresh(struct planning *planning, struct md_arena *arena, struct md_error *error);

bool planning_has_news(const struct planning *planning);

/*
 * Fails as MD_CONFLICT, before it writes, if the plan has been revised or deleted since it was
 * read.
 */
bool planning_store(const struct planning *planning, struct db *db, struct md_arena *scratch,
                    struct md_error *error);

/* Turns "there is none" from a failure into a fact. */
bool is_absent(struct md_error *error);
