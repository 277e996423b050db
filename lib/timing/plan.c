/* Solves on a coarse grid, and refines it where time is lost or a limit is broken. */
#include "timing/plan.h"

#include "base/scalar.h"
#include "timing/barrier.h"
#include "timing/ends.h"
#include "timing/grid.h"
#include "timing/pacing.h"
#include "timing/reach.h"
#include "timing/search.h"
#include "timing/smooth_grid.h"
#include "timing/statics.h"

#include <math.h>
#include <string.h>

enum { PLANE_BYTES = 256 << 20, MOST_REPAIRS = 8, MOST_RETRIES = 4 };

enum outcome { VERIFIED, SPLIT, SMOOTH, FAILED };

/* The rows are cautious between nodes, so a finer grid may get through where this one did not. */
static enum outcome retry(struct search *search, size_t blocked)
{
    const struct md_problem *problem = search->problem;
    struct md_profile *grid = &search->grid;
    if (search->retries++ == MOST_RETRIES || grid->stages == search->most_stages) {
        if (md_statics_check_crawl(problem, grid, grid->s[blocked], search->error))
            md_error_set(search->error, MD_IMPOSSIBLE,
                         "no speed holds every torque limit %s; change the path there",
                         md_curve_place(problem->curve, grid->s[blocked]).text);
        return FAILED;
    }
    memset(grid->x, 0, (grid->stages + 1) * sizeof *grid->x);
    search->guessed = false;
    for (size_t stage = 0; stage < grid->stages; stage++)
        search->parts[stage] = 2;
    return SPLIT;
}

static void refuse_unverified(const struct search *search)
{
    const struct md_problem *problem = search->problem;
    const struct md_peak *peak = search->usage.peaks;
    for (enum md_limit kind = MD_VELOCITY; kind < MD_LIMIT_KINDS; kind++)
        peak = search->usage.peaks[kind].share > peak->share ? &search->usage.peaks[kind] : peak;
    bool of_joint = (int)peak->kind < MD_JOINT_KINDS;
    if (md_statics_check_crawl(problem, &search->grid, peak->s, search->error))
        md_error_set(search->error, MD_IMPOSSIBLE,
                     "%s %s could not be kept within its %s limit %s, and reaches %.6f of it; "
                     "smooth the path there",
                     of_joint ? "joint" : "link",
                     of_joint ? problem->arm->joints[peak->joint].name
                              : problem->arm->links[problem->demands.tool.link].name,
                     md_limit_name(peak->kind), md_curve_place(problem->curve, peak->s).text,
                     peak->share);
}

/* Leaves the grid at full speed. */
static enum outcome verify_or_repair(struct search *search)
{
    struct md_profile *grid = &search->grid;
    search->usage.shares = search->parts;
    md_profile_scale(grid, search->problem->pace);
    bool holds = md_verify(search->problem, grid, &search->usage);
    md_profile_scale(grid, 1 / search->problem->pace);
    if (holds)
        return VERIFIED;
    if (search->repairs++ == MOST_REPAIRS) {
        refuse_unverified(search);
        return FAILED;
    }
    for (size_t stage = 0; stage < grid->stages; stage++)
        search->parts[stage] = search->parts[stage] > 1 ? 2 : 1;
    return SPLIT;
}

/* The range of one end is what the other, as it is, leaves it. */
static bool check_ends(const struct search *search, const struct md_plane *plane,
                       struct md_arena *scratch)
{
    const struct md_profile *grid = &search->grid;
    int which = md_end_of(search->problem, MD_END).is_off_tangent ||
                        md_search_shortfall(search, MD_START) <= 2 * md_end_tolerance
                    ? MD_END
                    : MD_START;
    if (md_search_shortfall(search, which) <= 2 * md_end_tolerance)
        return true;
    size_t node = which == MD_END ? grid->stages : 0, other = grid->stages - node;
    bool keeps[2] = {false, false};
    struct md_profile slowest;
    keeps[!which] = grid->x[other] > 0 && !md_end_of(search->problem, !which).is_off_tangent;
    return md_find_slowest(plane, grid, keeps, scratch, &slowest, search->error) &&
           md_refuse_end(search->problem, which, slowest.x[node], grid->x[node], search->error);
}

static enum outcome conclude(struct search *search, const struct md_plane *plane,
                             struct md_arena *scratch)
{
    if (!check_ends(search, plane, scratch))
        return FAILED;
    enum outcome outcome = search->stretching ? VERIFIED : verify_or_repair(search);
    if (outcome != VERIFIED || search->problem->demands.duration == 0)
        return outcome;
    search->stretching = true;
    return md_stretch(search->problem, plane, &search->grid, scratch, search->error)
               ? verify_or_repair(search)
               : FAILED;
}

static enum outcome solve_round(struct search *search, struct md_arena *plane_arena)
{
    struct md_profile *grid = &search->grid;
    struct md_plane plane;
    size_t blocked = 0;
    if (!md_plane_build(search->problem, grid, search->guessed, plane_arena, &plane, search->error))
        return FAILED;
    const double *guess = md_arena_copy(plane_arena, grid->x, (grid->stages + 1) * sizeof *guess);
    double *losses = md_arena_take(plane_arena, 3 * grid->stages * sizeof *losses);
    if (!guess || !losses) {
        (void)md_fail_memory(search->error);
        return FAILED;
    }
    if (grid->push) {
        if (!md_barrier_fastest(&plane, grid, losses, plane_arena, search->error))
            return FAILED;
        md_profile_integrate(grid);
    } else if (!md_reach(&plane, grid->x, &blocked) || !md_profile_integrate(grid)) {
        return retry(search, blocked);
    }
    bool again = !search->stretching && md_search_needs_round(search, &plane, guess, losses);
    search->guessed = true;
    if (again)
        return SPLIT;
    return md_arm_limits_jerk(search->problem->arm) && !grid->push
               ? SMOOTH
               : conclude(search, &plane, plane_arena);
}

/* Leaves the verified profile in search->grid, in `grids`. */
static bool search_grids(struct search *search, struct md_arena *grids)
{
    if (!md_grid_first(search->problem, search->most_stages, grids, &search->grid, search->error))
        return false;
    for (;;) {
        search->parts = MD_NEW(grids, double, search->grid.stages);
        if (!search->parts)
            return md_fail_memory(search->error);
        struct md_arena plane_arena = {0};
        enum outcome outcome = solve_round(search, &plane_arena);
        md_arena_free(&plane_arena);
        if (outcome == VERIFIED || outcome == FAILED)
            return outcome == VERIFIED;
        struct md_arena coarse_arena = *grids;
        struct md_profile coarse = search->grid;
        *grids = (struct md_arena){0};
        if (outcome == SMOOTH)
            md_search_aim(search, true);
        bool split = outcome == SMOOTH
                         ? md_grid_smooth(search->problem, &coarse, search->most_stages, grids,
                                          &search->grid, search->error)
                         : md_grid_split(&coarse, search->parts, search->most_stages, grids,
                                         &search->grid, search->error);
        md_arena_free(&coarse_arena);
        if (!split)
            return false;
    }
}

static bool keep(const struct search *search, struct md_arena *arena, struct md_plan *plan)
{
    if (!md_profile_copy(&search->grid, arena, &plan->profile, search->error))
        return false;
    for (int kind = 0; kind < MD_LIMIT_KINDS; kind++)
        plan->peak[kind] = search->usage.peaks[kind].share;
    md_profile_scale(&plan->profile, search->problem->pace);
    return md_profile_integrate(&plan->profile);
}

/* To wait for a duration, it runs along its curve, which goes nowhere. */
static bool stand_still(const struct md_problem *problem, struct md_arena *arena,
                        struct md_plan *plan, struct md_error *error)
{
    double torque[MD_MAX_JOINTS], seconds = problem->demands.duration;
    md_holding_torque(problem->arm, problem->curve, 0, torque);
    for (size_t j = 0; j < problem->arm->joint_count && md_arm_limits_torque(problem->arm); j++)
        plan->peak[MD_TORQUE] =
            md_max(plan->peak[MD_TORQUE], fabs(torque[j]) / md_joint_limit(&problem->arm->joints[j],
                                                                           MD_TORQUE, torque[j]));
    if (!md_profile_allocate(&plan->profile, seconds > 0 ? 2 : 0, false, arena, error))
        return false;
    if (seconds > 0) {
        memcpy(plan->profile.s, (double[]){0, 0.5, 1}, 3 * sizeof(double));
        plan->profile.x[1] = pow(2 / (seconds * (1 - 1e-12)), 2);
    }
    return md_profile_integrate(&plan->profile);
}

static bool check_directions(const struct md_problem *problem, struct md_error *error)
{
    for (int which = MD_START; which <= MD_END; which++) {
        struct md_end end = md_end_of(problem, which);
        bool has_direction = false;
        for (size_t j = 0; j < problem->arm->joint_count; j++)
            has_direction = has_direction || end.tangent[j] != 0;
        if (end.moves && !has_direction)
            return md_fail(error, MD_IMPOSSIBLE,
                           "%s must be 0, since the path has no direction there",
                           md_end_name(which));
    }
    return true;
}

bool md_plan(const struct md_problem *problem, struct md_arena *arena, struct md_plan *plan,
             struct md_error *error)
{
    *plan = (struct md_plan){0};
    if (!md_arm_check_limits(problem->arm, error) ||
        !md_curve_check_range(problem->curve, problem->arm, error) ||
        !md_statics_check_ends(problem, error) || !check_directions(problem, error))
        return false;
    if (md_curve_is_still(problem->curve))
        return stand_still(problem, arena, plan, error);
    struct search search = {.problem = problem,
                            .most_stages = md_plane_stages_within(problem, PLANE_BYTES),
                            .error = error};
    struct md_arena grids = {0};
    md_search_aim(&search, false);
    bool planned = search_grids(&search, &grids) && keep(&search, arena, plan);
    md_arena_free(&grids);
    return planned;
}
