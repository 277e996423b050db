/* A path through joint space: q(s) for s from 0 to 1, as cubic pieces. */
#pragma once

#include "arm/arm.h"
#include "base/lanes.h"

/* q = c[0] + c[1] t + c[2] t^2 + c[3] t^3, where t is s less the piece's start. */
struct md_cubic {
    double c[4];
};

/* Immutable once fitted. The arrays belong to the arena that it was fitted in. */
struct md_curve {
    size_t joint_count, piece_count, waypoint_count;
    double *breaks;          /* [piece_count + 1], from 0 to 1 */
    bool *stops;             /* [piece_count + 1]: an end, or a corner where dq/ds jumps */
    struct md_cubic *cubics; /* [piece_count][joint_count] */
    double *waypoint_s;      /* [waypoint_count], never falling */
};

/* Allocates the arrays for the counts that `curve` already has, and marks its ends as stops. */
bool md_curve_allocate(struct md_curve *curve, struct md_arena *arena, struct md_error *error);

static inline const struct md_cubic *md_curve_piece(const struct md_curve *curve, size_t piece)
{
    return &curve->cubics[piece * curve->joint_count];
}

/* These serve doubles and lanes alike. Slope and bend are the derivatives by s. */
#define MD_CUBIC_VALUE(c, t) ((c)[0] + (t) * ((c)[1] + (t) * ((c)[2] + (t) * (c)[3])))
#define MD_CUBIC_SLOPE(c, t) ((c)[1] + (t) * (2 * (c)[2] + 3 * (t) * (c)[3]))
#define MD_CUBIC_BEND(c, t) (2 * (c)[2] + 6 * (t) * (c)[3])

/*
 * False if the cubic leaves the joint's range for some t up to `length`; `where` is then one such.
 */
bool md_cubic_in_range(const struct md_cubic *cubic, double length, const struct md_joint *joint,
                       double *where);

/* True if no joint ever moves. */
bool md_curve_is_still(const struct md_curve *curve);

/* Fails if the curve leaves a joint's range, at a waypoint or between two. */
bool md_curve_check_range(const struct md_curve *curve, const struct md_arm *arm,
                          struct md_error *error);

/* A place in the user's terms, such as "between waypoints 2 and 3 (s = 0.41)". */
struct md_place {
    char text[96];
};
struct md_place md_curve_place(const struct md_curve *curve, double s);

/* A piece of the curve in each lane. Set the first two members to zero before the first load. */
struct md_curve_lanes {
    size_t piece;                 /* of the last lane */
    const struct md_cubic *whole; /* if all lanes have the same */
    md_lanes start;
    md_lanes c[MD_MAX_JOINTS][4];
};

/* q and its two derivatives by s, for each joint. */
struct md_curve_point {
    md_lanes q[MD_MAX_JOINTS], slope[MD_MAX_JOINTS], bend[MD_MAX_JOINTS];
};

/* Loads the pieces that hold `s`, which never falls. */
MD_INLINE void md_curve_load(const struct md_curve *curve, md_lanes s, struct md_curve_lanes *lanes)
{
    const struct md_cubic *in[MD_LANES];
    size_t *piece = &lanes->piece, first = *piece;
    for (int lane = 0; lane < MD_LANES; lane++) {
        while (*piece + 1 < curve->piece_count && curve->breaks[*piece + 1] <= s[lane])
            ++*piece;
        lanes->start[lane] = curve->breaks[*piece];
        in[lane] = md_curve_piece(curve, *piece);
    }
    if (first == *piece && lanes->whole == in[0])
        return;
    lanes->whole = in[0] == in[MD_LANES - 1] ? in[0] : NULL;
    for (size_t j = 0; j < curve->joint_count; j++)
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            lanes->c[j][k] = (md_lanes){in[0][j].c[k], in[1][j].c[k], in[2][j].c[k], in[3][j].c[k]};
}

/* At s + beyond. The two are apart so that a small `beyond` keeps its digits. */
MD_INLINE void md_curve_evaluate(const struct md_curve_lanes *lanes, size_t joint_count, md_lanes s,
                                 md_lanes beyond, struct md_curve_point *point)
{
    md_lanes t = s - lanes->start + beyond;
    for (size_t j = 0; j < joint_count; j++) {
        point->q[j] = MD_CUBIC_VALUE(lanes->c[j], t);
        point->slope[j] = MD_CUBIC_SLOPE(lanes->c[j], t);
        point->bend[j] = MD_CUBIC_BEND(lanes->c[j], t);
    }
}
