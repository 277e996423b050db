/* What logs have taught arms and plans, kept log by log so that it can be rolled back. */
#pragma once

#include "doc/plan_answer.h"
#include "store/db.h"

/* How many logs of an arm and load keep their samples, and can be rolled back to. */
enum { RECENT_LOGS = 200 };

/* `plan` may be NULL. The lessons live in `arena`. */
bool lessons_load(struct db *db, const struct loaded_arm *arm, const char *plan,
                  struct md_arena *arena, struct lessons *lessons, struct md_error *error);

/*
 * Stores the belief if `log` is the lessons' arm_log, and the plan's part if it is their plan_log.
 */
bool lessons_add(struct db *db, int64_t log, const struct loaded_arm *arm, const char *plan,
                 const struct lessons *lessons, struct md_arena *scratch, struct md_error *error);

/*
 * Undoes the logs of an arm from that id on, and cancels those that wait. A NULL load is every
 * load.
 */
bool lessons_undo(struct db *db, const char *arm, const char *load, int64_t first_log,
                  struct md_error *error);

/* Deletes an arm's logs and beliefs. What its plans have ruled out stays with them. */
bool lessons_delete_arm(struct db *db, const char *arm, struct md_error *error);
