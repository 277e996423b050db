/* Vectors on the floor. */
#pragma once

#include "base/scalar.h"

#include <math.h>

struct md_vec2 {
    double x, y;
};

static inline struct md_vec2 md_add2(struct md_vec2 a, struct md_vec2 b)
{
    return (struct md_vec2){a.x + b.x, a.y + b.y};
}

static inline struct md_vec2 md_sub2(struct md_vec2 a, struct md_vec2 b)
{
    return (struct md_vec2){a.x - b.x, a.y - b.y};
}

static inline struct md_vec2 md_scale2(struct md_vec2 a, double factor)
{
    return (struct md_vec2){a.x * factor, a.y * factor};
}

/* from + amount * direction */
static inline struct md_vec2 md_step2(struct md_vec2 from, struct md_vec2 direction, double amount)
{
    return md_add2(from, md_scale2(direction, amount));
}

/* A quarter turn to the left. */
static inline struct md_vec2 md_left2(struct md_vec2 a)
{
    return (struct md_vec2){-a.y, a.x};
}

static inline double md_dot2(struct md_vec2 a, struct md_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if `b` points to the left of `a`. */
static inline double md_cross2(struct md_vec2 a, struct md_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

/* The turn from `a` to `b`, from -pi to pi. */
static inline double md_angle2(struct md_vec2 a, struct md_vec2 b)
{
    return atan2(md_cross2(a, b), md_dot2(a, b));
}

static inline struct md_vec2 md_direction2(double angle)
{
    return (struct md_vec2){cos(angle), sin(angle)};
}

/* `a`, turned by the angle of the unit vector `turn`. */
static inline struct md_vec2 md_turn2(struct md_vec2 a, struct md_vec2 turn)
{
    return md_step2(md_scale2(a, turn.x), md_left2(a), turn.y);
}

static inline double md_norm2(struct md_vec2 a)
{
    return sqrt(md_dot2(a, a));
}

static inline double md_distance2(struct md_vec2 a, struct md_vec2 b)
{
    return md_norm2(md_sub2(a, b));
}

/* Zero stays zero. */
static inline struct md_vec2 md_unit2(struct md_vec2 a)
{
    double length = md_norm2(a);
    return md_scale2(a, length > 0 ? 1 / length : 0);
}

/* `a`, shortened to `most` if it is longer. */
static inline struct md_vec2 md_clip2(struct md_vec2 a, double most)
{
    double squared = md_dot2(a, a);
    return squared > most * most ? md_scale2(a, most / sqrt(squared)) : a;
}

/* The point of a segment that is nearest to `point`. The segment may have no length. */
static inline struct md_vec2 md_nearest_on_segment(struct md_vec2 from, struct md_vec2 to,
                                                   struct md_vec2 point)
{
    struct md_vec2 along = md_sub2(to, from);
    double squared = md_dot2(along, along);
    if (squared == 0)
        return from;
    return md_step2(from, along, md_clamp(md_dot2(md_sub2(point, from), along) / squared, 0, 1));
}
