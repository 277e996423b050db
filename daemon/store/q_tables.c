#include "store/q_tables.h"

#include "store/blob.h"
#include "util/clock.h"

bool q_tables_fail_unknown(const char *plan, struct md_error *error)
{
    return md_fail(error, MD_UNKNOWN, "there is no Q-table of a plan %s", plan);
}

bool q_tables_load(struct db *db, const char *plan, int64_t belief, struct md_arena *arena,
                   struct md_q_table *table, struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db,
                 SQL("SELECT stages, levels, margin, contents FROM learned_tables "
                     "WHERE plan = ?1 AND (?2 < 0 OR coalesce(belief, ?2) = ?2)",
                     db_text(plan), db_integer(belief)),
                 arena, &row, error))
        return false;
    if (!row)
        return q_tables_fail_unknown(plan, error);
    *table = (struct md_q_table){.stages = (uint32_t)row[0].integer,
                                 .levels = (uint32_t)row[1].integer,
                                 .margin = row[2].real};
    return q_table_unpack(&row[3], table, error);
}

bool q_tables_put(struct db *db, const char *plan, const struct md_q_table *table, int64_t belief,
                  uint64_t episodes, struct md_arena *scratch, struct md_error *error)
{
    struct cell contents;
    return q_table_pack(table, scratch, &contents, error) &&
           db_run(db,
                  SQL("INSERT OR REPLACE INTO learned_tables "
                      "VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, -1), ?, ?)",
                      db_text(plan), db_real(unix_time()), db_integer(table->stages),
                      db_integer(table->levels), db_real(table->margin),
                      db_integer((int64_t)episodes), db_integer(belief),
                      db_integer((int64_t)table->entry_count), contents),
                  error);
}

bool q_tables_update(struct db *db, const char *plan, const struct md_q_table *table,
                     struct md_arena *scratch, struct md_error *error)
{
    struct cell contents;
    return q_table_pack(table, scratch, &contents, error) &&
           db_run(db,
                  SQL("UPDATE learned_tables SET updated = ?, entries = ?, contents = ? "
                      "WHERE plan = ? AND stages = ? AND levels = ?",
                      db_real(unix_time()), db_integer((int64_t)table->entry_count), contents,
                      db_text(plan), db_integer(table->stages), db_integer(table->levels)),
                  error);
}

bool q_tables_delete(struct db *db, const char *plan, bool *deleted, struct md_error *error)
{
    bool done = db_run(db, SQL("DELETE FROM learned_tables WHERE plan = ?", db_text(plan)), error);
    *deleted = done && db_changes(db);
    return done;
}
