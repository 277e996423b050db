#include "timing/plane.h"

#include "base/scalar.h"
#include "timing/rows.h"

static size_t limit_count(const struct md_problem *problem)
{
    const struct md_arm *arm = problem->arm;
    return arm->joint_count * (md_arm_limits_acceleration(arm) + md_arm_limits_torque(arm) +
                               md_limits_depend_on_motion(problem));
}

size_t md_plane_stages_within(const struct md_problem *problem, size_t bytes)
{
    return bytes * MD_LANES /
           (MD_ROWS_PER_LIMIT * limit_count(problem) * sizeof(struct md_band) +
            (MD_ROWS_PER_LIMIT + 1) * sizeof(md_lanes));
}

/*
 * |dq/ds| / limit stays under a straight line from `start` to `end`, so x must stay under 1 /
 * line^2. That is convex, and a chord passes over it by a factor of at most 1 + 3/4 (ratio - 1)^2.
 */
MD_INLINE void cap_velocity(const struct md_arm *arm, struct block *block)
{
    md_lanes start = md_splat(1 / sqrt(unbounded)), end = start, exact[] = {start, start, start};
    for (size_t j = 0; j < arm->joint_count; j++) {
        double per_limit = 1 / (arm->joints[j].velocity * (1 - kinematic_margin));
        md_lanes share[MD_ROWS_PER_LIMIT];
        for (int p = START; p <= END; p++) {
            share[p] = md_lanes_abs(block->at[p].slope[j]) * per_limit;
            exact[p] = md_lanes_max(exact[p], share[p]);
        }
        md_lanes control = md_lanes_abs(middle_slope_control(block, j)) * per_limit;
        md_lanes bulge = md_lanes_max(control - (share[START] + share[END]) / 2, md_splat(0)) / 2;
        start = md_lanes_max(start, share[START] + bulge);
        end = md_lanes_max(end, share[END] + bulge);
    }
    start = md_lanes_max(start, end / 2);
    end = md_lanes_max(end, start / 2);
    md_lanes spread = md_lanes_max(start, end) / md_lanes_min(start, end) - 1;
    md_lanes excess = 1 + 0.75 * spread * spread;
    block->cap_start = 1 / (start * start * excess);
    block->cap_end = 1 / (end * end * excess);
    for (int p = START; p <= END; p++)
        block->limit_curve[p] = 1 / (exact[p] * exact[p]);
}

MD_INLINE void limit_accelerations(const struct md_arm *arm, struct block *block)
{
    for (size_t j = 0; j < arm->joint_count; j++) {
        md_lanes a[MD_ROWS_PER_LIMIT], b[MD_ROWS_PER_LIMIT], c[MD_ROWS_PER_LIMIT] = {0};
        for (int p = START; p <= END; p++) {
            a[p] = block->at[p].slope[j];
            b[p] = block->at[p].bend[j];
        }
        md_lanes limit = md_splat(arm->joints[j].acceleration * (1 - kinematic_margin));
        add_limit(block, a, b, c, -limit, limit);
    }
}

static void lower_cap(double *cap, double to)
{
    *cap = md_min(*cap, to);
}

MD_KERNEL static void build_blocks(const struct md_problem *problem, const struct md_profile *grid,
                                   bool guessed, struct md_plane *plane)
{
    const struct md_arm *arm = problem->arm;
    struct md_curve_lanes cubics;
    struct block block;
    block.limit_count = limit_count(problem);
    block.doubt_cursor = 0;
    size_t piece = 0;
    for (size_t index = 0; index < md_profile_blocks(grid); index++) {
        md_lanes from = md_block_load(grid, index, grid->s);
        md_lanes to = md_block_load(grid, index, grid->s + 1);
        md_lanes x_from = md_block_load(grid, index, grid->x) * (double)guessed;
        md_lanes x_to = md_block_load(grid, index, grid->x + 1) * (double)guessed;
        md_curve_load(problem->curve, from, &piece, &cubics);
        for (int p = START; p <= END; p++) {
            md_curve_evaluate(&cubics, arm->joint_count, from, 0.5 * p * (to - from), &block.at[p]);
            block.speed[p] = md_lanes_sqrt((1 - 0.5 * p) * x_from + 0.5 * p * x_to);
        }
        block.from = from;
        block.to = to;
        block.per_step = 0.5 / (to - from);
        block.bands = &plane->bands[index * plane->band_count];
        block.given_up = md_splat(0);
        cap_velocity(arm, &block);
        if (md_arm_limits_acceleration(arm))
            limit_accelerations(arm, &block);
        if (md_arm_limits_torque(arm))
            md_add_torque_rows(problem, guessed, &block);
        for (int p = START; p <= END; p++)
            plane->limit_curve[index * MD_ROWS_PER_LIMIT + p] = block.limit_curve[p];
        plane->given_up[index] = block.given_up;
        for (int lane = 0; lane < MD_LANES; lane++) {
            size_t stage = md_block_stage(grid, index, lane);
            lower_cap(&plane->cap[stage], block.cap_start[lane]);
            lower_cap(&plane->cap[stage + 1], block.cap_end[lane]);
        }
    }
}

static void cap_stops(const struct md_curve *curve, const struct md_profile *grid, double *cap)
{
    for (size_t i = 0, node = 0; i <= curve->piece_count; i++) {
        while (grid->s[node] < curve->breaks[i])
            node++;
        if (curve->stops[i])
            lower_cap(&cap[node], 0);
    }
}

/* The plane is for full speed, and the ceiling for the pace that is really run. */
static void cap_ruled_out(const struct md_problem *problem, const struct md_profile *grid,
                          struct md_plane *plane)
{
    double to_full_speed = 1 / (problem->pace * problem->pace);
    size_t cursor = 0;
    for (size_t stage = 0; problem->ceiling.count && stage < grid->stages; stage++) {
        double from = grid->s[stage], to = grid->s[stage + 1];
        struct md_span under;
        if (!md_ceiling_chord(&problem->ceiling, from, to, &cursor, &under))
            continue;
        lower_cap(&plane->cap[stage], under.x_from * to_full_speed);
        lower_cap(&plane->cap[stage + 1], under.x_to * to_full_speed);
        md_lanes *limit_curve = &plane->limit_curve[stage / MD_LANES * MD_ROWS_PER_LIMIT];
        size_t lane = stage % MD_LANES, ahead = cursor;
        for (int p = START; p <= END; p++) {
            double s = (1 - 0.5 * p) * from + 0.5 * p * to;
            const struct md_span *span = md_ceiling_at(&problem->ceiling, s, &ahead);
            if (span)
                limit_curve[p][lane] =
                    md_min(limit_curve[p][lane], md_span_height(span, s) * to_full_speed);
        }
    }
}

bool md_plane_build(const struct md_problem *problem, const struct md_profile *grid, bool guessed,
                    struct md_arena *arena, struct md_plane *plane, struct md_error *error)
{
    size_t blocks = md_profile_blocks(grid);
    size_t band_count = MD_ROWS_PER_LIMIT * limit_count(problem);
    *plane =
        (struct md_plane){.stages = grid->stages,
                          .band_count = band_count,
                          .bands = md_arena_take(arena, blocks * band_count * sizeof *plane->bands),
                          .cap = MD_NEW(arena, double, grid->stages + 1),
                          .limit_curve = MD_NEW(arena, md_lanes, blocks * MD_ROWS_PER_LIMIT),
                          .given_up = MD_NEW(arena, md_lanes, blocks)};
    if (!plane->bands || !plane->cap || !plane->limit_curve || !plane->given_up)
        return md_fail_memory(error);
    for (size_t node = 0; node <= grid->stages; node++)
        plane->cap[node] = unbounded;
    build_blocks(problem, grid, guessed, plane);
    cap_stops(problem->curve, grid, plane->cap);
    cap_ruled_out(problem, grid, plane);
    return true;
}
