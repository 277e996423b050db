#include "arm/dh.h"

#include <stdio.h>

enum { NAME_SIZE = 32 };

static void add_link(struct md_urdf *urdf, char (*names)[NAME_SIZE], struct md_urdf_link link,
                     struct md_urdf_joint joint)
{
    size_t index = urdf->link_count++;
    snprintf(names[index], NAME_SIZE, "(frame %zu)", index);
    link.name = link.name ? link.name : names[index];
    urdf->links[index] = link;
    if (index == 0)
        return;
    joint.name = joint.name ? joint.name : names[index];
    joint.parent = urdf->links[index - 1].name;
    joint.child = link.name;
    joint.axis[2] = joint.multiplier = 1;
    urdf->joints[urdf->joint_count++] = joint;
}

bool md_dh_describe(const struct md_dh_row *rows, size_t count, bool modified,
                    struct md_arena *arena, struct md_urdf *urdf, struct md_error *error)
{
    const struct md_urdf_link massless = {.centre = md_frame_identity};
    char(*names)[NAME_SIZE] = md_arena_array(arena, 2 * count + 1, NAME_SIZE);
    *urdf = (struct md_urdf){.links = MD_NEW(arena, struct md_urdf_link, 2 * count + 1),
                             .joints = MD_NEW(arena, struct md_urdf_joint, 2 * count)};
    if (!names || !urdf->links || !urdf->joints)
        return md_fail_memory(error);
    add_link(urdf, names, massless, (struct md_urdf_joint){0});
    for (const struct md_dh_row *row = rows; row < rows + count; row++) {
        struct md_frame along_x = {md_rotation_rpy(row->alpha, 0, 0), {row->a, 0, 0}};
        struct md_frame along_z = {md_rotation_rpy(0, 0, row->theta), {0, 0, row->d}};
        struct md_urdf_joint joint = {.name = row->name,
                                      .type = row->type,
                                      .origin =
                                          modified ? md_frame_compose(along_x, along_z) : along_z};
        struct md_urdf_link link = row->link;
        link.name = row->name;
        add_link(urdf, names, massless, joint);
        add_link(urdf, names, link,
                 (struct md_urdf_joint){.origin = modified ? md_frame_identity : along_x});
    }
    return true;
}
