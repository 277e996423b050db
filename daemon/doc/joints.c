#include "doc/joints.h"

#include "base/scalar.h"
#include "doc/moveit_limits.h"
#include "doc/names.h"
#include "json/write.h"

const double least_limit = 1e-6, no_limit = 1e9, most_position = 1e6;

/* A number that each joint has. */
struct quantity {
    const char *key;
    size_t offset;
};

static const struct quantity frictions[] = {{"viscous", offsetof(struct md_joint, viscous)},
                                            {"coulomb", offsetof(struct md_joint, coulomb)}};
static const struct quantity rotor = {"rotor_inertia", offsetof(struct md_joint, rotor)};

static double *value_of(const struct md_joint *joint, struct quantity quantity)
{
    return (double *)((const char *)joint + quantity.offset);
}

bool joint_names_read(struct field field, struct joint_list *joints)
{
    *joints = (struct joint_list){0};
    if (!read_array(field, 1, MD_MAX_JOINTS, &joints->count))
        return false;
    for (size_t j = 0; j < joints->count; j++) {
        if (!read_text(element(&field, j), LABEL_BYTES, &joints->names[j]))
            return false;
        if (find_word(joints->names[j], joints->names) < (int)j)
            return field_fail(field, MD_MALFORMED, "lists %s twice", joints->names[j]);
    }
    return true;
}

void bare_arm_of(const struct joint_list *joints, struct md_arm *arm)
{
    *arm = (struct md_arm){.joint_count = joints->count};
    for (size_t j = 0; j < joints->count; j++)
        arm->joints[j] =
            (struct md_joint){.name = joints->names[j], .lower = -INFINITY, .upper = INFINITY};
}

bool has_one_per_joint(struct field field, const struct md_arm *arm)
{
    return json_array_size(field.value) == arm->joint_count ||
           field_fail(field, MD_MALFORMED,
                      "has %zu elements, and must have one for each of the %zu joints",
                      json_array_size(field.value), arm->joint_count);
}

bool read_per_joint(struct field field, const struct md_arm *arm, double least, double most,
                    double *values)
{
    bool listed = json_is_array(field.value);
    if (listed && !has_one_per_joint(field, arm))
        return false;
    for (size_t j = 0; j < arm->joint_count; j++)
        if (!read_number(listed ? element(&field, j) : field, least, most, &values[j]))
            return md_fail_in(field.error, "joint %s", arm->joints[j].name);
    return true;
}

static bool read_quantity(const struct field *object, struct quantity quantity, struct md_arm *arm)
{
    double values[MD_MAX_JOINTS];
    for (size_t j = 0; j < arm->joint_count; j++)
        values[j] = *value_of(&arm->joints[j], quantity);
    bool read = read_per_joint(member(object, quantity.key), arm, 0, no_limit, values);
    for (size_t j = 0; j < arm->joint_count; j++)
        *value_of(&arm->joints[j], quantity) = values[j];
    return read;
}

/* A number for both directions, or a lower and an upper limit. */
static bool read_limit(struct field field, enum md_limit kind, struct md_joint *joint)
{
    double lower = 0, upper = 0;
    size_t count;
    if (!field.value || json_is_null(field.value))
        return true;
    if (!(json_is_array(field.value)
              ? read_array(field, 2, 2, &count) && require(element(&field, 0)) &&
                    require(element(&field, 1)) &&
                    read_number(element(&field, 0), -no_limit, -least_limit, &lower) &&
                    read_number(element(&field, 1), least_limit, no_limit, &upper)
              : read_number(field, least_limit, no_limit, &upper)))
        return md_fail_in(field.error, "joint %s", joint->name);
    joint->limits[kind] = md_max(-lower, upper);
    joint->lesser[kind] = -lower == upper ? 0 : -lower < upper ? lower : upper;
    return true;
}

static bool read_limits(struct field field, enum md_limit kind, struct md_arm *arm)
{
    bool listed = json_is_array(field.value), read = !listed || has_one_per_joint(field, arm);
    for (size_t j = 0; read && j < arm->joint_count; j++)
        read = read_limit(listed ? element(&field, j) : field, kind, &arm->joints[j]);
    return read;
}

/*
 * Pairs of a speed and a torque. Nothing is known beyond the last, so it bounds the velocity too.
 */
static bool read_curve(struct field field, struct md_joint *joint)
{
    struct md_torque_curve curve = {0};
    if (!read_array(field, 2, MD_MAX_CURVE_POINTS, &curve.count))
        return false;
    for (size_t i = 0; i < curve.count; i++) {
        struct md_vec2 point;
        if (!read_vec2(element(&field, i), no_limit, &point))
            return false;
        if (i ? point.x < curve.speed[i - 1] + least_limit || point.y > curve.torque[i - 1] ||
                    point.y < 0
              : point.x < 0 || point.y < least_limit)
            return field_fail(element(&field, i), MD_MALFORMED,
                              "must be a speed and a torque; speeds rise from 0 or more, and "
                              "torques fall toward 0");
        curve.speed[i] = point.x;
        curve.torque[i] = point.y;
    }
    double last = curve.speed[curve.count - 1];
    joint->curve = curve;
    joint->velocity = joint->velocity > 0 ? md_min(joint->velocity, last) : last;
    joint->torque = joint->torque > 0 ? md_min(joint->torque, curve.torque[0]) : curve.torque[0];
    return true;
}

/* A curve for each joint, or null for one that keeps what it has. */
static bool read_curves(struct field field, struct md_arm *arm)
{
    if (field.value && !has_one_per_joint(field, arm))
        return false;
    for (size_t j = 0; field.value && j < arm->joint_count; j++)
        if (!json_is_null(element(&field, j).value) &&
            !read_curve(element(&field, j), &arm->joints[j]))
            return false;
    return true;
}

/* A pair for each joint, or null for one that is free. */
static bool read_ranges(struct field field, struct md_arm *arm)
{
    if (field.value && !has_one_per_joint(field, arm))
        return false;
    for (size_t j = 0; field.value && j < arm->joint_count; j++) {
        struct field pair = element(&field, j);
        double range[] = {-INFINITY, INFINITY};
        if (!json_is_null(pair.value) && !read_numbers(pair, 2, 1e30, range))
            return false;
        if (range[0] > range[1])
            return field_fail(pair, MD_MALFORMED, "must give its lower limit first");
        arm->joints[j].lower = range[0];
        arm->joints[j].upper = range[1];
    }
    return true;
}

bool limits_read(struct field field, bool with_moveit_efforts, struct md_arm *arm)
{
    if (!field.value)
        return true;
    if (is_moveit_limits(&field))
        return moveit_limits_read(field, with_moveit_efforts, arm);
    if (!read_object(&field, WORDS("position", "velocity", "acceleration", "torque", "torque_curve",
                                   "jerk")))
        return false;
    for (enum md_limit kind = 0; (int)kind < MD_JOINT_KINDS; kind++)
        if (!read_limits(member(&field, md_limit_name(kind)), kind, arm))
            return false;
    return read_ranges(member(&field, "position"), arm) &&
           read_curves(member(&field, "torque_curve"), arm);
}

bool drives_read(const struct field *root, struct md_arm *arm)
{
    struct field friction = member(root, "friction");
    return read_quantity(root, rotor, arm) &&
           (!friction.value || (read_object(&friction, WORDS("viscous", "coulomb")) &&
                                read_quantity(&friction, frictions[0], arm) &&
                                read_quantity(&friction, frictions[1], arm)));
}

void joint_names_write(struct buffer *out, const char *key, const struct md_arm *arm)
{
    put_open(out, key, '[');
    for (size_t j = 0; j < arm->joint_count; j++)
        put_text(out, NULL, arm->joints[j].name);
    put_close(out, ']');
}

static void write_quantity(struct buffer *out, struct quantity quantity, const struct md_arm *arm)
{
    put_open(out, quantity.key, '[');
    for (size_t j = 0; j < arm->joint_count; j++)
        put_number(out, NULL, *value_of(&arm->joints[j], quantity));
    put_close(out, ']');
}

static void write_limits(struct buffer *out, enum md_limit kind, const struct md_arm *arm)
{
    put_open(out, md_limit_name(kind), '[');
    for (size_t j = 0; j < arm->joint_count; j++) {
        struct md_vec2 range = {-md_joint_limit(&arm->joints[j], kind, -1),
                                md_joint_limit(&arm->joints[j], kind, 1)};
        if (-range.x == range.y)
            put_number(out, NULL, range.y);
        else
            put_point(out, NULL, range);
    }
    put_close(out, ']');
}

static void write_curves(struct buffer *out, const struct md_arm *arm)
{
    if (!md_arm_has_curves(arm))
        return;
    put_open(out, "torque_curve", '[');
    for (const struct md_joint *joint = arm->joints; joint < arm->joints + arm->joint_count;
         joint++) {
        if (!joint->curve.count) {
            put_raw(out, NULL, "null");
            continue;
        }
        put_open(out, NULL, '[');
        for (size_t i = 0; i < joint->curve.count; i++)
            put_point(out, NULL, (struct md_vec2){joint->curve.speed[i], joint->curve.torque[i]});
        put_close(out, ']');
    }
    put_close(out, ']');
}

void limits_write(struct buffer *out, const char *key, const struct md_arm *arm)
{
    put_open(out, key, '{');
    put_open(out, "position", '[');
    for (size_t j = 0; j < arm->joint_count; j++)
        if (isfinite(arm->joints[j].lower) || isfinite(arm->joints[j].upper))
            put_point(out, NULL,
                      (struct md_vec2){md_max(arm->joints[j].lower, -1e30),
                                       md_min(arm->joints[j].upper, 1e30)});
        else
            put_raw(out, NULL, "null");
    put_close(out, ']');
    for (enum md_limit kind = 0; (int)kind < MD_JOINT_KINDS; kind++)
        if (arm->joints[0].limits[kind] > 0)
            write_limits(out, kind, arm);
    write_curves(out, arm);
    put_close(out, '}');
}

void drives_write(struct buffer *out, const struct md_arm *arm)
{
    put_open(out, "friction", '{');
    for (size_t i = 0; i < MD_COUNT(frictions); i++)
        write_quantity(out, frictions[i], arm);
    put_close(out, '}');
    write_quantity(out, rotor, arm);
}

void limits_digest(struct digest *digest, const struct md_arm *arm)
{
    for (size_t j = 0; j < arm->joint_count; j++) {
        const struct md_joint *joint = &arm->joints[j];
        digest_text(digest, joint->name);
        digest_numbers(digest, (double[]){joint->lower, joint->upper, joint->continuous}, 3);
        digest_numbers(digest, joint->limits, MD_JOINT_KINDS);
        digest_numbers(digest, joint->lesser, MD_JOINT_KINDS);
        digest_numbers(digest, joint->curve.speed, joint->curve.count);
        digest_numbers(digest, joint->curve.torque, joint->curve.count);
    }
}
