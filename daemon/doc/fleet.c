#include "doc/fleet.h"

#include "doc/map.h"
#include "doc/names.h"
#include "json/write.h"

static const char *const clock_names[] = {
    [CLOCK_KIND_ARRIVAL] = "arrival", [CLOCK_KIND_SHARED] = "shared", NULL};
static const char *const drive_names[] = {
    [MD_HOLONOMIC] = "holonomic", [MD_DIFFERENTIAL] = "differential", NULL};

static double *number_in(const struct md_rules *rules, const struct md_rule_range *range)
{
    return (double *)((const char *)rules + range->offset);
}

bool rules_read(const struct field *owner, const char *period_key, struct md_rules *rules)
{
    struct field robot = member(owner, "robot");
    int drive = MD_HOLONOMIC;
    *rules = md_default_rules;
    if (!read_object(&robot, WORDS("radius", "max_speed", "max_accel", "drive", "max_turn_rate")) ||
        !read_choice(member(&robot, "drive"), drive_names, &drive) ||
        !read_bool(member(owner, "shield"), &rules->shield))
        return false;
    rules->drive = drive;
    for (const struct md_rule_range *range = md_rule_ranges; range->name; range++) {
        double *number = number_in(rules, range);
        struct field field = member(range->of_robot ? &robot : owner,
                                    number == &rules->period ? period_key : range->name);
        if (!(isnan(*number) ? read_required : read_number)(field, range->least, range->most,
                                                            number))
            return false;
    }
    return md_rules_check(rules, owner->error);
}

bool all_walls_read(const struct field *owner, struct md_objects *walls)
{
    struct field map = member(owner, "map");
    struct md_objects traced = {0};
    return walls_read(member(owner, "walls"), MD_MOST_WALLS, walls) &&
           (!map.value || (map_read(&map, MD_MOST_WALLS - walls->count, &traced) &&
                           objects_append(walls, traced, owner->arena, owner->error)));
}

bool fleet_read(const struct field *root, const char *name, struct fleet_doc *doc)
{
    int clock = CLOCK_KIND_ARRIVAL;
    *doc = (struct fleet_doc){.policy = "default"};
    if (!read_object(root, WORDS("name", "policy", "period", "clock", RULES_KEYS, "walls", "map",
                                 "obstacles")) ||
        !read_own_name(member(root, "name"), name) || !rules_read(root, "period", &doc->rules) ||
        !read_text(member(root, "policy"), NAME_BYTES, &doc->policy) ||
        !read_choice(member(root, "clock"), clock_names, &clock))
        return false;
    doc->clock = clock;
    return all_walls_read(root, &doc->walls) &&
           obstacles_read(member(root, "obstacles"), false, MD_MOST_FIXED_OBSTACLES,
                          &doc->obstacles);
}

static void write_map(struct buffer *out, const struct fleet_doc *doc)
{
    walls_write(out, doc->walls);
    put_open(out, "obstacles", '[');
    for (size_t i = 0; i < doc->obstacles.count; i++) {
        put_open(out, NULL, '{');
        put_point(out, "position", doc->obstacles.items[i].from);
        put_number(out, "radius", doc->obstacles.items[i].radius);
        put_close(out, '}');
    }
    put_close(out, ']');
}

static void write_numbers(struct buffer *out, const struct md_rules *rules, bool of_robot)
{
    for (const struct md_rule_range *range = md_rule_ranges; range->name; range++)
        if (range->of_robot == of_robot)
            put_number(out, range->name, *number_in(rules, range));
}

void rules_write(struct buffer *out, const struct md_rules *rules)
{
    put_bool(out, "shield", rules->shield);
    put_open(out, "robot", '{');
    write_numbers(out, rules, true);
    put_text(out, "drive", drive_names[rules->drive]);
    put_close(out, '}');
    write_numbers(out, rules, false);
}

void fleet_write(struct buffer *out, const char *name, const struct fleet_doc *doc)
{
    put_open(out, NULL, '{');
    if (name)
        put_text(out, "name", name);
    put_text(out, "policy", doc->policy);
    put_text(out, "clock", clock_names[doc->clock]);
    rules_write(out, &doc->rules);
    write_map(out, doc);
    put_close(out, '}');
}
