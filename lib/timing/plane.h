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

/*
 * A stage of a smooth profile has three variables: the x and the s'' at its start, and a control.
 * That is the change in s'' over the stage; or, if it leaves rest, the x at its end.
 */
struct md_form {
    md_lanes x, push, control;
};

/* low <= form . variables <= high */
struct md_row {
    struct md_form form;
    md_lanes low, high;
};

struct md_plane {
    size_t stages;
    size_t band_count; /* per stage */
    bool has_torque;
    /* [block][band_count]: first those at the start, then middle, then end. */
    struct md_band *bands;
    double *cap;           /* [stages + 1]: the greatest x at each node; negative if none will do */
    md_lanes *limit_curve; /* [block][MD_ROWS_PER_LIMIT]: the caps, before margins between nodes */
    md_lanes *given_up;    /* [block]: the share of time that caution about friction may cost */

    /*
     * On a smooth grid, rows take the place of bands. The three of each limit are together: first
     * the joints' jerks, whose bounds are to be divided by ds/dt, and last the caps.
     */
    size_t row_count, jerk_row_count; /* per stage */
    struct md_row *rows;              /* [block][row_count] */
    struct md_form *squared_speeds;   /* [block][MD_ROWS_PER_LIMIT]: the x of each jerk row */
    double push_per_x[2];             /* at an end that moves */
    bool is_open[2];                  /* and has no x to reach */
};

/* The most stages whose plane, and its solver, fit in `bytes`. */
size_t md_plane_stages_within(const struct md_problem *problem, size_t bytes);

/*
 * Friction and doubt are not linear in x, so they are linearised about the grid's x, a former
 * solution that is 0 at stops alone. With `guessed` false there is none, and the plane serves only
 * to find one.
 */
bool md_plane_build(const struct md_problem *problem, const struct md_profile *grid, bool guessed,
                    struct md_arena *arena, struct md_plane *plane, struct md_error *error);

/* The line x_end = slope * x_start + offset. */
struct md_line {
    double slope, offset;
};

#define MD_NO_BAND SIZE_MAX

/*
 * The range of x_end from one x_start, with the bands that set it, if any do. Empty if low > high.
 */
struct md_steps {
    double low, high;
    size_t floor, roof;
};

/* The steps that a stage allows from `x` to an end between 0 and `highest`. */
static inline struct md_steps md_plane_steps(const struct md_plane *plane, size_t stage, double x,
                                             double highest)
{
    const struct md_band *bands = &plane->bands[stage / MD_LANES * plane->band_count];
    size_t lane = stage % MD_LANES;
    struct md_steps steps = {0, highest, MD_NO_BAND, MD_NO_BAND};
    for (size_t i = 0; i < plane->band_count; i++) {
        double slope = bands[i].slope[lane], low = bands[i].low[lane], high = bands[i].high[lane];
        if (slope * x + low > steps.low) {
            steps.low = slope * x + low;
            steps.floor = i;
        }
        if (slope * x + high < steps.high) {
            steps.high = slope * x + high;
            steps.roof = i;
        }
    }
    return steps;
}
