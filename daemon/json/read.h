/*
 * Reads JSON documents, with errors that name the field. A member that is absent or null leaves its
 * output alone, so the caller sets defaults first, and calls `require` for the rest.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vec2.h"
#include "util/words.h"

#include <jansson.h>
#include <stdint.h>

/* A value and the way to it. It points at its parent, which must outlive it. */
struct field {
    json_t *value;
    const struct field *parent;
    const char *key; /* or NULL for an element, which has an index */
    size_t index;
    struct md_arena *arena;
    struct md_error *error;
};

/* Call once, before any thread starts. */
void json_setup(void);

/* jansson can allocate only between these two: in the arena, as much as suits a text of that size.
 */
void json_begin_values(struct md_arena *arena, size_t size);
bool json_end_values(struct md_error *error);

/* An option's or a parameter's value: JSON if it reads as that, a list if it has commas, or a text.
 */
json_t *json_from_word(const char *word, bool list_of_texts, struct md_arena *arena);

/* For a document that is put together from options or parameters. */
struct field json_empty_root(struct md_arena *arena, struct md_error *error);
bool json_set(json_t *object, const char *key, json_t *value, struct md_arena *arena,
              struct md_error *error);

/* The values, and what is read from them, live in `arena`. A byte order mark is passed over. */
bool json_parse(const char *text, size_t size, struct md_arena *arena, struct md_error *error,
                struct field *root);

struct field member(const struct field *object, const char *key);
struct field element(const struct field *array, size_t index);

/* Sets the error to the field's name and then the text. */
void field_error(struct field field, enum md_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define field_fail(...) (field_error(__VA_ARGS__), false)

static inline bool require(struct field field)
{
    return field.value || field_fail(field, MD_MALFORMED, "is required");
}

/* A required object, with no keys but those listed. It gives a member for each key, in one pass. */
bool read_members(const struct field *field, const char *const *keys, struct field *members);

/* Likewise, for a caller that takes each member by its name. */
static inline bool read_object(const struct field *field, const char *const *keys)
{
    return read_members(field, keys, NULL);
}

/* An absent array has a count of 0. More than `most` elements are MD_TOO_LARGE. */
bool read_array(struct field field, size_t least, size_t most, size_t *count);

bool read_bool(struct field field, bool *value);
bool read_number(struct field field, double least, double most, double *value);
bool read_whole(struct field field, int64_t least, int64_t most, int64_t *value);

/* A required array of just `count` numbers, none greater in size than `most`. */
bool read_numbers(struct field field, size_t count, double most, double *values);

/* A new array of the rows of a required array, each as in read_numbers. */
bool read_rows(struct field field, size_t columns, size_t most_rows, double most, size_t *rows,
               double **values);

bool read_vec2(struct field field, double most, struct md_vec2 *value);

/* A string that is not empty. */
bool read_text(struct field field, size_t most_bytes, const char **text);

/* The index of the string among the choices. */
bool read_choice(struct field field, const char *const *choices, int *index);
