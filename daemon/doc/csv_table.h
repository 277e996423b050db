/* The rows of a table, as people, spreadsheets and loggers save one. */
#pragma once

#include "doc/names.h"

enum { CSV_MOST_COLUMNS = 512, CSV_MOST_TITLES = 100 };

struct csv_row {
    size_t count;        /* up to the last cell that is not empty */
    bool decimal_commas; /* commas do not part the cells, so a number may have one */
    char cells[CSV_MOST_COLUMNS][LABEL_BYTES + 1];
};

/* Gives `take` each row that is not empty, until it fails. The error then names the line. */
bool csv_table_read(const char *text, bool (*take)(void *context, struct csv_row *row),
                    void *context, struct md_error *error);

static inline const char *csv_cell(const struct csv_row *row, size_t column)
{
    return column < row->count ? row->cells[column] : "";
}

/* False unless the cell is a finite number. */
bool csv_number(const struct csv_row *row, size_t column, double *number);

/* A cell that was meant as a number, though it is none. */
bool csv_is_near_miss(const char *cell);

bool csv_is_comment(const struct csv_row *row);

/* Takes the mark off a comment, since NumPy writes its header as one. */
void csv_uncomment(struct csv_row *row);

bool csv_speaks_of_degrees(const char *title);
