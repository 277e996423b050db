#include "doc/csv_log.h"

#include <strings.h>

struct table {
    const struct field *options;
    const struct md_arm *arm;
    bool currents;
    size_t titles, width; /* the second is 0 until the samples begin */
    struct csv_row header;
    struct log_columns columns;
    struct raw_log *log;
};

/* Below a header one number will do, since another topic's row may hold only its time. */
static bool looks_like_samples(const struct table *table, const struct csv_row *row)
{
    size_t numbers = 0, joints = table->arm->joint_count;
    double number;
    for (size_t i = 0; i < row->count; i++)
        numbers += csv_number(row, i, &number);
    return numbers > joints || (table->header.count > joints && csv_number(row, 0, &number));
}

/* The header is the widest row above the samples, or the first of those. */
static bool take_title(struct table *table, struct csv_row *row)
{
    if (csv_is_comment(row))
        csv_uncomment(row);
    if (row->count > table->header.count)
        table->header = *row;
    return ++table->titles <= CSV_MOST_TITLES ||
           md_fail(table->options->error, MD_MALFORMED, "%d rows have gone by with no numbers",
                   CSV_MOST_TITLES);
}

static bool is_gap(const struct csv_row *row, size_t column)
{
    const char *cell = csv_cell(row, column);
    return !*cell || strcasecmp(cell + (*cell == '-'), "nan") == 0;
}

/*
 * Another publisher's message, another topic's row, a lost sample, or a last row that was cut
 * short.
 */
static bool is_passed_over(const struct table *table, const struct csv_row *row)
{
    const struct log_columns *columns = &table->columns;
    bool passed = is_gap(row, columns->time);
    for (size_t j = 0; j < table->arm->joint_count; j++)
        passed = passed || is_gap(row, columns->torque[j]) ||
                 (columns->has_position && is_gap(row, columns->position[j])) ||
                 (columns->has_names &&
                  strcmp(csv_cell(row, columns->name[j]), table->arm->joints[j].name) != 0);
    return passed;
}

static bool append(const struct table *table, const struct csv_row *row, const size_t *columns,
                   size_t count, double **values)
{
    struct md_error *error = table->options->error;
    *values =
        md_arena_extend(table->options->arena, *values, table->log->count, count * sizeof **values);
    if (!*values)
        return md_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!csv_number(row, columns[i], &(*values)[table->log->count * count + i]))
            return md_fail(error, MD_MALFORMED, "column %zu has \"%s\", which is not a number",
                           columns[i] + 1, row->cells[columns[i]]);
    return true;
}

static bool take_sample(struct table *table, const struct csv_row *row)
{
    struct md_error *error = table->options->error;
    const struct log_columns *columns = &table->columns;
    struct raw_log *log = table->log;
    if (row->count > table->width)
        return md_fail(error, MD_MALFORMED, "it has %zu cells, and the table has %zu columns",
                       row->count, table->width);
    if (log->count == MAX_LOG_SAMPLES)
        return md_fail(error, MD_TOO_LARGE, "there are more than %d samples", MAX_LOG_SAMPLES);
    if (!append(table, row, &columns->time, 1, &log->time) ||
        !append(table, row, columns->torque, table->arm->joint_count, &log->torque) ||
        (columns->has_position &&
         !append(table, row, columns->position, table->arm->joint_count, &log->position)))
        return false;
    log->count++;
    return log->count == 1 || log->time[log->count - 1] >= log->time[log->count - 2] ||
           md_fail(error, MD_MALFORMED, "its time is earlier than that of the row before");
}

static bool take_row(void *context, struct csv_row *row)
{
    struct table *table = context;
    if (!table->width && (csv_is_comment(row) || !looks_like_samples(table, row)))
        return take_title(table, row);
    if (!table->width) {
        if (table->header.count <= table->arm->joint_count)
            table->header.count = 0; /* it was only a title */
        table->width = table->header.count ? table->header.count : row->count;
        if (!log_columns_find(table->options, table->arm, table->currents, &table->header, row,
                              &table->columns))
            return false;
    }
    return csv_is_comment(row) || is_passed_over(table, row) || take_sample(table, row);
}

bool csv_log_read(const char *text, const struct field *options, const struct md_arm *arm,
                  bool currents, struct raw_log *log)
{
    struct table *table = MD_NEW(options->arena, struct table, 1);
    if (!table)
        return md_fail_memory(options->error);
    table->options = options;
    table->arm = arm;
    table->currents = currents;
    table->log = log;
    if (!csv_table_read(text, take_row, table, options->error))
        return false;
    log->time_scale = table->columns.time_scale;
    log->other_unit = table->columns.other_unit;
    log->in_degrees = table->columns.in_degrees;
    return log->count || md_fail(options->error, MD_MALFORMED,
                                 "no row has a time and a %s for each of the %zu joints",
                                 table->columns.has_position ? "torque and a position" : "torque",
                                 arm->joint_count);
}
