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
static const double unbounded = 1e30;
static const double steepest_band = 1e4; /* beyond this, rounding would swamp a band's width */

/* start * x_start + end * x_end + constant */
struct row {
    md_lanes start, end, constant;
};

struct block {
    md_lanes from, to;                 /* s */
    md_lanes per_step;                 /* s'' = per_step * (x_end - x_start) */
    md_lanes speed[MD_ROWS_PER_LIMIT]; /* the guess of ds/dt */
    struct md_curve_point at[MD_ROWS_PER_LIMIT];
    md_lanes cap_start, cap_end;
    md_lanes limit_curve[MD_ROWS_PER_LIMIT], given_up;
    struct md_band *bands; /* the next limit's */
    size_t limit_count, doubt_cursor;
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

/* Holds low <= a s'' + b x + c <= high, given a, b and c at the stage's start, middle and end. */
MD_INLINE void add_limit(struct block *block, const md_lanes *a, const md_lanes *b,
                         const md_lanes *c, md_lanes low, md_lanes high)
{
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
