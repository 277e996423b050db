#include "doc/moveit_limits.h"

#include "json/yaml.h"

enum { MOST_WRAPPERS = 4 };

/* ROS 2 parameter files wrap it in a node, ros__parameters and robot_description_planning. */
static struct field find_joint_limits(const struct field *field)
{
    struct field found = member(field, "joint_limits");
    json_t *wrapper = field->value;
    for (int depth = 0; depth < MOST_WRAPPERS && !found.value && json_object_size(wrapper);
         depth++) {
        json_t *planning = json_object_get(wrapper, "robot_description_planning");
        wrapper = planning ? planning : json_object_iter_value(json_object_iter(wrapper));
        found.value = json_object_get(wrapper, "joint_limits");
    }
    return found;
}

bool is_moveit_limits(const struct field *field)
{
    return json_is_string(field->value) || find_joint_limits(field).value;
}

/* With no flag beside it, a number counts: a limit that was written must not vanish. */
static bool read_flagged(const struct field *joint, const char *flag, const char *key, double least,
                         double most, double *value)
{
    bool counts = member(joint, key).value;
    return read_bool(member(joint, flag), &counts) &&
           (!counts || read_number(member(joint, key), least, most, value)) &&
           (!counts || *value != 0 || least <= 0 || require(member(joint, key)));
}

static bool read_joint(const struct field *field, bool with_torque, struct md_joint *joint)
{
    double jerk = 0, braking = 0;
    if (field->value && !json_is_object(field->value))
        return field_fail(*field, MD_MALFORMED, "must be a mapping of limits");
    if (!read_flagged(field, "has_velocity_limits", "max_velocity", least_limit, no_limit,
                      &joint->velocity) ||
        !read_flagged(field, "has_acceleration_limits", "max_acceleration", least_limit, no_limit,
                      &joint->acceleration) ||
        !read_flagged(field, "has_deceleration_limits", "max_deceleration", -no_limit, no_limit,
                      &braking) ||
        !read_flagged(field, "has_position_limits", "min_position", -1e30, 1e30, &joint->lower) ||
        !read_flagged(field, "has_position_limits", "max_position", -1e30, 1e30, &joint->upper) ||
        !read_flagged(field, "has_jerk_limits", "max_jerk", 0, INFINITY, &jerk) ||
        (with_torque && !read_flagged(field, "has_effort_limits", "max_effort", least_limit,
                                      no_limit, &joint->torque)) ||
        !read_bool(member(field, "angle_wraparound"), &joint->continuous))
        return false;
    if (braking != 0)
        joint->acceleration = md_clamp(fabs(braking), least_limit,
                                       joint->acceleration > 0 ? joint->acceleration : no_limit);
    joint->jerk = jerk > 0 ? md_clamp(jerk, least_limit, no_limit) : joint->jerk;
    return true;
}

static bool read_joints(struct field joints, bool with_torque, struct md_arm *arm)
{
    bool accelerations = false, jerks = false;
    if (!require(joints))
        return false;
    for (size_t j = 0; j < arm->joint_count; j++) {
        struct field joint = member(&joints, arm->joints[j].name);
        if (!read_joint(&joint, with_torque, &arm->joints[j]))
            return false;
        accelerations = accelerations || arm->joints[j].acceleration > 0;
        jerks = jerks || arm->joints[j].jerk > 0;
    }
    /* Only a joint that the file lists is free of a limit: any other may be a misspelling. */
    for (size_t j = 0; j < arm->joint_count; j++) {
        struct md_joint *joint = &arm->joints[j];
        bool lacks = joint->velocity == 0 || (accelerations && joint->acceleration == 0) ||
                     (jerks && joint->jerk == 0);
        if (lacks && !member(&joints, joint->name).value)
            return field_fail(joints, MD_IMPOSSIBLE, "lacks joint %s", joint->name);
        joint->velocity = joint->velocity > 0 ? joint->velocity : no_limit;
        joint->acceleration =
            joint->acceleration > 0 || !accelerations ? joint->acceleration : no_limit;
        joint->jerk = joint->jerk > 0 || !jerks ? joint->jerk : no_limit;
    }
    for (size_t j = 0; j < arm->joint_count; j++)
        if (member(&joints, arm->joints[j].name).value)
            return true;
    return field_fail(joints, MD_IMPOSSIBLE, "has none of the joints, such as %s",
                      arm->joints[0].name);
}

bool moveit_limits_read(struct field field, bool with_torque, struct md_arm *arm)
{
    if (!json_is_string(field.value))
        return read_joints(find_joint_limits(&field), with_torque, arm);
    struct field root;
    return (json_or_yaml_parse(json_string_value(field.value), field.arena, field.error, &root) &&
            read_joints(find_joint_limits(&root), with_torque, arm)) ||
           md_fail_in(field.error, "limits");
}
