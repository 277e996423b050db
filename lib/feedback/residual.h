/*
 * What no model of rigid bodies and constant friction expresses: for each joint, two smooth torques
 * along one path. One always acts, as a cable's pull does. The other adds to Coulomb friction, as a
 * gear's load does. Each is a sum of evenly spaced bells, which are cubic B-splines.
 */
#pragma once

#include "arm/regressor.h"
#include "base/scalar.h"

/* The bases of the first torque come before those of the second. */
enum { MD_BELLS = 16, MD_BASES = 2 * MD_BELLS, MD_BELLS_AT_ONCE = 4 };

/* The prior deviation of a base's weight. The sums then have 2% and 1.5% of the limit. */
static inline double md_basis_deviation(const struct md_joint *joint, size_t base)
{
    return (base < MD_BELLS ? 0.029 : 0.022) * joint->torque;
}

/* The bells that are not zero at some s. */
struct md_bells {
    size_t first;
    double values[MD_BELLS_AT_ONCE];
};

static inline struct md_bells md_bells_at(double s)
{
    const double spans = MD_BELLS - MD_BELLS_AT_ONCE + 1;
    size_t first = (size_t)md_clamp(s * spans, 0, spans - 1);
    double t = s * spans - (double)first, r = 1 - t;
    return (struct md_bells){first,
                             {r * r * r / 6, 2.0 / 3 - t * t * (1 - t / 2),
                              2.0 / 3 - r * r * (1 - r / 2), t * t * t / 6}};
}

static inline double md_bells_sum(const struct md_bells *bells, const double *weights)
{
    double sum = 0;
    for (size_t k = 0; k < MD_BELLS_AT_ONCE; k++)
        sum += bells->values[k] * weights[bells->first + k];
    return sum;
}

/*
 * What one path's logs have shown of its residual, given the arm's parameters. For each joint it is
 * the first MD_BASES columns of the Cholesky factor of that joint's normal equations, as dense
 * rows: one for each base, one for each of its parameters, and one for the measured torque.
 */
struct md_path_memory {
    double *factors; /* or NULL, before any log */
};

/* Where a joint's rows start; and so, for the count of joints, the length of all. */
static inline size_t md_memory_start(const struct md_rows *rows, size_t joint)
{
    return MD_BASES * (rows->start[joint] + (MD_BASES + 1) * joint);
}

/* The mean weights of a joint's bases, for those parameters. With no memory they are zero. */
void md_residual_weights(struct md_path_memory memory, const struct md_rows *rows, size_t joint,
                         const double *parameters, double weights[MD_BASES]);
