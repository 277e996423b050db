#include "timing/lattice.h"

#include "base/scalar.h"
#include "timing/reach.h"

#include <math.h>

void md_lattice_space(struct md_lattice *lattice)
{
    const struct md_plane *plane = lattice->plane;
    double top = 0;
    for (size_t node = 1; node < plane->stages; node++) {
        double allowed = md_highest_entry(plane, node, plane->cap[node + 1]);
        top = md_max(md_plane_steps(plane, node - 1, top, allowed).high, 0);
        lattice->spacing[node] = sqrt(top) / lattice->levels;
    }
}

struct md_actions md_lattice_actions(const struct md_lattice *lattice, size_t stage, uint32_t level)
{
    const double rounding = 1e-7; /* of a level */
    const struct md_actions none = {1, 0};
    double x = pow(md_lattice_speed(lattice, stage, level), 2),
           spacing = lattice->spacing[stage + 1];
    struct md_steps steps =
        md_plane_steps(lattice->plane, stage, x, lattice->plane->cap[stage + 1]);
    if (spacing == 0)
        return level > 0 && steps.low <= 1e-12 * x && steps.high >= 0 ? (struct md_actions){0, 0}
                                                                      : none;
    if (steps.high <= 0)
        return none;
    return (struct md_actions){
        (int32_t)md_clamp(ceil(sqrt(steps.low) / spacing - rounding), 1, lattice->levels + 1.0),
        (int32_t)md_min(floor(sqrt(steps.high) / spacing + rounding), lattice->levels)};
}
