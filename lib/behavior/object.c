#include "behavior/object.h"

#include <stdbool.h>

static bool straddles(const struct md_object *a, const struct md_object *line)
{
    struct md_vec2 along = md_sub2(line->to, line->from);
    return md_cross2(along, md_sub2(a->from, line->from)) *
               md_cross2(along, md_sub2(a->to, line->from)) <
           0;
}

static double squared_distance(const struct md_object *object, struct md_vec2 point)
{
    struct md_vec2 away = md_sub2(point, md_nearest_on_segment(object->from, object->to, point));
    return md_dot2(away, away);
}

double md_gap_between(const struct md_object *a, const struct md_object *b)
{
    double squared = straddles(a, b) && straddles(b, a)
                         ? 0
                         : md_min(md_min(squared_distance(a, b->from), squared_distance(a, b->to)),
                                  md_min(squared_distance(b, a->from), squared_distance(b, a->to)));
    return sqrt(squared) - a->radius - b->radius;
}

/* `centre` is relative to the point. */
static double time_to_disc(struct md_vec2 centre, struct md_vec2 velocity, double radius)
{
    double closing = md_dot2(centre, velocity), outside = md_dot2(centre, centre) - radius * radius;
    double discriminant = closing * closing - md_dot2(velocity, velocity) * outside;
    if (closing <= 0 || discriminant <= 0)
        return INFINITY;
    return md_max(outside, 0) / (closing + sqrt(discriminant));
}

double md_time_to_reach(const struct md_object *object, struct md_vec2 origin,
                        struct md_vec2 velocity, double clearance)
{
    double radius = object->radius + clearance;
    struct md_vec2 from = md_sub2(object->from, origin), along = md_sub2(object->to, object->from);
    double squared = md_dot2(along, along);
    if (squared == 0)
        return time_to_disc(from, velocity, radius);

    /* The point enters the band about the segment's line either beside it, or beyond one end. */
    double off = md_cross2(along, from), closing = copysign(1, off) * md_cross2(along, velocity);
    double outside = fabs(off) - radius * sqrt(squared);
    if (outside > 0 && closing <= 0)
        return INFINITY;
    double time = outside > 0 ? outside / closing : 0;
    double place = md_dot2(md_sub2(md_scale2(velocity, time), from), along);
    if (place >= 0 && place <= squared)
        return closing > 0 ? time : INFINITY;
    return time_to_disc(place < 0 ? from : md_add2(from, along), velocity, radius);
}
