/* The joints' motion at given times. */
#pragma once

#include "timing/profile.h"

struct md_sample {
    double s;
    double position[MD_MAX_JOINTS], velocity[MD_MAX_JOINTS], acceleration[MD_MAX_JOINTS];
};

/* Set the first two members, and leave the rest zero. */
struct md_sampler {
    const struct md_curve *curve;
    const struct md_profile *profile;
    size_t stage, piece;
    double until;            /* s: while `stage` lasts, once it is entered */
    struct md_advance entry; /* of that stage */
};

/*
 * Samples lie at whole periods from 0 to the first at or after the end. The count is a double,
 * since it may be beyond any integer: compare it with a limit before you convert it.
 */
double md_sample_count(const struct md_profile *profile, double period);

/*
 * `time` never falls from one call to the next. From the duration on, it gives the state at the
 * goal.
 */
void md_sample_at(struct md_sampler *sampler, double time, struct md_sample *sample);

/* Likewise, into arrays with a place for each joint. Returns s. */
double md_sample_into(struct md_sampler *sampler, double time, double *position, double *velocity,
                      double *acceleration);
