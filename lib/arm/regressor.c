#include "arm/regressor.h"

#include "arm/spatial.h"

#include <string.h>

static const int inertia_places[][2] = {{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}};

void md_get_parameters(const struct md_arm *arm, double *parameters)
{
    for (const struct md_body *body = arm->bodies; body < arm->bodies + arm->body_count; body++) {
        parameters[MD_MASS] = body->mass;
        memcpy(&parameters[MD_FIRST_MOMENT], body->first_moment, sizeof body->first_moment);
        for (int k = 0; k < 6; k++)
            parameters[MD_INERTIA + k] =
                body->inertia.m[inertia_places[k][0]][inertia_places[k][1]];
        parameters += MD_BODY_PARAMETERS;
    }
    for (const struct md_joint *joint = arm->joints; joint < arm->joints + arm->joint_count;
         joint++) {
        parameters[MD_ROTOR] = joint->rotor;
        parameters[MD_VISCOUS] = joint->viscous;
        parameters[MD_COULOMB] = joint->coulomb;
        parameters[MD_OFFSET] = joint->offset;
        parameters += MD_JOINT_PARAMETERS;
    }
}

bool md_set_parameters(struct md_arm *arm, const double *parameters, struct md_arena *arena,
                       struct md_error *error)
{
    struct md_body *bodies = md_arena_copy(arena, arm->bodies, arm->body_count * sizeof *bodies);
    if (!bodies)
        return md_fail_memory(error);
    arm->bodies = bodies;
    for (struct md_body *body = bodies; body < bodies + arm->body_count; body++) {
        body->mass = parameters[MD_MASS];
        memcpy(body->first_moment, &parameters[MD_FIRST_MOMENT], sizeof body->first_moment);
        for (int k = 0; k < 6; k++) {
            const int *at = inertia_places[k];
            body->inertia.m[at[0]][at[1]] = body->inertia.m[at[1]][at[0]] =
                parameters[MD_INERTIA + k];
        }
        parameters += MD_BODY_PARAMETERS;
    }
    for (struct md_joint *joint = arm->joints; joint < arm->joints + arm->joint_count; joint++) {
        joint->rotor = parameters[MD_ROTOR];
        joint->viscous = parameters[MD_VISCOUS];
        joint->coulomb = parameters[MD_COULOMB];
        joint->offset = parameters[MD_OFFSET];
        parameters += MD_JOINT_PARAMETERS;
    }
    return true;
}

static bool has_bit(uint64_t bits, int index)
{
    return index >= 0 && (bits >> index & 1);
}

bool md_rows_of(const struct md_arm *arm, struct md_arena *arena, struct md_rows *rows,
                struct md_error *error)
{
    *rows = (struct md_rows){.parameter =
                                 MD_NEW(arena, size_t, arm->joint_count * md_parameter_count(arm))};
    if (!rows->parameter)
        return md_fail_memory(error);
    for (size_t j = 0, count = 0; j < arm->joint_count; rows->start[++j] = count) {
        for (size_t i = 0; i < arm->body_count; i++) {
            if (arm->bodies[i].joint != j && !has_bit(rows->moved[j], arm->bodies[i].parent))
                continue;
            rows->moved[j] |= (uint64_t)1 << i;
            for (size_t k = 0; k < MD_BODY_PARAMETERS; k++)
                rows->parameter[count++] = MD_BODY_PARAMETERS * i + k;
        }
        for (int k = 0; k < MD_JOINT_PARAMETERS; k++)
            rows->parameter[count++] = md_joint_parameter(arm, j, k);
    }
    return true;
}

/* How a body moves for a unit of one joint's velocity. */
struct twist {
    struct vector angular, linear;
};

/* The power of the body's wrench along the twist, for a unit of each parameter. */
MD_INLINE void write_body(struct twist twist, const struct motion *motion, md_lanes *row)
{
    struct vector w = twist.angular, v = twist.linear, a = motion->acceleration;
    struct vector spin = motion->spin, rate = motion->spin_rate, g = cross(w, spin);
    struct vector lever = add(add(cross(v, rate), cross(a, w)), cross(spin, cross(spin, v)));
    row[MD_MASS] = v.x * a.x + v.y * a.y + v.z * a.z;
    row[MD_FIRST_MOMENT] = lever.x;
    row[MD_FIRST_MOMENT + 1] = lever.y;
    row[MD_FIRST_MOMENT + 2] = lever.z;
    row[MD_INERTIA] = w.x * rate.x + g.x * spin.x;
    row[MD_INERTIA + 1] = w.x * rate.y + w.y * rate.x + g.x * spin.y + g.y * spin.x;
    row[MD_INERTIA + 2] = w.x * rate.z + w.z * rate.x + g.x * spin.z + g.z * spin.x;
    row[MD_INERTIA + 3] = w.y * rate.y + g.y * spin.y;
    row[MD_INERTIA + 4] = w.y * rate.z + w.z * rate.y + g.y * spin.z + g.z * spin.y;
    row[MD_INERTIA + 5] = w.z * rate.z + g.z * spin.z;
}

MD_KERNEL void md_regressor(const struct md_arm *arm, const struct md_rows *rows, const md_lanes *q,
                            const md_lanes *velocity, const md_lanes *acceleration,
                            bool with_gravity, md_lanes *elements)
{
    const struct motion base = base_motion(arm, with_gravity);
    struct pose poses[MD_MAX_BODIES];
    struct motion motions[MD_MAX_BODIES];
    struct twist twists[MD_MAX_BODIES];
    find_poses(arm, q, poses);
    for (size_t i = 0; i < arm->body_count; i++) {
        const struct md_body *body = &arm->bodies[i];
        motions[i] = body_motion(body, &poses[i], body->parent < 0 ? &base : &motions[body->parent],
                                 velocity, acceleration);
    }
    for (size_t j = 0; j < arm->joint_count; j++, elements += MD_JOINT_PARAMETERS) {
        for (size_t i = 0; i < arm->body_count; i++) {
            const struct md_body *body = &arm->bodies[i];
            if (!has_bit(rows->moved[j], (int)i))
                continue;
            struct twist twist = {0};
            if (has_bit(rows->moved[j], body->parent)) {
                const struct twist *parent = &twists[body->parent];
                twist.angular = from_parent(body, &poses[i], parent->angular);
                twist.linear =
                    from_parent(body, &poses[i],
                                add(parent->linear, cross(parent->angular, poses[i].position)));
            }
            if (body->joint == j)
                *(body->prismatic ? &twist.linear.z : &twist.angular.z) += body->multiplier;
            twists[i] = twist;
            write_body(twist, &motions[i], elements);
            elements += MD_BODY_PARAMETERS;
        }
        elements[MD_ROTOR] = acceleration[j];
        elements[MD_VISCOUS] = elements[MD_COULOMB] = md_splat(0);
        elements[MD_OFFSET] = md_splat(with_gravity);
    }
}
