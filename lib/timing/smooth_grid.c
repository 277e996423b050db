#include "timing/smooth_grid.h"

#include "base/scalar.h"
#include "timing/grid.h"

#include <math.h>
#include <string.h>

static const double most_speed_ratio = 1.6; /* over a stage */
static const double fewest_stages = 24;     /* from one stop to the next */
static const double ramp_share = 0.5;       /* of x with no jerk limit, at the end of a ramp */
static const double shortest_share = 2e-4;  /* of the time between stops, for a stage to be split */
static const double most_over_mean = 1e3;   /* of ds/dt, where no joint moves */
enum { MOST_PASSES = 12 };

/*
 * The greatest third derivative of s that the joints allow at a stage's ends, and a speed that its
 * twist does.
 */
static double allowed_jerk(const struct md_problem *problem, const struct md_profile *grid,
                           size_t stage, size_t *piece, double *speed)
{
    const struct md_curve *curve = problem->curve;
    double per_jerk = 1e-30, twist = 1e-30;
    while (curve->breaks[*piece + 1] <= grid->s[stage] && *piece + 1 < curve->piece_count)
        ++*piece;
    for (size_t j = 0; j < curve->joint_count; j++) {
        const double *c = md_curve_piece(curve, *piece)[j].c, limit = problem->arm->joints[j].jerk;
        for (size_t node = stage; node <= stage + 1; node++)
            per_jerk = md_max(
                per_jerk, fabs(MD_CUBIC_SLOPE(c, grid->s[node] - curve->breaks[*piece])) / limit);
        twist = md_max(twist, fabs(6 * c[3]) / limit);
    }
    *speed = 1.2 / cbrt(twist);
    return 1 / per_jerk;
}

/* From rest at constant jerk, (ds/dt)^1.5 rises in a straight line with s. `rises` is scratch. */
static void guess_speeds(const struct md_problem *problem, const struct md_profile *grid,
                         double top, double *rises, double *speeds)
{
    for (size_t node = 0; node <= grid->stages; node++)
        speeds[node] = md_min(sqrt(grid->x[node]), top);
    for (size_t stage = 0, piece = 0; stage < grid->stages; stage++) {
        double most, jerk = allowed_jerk(problem, grid, stage, &piece, &most);
        rises[stage] = sqrt(4.5 * jerk) * (grid->s[stage + 1] - grid->s[stage]);
        speeds[stage] = md_min(speeds[stage], most);
        speeds[stage + 1] = md_min(speeds[stage + 1], most);
    }
    for (size_t node = 0; node <= grid->stages; node++)
        speeds[node] *= sqrt(speeds[node]);
    for (size_t stage = 0; stage < grid->stages; stage++)
        speeds[stage + 1] = md_min(speeds[stage + 1], speeds[stage] + rises[stage]);
    for (size_t stage = grid->stages; stage-- > 0;)
        speeds[stage] = md_min(speeds[stage], speeds[stage + 1] + rises[stage]);
    for (size_t node = 0; node <= grid->stages; node++)
        speeds[node] = cbrt(speeds[node] * speeds[node]);
}

static double time_of(const struct md_profile *grid, const double *speeds, size_t stage)
{
    bool is_ramp = speeds[stage] == 0 || speeds[stage + 1] == 0;
    return (is_ramp ? 3 : 2) * (grid->s[stage + 1] - grid->s[stage]) /
           (speeds[stage] + speeds[stage + 1]);
}

/* A ramp has constant jerk, so it must end before another limit is met. */
static void choose_parts(const struct md_profile *grid, const double *speeds, double *parts)
{
    for (size_t first = 0, end = 0; first < grid->stages; first = end) {
        double whole = time_of(grid, speeds, end);
        while (++end < grid->stages && speeds[end] > 0)
            whole += time_of(grid, speeds, end);
        for (size_t stage = first; stage < end; stage++) {
            double time = time_of(grid, speeds, stage),
                   slower = md_min(speeds[stage], speeds[stage + 1]),
                   faster = md_max(speeds[stage], speeds[stage + 1]);
            bool too_long =
                slower > 0 ? faster > most_speed_ratio * slower
                           : faster * faster > ramp_share * (grid->x[stage] + grid->x[stage + 1]);
            parts[stage] = md_max(time / whole * fewest_stages,
                                  too_long && time > shortest_share * whole ? 2 : 1);
        }
    }
}

static bool refine(const struct md_problem *problem, struct md_profile *grid, size_t most_stages,
                   struct md_arena *scratch, struct md_error *error)
{
    double top = most_over_mean / md_profile_duration(grid);
    for (size_t pass = 0, before = 0;; pass++) {
        double *parts = MD_NEW(scratch, double, grid->stages),
               *speeds = MD_NEW(scratch, double, grid->stages + 1);
        if (!parts || !speeds)
            return md_fail_memory(error);
        guess_speeds(problem, grid, top, parts, speeds);
        if (pass == MOST_PASSES || grid->stages == before) {
            for (size_t node = 0; node <= grid->stages; node++)
                grid->x[node] = speeds[node] * speeds[node];
            return true;
        }
        struct md_profile coarse = *grid;
        before = grid->stages;
        choose_parts(grid, speeds, parts);
        if (!md_grid_split(&coarse, parts, most_stages, scratch, grid, error))
            return false;
    }
}

bool md_grid_smooth(const struct md_problem *problem, const struct md_profile *solved,
                    size_t most_stages, struct md_arena *arena, struct md_profile *smooth,
                    struct md_error *error)
{
    struct md_arena scratch = {0};
    struct md_profile grid = *solved;
    bool made =
        refine(problem, &grid, most_stages, &scratch, error) &&
        (grid.stages < most_stages ||
         md_fail(error, MD_TOO_LARGE,
                 "under jerk limits the path needs over %zu stages, which is all that fit for this "
                 "many joints and limits; send it in parts, or raise its tolerance",
                 most_stages)) &&
        md_profile_allocate(smooth, grid.stages, true, arena, error);
    if (made) {
        memcpy(smooth->s, grid.s, (grid.stages + 1) * sizeof *grid.s);
        memcpy(smooth->x, grid.x, (grid.stages + 1) * sizeof *grid.x);
    }
    md_arena_free(&scratch);
    return made;
}
