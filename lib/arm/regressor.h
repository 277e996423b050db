/*
 * Torque is linear in an arm's parameters: ten for each body, and then four for each joint. A
 * joint's row of the regressor gives its torque for each parameter that it depends on.
 */
#pragma once

#include "arm/arm.h"
#include "base/lanes.h"

/* Of a body: the first moment is x, y, z, and the inertia xx, xy, xz, yy, yz, zz. */
enum { MD_MASS, MD_FIRST_MOMENT, MD_INERTIA = 4, MD_BODY_PARAMETERS = 10 };
enum { MD_ROTOR, MD_VISCOUS, MD_COULOMB, MD_OFFSET, MD_JOINT_PARAMETERS };

static inline size_t md_joint_parameter(const struct md_arm *arm, size_t joint, int which)
{
    return MD_BODY_PARAMETERS * arm->body_count + MD_JOINT_PARAMETERS * joint + (size_t)which;
}

static inline size_t md_parameter_count(const struct md_arm *arm)
{
    return md_joint_parameter(arm, arm->joint_count, 0);
}

void md_get_parameters(const struct md_arm *arm, double *parameters);

/* The arm's new bodies live in `arena`. They need not be physically possible. */
bool md_set_parameters(struct md_arm *arm, const double *parameters, struct md_arena *arena,
                       struct md_error *error);

/*
 * The joints' rows lie end to end. Each has the bodies that its joint moves, and then its own four.
 */
struct md_rows {
    size_t start[MD_MAX_JOINTS + 1];
    size_t *parameter;             /* of each element, ascending within a row */
    uint64_t moved[MD_MAX_JOINTS]; /* a bit for each body */
};

bool md_rows_of(const struct md_arm *arm, struct md_arena *arena, struct md_rows *rows,
                struct md_error *error);

static inline size_t md_row_size(const struct md_rows *rows, size_t joint)
{
    return rows->start[joint + 1] - rows->start[joint];
}

/* Where one of a joint's own four is, among all the elements. */
static inline size_t md_row_own(const struct md_rows *rows, size_t joint, int which)
{
    return rows->start[joint + 1] - MD_JOINT_PARAMETERS + (size_t)which;
}

/* For MD_LANES states. The elements of friction are left zero, and the offset goes with gravity. */
void md_regressor(const struct md_arm *arm, const struct md_rows *rows, const md_lanes *q,
                  const md_lanes *velocity, const md_lanes *acceleration, bool with_gravity,
                  md_lanes *elements) __attribute__((nonnull));
