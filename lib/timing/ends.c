#include "timing/ends.h"

#include "base/scalar.h"

#include <math.h>
#include <stdio.h>

struct md_end md_end_of(const struct md_problem *problem, int which)
{
    const struct md_curve *curve = problem->curve;
    const double *velocity = problem->demands.velocity[which];
    struct md_end end = {.moves = velocity};
    if (!velocity)
        return end;
    size_t piece = which == MD_END ? curve->piece_count - 1 : 0;
    double t = which - curve->breaks[piece], squared = 0, along = 0, bend = 0, across = 0;
    for (size_t j = 0; j < curve->joint_count; j++) {
        const double *c = md_curve_piece(curve, piece)[j].c;
        double slope = end.tangent[j] = MD_CUBIC_SLOPE(c, t);
        squared += slope * slope;
        along += slope * velocity[j];
        bend += slope * MD_CUBIC_BEND(c, t);
    }
    double speed = squared > 0 ? along / squared : 0;
    for (size_t j = 0; j < curve->joint_count; j++)
        across = hypot(across, velocity[j] - speed * end.tangent[j]);
    end.angle = atan2(across, speed * sqrt(squared));
    end.is_off_tangent = end.angle > md_end_tolerance;
    end.x = end.is_off_tangent ? INFINITY : pow(speed / problem->pace, 2);
    end.push_per_x = squared > 0 ? -bend / squared : 0;
    return end;
}

const char *md_end_name(int which)
{
    return which == MD_START ? "start_velocity" : "end_velocity";
}

struct list {
    char text[400];
};

static struct list list_velocity(const struct md_problem *problem, const struct md_end *end,
                                 double speed)
{
    struct list list = {""};
    size_t size = 0, joints = problem->curve->joint_count;
    for (size_t j = 0; j < joints && size < sizeof list.text; j++)
        size += (size_t)snprintf(list.text + size, sizeof list.text - size, "%s%.*g", j ? ", " : "",
                                 joints > 16 ? 4 : 6, end->tangent[j] * speed + 0.0);
    return list;
}

bool md_refuse_end(const struct md_problem *problem, int which, double lowest, double highest,
                   struct md_error *error)
{
    /* The next request will be timed on other grids. */
    const double caution = md_arm_limits_jerk(problem->arm) ? 0.02 : 0.005;
    struct md_end end = md_end_of(problem, which);
    char cause[64];
    if (end.is_off_tangent)
        snprintf(cause, sizeof cause, "is %.3g degrees off the path's tangent",
                 end.angle * 180 / M_PI);
    else
        snprintf(cause, sizeof cause, "is too fast to %s within the limits",
                 which == MD_END                     ? "reach"
                 : problem->demands.velocity[MD_END] ? "slow down"
                                                     : "stop");
    double share = highest > 0 ? md_min(sqrt(lowest / highest) * (1 + 2 * caution), 1) : 0;
    return md_fail(
        error, MD_IMPOSSIBLE, "%s %s%s; give from %.3g to 1 times [%s]", md_end_name(which), cause,
        problem->pace < 1 ? ", and the plan is a slow probe" : "", share,
        list_velocity(problem, &end, sqrt(highest) * problem->pace * (1 - caution)).text);
}
