/*
 * Each stage is measured at four evenly spaced times, and between them by the cubic through those.
 */
#include "timing/verify.h"

#include "arm/dynamics.h"
#include "arm/kinematics.h"
#include "base/scalar.h"

#include <string.h>

enum { TIMES = 4 };

static const double smooth_doubt = 5e-4; /* of a share: a cubic follows a smooth stage less well */
static const double jump_seconds = 1e-7; /* a jump in acceleration counts as jerk over this time */

struct progress {
    md_lanes gone, speed, push, jerk;
};

struct measurements {
    md_lanes of[MD_JOINT_KINDS][TIMES][MD_MAX_JOINTS];
    md_lanes tool[TIMES][MD_MAX_JOINTS];     /* a column for each kind, squared */
    md_lanes from, to;                       /* s */
    double last_acceleration[MD_MAX_JOINTS]; /* of the stage before */
    md_lanes doubt[TIMES][MD_MAX_JOINTS];    /* how far the torque may be from that */
    struct md_doubt_lanes along[MD_MAX_JOINTS];
    md_lanes nearness; /* of the nearest limit so far */
    bool limits_move;
    struct md_curve_lanes cubics;
    size_t doubt_node;
};

struct range {
    md_lanes least, most;
};

MD_INLINE void widen(struct range *range, md_lanes value)
{
    range->least = md_lanes_min(value, range->least);
    range->most = md_lanes_max(value, range->most);
}

MD_INLINE struct range measured_range(const md_lanes values[TIMES][MD_MAX_JOINTS], size_t joint)
{
    struct range range = {values[0][joint], values[0][joint]};
    for (int time = 1; time < TIMES; time++)
        widen(&range, values[time][joint]);
    return range;
}

MD_INLINE struct range cubic_range(const md_lanes values[TIMES][MD_MAX_JOINTS], size_t joint)
{
    md_lanes f0 = values[0][joint], f1 = values[1][joint];
    md_lanes f2 = values[2][joint], f3 = values[3][joint];
    md_lanes second = f2 - 2 * f1 + f0, third = f3 - f0 - 3 * (f2 - f1);
    const md_lanes c[] = {f0, f1 - f0 - second / 2 + third * (1.0 / 3), (second - third) / 2,
                          third * (1.0 / 6)}; /* for t from 0 to 3 */
    md_lanes root = md_lanes_sqrt(md_lanes_max(c[2] * c[2] - 3 * c[3] * c[1], md_splat(0)));
    md_lanes pivot = -(c[2] + md_select(c[2] < 0, -root, root));
    const md_lanes turns[] = {pivot / (3 * c[3]), c[1] / pivot};
    struct range range = measured_range(values, joint);
    for (int i = 0; i < 2; i++) {
        md_lanes t = md_lanes_min(md_lanes_max(turns[i], md_splat(0)), md_splat(TIMES - 1));
        widen(&range, MD_CUBIC_VALUE(c, t));
    }
    range.most = md_select(md_lanes_abs(third) < INFINITY, range.most, md_splat(INFINITY));
    return range;
}

MD_INLINE void find_progress(const struct md_profile *profile, size_t block, md_lanes length,
                             struct progress *at)
{
    md_lanes x_from = md_block_load(profile, block, profile->x);
    md_lanes x_to = md_block_load(profile, block, profile->x + 1);
    md_lanes from = md_lanes_sqrt(x_from), to = md_lanes_sqrt(x_to);
    md_lanes push = (x_to - x_from) / (2 * length), length_per_speed = length / (from + to);
    for (int time = 0; time < TIMES; time++) {
        double share = time / (TIMES - 1.0);
        md_lanes speed = (1 - share) * from + share * to;
        at[time] =
            (struct progress){share * (from + speed) * length_per_speed, speed, push, md_splat(0)};
    }
    for (int lane = 0; profile->push && lane < MD_LANES; lane++) {
        size_t stage = md_block_stage(profile, block, lane);
        double step = md_stage_time(profile, stage) / (TIMES - 1);
        for (int time = 0; time < TIMES; time++) {
            struct md_advance one = md_stage_advance(profile, stage, time * step);
            at[time].gone[lane] = one.gone;
            at[time].speed[lane] = one.speed;
            at[time].push[lane] = one.push;
            at[time].jerk[lane] = one.jerk;
        }
    }
}

MD_INLINE void measure_tool(const struct md_problem *problem, const md_lanes *q, int time,
                            struct measurements *seen)
{
    const struct md_tool_limits *tool = &problem->demands.tool;
    struct md_point_motion motion;
    md_point_motion(problem->arm, &problem->arm->links[tool->link], tool->point, q,
                    seen->of[MD_VELOCITY][time], seen->of[MD_ACCELERATION][time], &motion);
    const md_lanes *const vectors[MD_TOOL_KINDS] = {motion.velocity, motion.spin,
                                                    motion.acceleration};
    for (int kind = 0; kind < MD_TOOL_KINDS; kind++)
        seen->tool[time][kind] = md_lanes_dot3(vectors[kind], vectors[kind]);
}

MD_INLINE void measure(const struct md_problem *problem, const struct md_profile *profile,
                       size_t block, struct measurements *seen)
{
    const struct md_arm *arm = problem->arm;
    md_lanes s = seen->from = md_block_load(profile, block, profile->s);
    seen->to = md_block_load(profile, block, profile->s + 1);
    md_lanes length = seen->to - s;
    struct progress progress[TIMES];
    struct md_curve_lanes *cubics = &seen->cubics;
    struct md_curve_point at;
    find_progress(profile, block, length, progress);
    md_curve_load(problem->curve, s, cubics);
    struct md_doubt_lanes *doubts = seen->along;
    if (problem->doubt)
        md_doubt_load(problem->doubt, arm->joint_count, s, seen->to, &seen->doubt_node, doubts);
    for (int time = 0; time < TIMES; time++) {
        md_lanes gone = progress[time].gone, speed = progress[time].speed,
                 push = progress[time].push;
        md_lanes *velocity = seen->of[MD_VELOCITY][time];
        md_lanes *acceleration = seen->of[MD_ACCELERATION][time];
        md_curve_evaluate(cubics, arm->joint_count, s, gone, &at);
        for (size_t j = 0; j < arm->joint_count; j++) {
            velocity[j] = at.slope[j] * speed;
            acceleration[j] = at.slope[j] * push + at.bend[j] * (speed * speed);
        }
        for (size_t j = 0; md_arm_limits_jerk(arm) && j < arm->joint_count; j++)
            seen->of[MD_JERK][time][j] =
                at.slope[j] * progress[time].jerk +
                speed * (3 * at.bend[j] * push + 6 * cubics->c[j][3] * speed * speed);
        if (md_limits_tool(&problem->demands.tool))
            measure_tool(problem, at.q, time, seen);
        if (md_arm_limits_torque(arm))
            md_dynamics_torque(arm, at.q, velocity, acceleration, seen->of[MD_TORQUE][time]);
        for (size_t j = 0; problem->doubt && j < arm->joint_count; j++) {
            md_lanes tangent[MD_TERMS],
                deviation = md_doubt_deviation(&doubts[j], push, speed, tangent);
            seen->of[MD_TORQUE][time][j] +=
                doubts[j].residual + (gone / length - 0.5) * doubts[j].residual_change;
            seen->doubt[time][j] = problem->doubt->deviations * deviation;
        }
    }
}

MD_INLINE md_lanes share_of_limit(const struct md_joint *joint, size_t j, enum md_limit kind,
                                  const struct measurements *seen)
{
    struct range range = cubic_range(seen->of[kind], j);
    if (kind == MD_TORQUE && joint->coulomb > 0) {
        struct range velocity = measured_range(seen->of[MD_VELOCITY], j);
        range.most += md_coulomb_most(md_splat(joint->coulomb), velocity.most);
        range.least -= md_coulomb_most(md_splat(joint->coulomb), -velocity.least);
    }
    return md_lanes_max(range.least * (-1 / md_joint_limit(joint, kind, -1)),
                        range.most * (1 / md_joint_limit(joint, kind, 1)));
}

/* The torque with all its doubt, over the limit at the speed of that instant. */
MD_INLINE md_lanes share_of_moving_limit(const struct md_problem *problem, size_t j,
                                         const struct measurements *seen)
{
    const struct md_joint *joint = &problem->arm->joints[j];
    struct range velocity = measured_range(seen->of[MD_VELOCITY], j);
    md_lanes coulomb = problem->doubt ? seen->along[j].coulomb : md_splat(joint->coulomb);
    md_lanes shares[TIMES][MD_MAX_JOINTS]; /* the first two columns: downward, and upward */
    for (int side = 0, sign = -1; side < 2; side++, sign = 1) {
        double at_rest = md_joint_limit(joint, MD_TORQUE, sign);
        md_lanes kept = md_coulomb_most(coulomb, side ? velocity.most : -velocity.least) +
                        (problem->doubt ? problem->doubt->reserve * at_rest : 0);
        for (int time = 0; time < TIMES; time++) {
            md_lanes limit = md_splat(at_rest),
                     doubt = problem->doubt ? seen->doubt[time][j] : md_splat(0);
            for (int lane = 0; joint->curve.count && lane < MD_LANES; lane++)
                limit[lane] =
                    md_torque_limit(joint, fabs(seen->of[MD_VELOCITY][time][j][lane]), sign);
            shares[time][side] =
                (doubt + kept + (double)sign * seen->of[MD_TORQUE][time][j]) / limit;
        }
    }
    return md_lanes_max(cubic_range(shares, 0).most, cubic_range(shares, 1).most);
}

/* A quick test that most joints pass: the cubic lies within its Bezier control values. */
MD_INLINE bool stays_under(const md_lanes values[TIMES][MD_MAX_JOINTS], size_t joint, double bound)
{
    md_lanes f0 = values[0][joint], f1 = values[1][joint], f2 = values[2][joint],
             f3 = values[3][joint];
    md_lanes second = 3 * f1 - 1.5 * f2 + (1.0 / 3) * f3 - (5.0 / 6) * f0;
    md_lanes third = 3 * f2 - 1.5 * f1 + (1.0 / 3) * f0 - (5.0 / 6) * f3;
    return !md_any(~((md_lanes_abs(f0) < bound) & (md_lanes_abs(second) < bound) &
                     (md_lanes_abs(third) < bound) & (md_lanes_abs(f3) < bound)));
}

/* The size under which a joint's value can neither break its limit nor be a new peak. */
MD_INLINE double harmless_size(const struct md_joint *joint, enum md_limit kind, double peak)
{
    double limit = joint->lesser[kind] == 0
                       ? joint->limits[kind]
                       : md_min(fabs(joint->lesser[kind]), joint->limits[kind]);
    return limit * md_min(peak, 1) - (kind == MD_TORQUE ? joint->coulomb : 0);
}

MD_INLINE md_lanes share_of_jumps(const struct md_problem *problem,
                                  const struct md_profile *profile, size_t block, size_t j,
                                  struct measurements *seen)
{
    md_lanes first = seen->of[MD_ACCELERATION][0][j],
             last = seen->of[MD_ACCELERATION][TIMES - 1][j], jump;
    for (int lane = 0; lane < MD_LANES; lane++) {
        size_t stage = block * MD_LANES + (size_t)lane;
        bool follows = stage < profile->stages && (stage > 0 || profile->x[0] == 0);
        jump[lane] = follows ? first[lane] - seen->last_acceleration[j] : 0;
        seen->last_acceleration[j] = last[lane];
    }
    return md_lanes_abs(jump) / (jump_seconds * problem->arm->joints[j].jerk);
}

MD_INLINE md_lanes share_of_tool_limit(const struct md_problem *problem, enum md_limit kind,
                                       const struct measurements *seen)
{
    size_t column = kind - MD_TOOL_SPEED;
    md_lanes limit = md_splat(problem->demands.tool.limits[column]);
    for (int lane = 0; kind == MD_TOOL_SPEED && lane < MD_LANES; lane++)
        limit[lane] = md_tool_speed_limit(problem, seen->from[lane], seen->to[lane]);
    md_lanes most = md_lanes_sqrt(cubic_range(seen->tool, column).most);
    return md_select(most < INFINITY, most / limit, md_splat(INFINITY));
}

MD_INLINE md_lanes share_of(const struct md_problem *problem, const struct md_profile *profile,
                            size_t block, enum md_limit kind, size_t j, struct measurements *seen)
{
    if ((int)kind >= MD_JOINT_KINDS)
        return share_of_tool_limit(problem, kind, seen);
    if (kind == MD_TORQUE && seen->limits_move)
        return share_of_moving_limit(problem, j, seen);
    md_lanes share = share_of_limit(&problem->arm->joints[j], j, kind, seen);
    return kind == MD_JERK ? md_lanes_max(share_of_jumps(problem, profile, block, j, seen), share)
                           : share;
}

MD_INLINE void note_peaks(struct md_peak of, md_lanes share, md_lanes s, struct md_peak *peak)
{
    for (int lane = 0; lane < MD_LANES; lane++)
        if (share[lane] > peak->share)
            *peak = (struct md_peak){share[lane], of.kind, of.joint, s[lane]};
}

/*
 * A limit that a stage only starts from, as when it brakes, counts for less than one that it keeps
 * to.
 */
MD_INLINE void note_nearest(const struct md_profile *profile, size_t block, struct md_peak of,
                            md_lanes share, struct measurements *seen, struct md_peak *nearest)
{
    bool of_joint = (int)of.kind < MD_JOINT_KINDS;
    struct range range = of_joint ? measured_range(seen->of[of.kind], of.joint)
                                  : measured_range(seen->tool, of.kind - MD_TOOL_SPEED);
    md_lanes steadiness =
        1 - (range.most - range.least) /
                (md_lanes_max(range.most, -range.least) * (of_joint ? 2.0 : 4.0) + 1e-300);
    for (int lane = 0; lane < MD_LANES; lane++)
        if (share[lane] * steadiness[lane] >= seen->nearness[lane]) {
            seen->nearness[lane] = share[lane] * steadiness[lane];
            nearest[md_block_stage(profile, block, lane)] =
                (struct md_peak){share[lane], of.kind, of.joint, seen->from[lane]};
        }
}

MD_INLINE md_lanes check_kind(const struct md_problem *problem, const struct md_profile *profile,
                              size_t block, enum md_limit kind, md_lanes worst,
                              struct measurements *seen, struct md_usage *usage)
{
    bool of_joints = (int)kind < MD_JOINT_KINDS;
    bool is_speed = kind == MD_VELOCITY || kind == MD_TOOL_SPEED || kind == MD_TOOL_ANGULAR_SPEED;
    bool may_skip = of_joints && !usage->nearest && !profile->push &&
                    !(kind == MD_TORQUE && seen->limits_move) && kind != MD_JERK;
    double caution = profile->push && !is_speed ? 1 + smooth_doubt : 1;
    for (size_t j = 0; j < (of_joints ? problem->arm->joint_count : 1); j++) {
        if (may_skip &&
            stays_under(seen->of[kind], j,
                        harmless_size(&problem->arm->joints[j], kind, usage->peaks[kind].share)))
            continue;
        md_lanes share = share_of(problem, profile, block, kind, j, seen) * caution;
        const struct md_peak of = {.kind = kind, .joint = j};
        if (md_any(share > usage->peaks[kind].share))
            note_peaks(of, share, seen->from, &usage->peaks[kind]);
        if (usage->nearest)
            note_nearest(profile, block, of, share, seen, usage->nearest);
        worst = md_lanes_max(worst, share);
    }
    return worst;
}

MD_KERNEL bool md_verify(const struct md_problem *problem, const struct md_profile *profile,
                         struct md_usage *usage)
{
    struct measurements seen;
    seen.cubics.piece = seen.doubt_node = 0;
    seen.cubics.whole = NULL;
    seen.limits_move = md_limits_depend_on_motion(problem);
    memset(seen.last_acceleration, 0, sizeof seen.last_acceleration);
    enum md_limit kinds[MD_LIMIT_KINDS];
    size_t kind_count = 0;
    for (enum md_limit kind = 0; kind < MD_LIMIT_KINDS; kind++) {
        usage->peaks[kind] = (struct md_peak){.kind = kind};
        kinds[kind_count] = kind;
        kind_count += md_has_limit(problem, kind);
    }
    bool holds = true;
    for (size_t block = 0; block < md_profile_blocks(profile); block++) {
        measure(problem, profile, block, &seen);
        md_lanes worst = seen.nearness = md_splat(0);
        for (size_t i = 0; i < kind_count; i++)
            worst = check_kind(problem, profile, block, kinds[i], worst, &seen, usage);
        holds = holds && !md_any(worst > 1);
        md_block_store(profile, block, worst, usage->shares);
    }
    return holds;
}
