/* What an arm measured while it moved. */
#pragma once

#include "arm/arm.h"
#include "base/scalar.h"

struct md_torque_log {
    size_t count;           /* at least 1 */
    const double *time;     /* [count], s, never falling */
    const double *torque;   /* [count][joint_count], N m or N */
    const double *position; /* likewise, or NULL */
};

/* The first sample at or after a time, or the count. */
static inline size_t md_log_find(const struct md_torque_log *log, double time)
{
    size_t low = 0, high = log->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (log->time[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Reorders the values. Of none, it is 0. */
double md_median(double *values, size_t count);

/* The usual time between samples. `scratch`, here and below, has a place for each sample. */
double md_log_period(const struct md_torque_log *log, double *scratch);

/* The standard deviation of a joint's noise. */
double md_log_noise(const struct md_torque_log *log, const struct md_arm *arm, size_t joint,
                    double *scratch);

/* Fails if its positions show that the arm stood still. */
bool md_log_check_moves(const struct md_torque_log *log, const struct md_arm *arm,
                        struct md_error *error);

/* Fails if it holds no measurement of torque. */
bool md_log_check_measures(const struct md_torque_log *log, const struct md_arm *arm,
                           struct md_error *error);
