#include "doc/csv_waypoints.h"

#include "doc/csv_table.h"

#include <stdlib.h>
#include <strings.h>

struct table {
    struct md_arena *arena;
    struct md_error *error;
    size_t titles;
    struct csv_row *row, header;
    struct joint_list *joints;
    size_t columns[MD_MAX_JOINTS], width; /* the second is 0 until the numbers begin */
    size_t count, most_rows;
    double *waypoints;
};

static bool read_cell(const struct csv_row *row, size_t column, double *number)
{
    return csv_number(row, column, number) && fabs(*number) <= most_position;
}

/* A title is the joint's name, perhaps with "position" before or after it, and perhaps a unit. */
static bool is_title_of(const char *title, const char *name)
{
    size_t word = strlen("position"), length = strlen(name);
    if (strncasecmp(title, "position", word) == 0 && title[word] && strchr("_./ ", title[word]))
        title += word + 1;
    if (strncasecmp(title, name, length) != 0)
        return false;
    title += length;
    if (*title && strchr("_./ ", *title) && strncasecmp(title + 1, "position", word) == 0)
        title += word + 1;
    title += strspn(title, " ");
    return !*title || *title == '(' || *title == '[';
}

/* Finds the column of each joint that the row names, and returns how many it names. */
static size_t match_names(const struct table *table, const struct csv_row *row, size_t *columns,
                          const char **missing)
{
    size_t matched = 0;
    for (size_t j = 0; j < table->joints->count; j++) {
        size_t found = 0;
        for (size_t column = 0; column < row->count; column++)
            if (is_title_of(row->cells[column], table->joints->names[j])) {
                columns[j] = column;
                found++;
            }
        matched += found > 0;
        *missing = found == 1 ? *missing : table->joints->names[j];
    }
    return matched;
}

static bool counts_rows(const char *title)
{
    const char *const *words = WORDS("", "t", "time", "%time", "timestamp", "time_s",
                                     "time_from_start", "index", "step", "waypoint");
    for (; *words; words++)
        if (is_title_of(title, *words))
            return true;
    return false;
}

/* Titles such as q1, q2, q3 vouch for the order. Other names that are not the joints' do not. */
static bool are_numbered(const struct csv_row *header, const size_t *columns, size_t count)
{
    for (size_t j = 1; j < count; j++) {
        const char *before = strpbrk(header->cells[columns[j - 1]], "0123456789");
        const char *own = strpbrk(header->cells[columns[j]], "0123456789");
        if (!before || !own || strtoul(own, NULL, 10) != strtoul(before, NULL, 10) + 1)
            return false;
    }
    return true;
}

static bool take_columns_in_order(struct table *table)
{
    struct joint_list *joints = table->joints;
    const struct csv_row *header = table->header.count == table->row->count ? &table->header : NULL;
    size_t count = 0;
    for (size_t column = 0; column < table->row->count; column++)
        if (!(header && counts_rows(header->cells[column])) && count++ < MD_MAX_JOINTS)
            table->columns[count - 1] = column;
    if (joints->count ? count != joints->count : count < 1 || count > MD_MAX_JOINTS)
        return md_fail(table->error, MD_MALFORMED,
                       "it has %zu columns for %s%zu joints; put the joints' names in a header",
                       count, joints->count ? "" : "at most ",
                       joints->count ? joints->count : MD_MAX_JOINTS);
    if (joints->count && header && !are_numbered(header, table->columns, count))
        return md_fail(table->error, MD_MALFORMED,
                       "the header names none of the joints, which are %s",
                       join_words(joints->names).text);
    for (; joints->count < count; joints->count++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "joint%zu", joints->count + 1);
        joints->names[joints->count] = md_arena_text(
            table->arena, header ? header->cells[table->columns[joints->count]] : numbered);
        const char *name = joints->names[joints->count];
        if (!name)
            return md_fail_memory(table->error);
        if (find_word(name, joints->names) < (int)joints->count)
            return md_fail(table->error, MD_MALFORMED, "the header names %s twice", name);
    }
    return true;
}

static bool choose_columns(struct table *table)
{
    const char *missing = NULL;
    bool named = match_names(table, &table->header, table->columns, &missing);
    table->width = named ? table->header.count : table->row->count;
    if (!named)
        return take_columns_in_order(table);
    return !missing || md_fail(table->error, MD_MALFORMED,
                               "the header must have one column for joint %s", missing);
}

/*
 * Of the rows above the numbers, the header is the one that names most joints, or else the first of
 * the widest.
 */
static bool take_title(struct table *table)
{
    const char *missing = NULL;
    for (size_t i = 0; i < table->row->count; i++)
        if (csv_speaks_of_degrees(table->row->cells[i]))
            return md_fail(table->error, MD_IMPOSSIBLE, "\"%s\" speaks of degrees; give radians",
                           table->row->cells[i]);
    size_t own = match_names(table, table->row, table->columns, &missing);
    size_t best = match_names(table, &table->header, table->columns, &missing);
    if (own > best || (own == best && table->row->count > table->header.count))
        table->header = *table->row;
    return ++table->titles <= CSV_MOST_TITLES ||
           md_fail(table->error, MD_MALFORMED, "%d rows have gone by with no numbers",
                   CSV_MOST_TITLES);
}

/* A first row with a slip in it must be refused, and not passed over as a title. */
static bool looks_like_numbers(struct table *table)
{
    const struct csv_row *row = table->row;
    const char *missing = NULL;
    size_t numbers = 0, near_misses = 0, joints = table->joints->count;
    for (size_t i = 0; i < row->count; i++) {
        double number;
        bool is_number = read_cell(row, i, &number);
        numbers += is_number;
        near_misses += !is_number && csv_is_near_miss(row->cells[i]);
    }
    if (joints && !table->header.count &&
        match_names(table, row, table->columns, &missing) == joints)
        return false;
    if (table->header.count == row->count ||
        match_names(table, &table->header, table->columns, &missing))
        return numbers + near_misses > 0;
    return numbers == row->count ||
           (2 * (numbers + near_misses) >= row->count && row->count >= joints);
}

static bool take_numbers(struct table *table)
{
    size_t joints = table->joints->count;
    if (table->count == table->most_rows)
        return md_fail(table->error, MD_TOO_LARGE, "there are more than %zu waypoints",
                       table->most_rows);
    if (table->row->count > table->width)
        return md_fail(table->error, MD_MALFORMED,
                       "it has %zu cells, and the table has %zu columns", table->row->count,
                       table->width);
    table->waypoints =
        md_arena_extend(table->arena, table->waypoints, table->count, joints * sizeof(double));
    if (!table->waypoints)
        return md_fail_memory(table->error);
    for (size_t j = 0; j < joints; j++)
        if (!read_cell(table->row, table->columns[j], &table->waypoints[table->count * joints + j]))
            return md_fail(table->error, MD_MALFORMED,
                           "joint %s has \"%s\", which is not a position", table->joints->names[j],
                           csv_cell(table->row, table->columns[j]));
    table->count++;
    return true;
}

static bool take_row(void *context, struct csv_row *row)
{
    struct table *table = context;
    table->row = row;
    if (csv_is_comment(row)) {
        csv_uncomment(row);
        return table->width || take_title(table);
    }
    if (!table->width && !looks_like_numbers(table))
        return take_title(table);
    return (table->width || choose_columns(table)) && take_numbers(table);
}

bool csv_waypoints_read(const char *text, size_t most_rows, struct md_arena *arena,
                        struct joint_list *joints, size_t *count, double **waypoints,
                        struct md_error *error)
{
    struct table table = {.arena = arena, .error = error, .joints = joints, .most_rows = most_rows};
    bool read = csv_table_read(text, take_row, &table, error);
    *count = table.count;
    *waypoints = table.waypoints;
    return read &&
           (*count || md_fail(error, MD_MALFORMED, "the text has no rows of joint positions"));
}
