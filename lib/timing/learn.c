#include "timing/learn.h"

#include "base/scalar.h"
#include "timing/ends.h"
#include "timing/grid.h"
#include "timing/verify.h"

#include <math.h>

/* A table belongs to its grid, so a failed verification widens the margin instead of refining. */
static const double first_margin = 2e-4, widest_margin = 0.2;

enum { USUAL_FINENESS = 5, FEWEST_STAGES = 400, MOST_USUAL_STAGES = 1200, LEVELS_PER_STAGE = 6 };

struct attempt {
    const struct md_problem *problem;
    struct md_learning *learning;
    const struct md_q_table *prior;
    struct md_profile grid; /* its x is the exact solution's, at full speed */
    struct md_arena scratch;
    struct md_arena *arena;
    struct md_error *error;
};

/* Levels must outnumber stages, since each step of braking loses up to one. */
static bool lay_grid(struct attempt *a)
{
    const struct md_sarsa_settings *settings = &a->learning->settings;
    struct md_q_table *table = &a->learning->table;
    const struct md_q_table *prior = a->learning->prior;
    struct md_profile first;
    if (!md_grid_first(a->problem, MD_MAX_STATES >> 8, &a->scratch, &first, a->error))
        return false;
    bool fits = prior && (!settings->stages || settings->stages == prior->stages) &&
                (!settings->levels || settings->levels == prior->levels);
    double usual =
        md_max(md_clamp(USUAL_FINENESS * (double)first.stages, FEWEST_STAGES, MOST_USUAL_STAGES),
               2 * (double)first.stages);
    table->stages = fits ? prior->stages : settings->stages ? settings->stages : (uint32_t)usual;
    double usual_levels = md_clamp((double)MD_MAX_STATES / table->stages, table->stages / 2.0,
                                   LEVELS_PER_STAGE * (double)table->stages);
    table->levels = fits               ? prior->levels
                    : settings->levels ? settings->levels
                                       : (uint32_t)usual_levels;
    table->margin = fits ? prior->margin : first_margin;
    a->prior = fits ? prior : NULL;
    if ((double)table->stages * table->levels > MD_MAX_STATES)
        return md_fail(a->error, MD_TOO_LARGE,
                       "sarsa would need %u stages of %u levels, and has at most %d states; set "
                       "fewer, or use reach",
                       table->stages, table->levels, MD_MAX_STATES);
    return md_grid_of_size(a->problem, table->stages, &a->scratch, &a->grid, a->error);
}

static bool learn_once(struct attempt *a, struct md_profile *profile)
{
    struct md_learning *learning = a->learning;
    struct md_problem cautious = *a->problem;
    cautious.margin = learning->table.margin;
    struct md_plane plane;
    double *spacing = learning->table.spacing =
        a->prior ? a->prior->spacing : MD_NEW(a->arena, double, learning->table.stages + 1);
    struct md_lattice lattice = {&plane, learning->table.levels, spacing};
    if (!(spacing || md_fail_memory(a->error)) ||
        !md_plane_build(&cautious, &a->grid, true, &a->scratch, &plane, a->error))
        return false;
    if (!a->prior)
        md_lattice_space(&lattice);
    struct md_q_values q = {0};
    bool learned = md_q_open(&q, &lattice, a->prior, a->error) &&
                   md_sarsa(&q, &learning->settings, learning->watcher, profile->x,
                            &learning->episodes, a->error) &&
                   md_q_save(&q, a->arena, &learning->table, a->error);
    md_q_close(&q);
    for (size_t node = 0; node <= profile->stages; node++) {
        profile->s[node] = a->grid.s[node];
        profile->x[node] *= a->problem->pace * a->problem->pace;
    }
    return learned;
}

static bool learn(struct attempt *a, struct md_plan *plan)
{
    if (!lay_grid(a))
        return false;
    for (size_t node = 0; node <= a->grid.stages; node++)
        a->grid.x[node] = md_profile_x_at(&plan->profile, a->grid.s[node]) /
                          (a->problem->pace * a->problem->pace);
    struct md_usage usage = {.shares = MD_NEW(&a->scratch, double, a->grid.stages)};
    if (!usage.shares ||
        !md_profile_allocate(&plan->profile, a->grid.stages, false, a->arena, a->error))
        return md_fail_memory(a->error);
    for (;; a->prior = NULL) {
        bool learned = learn_once(a, &plan->profile);
        if (!learned &&
            !(a->prior && a->error->status == MD_IMPOSSIBLE)) /* a bad table is forgotten */
            return false;
        if (learned && md_profile_integrate(&plan->profile) &&
            md_verify(a->problem, &plan->profile, &usage))
            break;
        a->error->status = MD_OK;
        a->learning->table.margin *= learned ? 4 : 1;
        if (a->learning->table.margin > widest_margin)
            return md_fail(
                a->error, MD_IMPOSSIBLE,
                "sarsa's grid is too coarse to hold the limits; raise stages, or use reach");
    }
    a->learning->resumed = a->prior;
    for (int kind = 0; kind < MD_LIMIT_KINDS; kind++)
        plan->peak[kind] = usage.peaks[kind].share;
    return true;
}

/* Its states are speeds alone, and its episodes run from rest to rest as fast as they can. */
bool md_check_learnable(const struct md_arm *arm, const struct md_demands *demands,
                        struct md_error *error)
{
    const char *unmet = md_arm_limits_jerk(arm)       ? "limits.jerk"
                        : demands->velocity[MD_START] ? md_end_name(MD_START)
                        : demands->velocity[MD_END]   ? md_end_name(MD_END)
                        : demands->duration > 0       ? "duration"
                                                      : NULL;
    return !unmet ||
           md_fail(error, MD_IMPOSSIBLE, "the solver sarsa cannot honour %s; use reach", unmet);
}

bool md_plan_by_learning(const struct md_problem *problem, struct md_learning *learning,
                         struct md_arena *arena, struct md_plan *plan, struct md_error *error)
{
    struct attempt attempt = {
        .problem = problem, .learning = learning, .arena = arena, .error = error};
    learning->table = (struct md_q_table){0};
    learning->episodes = 0;
    learning->resumed = false;
    bool learned = md_check_learnable(problem->arm, &problem->demands, error) &&
                   (!plan->profile.stages || learn(&attempt, plan));
    md_arena_free(&attempt.scratch);
    return learned;
}
