/*
 * Titles are compared as words: "/joint_states/elbow/effort" is " joint states elbow effort ". A
 * family is one column for each joint, whose titles differ only in the joint's name or number.
 */
#include "doc/log_columns.h"

#include "base/scalar.h"

#include <ctype.h>

const char *const time_units[] = {"s", "ms", "us", "ns", NULL};
const double time_scales[] = {1, 1e-3, 1e-6, 1e-9};

enum { WORDS_BYTES = 2 * LABEL_BYTES + 3, NO_RANK = 9 };

/* In lower case, with one space before and after each. */
struct words {
    char text[WORDS_BYTES];
};

struct finder {
    const struct md_arm *arm;
    const struct csv_row *header;
    struct words *titles, *units;
    struct words names[MD_MAX_JOINTS],
        numbers[2][MD_MAX_JOINTS + 1]; /* the second from 0, and from 1 */
    bool by_ros_names;                 /* numbers[0] are then the joints' places in the message */
    bool currents;
    struct md_error *error;
};

static struct words words_of(const char *text, size_t length)
{
    struct words words = {" "};
    size_t size = 1;
    for (size_t i = 0; i < length && i < LABEL_BYTES; i++) {
        unsigned char letter = (unsigned char)text[i];
        bool in_word = isalnum(letter) || letter > 127 || (letter == '%' && length == 1);
        if (words.text[size - 1] != ' ' &&
            (!in_word || !isdigit(letter) != !isdigit((unsigned char)text[i - 1])))
            words.text[size++] = ' ';
        if (in_word)
            words.text[size++] = (char)tolower(letter);
    }
    words.text[size] = words.text[size - 1] == ' ' ? '\0' : ' ';
    return words;
}

/* A unit stands last, in brackets. */
static void split_title(const char *title, struct words *words, struct words *unit)
{
    const char *bracket = strrchr(title, '(') ? strrchr(title, '(') : strrchr(title, '[');
    bool has_unit = bracket && !isdigit((unsigned char)bracket[1]) &&
                    strlen(bracket) == strcspn(bracket, ")]") + 1;
    *words = words_of(title, has_unit ? (size_t)(bracket - title) : strlen(title));
    *unit = has_unit ? words_of(bracket + 1, strlen(bracket) - 2) : words_of("", 0);
}

static bool has_any(const char *text, const char *const *wanted)
{
    for (; *wanted; wanted++)
        if (strstr(text, *wanted))
            return true;
    return false;
}

static bool find_title(const struct finder *f, const char *title, size_t *column)
{
    size_t found = 0;
    for (size_t i = 0; i < f->header->count; i++)
        if (strcmp(f->titles[i].text, title) == 0) {
            *column = i;
            found++;
        }
    return found == 1;
}

/* The column whose title is `title` with another key in the place of the one at `at`. */
static bool find_sibling(const struct finder *f, const char *title, const char *at,
                         const struct words *own, const struct words *key, size_t *column)
{
    char sibling[2 * WORDS_BYTES];
    snprintf(sibling, sizeof sibling, "%.*s%s%s", (int)(at - title), title, key->text,
             at + strlen(own->text));
    return find_title(f, sibling, column);
}

/*
 * The lower the rank, the likelier that a stem, which is a title less its joint, is what is wanted.
 */
typedef int ranking(const struct finder *f, const char *stem, const char *given);

static bool is_not_measured(const char *stem)
{
    return has_any(stem, WORDS(" target ", " cmd ", " command ", " commanded ", " desired ",
                               " reference ", " d ", " ext ", " external ", " limit ", " window ",
                               " error ", " tcp ", " tool "));
}

static int rank_position(const struct finder *f, const char *stem, const char *given)
{
    (void)f, (void)given;
    return !is_not_measured(stem) &&
                   has_any(stem, WORDS(" position ", " positions ", " pos ", " q "))
               ? 0
               : NO_RANK;
}

static int rank_torque(const struct finder *f, const char *stem, const char *given)
{
    if (is_not_measured(stem) || rank_position(f, stem, given) == 0)
        return NO_RANK;
    if (has_any(stem, WORDS(" torque ", " torques ", " effort ", " tau ")))
        return f->currents;
    return strstr(stem, " current ") ? !f->currents : NO_RANK;
}

static int rank_given(const struct finder *f, const char *stem, const char *given)
{
    (void)f;
    return strcmp(stem, given) == 0 ? 0 : NO_RANK;
}

struct family {
    int rank;
    size_t columns[MD_MAX_JOINTS];
    const char *rival; /* a title of another family that ranks as well, or NULL */
};

/* Tries the column as the first joint's, with those keys. */
static void try_family(const struct finder *f, size_t column, const struct words *keys,
                       ranking *rank_of, const char *given, struct family *best)
{
    const char *title = f->titles[column].text;
    size_t joints = f->arm->joint_count, other;
    for (const char *at = title; (at = strstr(at, keys->text)); at++) {
        char stem[WORDS_BYTES];
        snprintf(stem, sizeof stem, "%.*s %s", (int)(at - title), title, at + strlen(keys->text));
        struct family family = {.rank = rank_of(f, stem, given)};
        bool whole = family.rank < NO_RANK && family.rank <= best->rank;
        for (size_t j = 0; whole && j < joints; j++)
            whole = find_sibling(f, title, at, keys, &keys[j], &family.columns[j]);
        if (whole && keys != f->names && !f->by_ros_names) /* with more columns, which are whose? */
            whole =
                !find_sibling(f, title, at, keys, &keys[joints], &other) &&
                (keys == f->numbers[0] || !find_sibling(f, title, at, keys, f->numbers[0], &other));
        if (whole && family.rank < best->rank)
            *best = family;
        else if (whole && family.columns[0] != best->columns[0])
            best->rival = f->header->cells[column];
    }
}

static struct family find_family(const struct finder *f, ranking *rank_of, const char *given)
{
    struct family best = {.rank = NO_RANK};
    const struct words *const keys[] = {f->names, f->numbers[0], f->numbers[1]};
    for (size_t k = 0; k < MD_COUNT(keys) - f->by_ros_names && best.rank == NO_RANK; k++)
        for (size_t column = 0; column < f->header->count; column++)
            try_family(f, column, keys[k], rank_of, given, &best);
    return best;
}

/* By its title, or by its number from 1. */
static bool read_column(const struct finder *f, struct field field, size_t *column)
{
    int64_t number = 1;
    const char *title = "";
    if (json_is_number(field.value)) {
        bool read = read_whole(field, 1, CSV_MOST_COLUMNS, &number);
        *column = (size_t)number - 1;
        return read;
    }
    if (!read_text(field, LABEL_BYTES, &title))
        return false;
    struct words words, unit;
    split_title(title, &words, &unit);
    return find_title(f, words.text, column) ||
           field_fail(field, MD_MALFORMED, "is \"%s\", and the header must have one such column",
                      title);
}

/* `field` lists the columns, or gives what their titles share, or is absent. */
static bool find_columns(const struct finder *f, struct field field, ranking *rank_of,
                         size_t *columns, bool *found)
{
    size_t joints = f->arm->joint_count, count;
    const char *shared = NULL;
    *found = true;
    if (json_is_array(field.value)) {
        bool read =
            read_array(field, 1, CSV_MOST_COLUMNS, &count) && has_one_per_joint(field, f->arm);
        for (size_t j = 0; read && j < joints; j++)
            read = read_column(f, element(&field, j), &columns[j]);
        return read;
    }
    if (field.value && joints == 1 && read_column(f, field, columns))
        return true;
    f->error->status = MD_OK;
    if (!read_text(field, LABEL_BYTES, &shared))
        return false;
    struct family family = find_family(f, shared ? rank_given : rank_of,
                                       shared ? words_of(shared, strlen(shared)).text : NULL);
    memcpy(columns, family.columns, sizeof family.columns);
    *found = family.rank < NO_RANK;
    if (family.rival)
        return field_fail(field, MD_MALFORMED,
                          "must say which to read, since the header has both \"%s\" and \"%s\"",
                          f->header->cells[columns[0]], family.rival);
    return *found || !shared ||
           field_fail(field, MD_MALFORMED,
                      "is \"%s\", and the header must have that with each of the %zu joints' names "
                      "or numbers",
                      shared, joints);
}

/*
 * `rostopic echo -p` numbers its columns in the message's order, and names the joints in each row.
 */
static bool match_ros_names(struct finder *f, const struct csv_row *first,
                            struct log_columns *columns)
{
    size_t start;
    columns->has_names = f->by_ros_names = find_title(f, " field name 0 ", &start);
    for (size_t j = 0; columns->has_names && j < f->arm->joint_count; j++) {
        size_t column = start;
        while (column < first->count && strcmp(first->cells[column], f->arm->joints[j].name) != 0)
            column++;
        if (column == first->count)
            return md_fail(
                f->error, MD_IMPOSSIBLE,
                "the first message lacks joint %s; record the topic that has this arm's joints",
                f->arm->joints[j].name);
        columns->name[j] = column;
        snprintf(f->numbers[0][j].text, WORDS_BYTES, " %zu ", column - start);
    }
    return true;
}

/* The title may be a word for time, and then its unit. */
static bool is_time(const char *title)
{
    for (const char *const *word = WORDS(" time stamp ", " time from start ", " time ", " t ",
                                         " timestamp ", " stamp ", " duration ");
         *word; word++)
        if (strncmp(title, *word, strlen(*word)) == 0 &&
            find_word(title + strlen(*word), WORDS("", "s ", "sec ", "ms ", "us ", "ns ")) >= 0)
            return true;
    return false;
}

static double time_scale_of(const struct finder *f, size_t column)
{
    size_t other;
    for (size_t i = 0; column < f->header->count && time_units[i]; i++) {
        struct words unit = words_of(time_units[i], strlen(time_units[i]));
        if (strstr(f->titles[column].text, unit.text) ||
            strcmp(f->units[column].text, unit.text) == 0)
            return time_scales[i];
    }
    if (strcmp(csv_cell(f->header, 0), "%time") == 0) /* rostopic */
        return 1e-9;
    return find_title(f, " success rate ", &other) ? 1e-3 : 0; /* libfranka */
}

/* A message's own stamp is steadier than the time at which it was received. */
static bool find_time(const struct finder *f, struct field field, const struct csv_row *first,
                      size_t *column)
{
    double stamp;
    if (field.value)
        return read_column(f, field, column);
    if (find_title(f, " field header stamp ", column) && csv_number(first, *column, &stamp) &&
        stamp > 0)
        return true;
    for (*column = 0; *column < f->header->count; ++*column)
        if (is_time(f->titles[*column].text))
            return true;
    *column = 0;
    return !f->header->count ||
           field_fail(field, MD_MALFORMED, "is required, since no title is time, t or timestamp");
}

static void find_units(const struct finder *f, struct log_columns *columns)
{
    columns->time_scale = time_scale_of(f, columns->time);
    for (size_t j = 0; j < f->arm->joint_count; j++) {
        size_t torque = columns->torque[j];
        if (torque < f->header->count &&
            (find_word(f->units[torque].text, WORDS(" ", " nm ", " n m ", " n·m ", " n ")) < 0 ||
             (strstr(f->titles[torque].text, " current ") &&
              !strstr(f->titles[torque].text, " torque "))))
            columns->other_unit = f->header->cells[torque];
        if (columns->has_position &&
            csv_speaks_of_degrees(csv_cell(f->header, columns->position[j])))
            columns->in_degrees = f->header->cells[columns->position[j]];
    }
}

static bool find_all(struct finder *f, const struct field *options, const struct csv_row *first,
                     struct log_columns *columns)
{
    struct field torque = member(options, "torque_columns"),
                 position = member(options, "position_columns");
    bool found, unwanted = find_word(json_string_value(position.value), WORDS("none")) == 0;
    if (!match_ros_names(f, first, columns) ||
        !find_time(f, member(options, "time_column"), first, &columns->time) ||
        !find_columns(f, torque, rank_torque, columns->torque, &found) ||
        !(unwanted ||
          find_columns(f, position, rank_position, columns->position, &columns->has_position)))
        return false;
    size_t joints = f->arm->joint_count;
    if (!found && (f->header->count || first->count != joints + 1))
        return field_fail(torque, MD_MALFORMED,
                          "is required, since no set of columns is titled torque, effort, tau or "
                          "current with just the %zu joints' names or numbers",
                          joints);
    for (size_t j = 0; !found && j < joints; j++)
        columns->torque[j] = j + (j >= columns->time);
    find_units(f, columns);
    return true;
}

bool log_columns_find(const struct field *options, const struct md_arm *arm, bool currents,
                      const struct csv_row *header, const struct csv_row *first,
                      struct log_columns *columns)
{
    struct finder f = {.arm = arm,
                       .header = header,
                       .titles = MD_NEW(options->arena, struct words, header->count),
                       .units = MD_NEW(options->arena, struct words, header->count),
                       .currents = currents,
                       .error = options->error};
    if (!f.titles || !f.units)
        return md_fail_memory(f.error);
    for (size_t i = 0; i < header->count; i++)
        split_title(header->cells[i], &f.titles[i], &f.units[i]);
    for (size_t j = 0; j <= arm->joint_count; j++)
        for (size_t from = 0; from < 2; from++)
            snprintf(f.numbers[from][j].text, WORDS_BYTES, " %zu ", j + from);
    for (size_t j = 0; j < arm->joint_count; j++)
        f.names[j] = words_of(arm->joints[j].name, strlen(arm->joints[j].name));
    *columns = (struct log_columns){0};
    return find_all(&f, options, first, columns);
}
