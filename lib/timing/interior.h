/* The state of the interior-point method. Only barrier.c and interior.c include this. */
#pragma once

#include "timing/forms.h"
#include "timing/riccati.h"

enum { LOWER, UPPER };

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
    struct pulled_end {
        const struct side *cap; /* or NULL */
        size_t lane;
        double most_gap; /* its slack times its dual, in the end */
    } ends[2];
    double primal, dual; /* how much of the last step is to be taken */
};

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

/* Moves the blocks to the optimum. False if it does not settle. */
bool md_barrier_iterate(struct barrier *b);
