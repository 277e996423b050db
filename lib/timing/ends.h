/* The ends of a motion that does not start or end at rest. */
#pragma once

#include "timing/problem.h"

struct md_end {
    bool moves, is_off_tangent;
    double x;          /* that is asked for, at full speed; off the tangent, as high as can be */
    double push_per_x; /* the s'' at which the joints' speed, as a length, does not change */
    double angle;      /* rad, between the velocity and the tangent */
    double tangent[MD_MAX_JOINTS];
};

/* `which` is MD_START or MD_END. */
struct md_end md_end_of(const struct md_problem *problem, int which);

/* The share of the speed that was asked for by which a motion may miss it. */
static const double md_end_tolerance = 1e-3;

const char *md_end_name(int which);

/* Sets the error, with the velocities from one x at full speed to another, and is false. */
bool md_refuse_end(const struct md_problem *problem, int which, double lowest, double highest,
                   struct md_error *error);
