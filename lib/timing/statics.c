#include "timing/statics.h"

#include "arm/dynamics.h"
#include "base/scalar.h"

/* A load this near to its limit leaves too little torque to move with. */
static const double usable_share = 0.999;

struct load {
    double share, torque, limit, s;
    size_t joint;
};

static void hold(const struct md_arm *arm, const struct md_curve *curve, double s, double *torque,
                 double *slope)
{
    size_t piece = md_find_interval(curve->breaks, curve->piece_count, s);
    double q[MD_MAX_JOINTS], rest[MD_MAX_JOINTS] = {0};
    for (size_t j = 0; j < arm->joint_count; j++) {
        const double *c = md_curve_piece(curve, piece)[j].c;
        q[j] = MD_CUBIC_VALUE(c, s - curve->breaks[piece]);
        slope[j] = MD_CUBIC_SLOPE(c, s - curve->breaks[piece]);
    }
    md_dynamics_predict(arm, q, rest, rest, torque);
}

void md_holding_torque(const struct md_arm *arm, const struct md_curve *curve, double s,
                       double *torque)
{
    double slope[MD_MAX_JOINTS];
    hold(arm, curve, s, torque, slope);
}

static struct load worst_load(const struct md_problem *problem, double s, bool crawling)
{
    double torque[MD_MAX_JOINTS], slope[MD_MAX_JOINTS];
    struct load worst = {0};
    hold(problem->arm, problem->curve, s, torque, slope);
    for (size_t j = 0; j < problem->arm->joint_count; j++) {
        const struct md_joint *joint = &problem->arm->joints[j];
        double friction = crawling && slope[j] != 0 ? copysign(joint->coulomb, slope[j]) : 0;
        const double needs[] = {torque[j], torque[j] + friction};
        for (size_t i = 0; i < MD_COUNT(needs); i++) {
            double limit = md_joint_limit(joint, MD_TORQUE, needs[i]);
            if (fabs(needs[i]) / limit > worst.share)
                worst = (struct load){fabs(needs[i]) / limit, fabs(needs[i]), limit, s, j};
        }
    }
    return worst;
}

static bool refuse(const struct md_problem *problem, struct load load, const char *purpose,
                   struct md_error *error)
{
    const struct md_joint *joint = &problem->arm->joints[load.joint];
    return md_fail(error, MD_IMPOSSIBLE,
                   "joint %s needs %.5g %s %s %s, and its torque limit is %.5g; change the path "
                   "there, lighten the arm, or correct limits.torque",
                   joint->name, load.torque, md_torque_unit(joint), purpose,
                   md_curve_place(problem->curve, load.s).text, load.limit);
}

bool md_statics_check_ends(const struct md_problem *problem, struct md_error *error)
{
    for (int end = 0; end <= 1 && md_arm_limits_torque(problem->arm); end++) {
        struct load load = worst_load(problem, end, false);
        if (load.share > 1 && !problem->demands.velocity[end])
            return refuse(problem, load, "to hold the arm against gravity", error);
    }
    return true;
}

bool md_statics_check_crawl(const struct md_problem *problem, const struct md_profile *grid,
                            double s, struct md_error *error)
{
    struct load nearest = {.s = INFINITY}, stretch = {0};
    for (size_t node = 0; node <= grid->stages && md_arm_limits_torque(problem->arm); node++) {
        struct load load = worst_load(problem, grid->s[node], true);
        bool over = load.share > usable_share;
        if (over && load.share > stretch.share)
            stretch = load;
        if (over && node < grid->stages)
            continue;
        if (stretch.share > 0 && fabs(stretch.s - s) < fabs(nearest.s - s))
            nearest = stretch;
        stretch = (struct load){0};
    }
    return nearest.share == 0 ||
           refuse(problem, nearest, "against gravity and friction alone", error);
}
