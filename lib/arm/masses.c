/* What an arm's links weigh and carry. */
#include "arm/arm.h"

#include <string.h>

void md_body_add_mass(struct md_body *body, const struct md_urdf_link *link, struct md_frame frame)
{
    struct md_frame centre = md_frame_compose(frame, link->centre);
    struct md_mat3 inertia = md_mat3_multiply(md_mat3_multiply(centre.rotation, link->inertia),
                                              md_mat3_transpose(centre.rotation));
    const double *c = centre.position;
    double squared = c[0] * c[0] + c[1] * c[1] + c[2] * c[2];
    body->mass += link->mass;
    for (int row = 0; row < 3; row++) {
        body->first_moment[row] += link->mass * c[row];
        for (int column = 0; column < 3; column++) /* parallel axes */
            body->inertia.m[row][column] +=
                inertia.m[row][column] +
                link->mass * ((row == column) * squared - c[row] * c[column]);
    }
}

const struct md_link *md_arm_find_link(const struct md_arm *arm, const char *name)
{
    for (size_t i = 0; i < arm->link_count; i++)
        if (strcmp(arm->links[i].name, name) == 0)
            return &arm->links[i];
    return NULL;
}

bool md_arm_add_mass(struct md_arm *arm, const struct md_link *link,
                     const struct md_urdf_link *mass, struct md_arena *arena,
                     struct md_error *error)
{
    if (link->body < 0)
        return md_fail(error, MD_IMPOSSIBLE, "no joint moves link %s; name one that moves",
                       link->name);
    struct md_body *bodies = md_arena_copy(arena, arm->bodies, arm->body_count * sizeof *bodies);
    if (!bodies)
        return md_fail_memory(error);
    md_body_add_mass(&bodies[link->body], mass, link->frame);
    arm->bodies = bodies;
    return true;
}

bool md_arm_has_mass(const struct md_arm *arm)
{
    for (size_t i = 0; i < arm->body_count; i++)
        if (arm->bodies[i].mass != 0)
            return true;
    return false;
}
