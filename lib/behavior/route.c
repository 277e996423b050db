#include "behavior/route.h"

static const double look_ahead = 3;      /* m */
static const double corner_radius = 0.2; /* m: this near to a corner, the next leg has begun */
static const double arrival_radius = 0.05, departure_radius = 0.25; /* m; apart, against dither */
static const double catching_up = 1;                                /* 1/s */
static const double most_haste = 2;                                 /* times the route's speed */

/* The last point of those that go on, nearly in line, as the first half metre does. */
static size_t find_corner(const struct md_route *route, size_t start)
{
    const double stride = 0.5, slack = 0.08; /* m */
    struct md_vec2 origin = route->points[start].position, direction = {0};
    size_t end = start;
    for (double reached = 0; end + 1 < route->count; end++) {
        struct md_vec2 next = md_sub2(route->points[end + 1].position, origin);
        if (reached > slack && (fabs(md_cross2(direction, next)) > slack ||
                                md_dot2(direction, next) < reached - slack))
            break;
        direction = reached < stride ? md_unit2(next) : direction;
        reached = md_max(reached, md_norm2(next));
    }
    return end;
}

void md_route_measure(struct md_route *route)
{
    struct md_route_point *points = route->points;
    for (size_t i = 0, corner = 0; i + 1 < route->count; i++)
        points[i].next = corner = i < corner ? corner : find_corner(route, i);
    points[route->count - 1].left = 0;
    for (size_t i = route->count - 1; i-- > 0;) {
        const struct md_route_point *next = &points[points[i].next];
        points[i].left = next->left + md_distance2(points[i].position, next->position);
    }
}

struct leg {
    const struct md_route_point *start, *end;
    struct md_vec2 direction;
    double length;
    bool is_last;
};

static struct leg leg_from(const struct md_route *route, size_t point)
{
    const struct md_route_point *start = &route->points[point], *end = &route->points[start->next];
    return (struct leg){start, end, md_unit2(md_sub2(end->position, start->position)),
                        start->left - end->left, start->next + 1 == route->count};
}

struct md_vec2 md_route_target(const struct md_route *route)
{
    struct leg leg = leg_from(route, route->leg);
    return md_step2(leg.start->position, leg.direction, route->aim);
}

static double cruising_speed(const struct md_route *route, const struct md_rules *rules)
{
    return md_min(route->speed, rules->max_speed);
}

double md_route_lateness(const struct md_route *route, const struct md_rules *rules)
{
    return route->lag > 0 ? route->lag / md_max(cruising_speed(route, rules), 1e-3) : 0;
}

/* 1 straight on, and 0 for a reversal. */
static double straightness(const struct md_route *route, const struct leg *leg)
{
    return (1 + md_dot2(leg->direction, leg_from(route, leg->start->next).direction)) / 2;
}

static bool is_occupied(const struct md_rules *rules, const struct md_surroundings *around,
                        struct md_vec2 point)
{
    for (size_t i = 0; i < around->count; i++)
        if (md_is_standing(&around->neighbors[i]) &&
            md_distance_to(&around->neighbors[i].object, point) <
                rules->radius + md_kept_distance(rules))
            return true;
    return false;
}

/* A turn begins early enough to end on the next leg. A corner that something stands on is cut. */
static bool is_over(const struct md_route *route, const struct md_rules *rules,
                    const struct md_surroundings *around, const struct leg *leg, double speed)
{
    double ahead = md_dot2(md_sub2(leg->end->position, around->position), leg->direction);
    if (ahead > look_ahead)
        return false;
    double at_corner = speed * straightness(route, leg);
    return ahead <= corner_radius + md_min(at_corner * at_corner / (2 * rules->max_accel), 1) ||
           (ahead < look_ahead / 2 + rules->radius &&
            is_occupied(rules, around, leg->end->position));
}

/* The target moves on past the last thing in sight that stands on the leg. */
static double aim_along(const struct md_rules *rules, const struct md_surroundings *around,
                        const struct leg *leg, double done, double aim)
{
    const double beyond = 0.5; /* m */
    double far = md_min(done + rules->sensing_range, leg->length);
    aim = md_clamp(done + look_ahead, aim, leg->length);
    struct md_vec2 origin = md_step2(leg->start->position, leg->direction, far);
    for (size_t i = 0; i < around->count && aim < md_min(far + beyond, leg->length); i++) {
        const struct md_neighbor *neighbor = &around->neighbors[i];
        if (!md_is_standing(neighbor))
            continue;
        double clearance = rules->radius + md_kept_distance(rules);
        double back = md_distance_to(&neighbor->object, origin) < clearance
                          ? 0
                          : md_time_to_reach(&neighbor->object, origin,
                                             md_scale2(leg->direction, -1), clearance);
        aim = md_clamp(far - back + beyond, aim, leg->length);
    }
    while (aim < md_min(leg->length, done + 2 * rules->sensing_range) &&
           is_occupied(rules, around, md_step2(leg->start->position, leg->direction, aim)))
        aim = md_min(aim + md_max(beyond, rules->sensing_range / 10), leg->length);
    return aim;
}

struct md_course md_route_follow(struct md_route *route, const struct md_rules *rules,
                                 const struct md_surroundings *around, double elapsed)
{
    double cruise = cruising_speed(route, rules);
    double speed = md_min(md_clamp(cruise + catching_up * route->lag, cruise, most_haste * cruise),
                          rules->max_speed);
    struct leg leg = leg_from(route, route->leg);
    while (!leg.is_last && is_over(route, rules, around, &leg, speed)) {
        route->leg = leg.start->next;
        route->aim = 0;
        leg = leg_from(route, route->leg);
    }
    struct md_vec2 from_start = md_sub2(around->position, leg.start->position);
    double to_end = md_distance2(around->position, leg.end->position);
    struct md_course course = {.cruise = cruise,
                               .left = to_end + leg.end->left,
                               .offset = md_cross2(leg.direction, from_start)};
    if (route->left > 0 && !route->arrived)
        route->lag += cruise * elapsed - (route->left - course.left);
    route->left = course.left;
    double near_enough = route->arrived ? departure_radius : arrival_radius;
    route->arrived = leg.is_last && to_end <= near_enough + rules->position_noise;
    if (route->arrived)
        return course;

    route->aim = aim_along(rules, around, &leg, md_dot2(from_start, leg.direction), route->aim);
    course.target = md_step2(leg.start->position, leg.direction, route->aim);
    course.distance = md_distance2(course.target, around->position);
    course.bearing = md_unit2(md_sub2(course.target, around->position));
    if (!leg.is_last) {
        double at_corner = speed * straightness(route, &leg);
        speed = md_min(speed, sqrt(at_corner * at_corner + 2 * md_gentle_braking(rules) * to_end));
    }
    course.speed = md_min(speed, md_stoppable_speed(rules, course.left));
    course.lateness = md_route_lateness(route, rules);
    course.error = md_turn2(leg.direction, (struct md_vec2){-route->lag, course.offset});
    return course;
}
