/*
 * Mehrotra's predictor and corrector, from a start that need not hold the rows. A jerk's bounds go
 * as 1 / sqrt(x), which is convex: its tangent is on the safe side, and is taken anew at each turn.
 */
#include "timing/barrier.h"

#include "base/scalar.h"
#include "timing/riccati.h"

#include <math.h>

/* Each side's slack times its dual aims at the gap times its stage's time. */
static const double first_gap = 0.03, last_gap = 6e-4;
static const double last_movement = 3e-3;
static const double first_share = 0.8;  /* of the guess's x */
static const double first_slack = 0.1;  /* of a bound */
static const double to_boundary = 0.99; /* the share of a slack or dual that one step may take */
static const double deepest_fall = 0.7; /* likewise, of x */
static const double end_worth = 100;    /* durations that an end's whole x is worth */
enum { MOST_TURNS = 120, LOWER = 0, UPPER = 1 };

/* Steps are shares of their values. */
struct side {
    md_lanes slack, dual, slack_step, dual_step;
};

struct block {
    md_lanes time, length; /* the first is of the guess */
    md_mask is_ramp;
    struct md_form at, constant_pull, centring, correction;
    /* The factor on the bounds of each of a jerk's rows, and its slopes. */
    md_lanes room[MD_ROWS_PER_LIMIT];
    struct md_form room_slopes[MD_ROWS_PER_LIMIT];
};

struct barrier {
    const struct md_plane *plane;
    const struct md_profile *grid;
    bool slowest; /* the cost is then linear, and the rooms stay those of the fastest */
    size_t block_count;
    struct block *blocks;
    struct side (*sides)[2]; /* as the plane's rows */
    struct md_curvature *curvatures;
    struct md_form *pulls, *steps;
    struct md_riccati riccati;
    double primal, dual; /* how much of the last step is to be taken */
};

/* What a pass over the rows finds. The sums are of slack times dual, over the stage's time. */
struct tally {
    md_lanes gap, by_slack, by_both;
    md_lanes least_slack,
        least_dual; /* of the steps; before those, the first is of the rows' own slack */
};

enum pass { ASSEMBLE, PREDICT, CORRECT };

MD_INLINE md_lanes dot(struct md_form a, struct md_form b)
{
    return a.x * b.x + a.push * b.push + a.control * b.control;
}

/* a + factor * b */
MD_INLINE struct md_form plus(struct md_form a, md_lanes factor, struct md_form b)
{
    return (struct md_form){a.x + factor * b.x, a.push + factor * b.push,
                            a.control + factor * b.control};
}

MD_INLINE struct md_form times(md_lanes factor, struct md_form a)
{
    return (struct md_form){factor * a.x, factor * a.push, factor * a.control};
}

MD_INLINE void curve(struct md_curvature *sum, md_lanes weight, struct md_form a)
{
    struct md_form b = times(weight, a);
    *sum = (struct md_curvature){sum->xx + b.x * a.x,          sum->xp + b.x * a.push,
                                 sum->xc + b.x * a.control,    sum->pp + b.push * a.push,
                                 sum->pc + b.push * a.control, sum->cc + b.control * a.control};
}

/* Finds the rooms, and adds the stage's time by Simpson's rule to the cost. */
MD_INLINE void find_rooms(const struct md_form *squared_speeds, struct block *block,
                          struct md_curvature *curvature, struct md_form *pull)
{
    md_lanes *room = block->room;
    struct md_form *slopes = block->room_slopes;
    for (int p = 0; p < MD_ROWS_PER_LIMIT; p++) {
        md_lanes per_x = 1 / dot(squared_speeds[p], block->at);
        md_lanes length = block->length * md_select(block->is_ramp, md_splat(1),
                                                    md_splat(p == 1 ? 4.0 / 6 : 1.0 / 6));
        room[p] = md_lanes_sqrt(per_x);
        slopes[p] = times(-0.5 * room[p] * per_x, squared_speeds[p]);
        *pull = plus(*pull, -length, slopes[p]);
        curve(curvature, 0.75 * length * room[p] * per_x * per_x, squared_speeds[p]);
    }
    /* The middle's becomes a control value, unless the speed changes too much for that. */
    md_lanes ends = md_select(room[0] + room[2] < 3 * room[1], md_splat(-0.5), md_splat(0));
    md_lanes middle = md_select(ends < 0, md_splat(2), md_splat(0.5));
    room[1] = middle * room[1] + ends * (room[0] + room[2]);
    slopes[1] = plus(plus(times(middle, slopes[1]), ends, slopes[0]), ends, slopes[2]);
}

/* What a pass keeps while it goes through one block. */
struct sweep {
    md_lanes target, correcting, primal, dual;
    struct md_form at; /* where the rows are evaluated */
    md_lanes room[MD_ROWS_PER_LIMIT];
    struct md_curvature curvature;
    struct md_form first, second; /* the pull; or the centring, and the correction */
    struct tally tally;
};

/* Gives the side's factors on its slopes: for the curvature and the pull, or the sweep's two forms.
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
    side->dual_step =
        sweep->target * per_product - sweep->correcting * side->dual_step - 1 - side->slack_step;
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

MD_INLINE struct findings run_pass(enum pass pass, struct barrier *b, double gap, double correcting)
{
    struct tally all = {0};
    for (size_t index = 0; index < b->block_count; index++) {
        struct block *block = &b->blocks[index];
        const struct md_form *squared_speeds = &b->plane->squared_speeds[index * MD_ROWS_PER_LIMIT],
                             step = b->steps[index];
        struct sweep sweep = {
            gap * block->time, md_splat(correcting), md_splat(b->primal), md_splat(b->dual),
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

MD_KERNEL static bool iterate(struct barrier *b)
{
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        struct findings now = run_pass(ASSEMBLE, b, 0, 0);
        if (!isfinite(now.gap))
            return false;
        if (now.gap < last_gap && now.least_slack >= 0 && b->dual > 0.3 &&
            (b->slowest || movement(b) < last_movement))
            return true;
        md_riccati_factor(&b->riccati, b->curvatures);
        md_riccati_solve(&b->riccati, b->pulls, b->steps);
        struct findings next = run_pass(PREDICT, b, 0, 0);
        double primal = longest_step(next.least_slack), dual = longest_step(next.least_dual);
        double left =
            1 - dual + ((primal - dual) * next.by_slack + primal * dual * next.by_both) / now.gap;
        double gap = md_max(now.gap * pow(md_clamp(left, 0, 1), 3), last_gap / 2),
               correcting = primal * dual;
        for (size_t index = 0; index < b->block_count; index++) {
            const struct block *block = &b->blocks[index];
            b->pulls[index] = plus(plus(b->pulls[index], gap * block->time, block->centring),
                                   md_splat(-correcting), block->correction);
        }
        md_riccati_solve(&b->riccati, b->pulls, b->steps);
        next = run_pass(CORRECT, b, gap, correcting);
        b->primal = longest_step(next.least_slack);
        b->dual = longest_step(next.least_dual);
    }
    return false;
}

MD_INLINE void begin_side(md_lanes slack, md_lanes bound, md_lanes time, struct side *side)
{
    md_lanes least = first_slack * md_lanes_abs(bound);
    *side = (struct side){.slack = md_select(slack > least, slack, least + md_lanes_abs(slack))};
    side->dual = first_gap * time / side->slack;
}

/* `start` is a smooth profile, with the same stops as the grid. */
MD_KERNEL static void begin_blocks(struct barrier *b, const struct md_profile *start)
{
    const struct md_plane *plane = b->plane;
    for (size_t index = 0; index < b->block_count; index++) {
        struct block *block = &b->blocks[index];
        const struct md_form *squared_speeds = &plane->squared_speeds[index * MD_ROWS_PER_LIMIT];
        md_lanes from = md_block_load(start, index, start->x),
                 to = md_block_load(start, index, start->x + 1),
                 push = md_block_load(start, index, start->push);
        struct md_form whole = {from, push,
                                md_select(from == 0, to,
                                          md_block_load(start, index, start->push + 1) - push)},
                       unused = {0};
        block->length =
            md_block_load(start, index, start->s + 1) - md_block_load(start, index, start->s);
        block->is_ramp = (from == 0) | (to == 0);
        block->time = 2 * block->length / (md_lanes_sqrt(from) + md_lanes_sqrt(to));
        block->at = b->slowest ? whole : times(md_splat(first_share), whole);
        find_rooms(squared_speeds, block, &(struct md_curvature){0}, &unused);
        block->at = times(md_splat(first_share), whole);
        for (int p = 0; b->slowest && p < MD_ROWS_PER_LIMIT; p++) {
            block->room_slopes[p] = (struct md_form){0};
            block->constant_pull =
                plus(block->constant_pull, -block->time / dot(squared_speeds[p], whole),
                     squared_speeds[p]);
        }
        for (size_t i = 0, at = index * plane->row_count; i < plane->row_count; i++, at++) {
            const struct md_row *row = &plane->rows[at];
            md_lanes room = i < plane->jerk_row_count ? block->room[i % MD_ROWS_PER_LIMIT]
                                                      : md_splat(1),
                     value = dot(row->form, block->at);
            begin_side(value - row->low * room, row->low * room, block->time, &b->sides[at][LOWER]);
            begin_side(row->high * room - value, row->high * room, block->time,
                       &b->sides[at][UPPER]);
        }
    }
}

/* The row that caps an end's x, and its lane. */
static size_t end_row(const struct barrier *b, int which, size_t *lane)
{
    size_t stage = which == MD_END ? b->grid->stages - 1 : 0;
    *lane = stage % MD_LANES;
    return (stage / MD_LANES + 1) * b->plane->row_count - (which == MD_END ? 1 : MD_ROWS_PER_LIMIT);
}

static void pull_ends(struct barrier *b, const bool keeps[2])
{
    double duration = 0;
    for (size_t stage = 0; stage < b->grid->stages; stage++)
        duration += b->blocks[stage / MD_LANES].time[stage % MD_LANES];
    for (int which = MD_START; which <= MD_END; which++) {
        size_t lane, at = end_row(b, which, &lane);
        const struct md_row *row = &b->plane->rows[at];
        struct md_form *pull = &b->blocks[at / b->plane->row_count].constant_pull;
        double worth = keeps[which] ? end_worth * duration / row->high[lane] : 0;
        pull->x[lane] += worth * row->form.x[lane];
        pull->push[lane] += worth * row->form.push[lane];
        pull->control[lane] += worth * row->form.control[lane];
    }
}

static bool solve(struct barrier *b, const struct md_profile *start, const bool keeps[2],
                  struct md_arena *scratch, struct md_error *error)
{
    size_t count = b->block_count = md_profile_blocks(b->grid);
    b->blocks = MD_NEW(scratch, struct block, count);
    b->sides = md_arena_take(scratch, count * b->plane->row_count * sizeof *b->sides);
    b->curvatures = MD_NEW(scratch, struct md_curvature, count);
    b->pulls = MD_NEW(scratch, struct md_form, count);
    b->steps = MD_NEW(scratch, struct md_form, count);
    if (!b->blocks || !b->sides || !b->curvatures || !b->pulls || !b->steps ||
        !md_riccati_begin(b->plane, b->grid, scratch, &b->riccati))
        return md_fail_memory(error);
    begin_blocks(b, start);
    pull_ends(b, keeps);
    return iterate(b) || md_fail(error, MD_IMPOSSIBLE,
                                 "no motion was found that holds the jerk limits with the others; "
                                 "raise limits.jerk, or smooth the path");
}

static void write_solution(const struct barrier *b, struct md_profile *profile)
{
    for (size_t stage = 0; stage < profile->stages; stage++) {
        const struct md_form *at = &b->blocks[stage / MD_LANES].at;
        size_t lane = stage % MD_LANES;
        bool moves = profile->x[stage] > 0;
        profile->x[stage] = moves ? at->x[lane] : 0;
        profile->push[stage] = moves ? at->push[lane] : 0;
        if (stage + 1 == profile->stages && profile->x[stage + 1] > 0) {
            profile->push[stage + 1] = at->push[lane] + at->control[lane];
            profile->x[stage + 1] = at->x[lane] + (profile->s[stage + 1] - profile->s[stage]) *
                                                      (at->push[lane] + profile->push[stage + 1]);
        }
    }
}

/* x becomes the quadratic B-spline whose control points are the guesses at the stages' middles. */
static void smooth_guess(const struct md_plane *plane, const struct md_profile *grid,
                         struct md_profile *start)
{
    const double *s = grid->s, *x = grid->x;
    for (size_t node = 0; node <= grid->stages; node++) {
        size_t left = node - (node > 0), right = node + (node < grid->stages);
        double before = s[node] - s[left], after = s[right] - s[node];
        double from = (x[left] + x[node]) / 2, to = (x[node] + x[right]) / 2, ratio;
        if (x[node] == 0)
            continue;
        if (x[left] > 0 && x[right] > 0 && before > 0 && after > 0) {
            start->push[node] = (to - from) / (before + after);
            start->x[node] = from + before * start->push[node];
            continue;
        }
        /* At an end and next to a ramp, s'' is a multiple of x, and one control point decides. */
        bool by_right = before == 0 || x[left] == 0;
        if (by_right)
            ratio = before > 0 ? 1 / (1.5 * before) : plane->push_per_x[MD_START];
        else
            ratio = after > 0 ? -1 / (1.5 * after) : plane->push_per_x[MD_END];
        start->x[node] = by_right ? to / (1 + ratio * after) : from / (1 - ratio * before);
        start->push[node] = ratio * start->x[node];
    }
}

/* A limit's duals give the worth of its slack, which a finer stage could use at all three rows. */
MD_KERNEL static void find_losses(const struct barrier *b, double *losses)
{
    const struct md_plane *plane = b->plane;
    for (size_t index = 0; index < b->block_count; index++) {
        md_lanes loss = md_splat(0), first = md_block_load(b->grid, index, b->grid->s),
                 last = md_block_load(b->grid, index, b->grid->s + 1);
        for (size_t i = 0; i < 2 * plane->row_count / MD_ROWS_PER_LIMIT; i++) {
            struct side(*rows)[2] = &b->sides[index * plane->row_count + i / 2 * MD_ROWS_PER_LIMIT];
            md_lanes duals = md_splat(0), slacks = duals, used = duals;
            for (int p = 0; p < MD_ROWS_PER_LIMIT; p++) {
                duals += rows[p][i % 2].dual;
                slacks += rows[p][i % 2].slack;
                used += rows[p][i % 2].dual * rows[p][i % 2].slack;
            }
            md_lanes own = md_lanes_max(duals * slacks / MD_ROWS_PER_LIMIT - 2 * used, md_splat(0));
            bool is_cap = i / 2 + 1 == plane->row_count / MD_ROWS_PER_LIMIT;
            loss += is_cap ? md_select((first == 0) | (last == 1), md_splat(0), own) : own;
        }
        md_block_store(b->grid, index, loss, losses);
    }
}

bool md_barrier_fastest(const struct md_plane *plane, struct md_profile *grid, double *losses,
                        struct md_arena *scratch, struct md_error *error)
{
    struct barrier b = {.plane = plane, .grid = grid};
    struct md_profile start;
    if (!md_profile_copy(grid, scratch, &start, error))
        return false;
    smooth_guess(plane, grid, &start);
    if (!solve(&b, &start, (bool[]){grid->x[0] > 0, grid->x[grid->stages] > 0}, scratch, error))
        return false;
    write_solution(&b, grid);
    find_losses(&b, losses);
    return true;
}

bool md_barrier_slowest(const struct md_plane *plane, const bool keeps[2],
                        struct md_profile *profile, struct md_arena *scratch,
                        struct md_error *error)
{
    struct barrier b = {.plane = plane, .grid = profile, .slowest = true};
    if (!solve(&b, profile, keeps, scratch, error))
        return false;
    write_solution(&b, profile);
    return true;
}
