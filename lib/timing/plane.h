/*
 * The phase plane: for each stage of a grid, which steps from x at its start to x at its end hold
 * every limit throughout the stage. Solvers read nothing else.
 */
#pragma once

#include "timing/problem.h"
#include "timing/profile.h"

/* A limit gives one row at each end of a stage, and one that bounds its bulge between them. */
enum { MD_ROWS_PER_LIMIT = 3 };

/* low <= x_end - slope * x_start <= high. The slope is never negative. A lane is a stage. */
struct md_band {
    md_lanes slope, low, high;
};

struct md_plane {
    size_t stages;
    size_t band_count; /* per stage */
    struct md_band
        *bands;  /* [block][band_count]: first those at the start, then middle, then end */
    double *cap; /* [stages + 1]: the greatest x at each node; negative if none will do */
    md_lanes *limit_curve; /* [block][MD_ROWS_PER_LIMIT]: the caps, before margins between nodes */
    md_lanes *given_up;    /* [block]: the share of time that caution about friction may cost */
};

/* The most stages whose plane fits in `bytes`. */
size_t md_plane_stages_within(const struct md_problem *problem, size_t bytes);

/*
 * Friction and doubt are not linear in x, so they are linearised about the grid's x, a former
 * solution. With `guessed` false there is none, and the plane serves only to find one.
 */
bool md_plane_build(const struct md_problem *problem, const struct md_profile *grid, bool guessed,
                    struct md_arena *arena, struct md_plane *plane, struct md_error *error);

/* The line x_end = slope * x_start + offset. */
struct md_line {
    double slope, offset;
};

/* The range of x_end from one x_start, with the lines that set it. Empty if low > high. */
struct md_steps {
    double low, high;
    struct md_line floor, roof;
};

/* The steps that a stage allows from `x` to an end between 0 and `highest`. */
static inline struct md_steps md_plane_steps(const struct md_plane *plane, size_t stage, double x,
                                             double highest)
{
    const struct md_band *bands = &plane->bands[stage / MD_LANES * plane->band_count];
    size_t lane = stage % MD_LANES;
    struct md_steps steps = {0, highest, {0, 0}, {0, highest}};
    for (size_t i = 0; i < plane->band_count; i++) {
        double slope = bands[i].slope[lane], low = bands[i].low[lane], high = bands[i].high[lane];
        if (slope * x + low > steps.low) {
            steps.low = slope * x + low;
            steps.floor = (struct md_line){slope, low};
        }
        if (slope * x + high < steps.high) {
            steps.high = slope * x + high;
            steps.roof = (struct md_line){slope, high};
        }
    }
    return steps;
}
