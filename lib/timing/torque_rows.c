/* The rows that hold torque limits. What is not linear in x is linearised about the guess. */
#include "timing/rows.h"

#include "arm/dynamics.h"
#include "base/dense.h"
#include "base/scalar.h"

/* A tangent lies under the deviation, so the rows allow for more than verification does. */
static const double extra_doubt = 1.03;
/*
 * Times its doubt, from which a joint's share of s'' is sure: near the apex of the doubt, and
 * elsewhere.
 */
static const double sure_share = 4, least_sure_share = 1.5;
static const double near_apex = 0.15; /* of the limit */
static const double speed_window =
    0.01; /* the share by which a joint may leave its guessed speed */

enum { LOWER, UPPER };

/* sides[LOWER] <= a s'' + b x + drag ds/dt + c <= sides[UPPER], for one joint. */
struct limit {
    md_lanes a[MD_ROWS_PER_LIMIT], b[MD_ROWS_PER_LIMIT], drag[MD_ROWS_PER_LIMIT],
        c[MD_ROWS_PER_LIMIT];
    md_lanes sides[2];
    md_lanes fall[2]; /* each side closes in by this times the joint's speed */
    md_lanes spare;   /* the torque that gravity and friction leave */
};

/* Adds drag * sqrt(x) to b x + c, as its tangent at the guess. */
MD_INLINE void add_drag_tangent(md_lanes drag, md_lanes speed, md_lanes *b, md_lanes *c)
{
    *b += md_select(speed > 0, drag / (2 * speed), md_splat(0));
    *c += drag * speed / 2;
}

/* With no guess: the line through rest and the top speed, which never forbids a slow motion. */
MD_INLINE void add_drag_chord(md_lanes drag, md_lanes spare_torque, md_lanes cap, md_lanes *b)
{
    md_lanes top = md_lanes_min(spare_torque / md_lanes_abs(drag), md_lanes_sqrt(cap));
    *b += md_select(top > 0, drag / top, md_splat(0));
}

/* A joint that moves is resisted in full, even where the guess of the path speed is zero. */
MD_INLINE md_lanes coulomb_most(md_lanes coulomb, md_lanes slope, md_lanes speed)
{
    return md_coulomb_most(coulomb, md_select(slope > 0, slope, slope * speed));
}

/* Friction may take any value that the joint's range of velocities on the stage gives it. */
MD_INLINE void allow_for_coulomb(md_lanes coulomb, size_t j, md_lanes spare_torque,
                                 struct block *block, md_lanes *low, md_lanes *high)
{
    const double trust = 0.8; /* friction's help grows with speed: count on less than the guess */
    md_lanes start = block->at[START].slope[j], end = block->at[END].slope[j];
    md_lanes control = middle_slope_control(block, j);
    md_lanes least = md_lanes_min(md_lanes_min(start, end), control);
    md_lanes most = md_lanes_max(md_lanes_max(start, end), control);
    md_lanes slowest = trust * md_lanes_min(block->speed[START], block->speed[END]);
    md_lanes fastest = trust * md_lanes_max(block->speed[START], block->speed[END]);
    md_lanes up = coulomb_most(coulomb, most, slowest);
    md_lanes down = coulomb_most(coulomb, -least, slowest);
    *high -= up;
    *low += down;

    md_lanes waste = md_lanes_max(up - coulomb_most(coulomb, least, fastest),
                                  down - coulomb_most(coulomb, -most, fastest));
    md_lanes spare = md_lanes_max(spare_torque, coulomb);
    block->given_up = md_lanes_max(waste / (2 * spare), block->given_up);
}

/*
 * The chord of a motor's curve over a range of speeds, lowered until it lies under the curve there.
 */
static struct md_line line_under_curve(const struct md_joint *joint, double direction,
                                       double slowest, double fastest)
{
    double first = md_torque_limit(joint, slowest, direction);
    double slope = fastest > slowest
                       ? (md_torque_limit(joint, fastest, direction) - first) / (fastest - slowest)
                       : 0;
    struct md_line line = {slope, first - slope * slowest};
    for (size_t i = 0; i < joint->curve.count; i++) {
        double speed = md_clamp(joint->curve.speed[i], slowest, fastest);
        line.offset = md_min(line.offset, md_torque_limit(joint, speed, direction) - slope * speed);
    }
    return line;
}

/*
 * Gives the limit at rest, and sets how it falls, for the speeds that each stage is likely to see.
 */
MD_INLINE md_lanes follow_curve(const struct md_joint *joint, size_t j, double direction,
                                bool guessed, struct block *block, md_lanes *fall)
{
    md_lanes at_rest;
    for (int lane = 0; lane < MD_LANES; lane++) {
        double slowest = joint->velocity, fastest = 0, speeds[MD_ROWS_PER_LIMIT];
        for (int p = START; p <= END; p++) {
            speeds[p] =
                md_min(fabs(block->at[p].slope[j][lane]) * block->speed[p][lane], joint->velocity);
            slowest = md_min(slowest, speeds[p] * (1 - speed_window));
            fastest = md_max(fastest, speeds[p] * (1 + speed_window));
        }
        struct md_line line =
            line_under_curve(joint, direction, slowest,
                             guessed ? md_min(fastest, joint->velocity) : joint->velocity);
        at_rest[lane] = line.offset;
        (*fall)[lane] = -line.slope;
        double lost = md_torque_limit(joint, speeds[MIDDLE], direction) -
                      (line.offset + line.slope * speeds[MIDDLE]);
        block->given_up[lane] = md_max(block->given_up[lane], lost / (2 * joint->torque));
    }
    return at_rest;
}

/* Takes the limit's a, b and c for the arm's model, and makes the rest. */
MD_INLINE void finish_limit(const struct md_problem *problem, size_t j, bool guessed,
                            const struct md_doubt_lanes *doubt, struct block *block,
                            struct limit *limit)
{
    const struct md_joint *joint = &problem->arm->joints[j];
    for (int p = START; p <= END; p++) {
        limit->drag[p] = joint->viscous * block->at[p].slope[j];
        if (problem->doubt)
            limit->c[p] += doubt->residual + (p - MIDDLE) * 0.5 * doubt->residual_change;
    }
    md_lanes coulomb = problem->doubt ? doubt->coulomb : md_splat(joint->coulomb);
    limit->spare = joint->torque - coulomb - md_lanes_abs(limit->c[MIDDLE]);
    double kept = torque_margin + block->margin + (problem->doubt ? problem->doubt->reserve : 0);
    for (int side = LOWER; side <= UPPER; side++) {
        double direction = side == UPPER ? 1 : -1,
               at_rest = md_joint_limit(joint, MD_TORQUE, direction);
        limit->fall[side] = md_splat(0);
        md_lanes most = joint->curve.count
                            ? follow_curve(joint, j, direction, guessed, block, &limit->fall[side])
                            : md_splat(at_rest);
        limit->sides[side] = direction * (most - at_rest * kept);
    }
    if (md_any(coulomb > 0))
        allow_for_coulomb(coulomb, j, limit->spare, block, &limit->sides[LOWER],
                          &limit->sides[UPPER]);
}

MD_INLINE void add_with_drag(struct limit *limit, bool guessed, struct block *block)
{
    for (int p = START; p <= END; p++) {
        if (!md_any(limit->drag[p] != 0))
            continue;
        if (guessed)
            add_drag_tangent(limit->drag[p], block->speed[p], &limit->b[p], &limit->c[p]);
        else
            add_drag_chord(limit->drag[p], limit->spare, block->limit_curve[p], &limit->b[p]);
    }
    add_limit(block, limit->a, limit->b, limit->c, limit->sides[LOWER], limit->sides[UPPER]);
}

/* The torque at the stage's middle and its guessed speed, with no s''. */
MD_INLINE md_lanes coasting_torque(const struct limit *limit, md_lanes speed)
{
    return (limit->b[MIDDLE] * speed + limit->drag[MIDDLE]) * speed + limit->c[MIDDLE];
}

/* One side of a limit, turned to be an upper one. */
MD_INLINE struct limit side_of(const struct limit *limit, md_mask upper, size_t j,
                               const struct block *block)
{
    md_lanes sign = md_select(upper, md_splat(1), md_splat(-1));
    md_lanes fall = md_select(upper, limit->fall[UPPER], limit->fall[LOWER]);
    struct limit side = *limit;
    for (int p = START; p <= END; p++) {
        side.a[p] *= sign;
        side.b[p] *= sign;
        side.c[p] *= sign;
        side.drag[p] = sign * side.drag[p] + fall * md_lanes_abs(block->at[p].slope[j]);
    }
    side.sides[UPPER] = md_select(upper, limit->sides[UPPER], -limit->sides[LOWER]);
    side.sides[LOWER] = md_splat(-INFINITY);
    return side;
}

/*
 * The side that bounds s'' in a direction, with its doubt, which is taken by its tangent where the
 * side is met. Tangents would not settle where the joint's share of s'' is itself in doubt. There
 * the doubt is bounded by a V about its least value, and a side that is met near that apex gets
 * both arms.
 */
MD_INLINE struct limit doubtful_side(const struct limit *limit, const struct md_doubt_lanes *doubt,
                                     double deviations, double direction, size_t j,
                                     const struct block *block)
{
    const md_lanes *covariance = doubt->covariance, speed = block->speed[MIDDLE],
                   a = limit->a[MIDDLE];
    md_lanes steepest = md_lanes_sqrt(covariance[0]), spread = deviations * steepest,
             tangent[MD_TERMS], vee[MD_TERMS];
    md_lanes apex =
        -((covariance[1] * speed + covariance[3]) * speed + covariance[6]) / covariance[0];
    md_lanes joint_speed = md_lanes_abs(block->at[MIDDLE].slope[j]) * speed;
    md_lanes upper = limit->sides[UPPER] - limit->fall[UPPER] * joint_speed;
    md_lanes half = (upper - limit->sides[LOWER] - limit->fall[LOWER] * joint_speed) / 2;
    md_lanes off_centre = a * apex + coasting_torque(limit, speed) - (upper - half);
    md_lanes narrowed = half - deviations * md_doubt_deviation(doubt, apex, speed, vee),
             room = narrowed - md_lanes_abs(off_centre);
    md_mask near = md_lanes_abs(room) < near_apex * half;
    md_mask unsure = md_lanes_abs(a) <
                     md_select(near, md_splat(sure_share), md_splat(least_sure_share)) * spread;
    md_lanes met_first =
        md_select(near, off_centre, narrowed * a * direction + off_centre * spread);
    struct limit side =
        side_of(limit,
                md_select(unsure, met_first,
                          md_select(a < 0, md_splat(-direction), md_splat(direction))) > 0,
                j, block);

    room = side.sides[UPPER] - coasting_torque(&side, speed);
    md_doubt_deviation(doubt, room / side.a[MIDDLE], speed, tangent);
    room -= deviations *
            ((tangent[MD_BY_X] * speed + tangent[MD_BY_SPEED]) * speed + tangent[MD_BY_ONE]);
    md_doubt_deviation(doubt, room / (side.a[MIDDLE] + deviations * tangent[MD_BY_PUSH]), speed,
                       tangent);

    md_lanes *const terms[] = {
        [MD_BY_PUSH] = side.a, [MD_BY_X] = side.b, [MD_BY_SPEED] = side.drag, [MD_BY_ONE] = side.c};
    for (size_t k = 0; k < MD_TERMS; k++) {
        md_lanes factor =
            deviations *
            md_select(unsure, vee[k] + direction * covariance[md_packed(k)] / steepest, tangent[k]);
        for (int p = START; p <= END; p++)
            terms[k][p] += factor;
    }
    return side;
}

MD_INLINE void add_each_side(const struct md_problem *problem, const struct limit *limit,
                             const struct md_doubt_lanes *doubt, size_t j, bool guessed,
                             struct block *block)
{
    double deviations = problem->doubt ? problem->doubt->deviations * extra_doubt : 0;
    for (int direction = -1; direction <= 1; direction += 2) {
        struct limit side = deviations > 0
                                ? doubtful_side(limit, doubt, deviations, direction, j, block)
                                : side_of(limit, md_splat(direction) > 0, j, block);
        add_with_drag(&side, guessed, block);
    }
}

/* Each lane gets the one before it, and the first gets `before`. */
MD_INLINE md_lanes shifted(double before, md_lanes own)
{
    return (md_lanes){before, own[0], own[1], own[2]};
}

/* True if each stage starts where the one before ended, in slope and bend too. */
MD_INLINE bool is_continuous(size_t joints, const struct block *block)
{
    const double rounding = 1e-9;
    const struct md_curve_point *start = &block->at[START], *end = &block->at[END];
    md_mask jumps = block->from != shifted(block->last.s, block->to);
    for (size_t j = 0; j < joints; j++) {
        md_lanes size = rounding * (md_lanes_abs(start->slope[j]) + md_lanes_abs(start->bend[j]));
        jumps |= md_lanes_abs(start->slope[j] - shifted(block->last.slope[j], end->slope[j])) +
                     md_lanes_abs(start->bend[j] - shifted(block->last.bend[j], end->bend[j])) >
                 size;
    }
    return !md_any(jumps);
}

/* Most of a plan's time goes here, so a stage's start is taken from the end of the one before. */
MD_INLINE void find_dynamics(const struct md_arm *arm, struct block *block, struct limit *limits)
{
    bool continues = block->from[0] > 0 && is_continuous(arm->joint_count, block);
    struct last_end *last = &block->last;
    for (int p = continues ? MIDDLE : START; p <= END; p++) {
        md_lanes a[MD_MAX_JOINTS], b[MD_MAX_JOINTS], c[MD_MAX_JOINTS];
        md_dynamics_on_path(arm, block->at[p].q, block->at[p].slope, block->at[p].bend, a, b, c);
        for (size_t j = 0; j < arm->joint_count; j++) {
            limits[j].a[p] = a[j];
            limits[j].b[p] = b[j];
            limits[j].c[p] = c[j];
        }
    }
    last->s = block->to[MD_LANES - 1];
    for (size_t j = 0; j < arm->joint_count; j++) {
        md_lanes *const terms[] = {limits[j].a, limits[j].b, limits[j].c};
        for (size_t k = 0; k < MD_COUNT(terms); k++) {
            if (continues)
                terms[k][START] = shifted(last->terms[j][k], terms[k][END]);
            last->terms[j][k] = terms[k][END][MD_LANES - 1];
        }
        last->slope[j] = block->at[END].slope[j][MD_LANES - 1];
        last->bend[j] = block->at[END].bend[j][MD_LANES - 1];
    }
}

MD_KERNEL void md_add_torque_rows(const struct md_problem *problem, bool guessed,
                                  struct block *block)
{
    const struct md_arm *arm = problem->arm;
    struct limit limits[MD_MAX_JOINTS];
    struct md_doubt_lanes doubts[MD_MAX_JOINTS];
    find_dynamics(arm, block, limits);
    if (problem->doubt)
        md_doubt_load(problem->doubt, arm->joint_count, block->from, block->to,
                      &block->doubt_cursor, doubts);
    bool apart = md_limits_depend_on_motion(problem);
    for (size_t j = 0; j < arm->joint_count; j++) {
        finish_limit(problem, j, guessed, &doubts[j], block, &limits[j]);
        if (apart)
            add_each_side(problem, &limits[j], &doubts[j], j, guessed, block);
        else
            add_with_drag(&limits[j], guessed, block);
    }
}
