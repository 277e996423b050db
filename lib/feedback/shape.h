/*
 * How much of a torque has the shape of one joint's motion, whatever the arm's parameters: its
 * regression on a constant, a prediction, and the joint's acceleration, velocity and direction.
 */
#pragma once

#include "arm/dynamics.h"
#include "base/dense.h"
#include "feedback/course.h"

enum { MD_SHAPE_TERMS = 5 };

/* Starts zeroed. */
struct md_shape {
    double normal[(MD_SHAPE_TERMS + 1) * (MD_SHAPE_TERMS + 2) / 2];
};

/* `at` is the joint's place in the course's tables, and in `predicted`. */
static inline void md_shape_add(struct md_shape *shape, const struct md_course *course,
                                const double *predicted, size_t at, double torque)
{
    double velocity = course->velocity[at], *sum = shape->normal;
    const double row[] = {1,
                          predicted[at],
                          course->acceleration[at],
                          velocity,
                          md_clamp(velocity / md_friction_fade_speed, -1, 1),
                          torque};
#pragma GCC unroll 6
    for (size_t i = 0; i <= MD_SHAPE_TERMS; i++)
#pragma GCC unroll 6
        for (size_t k = 0; k <= i; k++)
            *sum++ += row[i] * row[k];
}

/* Sums of squares, about the torque's mean. */
struct md_shape_fit {
    double explained, left;
};

static inline struct md_shape_fit md_shape_solve(struct md_shape shape)
{
    for (size_t k = 0; k < MD_SHAPE_TERMS; k++) /* terms may be alike, or absent */
        shape.normal[md_packed_at(k, k)] = shape.normal[md_packed_at(k, k)] * (1 + 1e-9) + 1e-12;
    const double *last = &shape.normal[md_packed(MD_SHAPE_TERMS)];
    if (!md_factor(shape.normal, MD_SHAPE_TERMS + 1, MD_SHAPE_TERMS))
        return (struct md_shape_fit){0};
    return (struct md_shape_fit){md_dot(last + 1, last + 1, MD_SHAPE_TERMS - 1),
                                 last[MD_SHAPE_TERMS]};
}
