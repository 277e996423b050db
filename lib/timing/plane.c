#include "timing/plane.h"

#include "base/scalar.h"
#include "timing/ends.h"
#include "timing/rows.h"

static size_t limit_count(const struct md_problem *problem)
{
    const struct md_arm *arm = problem->arm;
    return arm->joint_count * (md_arm_limits_acceleration(arm) + md_arm_limits_torque(arm) +
                               md_limits_depend_on_motion(problem)) +
           (problem->demands.tool.acceleration > 0 ? TOOL_SIDES : 0);
}

static size_t row_count(const struct md_problem *problem)
{
    return MD_ROWS_PER_LIMIT * (problem->arm->joint_count + limit_count(problem) + 1);
}

size_t md_plane_stages_within(const struct md_problem *problem, size_t bytes)
{
    const size_t solver_lanes_per_row = 8, smooth_lanes = 60;
    if (md_arm_limits_jerk(problem->arm))
        return bytes * MD_LANES /
               (row_count(problem) *
                    (sizeof(struct md_row) + solver_lanes_per_row * sizeof(md_lanes)) +
                smooth_lanes * sizeof(md_lanes));
    return bytes * MD_LANES /
           (MD_ROWS_PER_LIMIT * limit_count(problem) * sizeof(struct md_band) +
            (MD_ROWS_PER_LIMIT + 1) * sizeof(md_lanes));
}

/* One over each joint's velocity limits: the lower, which is negative, and the upper. */
struct per_velocity {
    double of[MD_MAX_JOINTS][2];
};

MD_INLINE void cap_velocity(size_t joints, const struct per_velocity *per, struct block *block)
{
    struct speed_shares shares = no_shares();
    for (size_t j = 0; j < joints; j++) {
        md_lanes at[MD_ROWS_PER_LIMIT], control = middle_slope_control(block, j);
        for (int p = START; p <= END; p++)
            at[p] = md_lanes_max(block->at[p].slope[j] * per->of[j][0],
                                 block->at[p].slope[j] * per->of[j][1]);
        add_shares(&shares, at, md_lanes_max(control * per->of[j][0], control * per->of[j][1]));
    }
    cap_speed(block, &shares);
}

MD_INLINE void limit_accelerations(const struct md_arm *arm, struct block *block)
{
    for (size_t j = 0; j < arm->joint_count; j++) {
        md_lanes a[MD_ROWS_PER_LIMIT], b[MD_ROWS_PER_LIMIT], c[MD_ROWS_PER_LIMIT] = {0};
        for (int p = START; p <= END; p++) {
            a[p] = block->at[p].slope[j];
            b[p] = block->at[p].bend[j];
        }
        double usable = 1 - kinematic_margin - block->margin;
        add_limit(block, a, b, c,
                  md_splat(-usable * md_joint_limit(&arm->joints[j], MD_ACCELERATION, -1)),
                  md_splat(usable * md_joint_limit(&arm->joints[j], MD_ACCELERATION, 1)));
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
    block.margin = problem->margin + (grid->push ? smooth_margin : 0);
    block.rows = NULL;
    struct per_velocity per;
    for (size_t j = 0; j < arm->joint_count; j++)
        for (int side = 0, sign = -1; side < 2; side++, sign = 1)
            per.of[j][side] = sign / (md_joint_limit(&arm->joints[j], MD_VELOCITY, sign) *
                                      (1 - kinematic_margin - problem->margin));
    cubics.piece = 0;
    cubics.whole = NULL;
    for (size_t index = 0; index < md_profile_blocks(grid); index++) {
        md_lanes from = md_block_load(grid, index, grid->s);
        md_lanes to = md_block_load(grid, index, grid->s + 1);
        md_lanes x_from = md_block_load(grid, index, grid->x) * (double)guessed;
        md_lanes x_to = md_block_load(grid, index, grid->x + 1) * (double)guessed;
        md_curve_load(problem->curve, from, &cubics);
        for (int p = START; p <= END; p++) {
            md_curve_evaluate(&cubics, arm->joint_count, from, 0.5 * p * (to - from), &block.at[p]);
            block.speed[p] = md_lanes_sqrt((1 - 0.5 * p) * x_from + 0.5 * p * x_to);
            block.limit_curve[p] = md_splat(unbounded);
        }
        block.from = from;
        block.to = to;
        block.per_step = 0.5 / (to - from);
        block.bands = &plane->bands[index * plane->band_count];
        block.given_up = md_splat(0);
        block.cap_start = block.cap_end = md_splat(unbounded);
        cap_velocity(arm->joint_count, &per, &block);
        if (grid->push)
            md_add_jerk_rows(problem, grid, index, &cubics, plane, &block);
        if (md_limits_tool(&problem->demands.tool))
            md_add_tool_rows(problem, &block);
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

static void cap_stops(const struct md_problem *problem, const struct md_profile *grid,
                      struct md_plane *plane)
{
    const struct md_curve *curve = problem->curve;
    for (size_t i = 1, node = 0; i < curve->piece_count; i++) {
        while (grid->s[node] < curve->breaks[i])
            node++;
        if (curve->stops[i])
            lower_cap(&plane->cap[node], 0);
    }
    for (int which = MD_START; which <= MD_END; which++) {
        struct md_end end = md_end_of(problem, which);
        lower_cap(&plane->cap[which == MD_END ? grid->stages : 0], end.x);
        plane->push_per_x[which] = end.push_per_x;
        plane->is_open[which] = end.is_off_tangent;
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
    size_t band_count = grid->push ? 0 : MD_ROWS_PER_LIMIT * limit_count(problem);
    *plane = (struct md_plane){
        .stages = grid->stages,
        .band_count = band_count,
        .has_torque = md_arm_limits_torque(problem->arm),
        .bands = md_arena_take(arena, (blocks * band_count + 1) * sizeof *plane->bands),
        .cap = MD_NEW(arena, double, grid->stages + 1),
        .limit_curve = MD_NEW(arena, md_lanes, blocks * MD_ROWS_PER_LIMIT),
        .given_up = MD_NEW(arena, md_lanes, blocks)};
    if (grid->push) {
        plane->row_count = row_count(problem);
        plane->jerk_row_count = MD_ROWS_PER_LIMIT * problem->arm->joint_count;
        plane->rows = md_arena_take(arena, blocks * plane->row_count * sizeof *plane->rows);
        plane->squared_speeds = MD_NEW(arena, struct md_form, blocks * MD_ROWS_PER_LIMIT);
    }
    if (!plane->bands || !plane->cap || !plane->limit_curve || !plane->given_up ||
        (grid->push && !(plane->rows && plane->squared_speeds)))
        return md_fail_memory(error);
    for (size_t node = 0; node <= grid->stages; node++)
        plane->cap[node] = unbounded;
    build_blocks(problem, grid, guessed, plane);
    cap_stops(problem, grid, plane);
    cap_ruled_out(problem, grid, plane);
    if (grid->push)
        md_add_cap_rows(grid, plane);
    return true;
}
