/* An arm's limits, and whether they are enough to plan with. */
#include "arm/arm.h"

#include "base/scalar.h"

const char *md_limit_name(enum md_limit limit)
{
    static const char *const names[MD_LIMIT_KINDS] = {
        "velocity",   "acceleration",       "torque",           "jerk",
        "tool_speed", "tool_angular_speed", "tool_acceleration"};
    return names[limit];
}

double md_torque_limit(const struct md_joint *joint, double speed, double direction)
{
    const struct md_torque_curve *curve = &joint->curve;
    double most = md_joint_limit(joint, MD_TORQUE, direction);
    if (!curve->count)
        return most;
    size_t i = md_find_interval(curve->speed, curve->count, speed);
    double torque = curve->torque[i];
    if (i + 1 < curve->count && speed > curve->speed[i])
        torque += (curve->torque[i + 1] - torque) * (speed - curve->speed[i]) /
                  (curve->speed[i + 1] - curve->speed[i]);
    return md_min(torque, most);
}

static bool moves_mass(const struct md_arm *arm, size_t joint)
{
    for (size_t i = 0; i < arm->body_count; i++)
        if (arm->bodies[i].mass != 0)
            for (int body = (int)i; body >= 0; body = arm->bodies[body].parent)
                if (arm->bodies[body].joint == joint)
                    return true;
    return arm->joints[joint].rotor > 0;
}

bool md_arm_check_limits(const struct md_arm *arm, struct md_error *error)
{
    if (arm->joint_count < 1 || arm->joint_count > MD_MAX_JOINTS)
        return md_fail(error, MD_MALFORMED, "an arm has from 1 to %d joints", MD_MAX_JOINTS);
    bool acceleration = md_arm_limits_acceleration(arm), torque = md_arm_limits_torque(arm);
    for (size_t j = 0; j < arm->joint_count; j++) {
        const struct md_joint *joint = &arm->joints[j];
        if (!(joint->velocity > 0))
            return md_fail(error, MD_IMPOSSIBLE,
                           "joint %s has a zero or missing velocity limit; give limits.velocity",
                           joint->name);
        if (!(joint->lower <= joint->upper))
            return md_fail(error, MD_IMPOSSIBLE,
                           "joint %s has its lower position limit (%g) above its upper one (%g); "
                           "give limits.position",
                           joint->name, joint->lower, joint->upper);
        if ((joint->acceleration > 0) != acceleration || (joint->torque > 0) != torque ||
            (joint->jerk > 0) != md_arm_limits_jerk(arm))
            return md_fail(error, MD_IMPOSSIBLE,
                           "joints %s and %s must have the same kinds of limit",
                           arm->joints[0].name, joint->name);
        if (!acceleration && !torque)
            return md_fail(error, MD_IMPOSSIBLE,
                           "with no torque limits, nothing bounds the acceleration of joint %s; "
                           "give limits.acceleration",
                           joint->name);
        if (!acceleration && !moves_mass(arm, j))
            return md_fail(error, MD_IMPOSSIBLE,
                           "joint %s moves no mass, so its torque limit bounds nothing; give "
                           "limits.acceleration, or add <inertial> elements to the URDF",
                           joint->name);
    }
    if (torque && !arm->guessed && !moves_mass(arm, 0))
        return md_fail(error, MD_IMPOSSIBLE,
                       "joint %s moves no mass, so its torque cannot be held to a limit; add "
                       "<inertial> elements to the URDF, or set dynamics to \"learn\" or \"none\"",
                       arm->joints[0].name);
    return true;
}
