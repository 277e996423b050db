#include "json/yaml.h"

#include "util/bom.h"

#include <stdlib.h>
#include <strings.h>
#include <yaml.h>

enum { MOST_DEPTH = 64, MOST_MERGED = 64 };

struct converter {
    struct md_error *error;
    json_t *anchors, *document;
    size_t depth;
    struct open_container {
        json_t *container;
        json_t *merged;  /* what << names, to fill in the keys that a mapping lacks at its end */
        const char *key; /* of a mapping, while it waits for the value */
    } open[MOST_DEPTH];
};

static bool is_among(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (strcasecmp(text, *words) == 0)
            return true;
    return false;
}

/* ROS tags angles with !degrees and !radians. A scalar with any other tag of its own stays text. */
static json_t *scalar_of(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value,
               *tag = (const char *)event->data.scalar.tag;
    bool known_tag = tag && is_among(tag, WORDS("!degrees", "!radians", YAML_FLOAT_TAG,
                                                YAML_INT_TAG, YAML_BOOL_TAG));
    if (tag ? known_tag : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        char *end;
        double number = strtod(text, &end);
        if (end != text && !*end && isfinite(number))
            return json_real(tag && strcmp(tag, "!degrees") == 0 ? number * (M_PI / 180) : number);
        if (is_among(text, WORDS("true", "yes", "on", "false", "no", "off")))
            return json_boolean(is_among(text, WORDS("true", "yes", "on")));
        if (is_among(text, WORDS("", "~", "null")))
            return json_null();
    }
    return json_string(text);
}

static bool add_member(struct converter *c, const char *key, json_t *value)
{
    struct open_container *open = &c->open[c->depth - 1];
    bool merges = strcmp(key, "<<") == 0;
    if (merges ? open->merged : json_object_get(open->container, key))
        return md_fail(c->error, MD_MALFORMED, "the key %.60s is there twice", key);
    if (!merges)
        return json_object_set_new(open->container, key, value) == 0 || md_fail_memory(c->error);
    open->merged = value;
    return (json_is_object(value) && json_object_size(value) <= MOST_MERGED) ||
           md_fail(c->error, MD_MALFORMED, "<< must name one mapping, of at most %d keys",
                   MOST_MERGED);
}

static bool add_value(struct converter *c, json_t *value)
{
    if (c->depth == 0) {
        if (c->document && !json_is_null(value))
            return md_fail(c->error, MD_MALFORMED, "a second document begins; send one");
        c->document = json_is_null(value) ? c->document : value;
        return true;
    }
    json_t *container = c->open[c->depth - 1].container;
    const char *key = c->open[c->depth - 1].key;
    c->open[c->depth - 1].key = NULL;
    if (json_is_array(container))
        return json_array_append_new(container, value) == 0 || md_fail_memory(c->error);
    return key ? add_member(c, key, value)
               : md_fail(c->error, MD_MALFORMED, "a key must be plain text");
}

static bool name_value(struct converter *c, const yaml_char_t *anchor, json_t *value)
{
    return (value && (!anchor || json_object_set(c->anchors, (const char *)anchor, value) == 0)) ||
           md_fail_memory(c->error);
}

static bool take_scalar(struct converter *c, const yaml_event_t *event)
{
    if (c->depth && json_is_object(c->open[c->depth - 1].container) && !c->open[c->depth - 1].key) {
        c->open[c->depth - 1].key =
            json_string_value(json_string((const char *)event->data.scalar.value));
        return c->open[c->depth - 1].key || md_fail_memory(c->error);
    }
    json_t *value = scalar_of(event);
    return name_value(c, event->data.scalar.anchor, value) && add_value(c, value);
}

static bool open_container(struct converter *c, const yaml_char_t *anchor, json_t *container)
{
    if (c->depth == MOST_DEPTH)
        return md_fail(c->error, MD_TOO_LARGE, "it nests more than %d deep", MOST_DEPTH);
    c->open[c->depth++] = (struct open_container){.container = container};
    return name_value(c, anchor, container);
}

static bool close_container(struct converter *c)
{
    const struct open_container *open = &c->open[--c->depth];
    if (open->merged && json_object_update_missing(open->container, open->merged) != 0)
        return md_fail_memory(c->error);
    return add_value(c, open->container);
}

/* An alias shares its value, and so costs no memory. One within its own anchor would never end. */
static bool take_alias(struct converter *c, const char *anchor)
{
    json_t *value = json_object_get(c->anchors, anchor);
    for (size_t i = 0; i < c->depth; i++)
        value = value == c->open[i].container ? NULL : value;
    return value ? add_value(c, json_incref(value))
                 : md_fail(c->error, MD_MALFORMED, "*%.60s names no finished anchor", anchor);
}

static bool take_event(struct converter *c, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return take_scalar(c, event);
    case YAML_ALIAS_EVENT:
        return take_alias(c, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return open_container(c, event->data.sequence_start.anchor, json_array());
    case YAML_MAPPING_START_EVENT:
        return open_container(c, event->data.mapping_start.anchor, json_object());
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return c->depth == 0 || close_container(c);
    default:
        return true;
    }
}

static bool convert(yaml_parser_t *parser, struct converter *c)
{
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return md_fail(c->error, MD_MALFORMED, "YAML line %zu: %s",
                           parser->problem_mark.line + 1,
                           parser->problem ? parser->problem : "out of memory");
        size_t line = event.start_mark.line + 1;
        bool taken = take_event(c, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (!taken)
            return md_fail_in(c->error, "YAML line %zu", line);
    }
    return c->document || md_fail(c->error, MD_MALFORMED, "the text is empty");
}

const char *skip_preamble(const char *text)
{
    text += bom_size(text);
    return text + strspn(text, " \t\r\n");
}

bool json_or_yaml_parse(const char *text, struct md_arena *arena, struct md_error *error,
                        struct field *root)
{
    const char *start = skip_preamble(text);
    if (*start == '[' || (*start == '{' && *skip_preamble(start + 1) == '"'))
        return json_parse(text, strlen(text), arena, error, root);
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return md_fail_memory(error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    json_begin_values(arena, strlen(text));
    struct converter converter = {.error = error, .anchors = json_object()};
    bool converted = convert(&parser, &converter);
    yaml_parser_delete(&parser);
    *root = (struct field){.value = converter.document, .arena = arena, .error = error};
    return json_end_values(error) && converted;
}
