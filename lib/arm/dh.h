/* Arms from Denavit-Hartenberg tables. */
#pragma once

#include "arm/arm.h"

/* Joint i turns theta, or slides d, on from the value in its row. Units are m and rad. */
struct md_dh_row {
    const char *name;
    enum md_joint_type type; /* MD_FIXED gives a flange or a tool */
    double a, alpha, d, theta;
    /* The mass that the row's frame carries, in that frame; needs no name. */
    struct md_urdf_link link;
};

/*
 * A standard row is Rz(theta) Tz(d) Tx(a) Rx(alpha), and a modified (Craig's) one is
 * Rx(alpha) Tx(a) Rz(theta) Tz(d). This writes the table as the links and joints of a URDF with no
 * limits, for md_arm_from_urdf. Each row's frame is a link with the row's name, and the last is the
 * tool.
 */
bool md_dh_describe(const struct md_dh_row *rows, size_t count, bool modified,
                    struct md_arena *arena, struct md_urdf *urdf, struct md_error *error);
