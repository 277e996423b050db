/* From a guess to the interior-point method's start, and from its end to a profile. */
#include "timing/barrier.h"

#include "timing/interior.h"

#include <string.h>

static const double first_gap = 0.1;   /* a side's slack times its dual, over its stage's time */
static const double first_share = 0.8; /* of the guess's x */
static const double first_slack = 0.1; /* of a bound */
/*
 * The durations that an end's whole x is worth; and less, where it is too far out of reach for
 * that.
 */
static const double end_worth = 50, modest_end_worth = 0.01;
static const double last_end_share = 3e-6; /* of its x, that an end within reach may lack */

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

static void pull_ends(struct barrier *b, const bool keeps[2], double durations)
{
    double duration = 0;
    for (size_t stage = 0; stage < b->grid->stages; stage++)
        duration += b->blocks[stage / MD_LANES].time[stage % MD_LANES];
    for (int which = MD_START; which <= MD_END; which++) {
        size_t lane, at = end_row(b, which, &lane);
        const struct md_row *row = &b->plane->rows[at];
        struct md_form *pull = &b->blocks[at / b->plane->row_count].constant_pull;
        double worth = keeps[which] && (b->slowest || !b->plane->is_open[which])
                           ? durations * duration / row->high[lane]
                           : 0;
        b->sides[at][UPPER].dual[lane] += worth; /* so that the start is in balance */
        b->ends[which] = (struct pulled_end){worth > 0 ? &b->sides[at][UPPER] : NULL, lane,
                                             last_end_share * end_worth * duration};
        pull->x[lane] += worth * row->form.x[lane];
        pull->push[lane] += worth * row->form.push[lane];
        pull->control[lane] += worth * row->form.control[lane];
    }
}

static bool settle(struct barrier *b, const struct md_profile *start, const bool keeps[2],
                   double worth)
{
    memset(b->blocks, 0, b->block_count * sizeof *b->blocks);
    memset(b->steps, 0, b->block_count * sizeof *b->steps);
    b->primal = b->dual = 0;
    begin_blocks(b, start);
    pull_ends(b, keeps, worth);
    return md_barrier_iterate(b);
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
    bool settled =
        settle(b, start, keeps, end_worth) || (!b->slowest && (keeps[MD_START] || keeps[MD_END]) &&
                                               settle(b, start, keeps, modest_end_worth));
    return settled || md_fail(error, MD_IMPOSSIBLE,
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
