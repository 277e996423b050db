/* An optimal motion is at some limit at every instant, so a loss shows as unused headroom. */
#include "timing/loss.h"

#include "base/scalar.h"

#include <math.h>

/* Writes the share by which each stage could be faster before it met a limit. */
MD_KERNEL static void find_headroom(const struct md_plane *plane, const struct md_profile *profile,
                                    double *headroom)
{
    const struct md_band *band = plane->bands;
    for (size_t block = 0; block < md_profile_blocks(profile); block++) {
        md_lanes from = md_block_load(profile, block, profile->x);
        md_lanes to = md_block_load(profile, block, profile->x + 1), idle = plane->given_up[block];
        for (int point = 0; point < MD_ROWS_PER_LIMIT; point++) {
            /* The square of the share of the speed that the nearest limit allows. */
            md_lanes used = ((1 - 0.5 * point) * from + 0.5 * point * to) /
                            plane->limit_curve[block * MD_ROWS_PER_LIMIT + point];
            used = md_lanes_max(used, md_splat(0));
            for (size_t i = 0; i < plane->band_count / MD_ROWS_PER_LIMIT; i++, band++) {
                md_lanes step = to - band->slope * from;
                md_lanes far = md_select(step >= 0, band->high, band->low);
                md_lanes near = md_select(step >= 0, band->low, band->high);
                used = md_lanes_max(step / far, used);
                if (plane->has_torque &&
                    md_any(near * step > 0)) /* gravity is too much to stand still against */
                    used = md_lanes_max(near / step, used);
            }
            idle += (1 - md_lanes_sqrt(md_lanes_min(used, md_splat(1)))) / MD_ROWS_PER_LIMIT;
        }
        md_block_store(profile, block, idle, headroom);
    }
}

/*
 * Writes the share of a relative change in x that each stage passes on: positive if it accelerates
 * as hard as it can, and so passes it forward; negative if it brakes so, and passes it back.
 */
MD_KERNEL static void find_couplings(const struct md_plane *plane, const struct md_profile *profile,
                                     double *couplings)
{
    const struct md_band *band = plane->bands;
    const md_lanes zero = md_splat(0), one = md_splat(1);
    for (size_t block = 0; block < md_profile_blocks(profile); block++) {
        md_lanes from = md_block_load(profile, block, profile->x),
                 to = md_block_load(profile, block, profile->x + 1);
        md_lanes rounding = 1e-9 * (from + to), roof = zero,
                 floor = zero; /* the slopes of those that it is on */
        for (size_t i = 0; i < plane->band_count; i++, band++) {
            md_lanes step = to - band->slope * from;
            roof = md_select(step >= band->high - rounding, band->slope, roof);
            floor = md_select(step <= band->low + rounding, band->slope, floor);
        }
        md_lanes coupling = md_select(roof > 0, md_lanes_min(roof * from / to, one),
                                      -md_lanes_min(to / (floor * from), one));
        md_block_store(
            profile, block,
            md_select(((roof > 0) != (floor > 0)) & (from > 0) & (to > 0), coupling, zero),
            couplings);
    }
}

/*
 * A run of coupled stages hangs on the speed at its root, so headroom there costs time all along
 * the run. A stage within a run that has much headroom is close to being a root itself. This walks
 * the runs of one direction, 1 or -1, from their far ends.
 */
static void charge_roots(const struct md_profile *profile, const double *headroom,
                         const double *couplings, int direction, double *losses)
{
    double hanging = 0; /* s */
    for (size_t i = 0; i < profile->stages; i++) {
        size_t stage = direction > 0 ? profile->stages - 1 - i : i;
        double coupling = md_max(direction * couplings[stage], 0), idle = headroom[stage];
        losses[stage] += hanging * idle * (coupling > 0 ? idle * idle : 1);
        hanging = coupling * (hanging + profile->time[stage + 1] - profile->time[stage]);
    }
}

void md_estimate_losses(const struct md_plane *plane, const struct md_profile *profile,
                        double *scratch, double *losses)
{
    double *headroom = scratch, *couplings = scratch + profile->stages;
    find_headroom(plane, profile, headroom);
    find_couplings(plane, profile, couplings);
    for (size_t stage = 0; stage < profile->stages; stage++)
        losses[stage] = headroom[stage] * (profile->time[stage + 1] - profile->time[stage]);
    charge_roots(profile, headroom, couplings, 1, losses);
    charge_roots(profile, headroom, couplings, -1, losses);
}
