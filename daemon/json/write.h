/*
 * Writes JSON straight into a buffer, since building values to dump costs more than a plan. `key`
 * is NULL within an array and at the top, and is written as it is. Commas are added as needed.
 */
#pragma once

#include "base/vec2.h"
#include "util/buffer.h"

#include <stdint.h>

/* `bracket` is one of { and [, and then of } and ]. */
void put_open(struct buffer *out, const char *key, char bracket);
void put_close(struct buffer *out, char bracket);

/* NULL is null. Bytes that are not UTF-8 become question marks. */
void put_text(struct buffer *out, const char *key, const char *text);

/* `json` is already JSON. */
void put_raw(struct buffer *out, const char *key, const char *json);

void put_bool(struct buffer *out, const char *key, bool value);
void put_whole(struct buffer *out, const char *key, int64_t value);

/* As format_exact does. */
void put_number(struct buffer *out, const char *key, double value);
void put_number_array(struct buffer *out, const char *key, const double *values, size_t count);
void put_point(struct buffer *out, const char *key, struct md_vec2 point);

/* As format_fixed does. */
void put_fixed(struct buffer *out, const char *key, double value);
void put_fixed_array(struct buffer *out, const char *key, const double *values, size_t count);

/* Likewise, but 1.0 and not 1, for readers that tell integers from floats. */
void put_real_array(struct buffer *out, const char *key, const double *values, size_t count);
