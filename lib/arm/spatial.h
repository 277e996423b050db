/* How bodies move, each in its own frame, for MD_LANES states at once. Only lib/arm includes it. */
#pragma once

#include "arm/arm.h"
#include "base/lanes.h"

struct vector {
    md_lanes x, y, z;
};

/* Where a body stands in its parent. */
struct pose {
    md_lanes sine, cosine;
    struct vector position;
};

struct motion {
    struct vector spin, spin_rate, acceleration;
};

MD_INLINE struct vector constant(const double v[3])
{
    return (struct vector){md_splat(v[0]), md_splat(v[1]), md_splat(v[2])};
}

MD_INLINE struct vector add(struct vector a, struct vector b)
{
    return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

MD_INLINE struct vector cross(struct vector a, struct vector b)
{
    return (struct vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

MD_INLINE struct vector multiply(const struct md_mat3 *a, struct vector v)
{
    return (struct vector){a->m[0][0] * v.x + a->m[0][1] * v.y + a->m[0][2] * v.z,
                           a->m[1][0] * v.x + a->m[1][1] * v.y + a->m[1][2] * v.z,
                           a->m[2][0] * v.x + a->m[2][1] * v.y + a->m[2][2] * v.z};
}

MD_INLINE struct vector to_parent(const struct md_body *body, const struct pose *pose,
                                  struct vector v)
{
    struct vector turned = {pose->cosine * v.x - pose->sine * v.y,
                            pose->sine * v.x + pose->cosine * v.y, v.z};
    return multiply(&body->origin.rotation, turned);
}

MD_INLINE struct vector from_parent(const struct md_body *body, const struct pose *pose,
                                    struct vector v)
{
    const struct md_mat3 *r = &body->origin.rotation;
    md_lanes x = r->m[0][0] * v.x + r->m[1][0] * v.y + r->m[2][0] * v.z;
    md_lanes y = r->m[0][1] * v.x + r->m[1][1] * v.y + r->m[2][1] * v.z;
    md_lanes z = r->m[0][2] * v.x + r->m[1][2] * v.y + r->m[2][2] * v.z;
    return (struct vector){pose->cosine * x + pose->sine * y, pose->cosine * y - pose->sine * x, z};
}

MD_INLINE void find_poses(const struct md_arm *arm, const md_lanes *q, struct pose *poses)
{
    for (size_t i = 0; i < arm->body_count; i++) {
        const struct md_body *body = &arm->bodies[i];
        md_lanes value = body->multiplier * q[body->joint] + body->offset;
        struct pose pose = {md_splat(0), md_splat(1), constant(body->origin.position)};
        if (body->prismatic)
            pose.position =
                add(pose.position, multiply(&body->origin.rotation, (struct vector){.z = value}));
        else
            md_lanes_sincos(value, &pose.sine, &pose.cosine);
        poses[i] = pose;
    }
}

/* A NULL `velocity` or `acceleration` is zero, and its terms are compiled away. */
MD_INLINE struct motion body_motion(const struct md_body *body, const struct pose *pose,
                                    const struct motion *parent, const md_lanes *velocity,
                                    const md_lanes *acceleration)
{
    struct motion own = {0};
    struct vector linear = parent->acceleration;
    if (acceleration) {
        linear = add(linear, cross(parent->spin_rate, pose->position));
        own.spin_rate = from_parent(body, pose, parent->spin_rate);
    }
    if (velocity) {
        linear = add(linear, cross(parent->spin, cross(parent->spin, pose->position)));
        own.spin = from_parent(body, pose, parent->spin);
    }
    own.acceleration = from_parent(body, pose, linear);

    struct vector driven = {0}; /* what the joint adds, to the linear or the angular part */
    if (acceleration)
        driven.z = body->multiplier * acceleration[body->joint];
    if (velocity) {
        md_lanes rate = body->multiplier * velocity[body->joint];
        md_lanes coriolis = body->prismatic ? 2 * rate : rate;
        driven.x = own.spin.y * coriolis;
        driven.y = -own.spin.x * coriolis;
        if (!body->prismatic)
            own.spin.z += rate;
    }
    if (body->prismatic)
        own.acceleration = add(own.acceleration, driven);
    else
        own.spin_rate = add(own.spin_rate, driven);
    return own;
}

/* Accelerating the base against gravity stands in for it. */
MD_INLINE struct motion base_motion(const struct md_arm *arm, bool with_gravity)
{
    struct motion base = {0};
    if (with_gravity)
        base.acceleration =
            constant((double[]){-arm->gravity[0], -arm->gravity[1], -arm->gravity[2]});
    return base;
}
