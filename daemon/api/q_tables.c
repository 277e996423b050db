#include "store/q_tables.h"
#include "api/arm_routes.h"
#include "api/rows.h"
#include "doc/q_table.h"

#define TABLE_COLUMNS "plan, updated, stages, levels, episodes, entries, length(contents) AS bytes"

struct next api_list_q_tables(struct call *call)
{
    return reply_with_page(
        call, "q_tables",
        "SELECT " TABLE_COLUMNS
        " FROM learned_tables WHERE plan > coalesce(?1, '') ORDER BY plan LIMIT ?2");
}

struct next api_get_q_table(struct call *call)
{
    struct md_q_table table;
    if (!q_tables_load(call->db, call->names[0], ANY_BELIEF, &call->arena, &table, &call->error))
        return refuse();
    q_table_write(&call->reply, call->names[0], &table);
    return reply(call, 200);
}

static struct next store(struct call *call)
{
    bool replaced;
    struct rows rows;
    if (!q_tables_delete(call->db, call->names[0], &replaced, &call->error) ||
        !q_tables_put(call->db, call->names[0], call->state, ANY_BELIEF, 0, &call->arena,
                      &call->error) ||
        !db_query(call->db,
                  SQL("SELECT " TABLE_COLUMNS " FROM learned_tables WHERE plan = ?",
                      db_text(call->names[0])),
                  &call->arena, &rows, &call->error))
        return refuse();
    write_row(&call->reply, &rows, 0);
    return reply(call, replaced ? 200 : 201);
}

struct next api_put_q_table(struct call *call)
{
    struct md_q_table *table = call_new_state(call, sizeof *table);
    struct field root;
    return table && call_parse_body(call, &root) && q_table_read(&root, call->names[0], table)
               ? then(ON_DURABLE_WRITER, store)
               : refuse();
}

struct next api_delete_q_table(struct call *call)
{
    bool deleted;
    return q_tables_delete(call->db, call->names[0], &deleted, &call->error) &&
                   (deleted || q_tables_fail_unknown(call->names[0], &call->error))
               ? reply(call, 204)
               : refuse();
}
