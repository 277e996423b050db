#include "doc/scenario.h"

#include "doc/decision.h"
#include "doc/fleet.h"
#include "doc/names.h"

static const double most_steps = 1e6;

static bool read_errand(const struct field *field, const struct md_rules *rules,
                        struct md_errand *errand)
{
    struct field route = member(field, "route"), reference = member(field, "reference");
    const char *id;
    errand->speed = rules->max_speed;
    if (!read_object(field, WORDS("id", "route", "speed", "reference")) ||
        !read_text(member(field, "id"), LABEL_BYTES, &id))
        return false;
    if (!route.value == !reference.value || (reference.value && member(field, "speed").value))
        return field_fail(*field, MD_MALFORMED, "must have a route and its speed, or a reference");
    if (reference.value)
        return reference_read(reference, &errand->reference);
    return route_read(route, &errand->count, &errand->points) &&
           read_number(member(field, "speed"), 1e-3, MD_MOST_SPEED, &errand->speed);
}

static bool read_errands(struct field field, struct md_scenario *scenario)
{
    if (!require(field) || !read_array(field, 1, MD_MOST_ROBOTS, &scenario->robot_count))
        return false;
    struct md_errand *errands = MD_NEW(field.arena, struct md_errand, scenario->robot_count);
    scenario->errands = errands;
    for (size_t i = 0; errands && i < scenario->robot_count; i++) {
        struct field robot = element(&field, i);
        if (!read_errand(&robot, &scenario->rules, &errands[i]))
            return false;
    }
    return errands || md_fail_memory(field.error);
}

/* Those with a velocity are the movers, and the rest are on the map. */
static bool read_obstacles(struct field field, struct md_scenario *scenario)
{
    struct md_objects all;
    if (!obstacles_read(field, true, MD_MOST_FIXED_OBSTACLES, &all))
        return false;
    struct md_object *sorted = MD_NEW(field.arena, struct md_object, 2 * all.count);
    if (!sorted)
        return md_fail_memory(field.error);
    size_t fixed = 0, moving = 0;
    for (size_t i = 0; i < all.count; i++)
        sorted[md_norm2(all.items[i].velocity) > 0 ? all.count + moving++ : fixed++] = all.items[i];
    scenario->obstacles = (struct md_objects){fixed, sorted};
    scenario->movers = (struct md_objects){moving, sorted + all.count};
    return moving <= MD_MOST_SENSED_OBSTACLES ||
           field_fail(field, MD_TOO_LARGE, "may have at most %d that move",
                      MD_MOST_SENSED_OBSTACLES);
}

bool scenario_read(const struct field *root, struct md_scenario *scenario, const char **name)
{
    *scenario = (struct md_scenario){0};
    return read_object(root, WORDS("name", "dt", "horizon_s", RULES_KEYS, "walls", "map",
                                   "obstacles", "robots")) &&
           read_text(member(root, "name"), LABEL_BYTES, name) &&
           rules_read(root, "dt", &scenario->rules) &&
           read_required(member(root, "horizon_s"), scenario->rules.period,
                         most_steps * scenario->rules.period, &scenario->horizon) &&
           all_walls_read(root, &scenario->walls) &&
           read_obstacles(member(root, "obstacles"), scenario) &&
           read_errands(member(root, "robots"), scenario);
}
