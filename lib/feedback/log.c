#include "feedback/log.h"

#include <math.h>
#include <stdlib.h>

static const double least_travel = 0.002; /* rad or m: less than this is an encoder's noise */
enum { FEWEST_FOR_NOISE = 9 };

double md_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, md_compare_doubles);
    return count ? values[count / 2] : 0;
}

double md_log_period(const struct md_torque_log *log, double *scratch)
{
    size_t count = 0;
    for (size_t i = 1; i < log->count; i++)
        if (log->time[i] > log->time[i - 1])
            scratch[count++] = log->time[i] - log->time[i - 1];
    return md_median(scratch, count);
}

/* From the median second difference, which smooth motion and rare steps barely touch. */
double md_log_noise(const struct md_torque_log *log, const struct md_arm *arm, size_t joint,
                    double *scratch)
{
    const double median_per_deviation = 0.6745 * sqrt(6), *torque = &log->torque[joint];
    size_t count = 0, row = arm->joint_count;
    for (size_t i = 2; i < log->count; i++)
        scratch[count++] =
            fabs(torque[i * row] - 2 * torque[(i - 1) * row] + torque[(i - 2) * row]);
    return count < FEWEST_FOR_NOISE ? 0 : md_median(scratch, count) / median_per_deviation;
}

bool md_log_check_moves(const struct md_torque_log *log, const struct md_arm *arm,
                        struct md_error *error)
{
    for (size_t i = 0; log->position && i < log->count * arm->joint_count; i++)
        if (fabs(log->position[i] - log->position[i % arm->joint_count]) > least_travel)
            return true;
    return !log->position || md_fail(error, MD_IMPOSSIBLE,
                                     "the arm stood still: no joint's position changes by more "
                                     "than %g; send a log of a motion",
                                     least_travel);
}

bool md_log_check_measures(const struct md_torque_log *log, const struct md_arm *arm,
                           struct md_error *error)
{
    for (size_t i = 0; i < log->count * arm->joint_count; i++)
        if (log->torque[i] != 0)
            return true;
    return md_fail(error, MD_IMPOSSIBLE,
                   "the torques are all zeros, as from a driver that does not measure them; log "
                   "the motors' currents, and give gains");
}
