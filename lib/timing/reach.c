#include "timing/reach.h"

#include "base/scalar.h"

#include <math.h>

/* Each turn moves down to where the two lines that are in conflict cross. */
double md_highest_entry(const struct md_plane *plane, size_t stage, double highest)
{
    double x = plane->cap[stage];
    for (size_t turn = 0; x >= 0 && turn < 2 * plane->band_count + 2; turn++) {
        struct md_steps steps = md_plane_steps(plane, stage, x, highest);
        if (steps.low <= steps.high)
            return x;
        if (steps.floor.slope <= steps.roof.slope)
            return -1;
        double crossing =
            (steps.roof.offset - steps.floor.offset) / (steps.floor.slope - steps.roof.slope);
        if (crossing >= x)
            return x; /* only rounding parts the lines */
        x = crossing;
    }
    return -1;
}

bool md_reach(const struct md_plane *plane, double *x, size_t *blocked)
{
    const double rounding = 1e-9;
    /* Backward: the highest x at each node from which the arm can still stop at the end. */
    x[plane->stages] = plane->cap[plane->stages];
    for (size_t stage = plane->stages; stage-- > 0;) {
        *blocked = stage;
        x[stage] = md_highest_entry(plane, stage, x[stage + 1]);
        if (x[stage] < 0)
            return false;
    }
    /* Forward: always the greatest step that stays at or below it. */
    for (size_t stage = 0; stage < plane->stages; stage++) {
        struct md_steps steps = md_plane_steps(plane, stage, x[stage], x[stage + 1]);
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
    double x = 0;
    for (size_t turn = 0; turn < 2 * plane->band_count + 2; turn++) {
        struct md_steps steps = md_plane_steps(plane, stage, x, INFINITY);
        struct md_line floor = steps.low > lowest ? steps.floor : (struct md_line){0, lowest};
        double crossing = (floor.offset - steps.roof.offset) / (steps.roof.slope - floor.slope);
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
        x[stage + 1] = md_clamp(md_plane_steps(plane, stage, x[stage], INFINITY).low, x[stage + 1],
                                fastest[stage + 1]);
}
