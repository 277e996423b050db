/*
 * On a stage, s'' is constant and x is linear in s. A joint's acceleration is then a parabola in s,
 * and its torque nearly one. A parabola lies between its three Bezier control values, and each of
 * those is linear in the x at the stage's two ends: these are the rows. Only the builders of the
 * plane include this.
 */
#pragma once

#include "timing/plane.h"

#include <math.h>

enum { START, MIDDLE, END };

/* Shares of a limit that are kept back: for rounding, and for torque not being quite a parabola. */
static const double kinematic_margin = 1e-6, torque_margin = 5e-5;
static const double smooth_margin = 2e-3; /* on a smooth stage, nothing is quite a parabola */
static const double unbounded = 1e30;
static const double steepest_band = 1e4; /* beyond this, rounding would swamp a band's width */

/* start * x_start + end * x_end + constant */
struct row {
    md_lanes start, end, constant;
};

/* Where the block before ended, with the a, b and c of each joint's torque. */
struct last_end {
    double s, slope[MD_MAX_JOINTS], bend[MD_MAX_JOINTS], terms[MD_MAX_JOINTS][3];
};

struct block {
    struct last_end last;
    md_lanes from, to;                 /* s */
    md_lanes per_step;                 /* s'' = per_step * (x_end - x_start) */
    md_lanes speed[MD_ROWS_PER_LIMIT]; /* the guess of ds/dt */
    struct md_curve_point at[MD_ROWS_PER_LIMIT];
    md_lanes cap_start, cap_end;
    md_lanes limit_curve[MD_ROWS_PER_LIMIT], given_up;
    struct md_band *bands; /* the next limit's */
    size_t limit_count, doubt_cursor;
    double margin; /* of each limit but speeds */

    struct md_row *rows; /* the next limit's, on a smooth grid; or NULL */
    struct md_form x[MD_ROWS_PER_LIMIT], push[MD_ROWS_PER_LIMIT];
};

/* The greatest share of a limit on speed that ds/dt = 1 takes: a line over it, and its values. */
struct speed_shares {
    md_lanes start, end, exact[MD_ROWS_PER_LIMIT];
};

MD_INLINE md_lanes control_value(md_lanes start, md_lanes middle, md_lanes end)
{
    return 2 * middle - (start + end) / 2;
}

MD_INLINE md_lanes middle_slope_control(const struct block *block, size_t joint)
{
    return control_value(block->at[START].slope[joint], block->at[MIDDLE].slope[joint],
                         block->at[END].slope[joint]);
}

MD_INLINE struct speed_shares no_shares(void)
{
    md_lanes none = md_splat(1 / sqrt(unbounded));
    return (struct speed_shares){none, none, {none, none, none}};
}

MD_INLINE void add_shares(struct speed_shares *shares, const md_lanes *at, md_lanes control)
{
    md_lanes bulge = md_lanes_max(control - (at[START] + at[END]) / 2, md_splat(0)) / 2;
    shares->start = md_lanes_max(shares->start, at[START] + bulge);
    shares->end = md_lanes_max(shares->end, at[END] + bulge);
    for (int p = START; p <= END; p++)
        shares->exact[p] = md_lanes_max(shares->exact[p], at[p]);
}

/*
 * x must stay under 1 / line^2. That is convex, and a chord passes over it by a factor of at most 1
 * + 3/4 (ratio - 1)^2.
 */
MD_INLINE void cap_speed(struct block *block, const struct speed_shares *shares)
{
    md_lanes start = md_lanes_max(shares->start, shares->end / 2);
    md_lanes end = md_lanes_max(shares->end, start / 2);
    md_lanes spread = md_lanes_max(start, end) / md_lanes_min(start, end) - 1;
    md_lanes excess = 1 + 0.75 * spread * spread;
    block->cap_start = md_lanes_min(block->cap_start, 1 / (start * start * excess));
    block->cap_end = md_lanes_min(block->cap_end, 1 / (end * end * excess));
    for (int p = START; p <= END; p++)
        block->limit_curve[p] =
            md_lanes_min(block->limit_curve[p], 1 / (shares->exact[p] * shares->exact[p]));
}

/* Holds start * x_start + end * x_end <= room by caps alone, in the chosen lanes. */
MD_INLINE void cap_row(struct block *block, int point, md_mask chosen, md_lanes start, md_lanes end,
                       md_lanes room)
{
    md_lanes none = md_splat(unbounded), zero = md_splat(0);
    md_lanes weight = md_lanes_max(start, zero) + md_lanes_max(end, zero);
    md_lanes cap = md_select(chosen & (weight > 0), room / weight, none);
    block->cap_start = md_lanes_min(block->cap_start, md_select(start > 0, cap, none));
    block->cap_end = md_lanes_min(block->cap_end, md_select(end > 0, cap, none));
    block->limit_curve[point] = md_lanes_min(block->limit_curve[point], cap);
}

/*
 * Where a joint's share of s'' passes through zero, more speed at one end of a stage would allow
 * less at the other. Such a row becomes caps, so that the fastest step is always the best one.
 */
MD_INLINE void add_row(struct block *block, int point, struct row row, md_lanes low, md_lanes high)
{
    low -= row.constant;
    high -= row.constant;
    md_lanes per_end = 1 / row.end, slope = -row.start * per_end, infinite = md_splat(INFINITY);
    md_mask is_band = (slope > 1 / steepest_band) & (slope < steepest_band);
    block->bands[point * block->limit_count] =
        (struct md_band){md_select(is_band, slope, md_splat(0)),
                         md_select(is_band, md_select(per_end > 0, low, high) * per_end, -infinite),
                         md_select(is_band, md_select(per_end > 0, high, low) * per_end, infinite)};
    if (md_any(~is_band)) {
        cap_row(block, point, ~is_band, row.start, row.end, high);
        cap_row(block, point, ~is_band, -row.start, -row.end, -low);
    }
}

/* As add_limit does, on a smooth grid. */
void md_add_smooth_limit(struct block *block, const md_lanes *a, const md_lanes *b,
                         const md_lanes *c, const md_lanes sides[2]);

/* Holds low <= a s'' + b x + c <= high, given a, b and c at the stage's start, middle and end. */
MD_INLINE void add_limit(struct block *block, const md_lanes *a, const md_lanes *b,
                         const md_lanes *c, md_lanes low, md_lanes high)
{
    if (block->rows) {
        md_add_smooth_limit(block, a, b, c, (md_lanes[]){low, high});
        return;
    }
    struct row rows[MD_ROWS_PER_LIMIT];
    for (int p = START; p <= END; p++) {
        md_lanes step = a[p] * block->per_step;
        rows[p] = (struct row){(1 - 0.5 * p) * b[p] - step, 0.5 * p * b[p] + step, c[p]};
    }
    rows[MIDDLE] = (struct row){
        control_value(rows[START].start, rows[MIDDLE].start, rows[END].start),
        control_value(rows[START].end, rows[MIDDLE].end, rows[END].end),
        control_value(rows[START].constant, rows[MIDDLE].constant, rows[END].constant)};
    for (int p = START; p <= END; p++)
        add_row(block, p, rows[p], low, high);
    block->bands++;
}

/* One limit for each joint, or two if the limits depend on the motion. */
void md_add_torque_rows(const struct md_problem *problem, bool guessed, struct block *block);

/* The tool's acceleration is held within a polygon, whose sides are each a limit. */
enum { TOOL_SIDES = 16 };

void md_add_tool_rows(const struct md_problem *problem, struct block *block);

/*
 * Of a smooth grid: a block's first rows, with its forms; and, once all caps are known, the last.
 */
void md_add_jerk_rows(const struct md_problem *problem, const struct md_profile *grid, size_t index,
                      const struct md_curve_lanes *cubics, struct md_plane *plane,
                      struct block *block);
void md_add_cap_rows(const struct md_profile *grid, struct md_plane *plane);
