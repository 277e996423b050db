/* How far a learned arm's torque along one curve may be from its model's. */
#pragma once

#include "arm/arm.h"
#include "base/lanes.h"

/* Torque is linear in these four: s'', x, ds/dt and 1. */
enum { MD_BY_PUSH, MD_BY_X, MD_BY_SPEED, MD_BY_ONE, MD_TERMS, MD_TERM_PAIRS = 10 };

/* Of one joint, at one node. */
struct md_doubt_node {
    double residual;                  /* what the model lacks here */
    double coulomb;                   /* the friction here, in place of the model's */
    double covariance[MD_TERM_PAIRS]; /* of the four terms' factors, packed by rows */
};

/* Straight between nodes. A node is there twice where the curve's pieces meet. */
struct md_doubt {
    size_t count;
    double *s;
    struct md_doubt_node *nodes; /* [count][joint_count] */
    double deviations;           /* how many standard deviations must fit within a limit */
    double reserve;              /* the share of each limit that they may not use */
};

/* On four stages. Friction and the covariance are those of each stage's middle. */
struct md_doubt_lanes {
    md_lanes residual, residual_change; /* at the middle, and from the start to the end */
    md_lanes coulomb, covariance[MD_TERM_PAIRS];
};

/* `from` never falls; `cursor` keeps the place between calls. */
MD_INLINE void md_doubt_load(const struct md_doubt *doubt, size_t joint_count, md_lanes from,
                             md_lanes to, size_t *cursor, struct md_doubt_lanes *lanes)
{
    const struct md_doubt_node *at[MD_LANES];
    md_lanes middle = (from + to) / 2, start, length;
    for (int lane = 0; lane < MD_LANES; lane++) {
        while (*cursor + 2 < doubt->count && doubt->s[*cursor + 1] <= middle[lane])
            ++*cursor;
        at[lane] = &doubt->nodes[*cursor * joint_count];
        start[lane] = doubt->s[*cursor];
        length[lane] = doubt->s[*cursor + 1] - start[lane];
    }
    md_lanes share = (middle - start) / length,
             spanned = md_lanes_min((to - from) / length, md_splat(1));
#define MD_GATHER(j, member)                                                                       \
    ((md_lanes){at[0][j].member, at[1][j].member, at[2][j].member, at[3][j].member})
    for (size_t j = 0; j < joint_count; j++) {
        md_lanes first = MD_GATHER(j, residual),
                 rise = MD_GATHER(joint_count + j, residual) - first;
        lanes[j].residual = first + share * rise;
        lanes[j].coulomb =
            (1 - share) * MD_GATHER(j, coulomb) + share * MD_GATHER(joint_count + j, coulomb);
        lanes[j].residual_change = spanned * rise;
        for (int k = 0; k < MD_TERM_PAIRS; k++)
            lanes[j].covariance[k] = (1 - share) * MD_GATHER(j, covariance[k]) +
                                     share * MD_GATHER(joint_count + j, covariance[k]);
    }
#undef MD_GATHER
}

/*
 * The standard deviation of the torque at s'' and ds/dt. It is convex in the four terms, and
 * `tangent` gets its factor for each: their sum is the deviation here, and less elsewhere.
 */
MD_INLINE md_lanes md_doubt_deviation(const struct md_doubt_lanes *doubt, md_lanes push,
                                      md_lanes speed, md_lanes tangent[MD_TERMS])
{
    const md_lanes *c = doubt->covariance, x = speed * speed;
    tangent[MD_BY_PUSH] = c[0] * push + c[1] * x + c[3] * speed + c[6];
    tangent[MD_BY_X] = c[1] * push + c[2] * x + c[4] * speed + c[7];
    tangent[MD_BY_SPEED] = c[3] * push + c[4] * x + c[5] * speed + c[8];
    tangent[MD_BY_ONE] = c[6] * push + c[7] * x + c[8] * speed + c[9];
    md_lanes variance = tangent[MD_BY_PUSH] * push + tangent[MD_BY_X] * x +
                        tangent[MD_BY_SPEED] * speed + tangent[MD_BY_ONE];
    md_lanes deviation = md_lanes_sqrt(md_lanes_max(md_splat(0), variance));
    md_lanes per_deviation = md_select(deviation > 0, 1 / deviation, md_splat(0));
    for (int k = 0; k < MD_TERMS; k++)
        tangent[k] *= per_deviation;
    return deviation;
}
