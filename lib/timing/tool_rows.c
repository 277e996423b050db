/* The rows and caps that hold the tool's limits. */
#include "timing/rows.h"

#include "arm/kinematics.h"

static const double tool_margin = 1e-4; /* lengths of vectors are only nearly parabolas */

MD_INLINE void add_speed(struct speed_shares *shares, const md_lanes *speeds, md_lanes limit)
{
    md_lanes at[MD_ROWS_PER_LIMIT];
    for (int p = START; p <= END; p++)
        at[p] = speeds[p] / limit;
    add_shares(shares, at, control_value(at[START], at[MIDDLE], at[END]));
}

/*
 * Along the tool's way its acceleration is linear in s'' and x, and across it in x alone. The two
 * must stay in a half circle, and so in a polygon whose corners are on that.
 */
MD_INLINE void limit_acceleration(const struct md_point_motion *motions, const md_lanes *speeds,
                                  double limit, struct block *block)
{
    md_lanes rate[MD_ROWS_PER_LIMIT], along[MD_ROWS_PER_LIMIT], across[MD_ROWS_PER_LIMIT];
    for (int p = START; p <= END; p++) {
        const struct md_point_motion *at = &motions[p];
        /* Where the tool turns back, "along" must not. */
        rate[p] = md_select(md_lanes_dot3(at->velocity, motions[MIDDLE].velocity) < 0, -speeds[p],
                            speeds[p]);
        along[p] = md_select(speeds[p] > 0, md_lanes_dot3(at->velocity, at->acceleration) / rate[p],
                             md_splat(0));
        across[p] = md_lanes_sqrt(md_lanes_max(
            md_lanes_dot3(at->acceleration, at->acceleration) - along[p] * along[p], md_splat(0)));
    }
    for (int side = 0; side < TOOL_SIDES; side++) {
        double angle = (side + 0.5) * M_PI / TOOL_SIDES, cosine = cos(angle), sine = sin(angle);
        md_lanes a[MD_ROWS_PER_LIMIT], b[MD_ROWS_PER_LIMIT], c[MD_ROWS_PER_LIMIT] = {0};
        for (int p = START; p <= END; p++) {
            a[p] = cosine * rate[p];
            b[p] = cosine * along[p] + sine * across[p];
        }
        add_limit(block, a, b, c, md_splat(-INFINITY),
                  md_splat(limit * cos(M_PI / TOOL_SIDES / 2)));
    }
}

MD_KERNEL void md_add_tool_rows(const struct md_problem *problem, struct block *block)
{
    const struct md_tool_limits *tool = &problem->demands.tool;
    const double usable = 1 - tool_margin - problem->margin;
    struct md_point_motion motions[MD_ROWS_PER_LIMIT];
    md_lanes speeds[MD_ROWS_PER_LIMIT], spins[MD_ROWS_PER_LIMIT], limit;
    for (int p = START; p <= END; p++) {
        const struct md_curve_point *at = &block->at[p];
        md_point_motion(problem->arm, &problem->arm->links[tool->link], tool->point, at->q,
                        at->slope, at->bend, &motions[p]);
        speeds[p] = md_lanes_sqrt(md_lanes_dot3(motions[p].velocity, motions[p].velocity));
        spins[p] = md_lanes_sqrt(md_lanes_dot3(motions[p].spin, motions[p].spin));
    }
    for (int lane = 0; lane < MD_LANES; lane++)
        limit[lane] = md_tool_speed_limit(problem, block->from[lane], block->to[lane]);
    struct speed_shares shares = no_shares();
    add_speed(&shares, speeds, limit * usable);
    if (tool->angular_speed > 0)
        add_speed(&shares, spins, md_splat(tool->angular_speed * usable));
    cap_speed(block, &shares);
    if (tool->acceleration > 0)
        limit_acceleration(motions, speeds, tool->acceleration * (1 - tool_margin - block->margin),
                           block);
}
