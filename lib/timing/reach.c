#include "timing/reach.h"

#include "base/scalar.h"

#include <math.h>

/* The range of md_plane_steps alone, which takes no branches. */
struct range {
    double low, high;
};

MD_INLINE struct range steps_from(const struct md_plane *plane, size_t stage, double x,
                                  double highest)
{
    const struct md_band *bands = &plane->bands[stage / MD_LANES * plane->band_count];
    size_t lane = stage % MD_LANES;
    struct range of[MD_ROWS_PER_LIMIT] = {{0, highest}, {0, highest}, {0, highest}};
    for (const struct md_band *band = bands; band < bands + plane->band_count;
         band += MD_ROWS_PER_LIMIT)
#pragma GCC unroll 3
        for (int i = 0; i < MD_ROWS_PER_LIMIT; i++) {
            of[i].low = md_max(of[i].low, band[i].slope[lane] * x + band[i].low[lane]);
            of[i].high = md_min(of[i].high, band[i].slope[lane] * x + band[i].high[lane]);
        }
    return (struct range){md_max(of[0].low, md_max(of[1].low, of[2].low)),
                          md_min(of[0].high, md_min(of[1].high, of[2].high))};
}

/* The bands of a floor and a roof that set a stage's highest entry. */
struct conflict {
    size_t floor, roof;
};

/* Where the two cross; or infinity, if the floor does not rise above the roof. */
MD_INLINE double crossing_of(const struct md_plane *plane, size_t stage, struct conflict conflict,
                             double highest)
{
    const struct md_band *bands = &plane->bands[stage / MD_LANES * plane->band_count];
    size_t lane = stage % MD_LANES;
    if (conflict.floor == MD_NO_BAND)
        return INFINITY;
    bool is_band = conflict.roof != MD_NO_BAND;
    double rise =
        bands[conflict.floor].slope[lane] - (is_band ? bands[conflict.roof].slope[lane] : 0);
    return rise > 0 ? ((is_band ? bands[conflict.roof].high[lane] : highest) -
                       bands[conflict.floor].low[lane]) /
                          rise
                    : INFINITY;
}

/*
 * Each turn moves down to where the two lines that are in conflict cross. It starts with those of
 * the stage before, which are mostly the last.
 */
MD_INLINE double highest_entry(const struct md_plane *plane, size_t stage, double highest,
                               struct conflict *conflict)
{
    const double rounding = 1e-14;
    double x = md_min(crossing_of(plane, stage, *conflict, highest), plane->cap[stage]);
    struct range range = steps_from(plane, stage, x, highest);
    if (range.low <= range.high * (1 + rounding))
        return x;
    for (size_t turn = 0; x >= 0 && turn < 2 * plane->band_count + 2; turn++) {
        struct md_steps steps = md_plane_steps(plane, stage, x, highest);
        if (steps.low <= steps.high)
            return x;
        *conflict = (struct conflict){steps.floor, steps.roof};
        double crossing = crossing_of(plane, stage, *conflict, highest);
        if (crossing >= x)
            return isinf(crossing) ? -1 : x; /* or only rounding parts the lines */
        x = crossing;
    }
    return -1;
}

double md_highest_entry(const struct md_plane *plane, size_t stage, double highest)
{
    return highest_entry(plane, stage, highest, &(struct conflict){MD_NO_BAND, MD_NO_BAND});
}

MD_KERNEL bool md_reach(const struct md_plane *plane, double *x, size_t *blocked)
{
    const double rounding = 1e-9;
    struct conflict conflict = {MD_NO_BAND, MD_NO_BAND};
    /* Backward: the highest x at each node from which the arm can still stop at the end. */
    x[plane->stages] = plane->cap[plane->stages];
    for (size_t stage = plane->stages; stage-- > 0;) {
        *blocked = stage;
        x[stage] = highest_entry(plane, stage, x[stage + 1], &conflict);
        if (x[stage] < 0)
            return false;
    }
    /* Forward: always the greatest step that stays at or below it. */
    for (size_t stage = 0; stage < plane->stages; stage++) {
        struct range steps = steps_from(plane, stage, x[stage], x[stage + 1]);
        *blocked = stage;
        x[stage + 1] = md_max(steps.high, 0);
        double scale = x[stage] + x[stage + 1];
        if (!(scale > 0 && steps.low <= steps.high + rounding * scale))
            return false;
    }
    return true;
}

/* Each turn moves up to where the two lines that are in conflict cross. */
static double lowest_entry(const struct md_plane *plane, size_t stage, double lowest)
{
    const struct md_band *bands = &plane->bands[stage / MD_LANES * plane->band_count];
    size_t lane = stage % MD_LANES;
    double x = 0;
    for (size_t turn = 0; turn < 2 * plane->band_count + 2; turn++) {
        struct md_steps steps = md_plane_steps(plane, stage, x, INFINITY);
        if (steps.roof == MD_NO_BAND)
            break;
        struct md_line floor = {0, lowest},
                       roof = {bands[steps.roof].slope[lane], bands[steps.roof].high[lane]};
        if (steps.low > lowest)
            floor = (struct md_line){bands[steps.floor].slope[lane], bands[steps.floor].low[lane]};
        double crossing = (floor.offset - roof.offset) / (roof.slope - floor.slope);
        if (md_max(steps.low, lowest) <= steps.high || !(crossing > x))
            break;
        x = crossing;
    }
    return x;
}

void md_reach_slowest(const struct md_plane *plane, const double *fastest, const bool keeps[2],
                      double *x)
{
    x[plane->stages] = keeps[MD_END] ? fastest[plane->stages] : 0;
    for (size_t stage = plane->stages; stage-- > 0;)
        x[stage] = md_min(lowest_entry(plane, stage, x[stage + 1]), fastest[stage]);
    x[0] = keeps[MD_START] ? fastest[0] : x[0];
    for (size_t stage = 0; stage < plane->stages; stage++)
        x[stage + 1] = md_clamp(steps_from(plane, stage, x[stage], INFINITY).low, x[stage + 1],
                                fastest[stage + 1]);
}
