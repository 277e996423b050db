#include "api/rows.h"

#include "json/write.h"

enum { DEFAULT_PAGE = 100, LARGEST_PAGE = 1000 };

static void write_cell(struct buffer *out, const char *column, const struct cell *cell)
{
    char key[64];
    size_t length = strcspn(column, " ");
    snprintf(key, sizeof key, "%.*s", (int)length, column);
    if (cell->type == SQLITE_INTEGER)
        put_whole(out, key, cell->integer);
    else if (cell->type == SQLITE_FLOAT)
        put_number(out, key, cell->real);
    else if (cell->type == SQLITE_TEXT)
        (column[length] ? put_raw : put_text)(out, key, cell->text);
}

void write_row(struct buffer *out, const struct rows *rows, size_t row)
{
    put_open(out, NULL, '{');
    for (size_t column = 0; column < rows->columns; column++)
        write_cell(out, rows->names[column], &row_at(rows, row)[column]);
    put_close(out, '}');
}

bool read_page_limit(struct call *call, int64_t *limit)
{
    struct field query;
    *limit = DEFAULT_PAGE;
    return call_parse_query(call, &query) &&
           read_whole(member(&query, "limit"), 1, LARGEST_PAGE, limit);
}

struct next reply_with_rows(struct call *call, const char *collection, const struct rows *rows,
                            size_t limit, const struct cell *next)
{
    put_open(&call->reply, NULL, '{');
    put_open(&call->reply, collection, '[');
    for (size_t row = 0; row < rows->count && row < limit; row++)
        write_row(&call->reply, rows, row);
    put_close(&call->reply, ']');
    if (rows->count > limit || next)
        write_cell(&call->reply, "next", rows->count > limit ? row_at(rows, limit - 1) : next);
    put_close(&call->reply, '}');
    return reply(call, 200);
}

struct next reply_with_page(struct call *call, const char *collection, const char *sql)
{
    int64_t limit;
    struct rows rows;
    if (!read_page_limit(call, &limit))
        return refuse();
    const struct cell parameters[] = {db_text(call_parameter(call, "after")),
                                      db_integer(limit + 1),
                                      call->names[0] ? db_text(call->names[0]) : (struct cell){0},
                                      {0}};
    if (!db_query(call->db, (struct statement){sql, parameters}, &call->arena, &rows, &call->error))
        return refuse();
    return reply_with_rows(call, collection, &rows, (size_t)limit, NULL);
}
