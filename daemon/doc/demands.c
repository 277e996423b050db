#include "doc/demands.h"

#include "doc/names.h"
#include "doc/payload.h"
#include "timing/ends.h"
#include "json/write.h"

#define TOOL_KINDS "speed", "angular_speed", "acceleration"

static const double least_duration = 1e-6, most_duration = 1e6;
static const double rest_speed = 1e-9; /* what a reply rounds to */

static bool read_velocity(struct field field, const struct md_arm *arm, const double **velocity)
{
    if (!field.value)
        return true;
    double *values = MD_NEW(field.arena, double, arm->joint_count);
    if (!values)
        return md_fail_memory(field.error);
    if (!read_numbers(field, arm->joint_count, no_limit, values))
        return false;
    for (size_t j = 0; j < arm->joint_count; j++)
        *velocity = fabs(values[j]) > rest_speed ? values : *velocity;
    return true;
}

static bool read_zone(struct field field, size_t waypoint_count, struct md_zone *zone)
{
    struct field from = member(&field, "from"), to = member(&field, "to"),
                 speed = member(&field, "speed");
    int64_t first = 0, last = 0, most = (int64_t)waypoint_count - 1;
    if (!read_object(&field, WORDS("from", "to", "speed")) || !require(from) || !require(to) ||
        !require(speed) || !read_whole(from, 0, most, &first) || !read_whole(to, 0, most, &last) ||
        !read_number(speed, least_limit, no_limit, &zone->speed))
        return false;
    zone->from = (size_t)first;
    zone->to = (size_t)last;
    return first < last || field_fail(to, MD_MALFORMED, "must be a later waypoint than from");
}

static bool read_tool(struct field field, const struct md_arm *arm, size_t waypoint_count,
                      struct md_tool_limits *tool)
{
    struct field point = member(&field, "point"), listed = member(&field, "zones");
    if (!field.value)
        return true;
    if (!arm->body_count)
        return field_fail(field, MD_IMPOSSIBLE, "needs an arm");
    if (!read_object(&field, WORDS("link", "point", "zones", TOOL_KINDS)) ||
        !link_read(member(&field, "link"), arm, &tool->link) ||
        (point.value && !read_numbers(point, 3, most_length, tool->point)) ||
        !read_array(listed, 0, MD_MAX_ZONES, &tool->zone_count))
        return false;
    for (int kind = 0; kind < MD_TOOL_KINDS; kind++)
        if (!read_number(member(&field, WORDS(TOOL_KINDS)[kind]), least_limit, no_limit,
                         &tool->limits[kind]))
            return false;
    struct md_zone *zones = MD_NEW(field.arena, struct md_zone, tool->zone_count);
    tool->zones = zones;
    bool read = zones || md_fail_memory(field.error);
    for (size_t i = 0; read && i < tool->zone_count; i++)
        read = read_zone(element(&listed, i), waypoint_count, &zones[i]);
    return read && (md_limits_tool(tool) ||
                    field_fail(field, MD_MALFORMED,
                               "must have speed, angular_speed, acceleration or zones"));
}

bool demands_read(const struct field *root, const struct md_arm *arm, size_t waypoint_count,
                  struct md_demands *demands)
{
    *demands = (struct md_demands){0};
    return read_velocity(member(root, md_end_name(MD_START)), arm, &demands->velocity[MD_START]) &&
           read_velocity(member(root, md_end_name(MD_END)), arm, &demands->velocity[MD_END]) &&
           read_number(member(root, "duration"), least_duration, most_duration,
                       &demands->duration) &&
           read_tool(member(root, "tool_limits"), arm, waypoint_count, &demands->tool);
}

static void write_tool(struct buffer *out, const struct md_tool_limits *tool,
                       const struct md_arm *arm)
{
    put_open(out, "tool_limits", '{');
    put_text(out, "link", arm->links[tool->link].name);
    put_number_array(out, "point", tool->point, 3);
    for (int kind = 0; kind < MD_TOOL_KINDS; kind++)
        if (tool->limits[kind] > 0)
            put_number(out, WORDS(TOOL_KINDS)[kind], tool->limits[kind]);
    put_open(out, "zones", '[');
    for (size_t i = 0; i < tool->zone_count; i++) {
        put_open(out, NULL, '{');
        put_whole(out, "from", (int64_t)tool->zones[i].from);
        put_whole(out, "to", (int64_t)tool->zones[i].to);
        put_number(out, "speed", tool->zones[i].speed);
        put_close(out, '}');
    }
    put_close(out, ']');
    put_close(out, '}');
}

const char *demands_text(const struct md_demands *demands, const struct md_arm *arm,
                         struct md_arena *arena)
{
    struct buffer out = {0};
    put_open(&out, NULL, '{');
    for (int which = MD_START; which <= MD_END; which++)
        if (demands->velocity[which])
            put_number_array(&out, md_end_name(which), demands->velocity[which], arm->joint_count);
    if (demands->duration > 0)
        put_number(&out, "duration", demands->duration);
    if (md_limits_tool(&demands->tool))
        write_tool(&out, &demands->tool, arm);
    put_close(&out, '}');
    return buffer_keep(&out, arena);
}
