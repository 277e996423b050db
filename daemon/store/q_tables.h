/* Stored Q-tables, by the id of their plan. A table may be imported before its plan is made. */
#pragma once

#include "store/db.h"
#include "timing/q_table.h"

/* Stands for any belief: an imported table is taken on trust. */
enum { ANY_BELIEF = -1 };

/* Fails as MD_UNKNOWN, unless it was learned on that belief's newest log. It lives in `arena`. */
bool q_tables_load(struct db *db, const char *plan, int64_t belief, struct md_arena *arena,
                   struct md_q_table *table, struct md_error *error);

/* `episodes` is what it took to learn, or 0 if it was imported. */
bool q_tables_put(struct db *db, const char *plan, const struct md_q_table *table, int64_t belief,
                  uint64_t episodes, struct md_arena *scratch, struct md_error *error);

/* Replaces only the values of the stored table, if it still has that lattice's size. */
bool q_tables_update(struct db *db, const char *plan, const struct md_q_table *table,
                     struct md_arena *scratch, struct md_error *error);

/* `*deleted` is false if there was none. */
bool q_tables_delete(struct db *db, const char *plan, bool *deleted, struct md_error *error);

/* Sets the error, and is false. */
bool q_tables_fail_unknown(const char *plan, struct md_error *error);
