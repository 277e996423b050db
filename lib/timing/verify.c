/* Each stage is measured at four evenly spaced times, and between them by the cubic through those.
 */
#include "timing/verify.h"

#include "arm/dynamics.h"

enum { TIMES = 4 };

struct measurements {
    md_lanes of[MD_LIMIT_KINDS][TIMES][MD_MAX_JOINTS];
    md_lanes doubt[TIMES][MD_MAX_JOINTS]; /* how far the torque may be from that */
    struct md_doubt_lanes along[MD_MAX_JOINTS];
    size_t piece, doubt_node; /* the place on the path */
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

MD_INLINE void measure(const struct md_problem *problem, const struct md_profile *profile,
                       size_t block, struct measurements *seen)
{
    const struct md_arm *arm = problem->arm;
    md_lanes s = md_block_load(profile, block, profile->s);
    md_lanes length = md_block_load(profile, block, profile->s + 1) - s;
    md_lanes x_from = md_block_load(profile, block, profile->x);
    md_lanes x_to = md_block_load(profile, block, profile->x + 1);
    md_lanes from = md_lanes_sqrt(x_from), to = md_lanes_sqrt(x_to);
    md_lanes push = (x_to - x_from) / (2 * length), length_per_speed = length / (from + to);
    struct md_curve_lanes cubics;
    struct md_curve_point at;
    md_curve_load(problem->curve, s, &seen->piece, &cubics);
    struct md_doubt_lanes *doubts = seen->along;
    if (problem->doubt)
        md_doubt_load(problem->doubt, arm->joint_count, s, s + length, &seen->doubt_node, doubts);
    for (int time = 0; time < TIMES; time++) {
        double share = time / (TIMES - 1.0);
        md_lanes speed = (1 - share) * from + share * to;
        md_lanes *velocity = seen->of[MD_VELOCITY][time];
        md_lanes *acceleration = seen->of[MD_ACCELERATION][time];
        md_lanes gone = share * (from + speed) * length_per_speed;
        md_curve_evaluate(&cubics, arm->joint_count, s, gone, &at);
        for (size_t j = 0; j < arm->joint_count; j++) {
            velocity[j] = at.slope[j] * speed;
            acceleration[j] = at.slope[j] * push + at.bend[j] * (speed * speed);
        }
        if (md_arm_limits_torque(arm))
            md_dynamics_torque(arm, at.q, velocity, acceleration, seen->of[MD_TORQUE][time]);
        for (size_t j = 0; problem->doubt && j < arm->joint_count; j++) {
            md_lanes tangent[MD_TERMS],
                deviation = md_doubt_deviation(&doubts[j], push, speed, tangent);
            seen->of[MD_TORQUE][time][j] +=
                doubts[j].residual + (gone / length - 0.5) * doubts[j].residual_change;
            seen->doubt[time][j] = problem->doubt->deviations * deviation +
                                   problem->doubt->reserve * arm->joints[j].torque;
        }
    }
}

MD_INLINE md_lanes share_of_limit(const struct md_joint *joint, size_t j, enum md_limit kind,
                                  const struct measurements *seen)
{
    const double limits[] = {joint->velocity, joint->acceleration, joint->torque};
    if (limits[kind] == 0)
        return md_splat(0);
    struct range range = cubic_range(seen->of[kind], j);
    if (kind == MD_TORQUE && joint->coulomb > 0) {
        struct range velocity = measured_range(seen->of[MD_VELOCITY], j);
        range.most += md_coulomb_most(md_splat(joint->coulomb), velocity.most);
        range.least -= md_coulomb_most(md_splat(joint->coulomb), -velocity.least);
    }
    return md_lanes_max(-range.least, range.most) * (1 / limits[kind]);
}

/* The torque with all its doubt, over the limit at the speed of that instant. */
MD_INLINE md_lanes share_of_moving_limit(const struct md_problem *problem, size_t j,
                                         const struct measurements *seen)
{
    const struct md_joint *joint = &problem->arm->joints[j];
    struct range velocity = measured_range(seen->of[MD_VELOCITY], j);
    md_lanes coulomb = problem->doubt ? seen->along[j].coulomb : md_splat(joint->coulomb);
    md_lanes up = md_coulomb_most(coulomb, velocity.most),
             down = md_coulomb_most(coulomb, -velocity.least);
    md_lanes shares[TIMES][MD_MAX_JOINTS]; /* the first two columns: upward, and downward */
    for (int time = 0; time < TIMES; time++) {
        md_lanes limit = md_splat(joint->torque), torque = seen->of[MD_TORQUE][time][j];
        md_lanes doubt = problem->doubt ? seen->doubt[time][j] : md_splat(0);
        for (int lane = 0; joint->curve.count && lane < MD_LANES; lane++)
            limit[lane] = md_torque_limit(joint, fabs(seen->of[MD_VELOCITY][time][j][lane]));
        shares[time][0] = (doubt + up + torque) / limit;
        shares[time][1] = (doubt + down - torque) / limit;
    }
    return md_lanes_max(cubic_range(shares, 0).most, cubic_range(shares, 1).most);
}

MD_KERNEL bool md_verify(const struct md_problem *problem, const struct md_profile *profile,
                         struct md_peak peaks[MD_LIMIT_KINDS], double *stage_shares)
{
    struct measurements seen;
    seen.piece = seen.doubt_node = 0;
    bool moving_limits = md_limits_depend_on_motion(problem);
    bool holds = true;
    for (int kind = 0; kind < MD_LIMIT_KINDS; kind++)
        peaks[kind] = (struct md_peak){0};
    for (size_t block = 0; block < md_profile_blocks(profile); block++) {
        measure(problem, profile, block, &seen);
        md_lanes worst = md_splat(0);
        for (int kind = 0; kind < MD_LIMIT_KINDS; kind++)
            for (size_t j = 0; j < problem->arm->joint_count; j++) {
                md_lanes share = kind == MD_TORQUE && moving_limits
                                     ? share_of_moving_limit(problem, j, &seen)
                                     : share_of_limit(&problem->arm->joints[j], j, kind, &seen);
                worst = md_lanes_max(worst, share);
                if (!md_any(share > peaks[kind].share))
                    continue;
                for (int lane = 0; lane < MD_LANES; lane++)
                    if (share[lane] > peaks[kind].share)
                        peaks[kind] = (struct md_peak){
                            share[lane], j, profile->s[md_block_stage(profile, block, lane)]};
            }
        holds = holds && !md_any(worst > 1);
        for (int lane = 0; lane < MD_LANES; lane++)
            stage_shares[md_block_stage(profile, block, lane)] = worst[lane];
    }
    return holds;
}
