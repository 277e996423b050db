#include "timing/waypoints.h"

#include "arm/dynamics.h"
#include "base/scalar.h"

/* Generous, since it takes the inertia at the start of a step for that of all of it. */
static md_lanes most_push(const struct md_arm *arm, const md_lanes *q, const md_lanes *step)
{
    const double short_step = 0.05, allowance = 4;
    md_lanes a[MD_MAX_JOINTS], b[MD_MAX_JOINTS], c[MD_MAX_JOINTS], straight[MD_MAX_JOINTS] = {0};
    md_lanes push = md_splat(INFINITY), longest = md_splat(0);
    md_dynamics_on_path(arm, q, step, straight, a, b, c);
    for (size_t j = 0; j < arm->joint_count; j++) {
        const struct md_joint *joint = &arm->joints[j];
        md_lanes most =
            joint->torque + joint->coulomb + joint->viscous * joint->velocity + md_lanes_abs(c[j]);
        push = md_lanes_min(allowance * most / md_lanes_abs(a[j]), push);
        longest = md_lanes_max(longest, md_lanes_abs(step[j]));
    }
    return md_select(longest < short_step, push, md_splat(INFINITY));
}

/* Stopping at each waypoint takes at least this long. It stops adding at `enough`. */
static double least_stopping_time(const struct md_arm *arm, const struct md_path *path,
                                  double enough)
{
    double total = 0;
    for (size_t first = 0; first + 1 < path->waypoint_count && total < enough; first += MD_LANES) {
        md_lanes q[MD_MAX_JOINTS] = {0}, step[MD_MAX_JOINTS] = {0};
        for (size_t lane = 0, i = first; lane < MD_LANES && i + 1 < path->waypoint_count;
             lane++, i++)
            for (size_t j = 0; j < arm->joint_count; j++) {
                q[j][lane] = md_waypoint(path, i)[j];
                step[j][lane] =
                    md_joint_step(&arm->joints[j], q[j][lane], md_waypoint(path, i + 1)[j]);
            }
        md_lanes pushes = md_arm_limits_torque(arm) ? most_push(arm, q, step) : md_splat(INFINITY);
        for (int lane = 0; lane < MD_LANES; lane++) {
            double per_jerk = 0, cruise = 0,
                   ramp = 1 / pushes[lane]; /* 1 / speed and 1 / acceleration, in steps */
            for (size_t j = 0; j < arm->joint_count; j++) {
                cruise = md_max(cruise, fabs(step[j][lane]) / arm->joints[j].velocity);
                if (md_arm_limits_acceleration(arm))
                    ramp = md_max(ramp, fabs(step[j][lane]) / arm->joints[j].acceleration);
                if (md_arm_limits_jerk(arm))
                    per_jerk = md_max(per_jerk, fabs(step[j][lane]) / arm->joints[j].jerk);
            }
            double time = cruise * cruise > ramp ? cruise + ramp / cruise : 2 * sqrt(ramp);
            total += per_jerk > 0 ? md_max(time, cbrt(32 * per_jerk)) : time;
        }
    }
    return total;
}

/* `problem` has `curve`, which this fits. */
static bool plan_fastest(struct md_problem problem, const struct md_path *path,
                         struct md_arena *arena, struct md_curve *curve, struct md_plan *plan,
                         struct md_error *error)
{
    const struct md_arm *arm = problem.arm;
    double pace = problem.pace;
    if (!md_arm_check_limits(arm, error) || !md_fit(path, arm, arena, curve, error))
        return false;
    bool planned = md_plan(&problem, arena, plan, error);
    if (!md_path_may_stop(path))
        return planned;
    double duration = planned ? md_profile_duration(&plan->profile) : INFINITY;
    if (planned ? !md_has_moving_end(&path->demands) &&
                      duration * pace <= least_stopping_time(arm, path, duration * pace)
                : error->status != MD_IMPOSSIBLE)
        return planned;

    struct md_path exact = *path;
    struct md_curve legs;
    struct md_plan stopping;
    struct md_error ignored; /* the first failure is of the path that was asked for */
    exact.tolerance = 0;
    problem.curve = &legs;
    if (!md_fit(&exact, arm, arena, &legs, &ignored) ||
        !md_plan(&problem, arena, &stopping, &ignored) ||
        md_profile_duration(&stopping.profile) >= duration)
        return planned;
    *curve = legs;
    *plan = stopping;
    error->status = MD_OK;
    return true;
}

bool md_plan_waypoints(const struct md_arm *arm, const struct md_path *path, double pace,
                       struct md_arena *arena, struct md_curve *curve, struct md_plan *plan,
                       struct md_error *error)
{
    const struct md_problem problem = {
        .arm = arm, .curve = curve, .pace = pace, .demands = path->demands};
    struct md_problem fastest = problem;
    bool in_two =
        path->demands.duration > 0 && md_path_may_stop(path); /* the curve is chosen first */
    fastest.demands.duration = in_two ? 0 : path->demands.duration;
    return plan_fastest(fastest, path, arena, curve, plan, error) &&
           (!in_two || md_plan(&problem, arena, plan, error));
}
