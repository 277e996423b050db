/*
 * Mehrotra's predictor and corrector, from a start that need not hold the rows. A jerk's bounds go
 * as 1 / sqrt(x), which is convex: its tangent is on the safe side, and is taken anew at each turn.
 */
#include "timing/interior.h"

#include "base/scalar.h"

#include <math.h>

/* Each side's slack times its dual aims at the gap times its stage's time. */
static const double last_gap = 6e-4;
static const double last_movement = 3e-3;
static const double to_boundary = 0.99; /* the share of a slack or dual that one step may take */
static const double deepest_fall = 0.7; /* likewise, of x */
enum { MOST_TURNS = 200 };

/* What a pass over the rows finds. The sums are of slack times dual, over the stage's time. */
struct tally {
    md_lanes gap, by_slack, by_both;
    md_lanes least_slack,
        least_dual; /* of the steps; before those, the first is of the rows' own slack */
};

enum pass { ASSEMBLE, PREDICT, CORRECT };

/* What a pass keeps while it goes through one block. */
struct sweep {
    md_lanes target, primal, dual;
    struct md_form at; /* where the rows are evaluated */
    md_lanes room[MD_ROWS_PER_LIMIT];
    struct md_curvature curvature;
    struct md_form first, second; /* the pull; or the centring, and the correction */
    struct tally tally;
};

/*
 * Gives the side's factors on its slopes: for the curvature and the pull, or the sweep's two forms.
 */
MD_INLINE void visit_side(enum pass pass, md_lanes slack, struct side *side, struct sweep *sweep,
                          md_lanes factors[2])
{
    struct tally *tally = &sweep->tally;
    if (pass == ASSEMBLE) {
        side->slack *= 1 + sweep->primal * side->slack_step;
        side->dual *= 1 + sweep->dual * side->dual_step;
        factors[0] = side->dual / side->slack;
        factors[1] = side->dual - factors[0] * slack;
        tally->gap += side->slack * side->dual;
        tally->least_slack = md_lanes_min(tally->least_slack, slack);
        return;
    }
    md_lanes product = side->slack * side->dual;
    if (pass == PREDICT) {
        factors[0] = 1 / side->slack;
        md_lanes step = slack * factors[0] - 1;
        side->dual_step =
            step * (-1 - step); /* the product of the two steps, until it is corrected */
        factors[1] = side->dual * side->dual_step;
        tally->by_slack += product * step;
        tally->by_both += product * side->dual_step;
        tally->least_slack = md_lanes_min(tally->least_slack, step);
        tally->least_dual = md_lanes_min(tally->least_dual, -1 - step);
        return;
    }
    md_lanes per_product = 1 / product;
    side->slack_step = slack * side->dual * per_product - 1;
    side->dual_step = sweep->target * per_product - side->dual_step - 1 - side->slack_step;
    tally->least_slack = md_lanes_min(tally->least_slack, side->slack_step);
    tally->least_dual = md_lanes_min(tally->least_dual, side->dual_step);
}

MD_INLINE void gather(enum pass pass, struct md_form slopes, md_lanes first, md_lanes second,
                      struct sweep *sweep)
{
    if (pass == ASSEMBLE) {
        curve(&sweep->curvature, first, slopes);
        sweep->first = plus(sweep->first, second, slopes);
    } else if (pass == PREDICT) {
        sweep->first = plus(sweep->first, first, slopes);
        sweep->second = plus(sweep->second, second, slopes);
    }
}

MD_INLINE void visit_rows(enum pass pass, const struct barrier *b, size_t index,
                          struct sweep *sweep)
{
    const struct md_plane *plane = b->plane;
    const struct md_row *row = &plane->rows[index * plane->row_count],
                        *end = row + plane->row_count;
    struct side(*sides)[2] = &b->sides[index * plane->row_count];
    md_lanes low[2], high[2];
    for (size_t i = 0, p = 0; i < plane->jerk_row_count;
         i++, row++, sides++, p = p == 2 ? 0 : p + 1) {
        const struct md_form *room_slopes = &b->blocks[index].room_slopes[p];
        md_lanes value = dot(row->form, sweep->at);
        visit_side(pass, value - row->low * sweep->room[p], &(*sides)[LOWER], sweep, low);
        gather(pass, plus(row->form, -row->low, *room_slopes), low[0], low[1], sweep);
        visit_side(pass, row->high * sweep->room[p] - value, &(*sides)[UPPER], sweep, high);
        gather(pass, plus(row->form, -row->high, *room_slopes),
               pass == ASSEMBLE ? high[0] : -high[0], -high[1], sweep);
    }
    for (; row < end; row++, sides++) {
        md_lanes value = dot(row->form, sweep->at);
        visit_side(pass, value - row->low, &(*sides)[LOWER], sweep, low);
        visit_side(pass, row->high - value, &(*sides)[UPPER], sweep, high);
        gather(pass, row->form, pass == ASSEMBLE ? low[0] + high[0] : low[0] - high[0],
               low[1] - high[1], sweep);
    }
}

/* A tally over all lanes, with means in the place of sums. */
struct findings {
    double gap, by_slack, by_both, least_slack, least_dual;
};

MD_INLINE double least_of(md_lanes a)
{
    return md_min(md_min(a[0], a[1]), md_min(a[2], a[3]));
}

MD_INLINE struct findings run_pass(enum pass pass, struct barrier *b, double gap)
{
    struct tally all = {0};
    for (size_t index = 0; index < b->block_count; index++) {
        struct block *block = &b->blocks[index];
        const struct md_form *squared_speeds = &b->plane->squared_speeds[index * MD_ROWS_PER_LIMIT],
                             step = b->steps[index];
        struct sweep sweep = {
            gap * block->time, md_splat(b->primal), md_splat(b->dual),
            .tally = {.least_slack = all.least_slack, .least_dual = all.least_dual}};
        sweep.at = plus(block->at, md_splat(pass == ASSEMBLE ? b->primal : 1), step);
        if (pass == ASSEMBLE) {
            block->at = sweep.at;
            sweep.first = block->constant_pull;
            if (!b->slowest)
                find_rooms(squared_speeds, block, &sweep.curvature, &sweep.first);
        }
        for (int p = 0; p < MD_ROWS_PER_LIMIT; p++) {
            sweep.room[p] = block->room[p];
            if (pass == ASSEMBLE)
                continue;
            sweep.room[p] += dot(block->room_slopes[p], step);
            sweep.tally.least_slack = md_lanes_min(
                sweep.tally.least_slack,
                dot(squared_speeds[p], step) / (deepest_fall * dot(squared_speeds[p], block->at)));
        }
        visit_rows(pass, b, index, &sweep);
        if (pass == ASSEMBLE) {
            b->curvatures[index] = sweep.curvature;
            b->pulls[index] = sweep.first;
        } else if (pass == PREDICT) {
            block->centring = sweep.first;
            block->correction = sweep.second;
        }
        md_lanes per_time = 1 / block->time;
        all = (struct tally){all.gap + sweep.tally.gap * per_time,
                             all.by_slack + sweep.tally.by_slack * per_time,
                             all.by_both + sweep.tally.by_both * per_time, sweep.tally.least_slack,
                             sweep.tally.least_dual};
    }
    double count = 2.0 * MD_LANES * (double)(b->block_count * b->plane->row_count);
    return (struct findings){md_lanes_sum(all.gap) / count, md_lanes_sum(all.by_slack) / count,
                             md_lanes_sum(all.by_both) / count, least_of(all.least_slack),
                             least_of(all.least_dual)};
}

static double longest_step(double least)
{
    return least < -to_boundary ? to_boundary / -least : 1;
}

/* The share of x by which the last step moved, as a mean over time. */
MD_INLINE double movement(const struct barrier *b)
{
    md_lanes moved = md_splat(0), time = moved;
    for (size_t index = 0; index < b->block_count; index++) {
        const struct md_form *x = &b->plane->squared_speeds[index * MD_ROWS_PER_LIMIT + 1];
        moved += b->blocks[index].time * md_lanes_abs(dot(*x, b->steps[index])) /
                 dot(*x, b->blocks[index].at);
        time += b->blocks[index].time;
    }
    return md_lanes_sum(moved) / md_lanes_sum(time);
}

/* The mean gap says little of the one row that holds an end to its velocity. */
static bool is_settled(const struct pulled_end *end)
{
    return !end->cap || end->cap->slack[end->lane] * end->cap->dual[end->lane] < end->most_gap;
}

MD_KERNEL bool md_barrier_iterate(struct barrier *b)
{
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        struct findings now = run_pass(ASSEMBLE, b, 0);
        if (!isfinite(now.gap))
            return false;
        if (now.gap < last_gap && now.least_slack >= 0 && b->dual > 0.3 &&
            is_settled(&b->ends[MD_START]) && is_settled(&b->ends[MD_END]) &&
            (b->slowest || movement(b) < last_movement))
            return true;
        md_riccati_factor(&b->riccati, b->curvatures);
        md_riccati_solve(&b->riccati, b->pulls, b->steps);
        struct findings next = run_pass(PREDICT, b, 0);
        double primal = longest_step(next.least_slack), dual = longest_step(next.least_dual);
        double left =
            1 - dual + ((primal - dual) * next.by_slack + primal * dual * next.by_both) / now.gap;
        double gap = md_max(now.gap * pow(md_clamp(left, 0, 1), 3), last_gap / 2);
        for (size_t index = 0; index < b->block_count; index++) {
            const struct block *block = &b->blocks[index];
            b->pulls[index] = plus(plus(b->pulls[index], gap * block->time, block->centring),
                                   md_splat(-1), block->correction);
        }
        md_riccati_solve(&b->riccati, b->pulls, b->steps);
        next = run_pass(CORRECT, b, gap);
        b->primal = longest_step(next.least_slack);
        b->dual = longest_step(next.least_dual);
    }
    return false;
}
