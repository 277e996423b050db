/* The motion that a log is of, as a table at even times: a plan's, or the one that was measured. */
#pragma once

#include "feedback/log.h"
#include "timing/profile.h"

#include <math.h>

struct md_course {
    size_t count, joint_count; /* at least 2 rows */
    double step;               /* s between rows; the first is at time 0 */
    double blur; /* s to each side over which measured positions were smoothed; or 0 */
    double *q, *velocity, *acceleration; /* [count][joint_count] */
    double *s; /* [count]: the share of the way, or NaN where the motion is not known */
};

/*
 * The motion starts one step after the first row, so that the arm rests at both ends; or is not
 * known, if it moves there.
 */
bool md_course_of_plan(const struct md_curve *curve, const struct md_profile *profile,
                       struct md_arena *arena, struct md_course *course, struct md_error *error);

/* From the log's positions. The log gets new times, which count from 0 and have short gaps. */
bool md_course_of_log(const struct md_arm *arm, struct md_torque_log *log, struct md_arena *arena,
                      struct md_course *course, struct md_error *error);

static inline double md_course_duration(const struct md_course *course)
{
    return course->step * (double)(course->count - 1);
}

/* A time, as a row and a share of the way to the next. Beyond an end, it is that end. */
struct md_instant {
    size_t row;
    double share;
};

static inline struct md_instant md_course_at(const struct md_course *course, double time)
{
    double place = md_clamp(time / course->step, 0, (double)course->count - 1);
    size_t row = (size_t)md_min(place, (double)course->count - 2);
    return (struct md_instant){row, place - (double)row};
}

/* Of any table with the course's rows, and that many columns. */
static inline double md_value_at(const double *table, size_t columns, size_t column,
                                 struct md_instant at)
{
    const double *value = &table[at.row * columns + column];
    return value[0] + at.share * (value[columns] - value[0]);
}

static inline bool md_course_is_known(const struct md_course *course, struct md_instant at)
{
    return !isnan(md_value_at(course->s, 1, 0, at));
}
