#include "doc/q_table.h"

#include "doc/names.h"
#include "json/write.h"

enum { FORMAT = 1 };

/* A stage and two levels. `width` is 4 if a value follows them. */
static bool read_row(struct field field, size_t width, const struct md_q_table *table,
                     uint32_t *wholes, float *value)
{
    double numbers[4] = {0};
    if (!read_numbers(field, width, 1e30, numbers))
        return false;
    for (size_t i = 0; i < 3; i++) {
        int64_t whole = 0;
        if (!read_whole(element(&field, i), 0, i ? table->levels : table->stages - 1, &whole))
            return false;
        wholes[i] = (uint32_t)whole;
    }
    *value = (float)numbers[3];
    return true;
}

static bool read_lists(const struct field *root, struct md_q_table *table)
{
    struct field entries = member(root, "entries"), dead_ends = member(root, "dead_ends");
    if (!require(entries) || !read_array(entries, 0, MD_MAX_Q_NODES, &table->entry_count) ||
        !read_array(dead_ends, 0, MD_MAX_STATES, &table->dead_count))
        return false;
    table->entries = MD_NEW(root->arena, struct md_q_entry, table->entry_count);
    table->dead_ends = MD_NEW(root->arena, struct md_dead_ends, table->dead_count);
    if (!table->entries || !table->dead_ends)
        return md_fail_memory(root->error);
    uint32_t row[3];
    float value;
    for (size_t i = 0; i < table->entry_count; i++) {
        if (!read_row(element(&entries, i), 4, table, row, &value))
            return false;
        table->entries[i] = (struct md_q_entry){row[0], row[1], row[2], value};
    }
    for (size_t i = 0; i < table->dead_count; i++) {
        if (!read_row(element(&dead_ends, i), 3, table, row, &value))
            return false;
        table->dead_ends[i] = (struct md_dead_ends){row[0], row[1], row[2]};
    }
    return true;
}

static bool read_spacing(struct field field, struct md_q_table *table)
{
    size_t count = table->stages + 1;
    if (!require(field) || json_array_size(field.value) != count)
        return field_fail(field, MD_MALFORMED, "must have one number more than there are stages");
    table->spacing = MD_NEW(field.arena, double, count);
    bool read = table->spacing || md_fail_memory(field.error);
    for (size_t node = 0; read && node < count; node++)
        read = read_number(element(&field, node), 0, 1e30, &table->spacing[node]);
    return read;
}

static bool read_required_whole(struct field field, int64_t least, int64_t most, int64_t *value)
{
    return require(field) && read_whole(field, least, most, value);
}

bool q_table_read(const struct field *root, const char *plan, struct md_q_table *table)
{
    int64_t format = 0, stages = 0, levels = 0;
    const char *own = "";
    *table = (struct md_q_table){0};
    if (!read_object(root, WORDS("format", "plan", "stages", "levels", "margin", "spacing",
                                 "entries", "dead_ends")) ||
        !read_required_whole(member(root, "format"), FORMAT, FORMAT, &format) ||
        !require(member(root, "plan")) || !read_text(member(root, "plan"), NAME_BYTES, &own) ||
        !read_required_whole(member(root, "stages"), 2, MD_MAX_STATES / 2, &stages) ||
        !read_required_whole(member(root, "levels"), 2, MD_MAX_STATES / stages, &levels) ||
        !require(member(root, "margin")) ||
        !read_number(member(root, "margin"), 1e-6, 0.2, &table->margin))
        return false;
    if (strcmp(own, plan) != 0)
        return field_fail(member(root, "plan"), MD_CONFLICT,
                          "is %s, and not %s; a table serves only its own arm, path and limits",
                          own, plan);
    table->stages = (uint32_t)stages;
    table->levels = (uint32_t)levels;
    return read_spacing(member(root, "spacing"), table) && read_lists(root, table);
}

static void write_row(struct buffer *out, uint32_t stage, uint32_t level, uint32_t other,
                      const float *value)
{
    put_open(out, NULL, '[');
    put_whole(out, NULL, stage);
    put_whole(out, NULL, level);
    put_whole(out, NULL, other);
    if (value)
        put_number(out, NULL, *value);
    put_close(out, ']');
}

void q_table_write(struct buffer *out, const char *plan, const struct md_q_table *table)
{
    put_open(out, NULL, '{');
    put_whole(out, "format", FORMAT);
    put_text(out, "plan", plan);
    put_whole(out, "stages", table->stages);
    put_whole(out, "levels", table->levels);
    put_number(out, "margin", table->margin);
    put_number_array(out, "spacing", table->spacing, table->stages + 1);
    put_open(out, "entries", '[');
    for (const struct md_q_entry *entry = table->entries;
         entry < table->entries + table->entry_count; entry++)
        write_row(out, entry->stage, entry->level, entry->action, &entry->value);
    put_close(out, ']');
    put_open(out, "dead_ends", '[');
    for (size_t i = 0; i < table->dead_count; i++)
        write_row(out, table->dead_ends[i].stage, table->dead_ends[i].from, table->dead_ends[i].to,
                  NULL);
    put_close(out, ']');
    put_close(out, '}');
}
