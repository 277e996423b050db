#include "timing/explain.h"

#include "base/scalar.h"
#include "timing/reach.h"

#include <math.h>

static const double binding_share = 0.99;

/* Stops and ruled-out regions are no limits, so they are left out. */
static bool find_limit_curve(const struct md_problem *problem, struct md_profile grid,
                             struct md_arena *scratch, double *speeds, struct md_error *error)
{
    struct md_curve curve = *problem->curve;
    struct md_problem limits = *problem;
    struct md_plane plane;
    curve.stops = MD_NEW(scratch, bool, curve.piece_count + 1);
    limits.curve = &curve;
    limits.ceiling.count = 0;
    grid.push = NULL;
    if (!(curve.stops || md_fail_memory(error)) ||
        !md_plane_build(&limits, &grid, true, scratch, &plane, error))
        return false;
    for (size_t node = 1; node < grid.stages; node++) {
        double allowed = md_highest_entry(&plane, node, INFINITY);
        speeds[node] = sqrt(md_max(allowed, grid.x[node]));
    }
    speeds[0] = md_max(speeds[1], sqrt(grid.x[0]));
    speeds[grid.stages] = md_max(speeds[grid.stages - 1], sqrt(grid.x[grid.stages]));
    return true;
}

static void find_stretches(const struct md_problem *problem, const struct md_profile *profile,
                           const struct md_peak *nearest, struct md_explanation *explanation)
{
    struct md_binding *last = NULL;
    for (size_t stage = 0, cursor = 0; stage < profile->stages; stage++) {
        double middle = (profile->s[stage] + profile->s[stage + 1]) / 2;
        const struct md_span *span = md_ceiling_at(&problem->ceiling, middle, &cursor);
        struct md_binding own = {
            stage, stage + 1, nearest[stage],
            nearest[stage].share < binding_share && span &&
                fabs(md_profile_x_at(profile, middle) / md_span_height(span, middle) - 0.98) <
                    0.03};
        if (last && last->is_ruled_out == own.is_ruled_out &&
            (own.is_ruled_out ||
             (last->limit.kind == own.limit.kind && last->limit.joint == own.limit.joint))) {
            last->end = own.end;
            last->limit = own.limit.share > last->limit.share ? own.limit : last->limit;
        } else {
            last = &explanation->stretches[explanation->count++];
            *last = own;
        }
    }
}

static bool explain(const struct md_problem *problem, const struct md_profile *profile,
                    struct md_arena *scratch, struct md_explanation *explanation,
                    struct md_error *error)
{
    struct md_profile full;
    struct md_usage usage = {.shares = MD_NEW(scratch, double, profile->stages),
                             .nearest = MD_NEW(scratch, struct md_peak, profile->stages)};
    if (!usage.shares || !usage.nearest || !md_profile_copy(profile, scratch, &full, error))
        return md_fail_memory(error);
    md_profile_scale(&full, 1 / problem->pace);
    md_verify(problem, &full, &usage);
    find_stretches(problem, profile, usage.nearest, explanation);
    return find_limit_curve(problem, full, scratch, explanation->limit_curve, error);
}

bool md_explain(const struct md_problem *problem, const struct md_profile *profile,
                struct md_arena *arena, struct md_explanation *explanation, struct md_error *error)
{
    struct md_arena scratch = {0};
    *explanation = (struct md_explanation){MD_NEW(arena, double, profile->stages + 1), 0,
                                           MD_NEW(arena, struct md_binding, profile->stages)};
    bool explained = explanation->limit_curve && explanation->stretches
                         ? md_curve_is_still(problem->curve) ||
                               explain(problem, profile, &scratch, explanation, error)
                         : md_fail_memory(error);
    md_arena_free(&scratch);
    return explained;
}
