#include "json/read.h"

#include "util/bom.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for real documents, and not for a text that is all empty objects. */
enum { MEMORY_PER_BYTE = 48, MEMORY_AT_LEAST = 2 << 20, MEMORY_AT_MOST = 512 << 20 };

static _Thread_local struct md_arena *parsing_arena;

static void *take(size_t size)
{
    return parsing_arena ? md_arena_take(parsing_arena, size) : NULL;
}

static void leave(void *memory)
{
    (void)memory;
}

void json_setup(void)
{
    json_set_alloc_funcs(take, leave);
    json_object_seed(0);
}

void json_begin_values(struct md_arena *arena, size_t size)
{
    size_t budget = MEMORY_AT_LEAST + MEMORY_PER_BYTE * size;
    arena->limit = arena->held + (budget < MEMORY_AT_MOST ? budget : MEMORY_AT_MOST);
    parsing_arena = arena;
}

bool json_end_values(struct md_error *error)
{
    bool exceeded = parsing_arena->exceeded;
    parsing_arena->limit = 0;
    parsing_arena = NULL;
    return !exceeded || md_fail(error, MD_TOO_LARGE, "the text holds too many values for its size");
}

json_t *json_from_word(const char *word, bool list_of_texts, struct md_arena *arena)
{
    json_begin_values(arena, strlen(word));
    json_t *value =
        list_of_texts ? NULL : json_loads(word, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    json_t *list = !value && (list_of_texts || strchr(word, ',')) ? json_array() : NULL;
    for (const char *part = word; list && *part; part += *part == ',') {
        size_t length = strcspn(part, ",");
        json_t *number =
            list_of_texts
                ? NULL
                : json_loadb(part, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
        json_array_append_new(list, number ? number : json_stringn_nocheck(part, length));
        part += length;
    }
    value = value ? value : list ? list : json_string_nocheck(word);
    json_end_values(&(struct md_error){0});
    return value;
}

struct field json_empty_root(struct md_arena *arena, struct md_error *error)
{
    return (struct field){
        .value = json_from_word("{}", false, arena), .arena = arena, .error = error};
}

bool json_set(json_t *object, const char *key, json_t *value, struct md_arena *arena,
              struct md_error *error)
{
    json_begin_values(arena, 0);
    bool done = json_object_set_new(object, key, value) == 0;
    return json_end_values(error) &&
           (done || md_fail(error, MD_MALFORMED, "%s cannot be set", key));
}

bool json_parse(const char *text, size_t size, struct md_arena *arena, struct md_error *error,
                struct field *root)
{
    size_t mark = size >= 3 ? bom_size(text) : 0;
    if (size == mark)
        return md_fail(error, MD_MALFORMED, "the body is empty; send a JSON object");
    json_error_t fault;
    json_begin_values(arena, size);
    json_t *value = json_loadb(text + mark, size - mark,
                               JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    *root = (struct field){.value = value, .arena = arena, .error = error};
    if (!json_end_values(error))
        return false;
    if (!value && json_error_code(&fault) == json_error_stack_overflow)
        return md_fail(error, MD_TOO_LARGE, "the JSON nests more than %d deep",
                       JSON_PARSER_MAX_DEPTH);
    return value || md_fail(error, MD_MALFORMED, "expected JSON in UTF-8: %s (line %d, column %d)",
                            fault.text, fault.line, fault.column);
}

struct field member(const struct field *object, const char *key)
{
    json_t *value = json_object_get(object->value, key);
    return (struct field){
        json_is_null(value) ? NULL : value, object, key, 0, object->arena, object->error};
}

struct field element(const struct field *array, size_t index)
{
    return (struct field){
        json_array_get(array->value, index), array, NULL, index, array->arena, array->error};
}

void field_error(struct field field, enum md_status status, const char *format, ...)
{
    char name[200] = "", inner[sizeof name], text[sizeof field.error->detail];
    for (const struct field *at = &field; at->parent; at = at->parent) {
        memcpy(inner, name, sizeof inner);
        if (at->key)
            snprintf(name, sizeof name, "%s%.60s%.130s", at->parent->parent ? "." : "", at->key,
                     inner);
        else
            snprintf(name, sizeof name, "[%zu]%.130s", at->index, inner);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    md_error_set(field.error, status, "%s %s", field.parent ? name : "the body", text);
}

static bool fail_with_words(struct field field, const char *lead, const char *const *words)
{
    return field_fail(field, MD_MALFORMED, "%s %s", lead, join_words(words).text);
}

bool read_members(const struct field *field, const char *const *keys, struct field *members)
{
    for (size_t i = 0; members && keys[i]; i++)
        members[i] = (struct field){NULL, field, keys[i], 0, field->arena, field->error};
    if (!json_is_object(field->value))
        return require(*field) &&
               fail_with_words(*field, "must be an object, with keys among", keys);
    for (void *at = json_object_iter(field->value); at;
         at = json_object_iter_next(field->value, at)) {
        int index = find_word(json_object_iter_key(at), keys);
        json_t *value = json_object_iter_value(at);
        if (index < 0)
            return fail_with_words(member(field, json_object_iter_key(at)),
                                   "is an unknown key; the keys here are", keys);
        if (members && !json_is_null(value))
            members[index].value = value;
    }
    return true;
}

bool read_array(struct field field, size_t least, size_t most, size_t *count)
{
    *count = json_array_size(field.value);
    if (!field.value)
        return true;
    if (!json_is_array(field.value))
        return field_fail(field, MD_MALFORMED, "must be an array");
    if (*count < least)
        return field_fail(field, MD_MALFORMED, "has %zu elements, and needs at least %zu", *count,
                          least);
    return *count <= most || field_fail(field, MD_TOO_LARGE,
                                        "has %zu elements, and may have at most %zu", *count, most);
}

bool read_bool(struct field field, bool *value)
{
    if (field.value && !json_is_boolean(field.value))
        return field_fail(field, MD_MALFORMED, "must be true or false");
    *value = field.value ? json_is_true(field.value) : *value;
    return true;
}

bool read_number(struct field field, double least, double most, double *value)
{
    if (!field.value)
        return true;
    if (!json_is_number(field.value))
        return field_fail(field, MD_MALFORMED, "must be a number");
    *value = json_number_value(field.value);
    return (*value >= least && *value <= most) ||
           field_fail(field, MD_MALFORMED, "is %.9g, and must be from %g to %g", *value, least,
                      most);
}

bool read_whole(struct field field, int64_t least, int64_t most, int64_t *value)
{
    double number = (double)*value;
    if (!read_number(field, (double)least, (double)most, &number))
        return false;
    *value = (int64_t)number;
    return (double)*value == number || field_fail(field, MD_MALFORMED, "must be a whole number");
}

static bool has_length(struct field field, size_t count)
{
    if (!json_is_array(field.value))
        return require(field) &&
               field_fail(field, MD_MALFORMED, "must be an array of %zu numbers", count);
    return json_array_size(field.value) == count ||
           field_fail(field, MD_MALFORMED, "has %zu elements, and must have %zu",
                      json_array_size(field.value), count);
}

bool read_numbers(struct field field, size_t count, double most, double *values)
{
    if (!has_length(field, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *number = json_array_get(field.value, i);
        values[i] = json_is_number(number) ? json_number_value(number) : NAN;
        if (!(fabs(values[i]) <= most))
            return read_number(element(&field, i), -most, most, &values[i]);
    }
    return true;
}

bool read_rows(struct field field, size_t columns, size_t most_rows, double most, size_t *rows,
               double **values)
{
    if (!require(field) || !read_array(field, 1, most_rows, rows))
        return false;
    /* Rows of the wrong length are found first, so that memory follows what was really sent. */
    for (size_t i = 0; i < *rows; i++)
        if (!has_length(element(&field, i), columns))
            return false;
    *values = MD_NEW(field.arena, double, (*rows) * columns);
    if (!*values)
        return md_fail_memory(field.error);
    for (size_t i = 0; i < *rows; i++)
        if (!read_numbers(element(&field, i), columns, most, *values + i * columns))
            return false;
    return true;
}

bool read_vec2(struct field field, double most, struct md_vec2 *value)
{
    double xy[] = {value->x, value->y};
    if (field.value && !read_numbers(field, 2, most, xy))
        return false;
    *value = (struct md_vec2){xy[0], xy[1]};
    return true;
}

bool read_text(struct field field, size_t most_bytes, const char **text)
{
    if (!field.value)
        return true;
    size_t length = json_string_length(field.value);
    if (length == 0)
        return field_fail(field, MD_MALFORMED, "must be a string that is not empty");
    *text = json_string_value(field.value);
    return length <= most_bytes ||
           field_fail(field, MD_MALFORMED, "is longer than %zu bytes", most_bytes);
}

bool read_choice(struct field field, const char *const *choices, int *index)
{
    if (!field.value)
        return true;
    *index = find_word(json_string_value(field.value), choices);
    return *index >= 0 || fail_with_words(field, "must be one of", choices);
}
