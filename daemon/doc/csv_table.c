#include "doc/csv_table.h"

#include "util/bom.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

struct reader {
    bool (*take)(void *context, struct csv_row *row);
    void *context;
    struct md_error *error;
    bool failed;
    char separator;
    size_t line, next_cell;
    struct csv_row row;
};

/*
 * By the last line of numbers, since a title may hold anything. Commas may be decimal, so they come
 * late.
 */
static char find_separator(const char *text)
{
    const char *chosen = text;
    for (const char *line = text; *line;
         line += strcspn(line, "\r\n"), line += strspn(line, "\r\n"))
        if (isdigit((unsigned char)line[strspn(line, " \t\"+-.,;")]) || chosen == text)
            chosen = line;
    for (const char *candidate = ";\t|,"; *candidate; candidate++)
        if (memchr(chosen, *candidate, strcspn(chosen, "\r\n")))
            return *candidate;
    return ' ';
}

bool csv_number(const struct csv_row *row, size_t column, double *number)
{
    const char *cell = csv_cell(row, column);
    char text[LABEL_BYTES + 1], *end, *comma = row->decimal_commas ? strchr(cell, ',') : NULL;
    if (comma) {
        memcpy(text, cell, sizeof text);
        text[comma - cell] = '.';
        cell = text;
    }
    *number = strtod(cell, &end);
    return end != cell && !*end && isfinite(*number);
}

/* Such as #N/A, #DIV/0! and #NAME?. */
static bool is_spreadsheet_error(const char *cell)
{
    return cell[0] == '#' && isupper((unsigned char)cell[1]) && !strchr(cell, ' ') &&
           strpbrk(cell, "/!?");
}

bool csv_is_near_miss(const char *cell)
{
    return isdigit((unsigned char)cell[strspn(cell, "+-.")]) || strcasecmp(cell, "nan") == 0 ||
           is_spreadsheet_error(cell);
}

bool csv_is_comment(const struct csv_row *row)
{
    return row->cells[0][0] == '#' && !is_spreadsheet_error(row->cells[0]);
}

void csv_uncomment(struct csv_row *row)
{
    char *first = row->cells[0];
    memmove(first, first + strspn(first, "# "), strlen(first) + 1 - strspn(first, "# "));
    if (!*first)
        memmove(first, row->cells[1], --row->count * sizeof row->cells[0]);
}

bool csv_speaks_of_degrees(const char *title)
{
    for (const char *at = title; (at = strcasestr(at, "deg")); at++)
        if (at == title || !isalpha((unsigned char)at[-1]))
            return true;
    return false;
}

static void on_cell(void *text, size_t size, void *context)
{
    struct reader *reader = context;
    if ((size == 0 && reader->separator == ' ') || reader->next_cell == CSV_MOST_COLUMNS)
        return;
    size = size < LABEL_BYTES ? size : LABEL_BYTES;
    char *cell = reader->row.cells[reader->next_cell++];
    *(size ? (char *)mempcpy(cell, text, size) : cell) = '\0';
    reader->row.count = size ? reader->next_cell : reader->row.count;
}

static void on_row(int terminator, void *context)
{
    struct reader *reader = context;
    if (!reader->failed && reader->row.count && !reader->take(reader->context, &reader->row))
        reader->failed = !md_fail_in(reader->error, "CSV line %zu", reader->line);
    reader->line += terminator == '\n';
    reader->next_cell = reader->row.count = 0;
}

bool csv_table_read(const char *text, bool (*take)(void *context, struct csv_row *row),
                    void *context, struct md_error *error)
{
    struct csv_parser parser;
    if (csv_init(&parser, CSV_REPALL_NL) != 0)
        return md_fail_memory(error);
    text += bom_size(text);
    struct reader reader = {.take = take,
                            .context = context,
                            .error = error,
                            .separator = find_separator(text),
                            .line = 1};
    reader.row.decimal_commas = reader.separator != ',';
    csv_set_delim(&parser, (unsigned char)reader.separator);
    csv_set_blk_size(&parser, 1 << 20);
    bool parsed =
        csv_parse(&parser, text, strlen(text), on_cell, on_row, &reader) == strlen(text) &&
        csv_fini(&parser, on_cell, on_row, &reader) == 0;
    csv_free(&parser);
    return !reader.failed && (parsed || md_fail_memory(error));
}
