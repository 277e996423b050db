#include "doc/objects.h"

bool read_required(struct field field, double least, double most, double *value)
{
    return require(field) && read_number(field, least, most, value);
}

/* `keys` are a position, a radius, and perhaps a velocity. */
static bool read_disc(const struct field *field, const char *const *keys, struct md_object *object)
{
    struct field members[3] = {0};
    if (!read_members(field, keys, members) || !require(members[0]) ||
        !read_vec2(members[0], MD_MOST_COORDINATE, &object->from))
        return false;
    object->to = object->from;
    return read_required(members[1], 0, MD_MOST_COORDINATE, &object->radius) &&
           read_vec2(members[2], MD_MOST_SPEED, &object->velocity);
}

static bool read_obstacle(const struct field *field, struct md_object *object)
{
    return read_disc(field, WORDS("position", "radius"), object);
}

static bool read_sensed_obstacle(const struct field *field, struct md_object *object)
{
    return read_disc(field, WORDS("position", "radius", "velocity"), object);
}

static bool read_wall(const struct field *field, struct md_object *object)
{
    if (json_array_size(field->value) != 2)
        return field_fail(*field, MD_MALFORMED, "must be a wall's two ends, as [[x, y], [x, y]]");
    return read_vec2(element(field, 0), MD_MOST_COORDINATE, &object->from) &&
           read_vec2(element(field, 1), MD_MOST_COORDINATE, &object->to);
}

static bool read_all(struct field field, size_t most,
                     bool (*read_one)(const struct field *, struct md_object *),
                     struct md_objects *objects)
{
    if (!read_array(field, 0, most, &objects->count))
        return false;
    struct md_object *items = MD_NEW(field.arena, struct md_object, objects->count);
    if (!items)
        return md_fail_memory(field.error);
    objects->items = items;
    for (size_t i = 0; i < objects->count; i++) {
        struct field item = element(&field, i);
        if (!read_one(&item, &items[i]))
            return false;
    }
    return true;
}

bool obstacles_read(struct field field, bool sensed, size_t most, struct md_objects *objects)
{
    return read_all(field, most, sensed ? read_sensed_obstacle : read_obstacle, objects);
}

bool walls_read(struct field field, size_t most, struct md_objects *objects)
{
    return read_all(field, most, read_wall, objects);
}

bool objects_append(struct md_objects *objects, struct md_objects more, struct md_arena *arena,
                    struct md_error *error)
{
    struct md_object *all = MD_NEW(arena, struct md_object, objects->count + more.count);
    if (!all)
        return md_fail_memory(error);
    for (size_t i = 0; i < objects->count + more.count; i++)
        all[i] = i < objects->count ? objects->items[i] : more.items[i - objects->count];
    *objects = (struct md_objects){objects->count + more.count, all};
    return true;
}

void walls_write(struct buffer *out, struct md_objects walls)
{
    put_open(out, "walls", '[');
    for (size_t i = 0; i < walls.count; i++) {
        put_open(out, NULL, '[');
        put_point(out, NULL, walls.items[i].from);
        put_point(out, NULL, walls.items[i].to);
        put_close(out, ']');
    }
    put_close(out, ']');
}
