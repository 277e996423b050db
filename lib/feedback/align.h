/* When, on a log's clock, its course began: the offset. */
#pragma once

#include "feedback/course.h"

struct md_alignment {
    const struct md_arm *arm;
    const struct md_course *course;
    const struct md_torque_log *log;
    const double *predicted; /* the torque on the course, by some model */
    double period;           /* of the log */
    double offset;
};

/*
 * Searches the whole log, by its positions if it has them. Otherwise it goes by the shape of the
 * torque, for which the model may be far off. Fails if the log does not hold the course.
 */
bool md_align(struct md_alignment *alignment, struct md_error *error);

/* Moves the offset by a few hundredths of a second at most, to suit a model that fits. */
void md_align_finely(struct md_alignment *alignment);

/* By how much more the log's second half lags than its first, where that is clear; or else 0. */
double md_align_slip(const struct md_alignment *alignment);

/* False if the offset is small, and the prediction fits the log about as well with none. */
bool md_align_overrules_clock(const struct md_alignment *alignment);
