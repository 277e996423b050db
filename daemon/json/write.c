#include "json/write.h"

#include "util/number.h"
#include "util/utf8.h"

#include <stdio.h>
#include <string.h>

/* Writes the comma and the key. Returns room for `size` bytes, to be ended by `commit`; or NULL. */
static char *begin(struct buffer *out, const char *key, size_t size)
{
    size_t key_size = key ? strlen(key) : 0;
    char *at = buffer_reserve(out, key_size + size + sizeof ",\"\":");
    if (!at)
        return NULL;
    if (out->size && at[-1] != '{' && at[-1] != '[')
        *at++ = ',';
    if (key) {
        *at++ = '"';
        at = mempcpy(at, key, key_size);
        at = mempcpy(at, "\":", 2);
    }
    return at;
}

static void commit(struct buffer *out, const char *end)
{
    out->size = (size_t)(end - out->data);
}

void put_raw(struct buffer *out, const char *key, const char *json)
{
    char *at = begin(out, key, strlen(json));
    if (at)
        commit(out, stpcpy(at, json));
}

void put_open(struct buffer *out, const char *key, char bracket)
{
    put_raw(out, key, (char[]){bracket, 0});
}

void put_close(struct buffer *out, char bracket)
{
    buffer_append(out, &bracket, 1);
}

void put_text(struct buffer *out, const char *key, const char *text)
{
    if (!text) {
        put_raw(out, key, "null");
        return;
    }
    char *at = begin(out, key, strlen("\\u0000") * strlen(text) + 2);
    if (!at)
        return;
    *at++ = '"';
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        size_t size = *c > 127 ? utf8_character_size(c) : 1;
        if (*c == '"' || *c == '\\' || *c == '\n') {
            *at++ = '\\';
            *at++ = (char)(*c == '\n' ? 'n' : *c);
        } else if (*c < ' ') {
            at += sprintf(at, "\\u%04x", *c);
        } else if (size > 1) {
            at = mempcpy(at, c, size);
            c += size - 1;
        } else {
            *at++ = (char)(size ? *c : '?');
        }
    }
    *at++ = '"';
    commit(out, at);
}

void put_bool(struct buffer *out, const char *key, bool value)
{
    put_raw(out, key, value ? "true" : "false");
}

void put_whole(struct buffer *out, const char *key, int64_t value)
{
    char *at = begin(out, key, NUMBER_BYTES);
    if (!at)
        return;
    *at = '-';
    commit(out, format_digits(at + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value));
}

void put_number(struct buffer *out, const char *key, double value)
{
    char *at = begin(out, key, NUMBER_BYTES);
    if (at)
        commit(out, format_exact(at, value));
}

void put_number_array(struct buffer *out, const char *key, const double *values, size_t count)
{
    put_open(out, key, '[');
    for (size_t i = 0; i < count; i++)
        put_number(out, NULL, values[i]);
    put_close(out, ']');
}

void put_point(struct buffer *out, const char *key, struct md_vec2 point)
{
    put_number_array(out, key, (double[]){point.x, point.y}, 2);
}

void put_fixed(struct buffer *out, const char *key, double value)
{
    char *at = begin(out, key, NUMBER_BYTES);
    if (at)
        commit(out, format_fixed(at, value));
}

void put_fixed_array(struct buffer *out, const char *key, const double *values, size_t count)
{
    char *at = begin(out, key, count * NUMBER_BYTES + 2);
    if (!at)
        return;
    *at++ = '[';
    at = format_fixed_list(at, values, count);
    *at++ = ']';
    commit(out, at);
}

void put_real_array(struct buffer *out, const char *key, const double *values, size_t count)
{
    put_open(out, key, '[');
    for (size_t i = 0; i < count; i++) {
        char number[NUMBER_BYTES + 2];
        char *end = format_fixed(number, values[i]);
        *end = '\0';
        stpcpy(end, strpbrk(number, ".e") ? "" : ".0");
        put_raw(out, NULL, number);
    }
    put_close(out, ']');
}
