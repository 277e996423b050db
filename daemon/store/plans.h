/* Stored plans: a path, and its revisions. */
#pragma once

#include "doc/plan_answer.h"
#include "store/arms.h"

struct stored_plan {
    struct plan_answer answer;
    int64_t newest_revision;
    int64_t planned_on; /* the stamp of the lessons that the newest revision was made on */
    const char *model;  /* the arm's key, or NULL */
    double period;
};

/* Revision 0 is the newest. Fails as MD_UNKNOWN if there is none. The plan lives in `arena`. */
bool plans_load(struct db *db, struct arm_cache *arms, const char *id, int64_t revision,
                struct md_arena *arena, struct stored_plan *plan, struct md_error *error);

/* The newest revision's number, or 0 if there is no such plan. */
bool plans_find_newest(struct db *db, const char *id, struct md_arena *scratch, int64_t *revision,
                       struct md_error *error);

/* Sets the error, and is false. */
bool plans_fail_unknown(const char *id, struct md_error *error);

/* The writes. `scratch` is for packing. */
bool plans_insert_path(struct db *db, const struct stored_plan *plan, struct md_arena *scratch,
                       struct md_error *error);
bool plans_insert_revision(struct db *db, const struct plan_answer *answer,
                           struct md_arena *scratch, struct md_error *error);

/* Stores `period` and `planned_on`. */
bool plans_update(struct db *db, const struct stored_plan *plan, struct md_error *error);

/* With its revisions, what it has ruled out, and its Q-table. Its unfinished jobs are cancelled. */
bool plans_delete(struct db *db, const char *id, struct md_error *error);
