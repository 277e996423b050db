/* Checks a motion against the limits, by plain inverse dynamics and with no use of the plane. */
#pragma once

#include "timing/problem.h"
#include "timing/profile.h"

/* Where one kind of limit is used most. */
struct md_peak {
    double share; /* of the limit; 0 if there is no such limit */
    enum md_limit kind;
    size_t joint; /* 0 for the tool */
    double s;
};

/* The caller gives the arrays, which have a place for each stage. */
struct md_usage {
    struct md_peak peaks[MD_LIMIT_KINDS];
    double *shares;          /* the greatest of any limit, where that is over 1 */
    struct md_peak *nearest; /* the limit that it keeps nearest to; or NULL */
};

/* True if no share is above 1. A number that is not finite counts as infinitely far over. */
bool md_verify(const struct md_problem *problem, const struct md_profile *profile,
               struct md_usage *usage);
