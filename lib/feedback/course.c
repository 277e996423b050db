#include "feedback/course.h"

#include "base/dense.h"
#include "path/fit.h"
#include "timing/sample.h"

#include <math.h>
#include <string.h>

static const double finest_step = 0.001, slowest_period = 0.06, longest_gap = 1; /* s */
static const double least_blur = 0.025, most_blur = 0.25;
static const double aimed_noise = 0.05; /* of a measured acceleration, rad/s^2 or m/s^2 */
enum { MOST_PLAN_ROWS = 100000, ROWS_PER_SAMPLE = 4, SAMPLES_PER_BLUR = 3, NOISE_PROBES = 256 };

static bool allocate(struct md_course *course, struct md_arena *arena, struct md_error *error)
{
    course->q = MD_NEW(arena, double, course->count * course->joint_count);
    course->velocity = MD_NEW(arena, double, course->count * course->joint_count);
    course->acceleration = MD_NEW(arena, double, course->count * course->joint_count);
    course->s = MD_NEW(arena, double, course->count);
    return (course->q && course->velocity && course->acceleration && course->s) ||
           md_fail_memory(error);
}

bool md_course_of_plan(const struct md_curve *curve, const struct md_profile *profile,
                       struct md_arena *arena, struct md_course *course, struct md_error *error)
{
    size_t joints = curve->joint_count, size = joints * sizeof(double);
    double step = md_max(finest_step, md_profile_duration(profile) / MOST_PLAN_ROWS);
    *course = (struct md_course){
        .count = (size_t)md_sample_count(profile, step) + 1, .joint_count = joints, .step = step};
    if (!allocate(course, arena, error))
        return false;
    struct md_sampler sampler = {.curve = curve, .profile = profile};
    for (size_t row = 1; row < course->count; row++) {
        struct md_sample sample;
        md_sample_at(&sampler, step * (double)(row - 1), &sample);
        memcpy(&course->q[row * joints], sample.position, size);
        memcpy(&course->velocity[row * joints], sample.velocity, size);
        memcpy(&course->acceleration[row * joints], sample.acceleration, size);
        course->s[row] = sample.s;
    }
    memcpy(course->q, &course->q[joints], size);
    course->s[0] = profile->x[0] > 0 ? NAN : 0;
    course->s[course->count - 1] = profile->x[profile->stages] > 0 ? NAN : 1;
    return true;
}

/* Position, velocity and acceleration. */
struct parabolas {
    double of[MD_MAX_JOINTS][3];
};

/* By least squares, within `blur` of a time. False unless samples lie well to both sides of it. */
static bool fit_parabolas(const struct md_arm *arm, const struct md_torque_log *log, double time,
                          double blur, struct parabolas *fit)
{
    size_t first = md_log_find(log, time - blur), end = md_log_find(log, time + blur),
           joints = arm->joint_count;
    if (end - first < 4 || log->time[first] > time - blur / 2 ||
        log->time[end - 1] < time + blur / 2)
        return false;
    const double *origin = &log->position[first * joints];
    double normal[6] = {0}, inverse[6], scratch[3], sums[MD_MAX_JOINTS][3] = {0};
    for (size_t i = first; i < end; i++) {
        double t = (log->time[i] - time) / blur, powers[] = {1, t, t * t / 2};
        md_add_outer(normal, powers, 3, 1);
        for (size_t j = 0; j < joints; j++) {
            double gone = md_joint_step(&arm->joints[j], origin[j], log->position[i * joints + j]);
            for (int k = 0; k < 3; k++)
                sums[j][k] += gone * powers[k];
        }
    }
    if (!md_factor(normal, 3, 3) || normal[5] < 0.1)
        return false;
    md_invert(normal, 3, scratch, inverse);
    const double scales[] = {1, 1 / blur, 1 / (blur * blur)};
    for (size_t j = 0; j < joints; j++)
        for (size_t k = 0; k < 3; k++) {
            fit->of[j][k] = k ? 0 : origin[j];
            for (size_t other = 0; other < 3; other++)
                fit->of[j][k] += scales[k] * inverse[md_packed_at(k, other)] * sums[j][other];
        }
    return true;
}

/* Wide enough for the roughest joint. Unsteady time stamps show as noise too, where it moves. */
static double choose_blur(const struct md_arm *arm, const struct md_torque_log *log, double period)
{
    double narrow = (SAMPLES_PER_BLUR + 0.5) * period, squares[MD_MAX_JOINTS] = {0}, roughest = 0,
           probes = 0;
    for (size_t i = 0; i < log->count; i += log->count / NOISE_PROBES + 1) {
        struct parabolas fit;
        if (!fit_parabolas(arm, log, log->time[i], narrow, &fit))
            continue;
        probes++;
        for (size_t j = 0; j < arm->joint_count; j++) {
            squares[j] += pow(md_joint_step(&arm->joints[j], fit.of[j][0],
                                            log->position[i * arm->joint_count + j]),
                              2);
            roughest = md_max(roughest, squares[j]);
        }
    }
    /* n samples within w give an acceleration whose variance is 45 / (n w^4) times theirs. */
    double needed =
        pow(45 * roughest / md_max(probes, 1) * period / 2 / (aimed_noise * aimed_noise), 0.2);
    return md_max(narrow, md_clamp(needed, least_blur, most_blur));
}

bool md_course_of_log(const struct md_arm *arm, struct md_torque_log *log, struct md_arena *arena,
                      struct md_course *course, struct md_error *error)
{
    double *time = MD_NEW(arena, double, log->count);
    if (!time)
        return md_fail_memory(error);
    double period = md_log_period(log, time);
    if (period > slowest_period || period < finest_step / 100)
        return md_fail(error, MD_IMPOSSIBLE,
                       "its samples are %.3g s apart, so they do not show the arm's accelerations; "
                       "log at 20 Hz or more, or correct time_unit",
                       period);
    time[0] = 0;
    for (size_t i = 1; i < log->count; i++)
        time[i] = time[i - 1] + md_min(log->time[i] - log->time[i - 1], longest_gap);
    log->time = time;
    double blur = choose_blur(arm, log, period), step = md_max(period, blur / 16);
    if (time[log->count - 1] / step > ROWS_PER_SAMPLE * (double)log->count + 1000)
        return md_fail(error, MD_IMPOSSIBLE,
                       "it is mostly gaps; send a stretch that was logged steadily");
    *course = (struct md_course){.count = (size_t)(time[log->count - 1] / step) + 2,
                                 .joint_count = arm->joint_count,
                                 .step = step,
                                 .blur = blur};
    if (!allocate(course, arena, error))
        return false;
    for (size_t row = 0, at = 0; row < course->count; row++) {
        struct parabolas fit = {0};
        bool known = fit_parabolas(arm, log, step * (double)row, blur, &fit);
        course->s[row] = known ? (double)row / (double)course->count : NAN;
        for (size_t j = 0; j < arm->joint_count; j++, at++) {
            double before = row ? course->q[at - arm->joint_count] : 0; /* a joint may wrap round */
            course->q[at] = before + md_joint_step(&arm->joints[j], before, fit.of[j][0]);
            course->velocity[at] = fit.of[j][1];
            course->acceleration[at] = fit.of[j][2];
        }
    }
    return true;
}
