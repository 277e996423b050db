/* Solves on a coarse grid, and refines it where time is lost or a limit is broken. */
#include "timing/plan.h"

#include "base/scalar.h"
#include "timing/grid.h"
#include "timing/loss.h"
#include "timing/reach.h"
#include "timing/statics.h"
#include "timing/verify.h"

#include <math.h>
#include <string.h>

/* Time lost to the grid, as a share of the duration: what a split aims at, and what will do. */
struct losses {
    double aimed, accepted;
};

/* Doubt costs more than the grid does, so a finer one would buy little. */
static const struct losses sure_losses = {0.0026, 0.003}, doubtful_losses = {0.005, 0.009};
static const double accepted_drag_error = 0.001;
static const double drag_of_moving_limits = 0.1; /* they count as this much viscous friction */

enum {
    PLANE_BYTES = 256 << 20,
    MOST_SPEED_UPS = 6, /* each kind of extra round has its own bound */
    MOST_REDOS = 12,
    MOST_REPAIRS = 8,
    MOST_RETRIES = 4,
};

enum outcome { VERIFIED, SPLIT, FAILED };

struct search {
    const struct md_problem *problem;
    struct md_profile grid;
    double *parts; /* [grid.stages]: how the next round should split each stage; 0 leaves it */
    bool guessed;  /* grid.x holds a former solution */
    size_t most_stages;
    struct losses losses;
    int speed_ups, redos, repairs, retries;
    double last_loss, last_duration; /* before the last speed-up */
    struct md_peak peaks[MD_LIMIT_KINDS];
    struct md_error *error;
};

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

/* How wrong viscous friction is, as a share of the limit, for having been linearised at `guess`. */
static double drag_error(const struct search *search, const double *guess)
{
    const struct md_arm *arm = search->problem->arm;
    const struct md_profile *grid = &search->grid;
    double drag = md_limits_depend_on_motion(search->problem) ? drag_of_moving_limits : 0,
           drift = 0;
    for (size_t j = 0; j < arm->joint_count && md_arm_limits_torque(arm); j++)
        drag = md_max(drag, fabs(arm->joints[j].viscous) * arm->joints[j].velocity /
                                arm->joints[j].torque);
    for (size_t node = 1; drag > 0 && node < grid->stages; node++) {
        double sum = grid->x[node] + guess[node];
        double change = sum > 0 ? (grid->x[node] - guess[node]) / sum : 0;
        drift += change * change * (grid->time[node + 1] - grid->time[node - 1]) / 2;
    }
    return md_min(drag, 1) * drift / md_profile_duration(grid);
}

static bool has_coulomb_friction(const struct md_arm *arm)
{
    for (size_t j = 0; j < arm->joint_count; j++)
        if (arm->joints[j].coulomb > 0)
            return md_arm_limits_torque(arm);
    return false;
}

/* A stage in n parts loses 1/n as much, so the fewest parts go as the root of each stage's loss. */
static bool needs_speed_up(struct search *search, const struct md_plane *plane, double *scratch)
{
    const struct md_profile *grid = &search->grid;
    double duration = md_profile_duration(grid), *parts = search->parts, roots = 0;
    double loss = md_estimate_losses(plane, grid, scratch, parts) / duration;
    /* A split that promised much and gave little shows that the estimate is too high. */
    bool settled = search->last_loss > 3 * search->losses.aimed &&
                   fabs(search->last_duration / duration - 1) < search->losses.aimed / 2;
    bool unhelped = !search->guessed && (has_coulomb_friction(search->problem->arm) ||
                                         md_limits_depend_on_motion(search->problem));
    if (search->speed_ups == MOST_SPEED_UPS || grid->stages == search->most_stages ||
        (!unhelped && (loss <= search->losses.accepted || settled)))
        return false;
    for (size_t stage = 0; stage < grid->stages; stage++)
        roots += parts[stage] = sqrt(parts[stage]);
    for (size_t stage = 0; stage < grid->stages; stage++)
        parts[stage] *= roots / (search->losses.aimed * duration);
    search->speed_ups++;
    search->last_loss = loss;
    search->last_duration = duration;
    return true;
}

static void scale_speed(struct md_profile *grid, double factor)
{
    for (size_t node = 0; factor != 1 && node <= grid->stages; node++) {
        grid->x[node] *= factor * factor;
        grid->time[node] /= factor;
    }
}

static void refuse_unverified(const struct search *search)
{
    const struct md_problem *problem = search->problem;
    enum md_limit kind = MD_VELOCITY;
    for (enum md_limit other = MD_ACCELERATION; other < MD_LIMIT_KINDS; other++)
        if (search->peaks[other].share > search->peaks[kind].share)
            kind = other;
    const struct md_peak *peak = &search->peaks[kind];
    if (md_statics_check_crawl(problem, &search->grid, peak->s, search->error))
        md_error_set(search->error, MD_IMPOSSIBLE,
                     "joint %s could not be kept within its %s limit %s, and reaches %.6f of it; "
                     "smooth the path there",
                     problem->arm->joints[peak->joint].name, md_limit_name(kind),
                     md_curve_place(problem->curve, peak->s).text, peak->share);
}

static enum outcome verify_or_repair(struct search *search)
{
    struct md_profile *grid = &search->grid;
    scale_speed(grid, search->problem->pace);
    if (md_verify(search->problem, grid, search->peaks, search->parts))
        return VERIFIED;
    if (search->repairs++ == MOST_REPAIRS) {
        refuse_unverified(search);
        return FAILED;
    }
    scale_speed(grid, 1 / search->problem->pace);
    for (size_t stage = 0; stage < grid->stages; stage++)
        search->parts[stage] = search->parts[stage] > 1 ? 2 : 1;
    return SPLIT;
}

static enum outcome solve_round(struct search *search, struct md_arena *plane_arena)
{
    struct md_profile *grid = &search->grid;
    struct md_plane plane;
    size_t blocked = 0;
    if (!md_plane_build(search->problem, grid, search->guessed, plane_arena, &plane, search->error))
        return FAILED;
    const double *guess = md_arena_copy(plane_arena, grid->x, (grid->stages + 1) * sizeof *guess);
    double *scratch = MD_NEW(plane_arena, double, 2 * grid->stages);
    if (!guess || !scratch) {
        (void)md_fail_memory(search->error);
        return FAILED;
    }
    if (!md_reach(&plane, grid->x, &blocked) || !md_profile_integrate(grid))
        return retry(search, blocked);
    bool again = drag_error(search, guess) > accepted_drag_error && search->redos++ < MOST_REDOS;
    /* Tangents need a close guess, and this is the last grid on which one is cheap. */
    for (size_t stage = 0;
         again && !search->guessed && search->problem->doubt && stage < grid->stages; stage++)
        search->parts[stage] = 3;
    again = again || needs_speed_up(search, &plane, scratch);
    search->guessed = true;
    return again ? SPLIT : verify_or_repair(search);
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
        if (outcome != SPLIT)
            return outcome == VERIFIED;
        struct md_arena coarse_arena = *grids;
        struct md_profile coarse = search->grid;
        *grids = (struct md_arena){0};
        bool split = md_grid_split(&coarse, search->parts, search->most_stages, grids,
                                   &search->grid, search->error);
        md_arena_free(&coarse_arena);
        if (!split)
            return false;
    }
}

static bool keep(const struct search *search, struct md_arena *arena, struct md_plan *plan)
{
    const struct md_profile *grid = &search->grid;
    size_t size = (grid->stages + 1) * sizeof(double);
    if (!md_profile_allocate(&plan->profile, grid->stages, arena, search->error))
        return false;
    memcpy(plan->profile.s, grid->s, size);
    memcpy(plan->profile.x, grid->x, size);
    for (int kind = 0; kind < MD_LIMIT_KINDS; kind++)
        plan->peak[kind] = search->peaks[kind].share;
    return md_profile_integrate(&plan->profile);
}

static bool stand_still(const struct md_problem *problem, struct md_arena *arena,
                        struct md_plan *plan, struct md_error *error)
{
    double torque[MD_MAX_JOINTS];
    md_holding_torque(problem->arm, problem->curve, 0, torque);
    for (size_t j = 0; j < problem->arm->joint_count && md_arm_limits_torque(problem->arm); j++)
        plan->peak[MD_TORQUE] =
            md_max(plan->peak[MD_TORQUE], fabs(torque[j]) / problem->arm->joints[j].torque);
    return md_profile_allocate(&plan->profile, 0, arena, error);
}

bool md_plan(const struct md_problem *problem, struct md_arena *arena, struct md_plan *plan,
             struct md_error *error)
{
    *plan = (struct md_plan){0};
    if (!md_arm_check_limits(problem->arm, error) ||
        !md_curve_check_range(problem->curve, problem->arm, error) ||
        !md_statics_check_ends(problem, error))
        return false;
    if (md_curve_is_still(problem->curve))
        return stand_still(problem, arena, plan, error);
    struct search search = {.problem = problem,
                            .most_stages = md_plane_stages_within(problem, PLANE_BYTES),
                            .losses = problem->doubt ? doubtful_losses : sure_losses,
                            .error = error};
    struct md_arena grids = {0};
    bool planned = search_grids(&search, &grids) && keep(&search, arena, plan);
    md_arena_free(&grids);
    return planned;
}
