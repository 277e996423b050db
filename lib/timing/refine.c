/* Whether a solution is good enough, and if not, where its grid is to be finer. */
#include "timing/search.h"

#include "base/scalar.h"
#include "timing/ends.h"
#include "timing/loss.h"

#include <math.h>

/* Doubt costs more than the grid does, so a finer one would buy little. */
static const struct losses sure_losses = {0.0026, 0.003}, doubtful_losses = {0.005, 0.009};
/* Under jerk limits: of the solution that only lays out the smooth grid, and of the smooth one. */
static const struct losses layout_losses = {0.04, 0.08}, smooth_losses = {0.003, 0.005};
static const double most_smooth_slack = 3;
static const double accepted_drag_error = 0.001;
static const double drag_of_moving_limits = 0.1; /* they count as this much viscous friction */

enum { MOST_SPEED_UPS = 6, MOST_REDOS = 12, MOST_END_ROUNDS = 3, MOST_GRADINGS = 8 };

void md_search_aim(struct search *search, bool smooth)
{
    search->losses = smooth                                     ? smooth_losses
                     : md_arm_limits_jerk(search->problem->arm) ? layout_losses
                     : search->problem->doubt                   ? doubtful_losses
                                                                : sure_losses;
    search->speed_ups = search->end_rounds = 0;
    search->last_loss = 0;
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

double md_search_shortfall(const struct search *search, int which)
{
    struct md_end end = md_end_of(search->problem, which);
    return end.moves ? 1 - search->grid.x[which == MD_END ? search->grid.stages : 0] / end.x : 0;
}

/* Where a spline starts or ends with little slope, x must change fast if the joints' speed is not
 * to. */
static bool needs_graded_ends(struct search *search)
{
    const double most_change = 0.1; /* of the slope, over the stage */
    const struct md_profile *grid = &search->grid;
    bool needs = false;
    for (int which = MD_START; which <= MD_END && search->gradings < MOST_GRADINGS; which++) {
        size_t stage = which == MD_END ? grid->stages - 1 : 0;
        double change = fabs(md_end_of(search->problem, which).push_per_x) *
                        (grid->s[stage + 1] - grid->s[stage]);
        if (change > 2 * most_change) {
            search->parts[stage] = md_min(change / most_change, 16);
            needs = true;
        }
    }
    search->gradings += needs;
    return needs;
}

/* An arm that is replanned is often at a limit, of which a coarse grid keeps a little back. */
static bool needs_finer_ends(struct search *search)
{
    const double rounding = 1e-5, hopeless = search->gradings ? 0.99 : 0.25;
    const double lacks[] = {md_search_shortfall(search, MD_START),
                            md_search_shortfall(search, MD_END)};
    double worst = md_max(lacks[MD_START], lacks[MD_END]);
    size_t last = search->grid.stages - 1;
    if (worst < rounding || worst > hopeless || search->end_rounds == MOST_END_ROUNDS)
        return false;
    search->end_rounds++;
    for (size_t stage = 0; stage <= last; stage++)
        search->parts[stage] = stage == 0 || stage == last ? 8 : 2;
    return true;
}

/* A stage in n parts loses 1/n as much, so the fewest parts go as the root of each stage's loss. */
static bool needs_speed_up(struct search *search, const double *losses)
{
    const struct md_profile *grid = &search->grid;
    double duration = md_profile_duration(grid), *parts = search->parts, roots = 0;
    double loss = 0;
    for (size_t stage = 0; stage < grid->stages; stage++)
        loss += losses[stage] / duration;
    /* A split that promised much and gave little shows that the estimate is too high. */
    bool settled = search->last_loss > 3 * search->losses.aimed &&
                   fabs(search->last_duration / duration - 1) < search->losses.aimed / 2;
    bool unhelped = !search->guessed && (has_coulomb_friction(search->problem->arm) ||
                                         md_limits_depend_on_motion(search->problem));
    if (search->speed_ups == MOST_SPEED_UPS || grid->stages == search->most_stages ||
        (!unhelped && (loss <= search->losses.accepted || settled)))
        return false;
    if (grid->push && !search->speed_ups) { /* many short moves would need very many stages */
        double slack = md_clamp(loss / (3 * search->losses.aimed), 1, most_smooth_slack);
        search->losses =
            (struct losses){slack * search->losses.aimed, slack * search->losses.accepted};
    }
    for (size_t stage = 0; stage < grid->stages; stage++)
        roots += parts[stage] = sqrt(losses[stage]);
    for (size_t stage = 0; stage < grid->stages; stage++)
        parts[stage] *= roots / (search->losses.aimed * duration);
    search->speed_ups++;
    search->last_loss = loss;
    search->last_duration = duration;
    return true;
}

bool md_search_needs_round(struct search *search, const struct md_plane *plane, const double *guess,
                           double *losses)
{
    struct md_profile *grid = &search->grid;
    bool is_layout = md_arm_limits_jerk(search->problem->arm) && !grid->push;
    if (needs_graded_ends(search))
        return true;
    if (!is_layout && drag_error(search, guess) > accepted_drag_error &&
        search->redos++ < MOST_REDOS) {
        /* Tangents need a close guess, and this is the last grid on which one is cheap. */
        for (size_t stage = 0; !search->guessed && search->problem->doubt && stage < grid->stages;
             stage++)
            search->parts[stage] = 3;
        return true;
    }
    if (!grid->push)
        md_estimate_losses(plane, grid, losses + grid->stages, losses);
    /* An end that is out of reach swells a smooth grid's losses. */
    bool is_strained = grid->push && md_max(md_search_shortfall(search, MD_START),
                                            md_search_shortfall(search, MD_END)) > 1e-5;
    return (!is_strained && needs_speed_up(search, losses)) ||
           ((!is_layout || search->gradings) && needs_finer_ends(search));
}
