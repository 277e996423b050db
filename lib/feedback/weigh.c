#include "feedback/weigh.h"

#include "arm/dynamics.h"
#include "base/dense.h"

#include <string.h>

static const double shortest_bin = 0.016, longest_bin = 0.04; /* s */
static const double step_reach =
    0.012; /* s: this near a step of torque, a sample may be on either side */
static const double step_lag = 0.002; /* s: a change within this is a step */

/* Shares of a limit. */
static const double least_noise = 0.001; /* of a bin: no model is better than this */
static const double first_misfit = 0.01; /* before any fit */
static const double stiction = 0.05;     /* what friction may hold in a joint that is at rest */

static const double outlier = 4;       /* deviations, at which a bin counts for half */
static const double most_repeats = 20; /* bins over which one misfit may last */

MD_INLINE void set_lane(const struct md_course *course, struct md_instant at, int lane,
                        struct md_curve_point *state)
{
    size_t joints = course->joint_count;
    for (size_t j = 0; j < joints; j++) {
        state->q[j][lane] = md_value_at(course->q, joints, j, at);
        state->slope[j][lane] = md_value_at(course->velocity, joints, j, at);
        state->bend[j][lane] = md_value_at(course->acceleration, joints, j, at);
    }
}

bool md_predict_course(const struct md_arm *model, const double *parameters,
                       const double (*weights)[MD_BASES], const struct md_course *course,
                       double *torque, struct md_error *error)
{
    struct md_arena arena = {0};
    struct md_arm arm = *model;
    if (!md_set_parameters(&arm, parameters, &arena, error))
        return false;
    for (size_t first = 0; first < course->count; first += MD_LANES) {
        struct md_curve_point state;
        md_lanes result[MD_MAX_JOINTS];
        for (int lane = 0; lane < MD_LANES; lane++)
            set_lane(course, md_course_at(course, course->step * (double)(first + (size_t)lane)),
                     lane, &state);
        md_dynamics_torque(&arm, state.q, state.slope, state.bend, result);
        for (size_t row = first, lane = 0; lane < MD_LANES && row < course->count; row++, lane++) {
            struct md_bells bells = md_bells_at(course->s[row]);
            for (size_t j = 0; j < arm.joint_count; j++) {
                bool has_residual = weights && !isnan(course->s[row]);
                double friction = arm.joints[j].coulomb +
                                  (has_residual ? md_bells_sum(&bells, &weights[j][MD_BELLS]) : 0);
                *torque++ = result[j][lane] + friction * md_friction_sign(state.slope[j][lane]) +
                            (has_residual ? md_bells_sum(&bells, weights[j]) : 0);
            }
        }
    }
    md_arena_free(&arena);
    return true;
}

bool md_weighing_begin(struct md_weighing *weighing, struct md_arena *arena, struct md_error *error)
{
    size_t samples = weighing->alignment->log->count,
           joints = weighing->alignment->arm->joint_count;
    weighing->bins = md_arena_take(arena, samples * sizeof *weighing->bins);
    weighing->fits = md_arena_take(arena, samples * joints * sizeof *weighing->fits);
    weighing->shares = md_arena_take(arena, samples * joints * sizeof *weighing->shares);
    return (weighing->bins && weighing->fits && weighing->shares) || md_fail_memory(error);
}

static struct md_instant instant_of(const struct md_alignment *a, size_t sample)
{
    return md_course_at(a->course, a->log->time[sample] - a->offset);
}

static bool is_known(const struct md_alignment *a, size_t sample)
{
    return md_course_is_known(a->course, instant_of(a, sample));
}

/* Where it can, a bin fills whole sets of lanes. */
static void lay_bins(struct md_weighing *w)
{
    const struct md_alignment *a = w->alignment;
    const double *time = a->log->time;
    double shortest = md_max(shortest_bin, 2 * a->course->blur) - 1.5 * a->period,
           longest = md_max(longest_bin, 2 * shortest);
    size_t end = md_log_find(a->log, a->offset + md_course_duration(a->course));
    w->bin_count = 0;
    for (size_t i = md_log_find(a->log, a->offset); i < end;) {
        size_t first = i++;
        if (!is_known(a, first))
            continue;
        while (i < end && is_known(a, i) && time[i] - time[first] < longest &&
               ((i - first) % MD_LANES || time[i - 1] - time[first] < shortest))
            i++;
        w->bins[w->bin_count++] = (struct md_bin){first, i};
    }
}

/* The greatest second difference of each joint's prediction near an instant. */
static void find_steps(const struct md_alignment *a, struct md_instant at, double *steps)
{
    const struct md_course *course = a->course;
    size_t joints = course->joint_count, last = course->count - 1;
    size_t lag = (size_t)md_max(round(md_max(step_lag, course->blur) / course->step), 1);
    size_t reach = (size_t)(step_reach / course->step) / lag * lag;
    memset(steps, 0, joints * sizeof *steps);
    for (size_t row = at.row > reach ? at.row - reach : 0; row <= at.row + reach && row <= last;
         row += lag) {
        size_t before = row > lag ? row - lag : 0, after = row + lag < last ? row + lag : last;
        if (isnan(course->s[before] + course->s[row] + course->s[after]))
            continue;
        for (size_t j = 0; j < joints; j++)
            steps[j] = md_max(steps[j], fabs(a->predicted[before * joints + j] -
                                             2 * a->predicted[row * joints + j] +
                                             a->predicted[after * joints + j]));
    }
}

/*
 * Noise averages out over a bin. An error at a step does not, so it is counted as if in each
 * sample.
 */
static void measure_bin(struct md_weighing *w, struct md_bin bin, struct md_bin_fit *fits)
{
    const struct md_alignment *a = w->alignment;
    size_t joints = a->arm->joint_count;
    double count = (double)(bin.end - bin.first);
    memset(fits, 0, joints * sizeof *fits);
    for (size_t i = bin.first; i < bin.end; i++) {
        struct md_instant at = instant_of(a, i);
        double steps[MD_MAX_JOINTS];
        find_steps(a, at, steps);
        for (size_t j = 0; j < joints; j++) {
            double limit = a->arm->joints[j].torque,
                   speed = fabs(md_value_at(a->course->velocity, joints, j, at));
            double lasting = pow(steps[j] / 2, 2) + pow(limit * least_noise, 2) +
                             (speed < 2 * md_friction_fade_speed ? pow(limit * stiction, 2) : 0);
            double share = w->shares[i * joints + j] =
                1 / (w->noise[j] * w->noise[j] + count * lasting);
            fits[j].weight += share;
            fits[j].miss +=
                share * (a->log->torque[i * joints + j] - md_value_at(a->predicted, joints, j, at));
        }
    }
    for (size_t j = 0; j < joints; j++) {
        fits[j].variance = 1 / fits[j].weight;
        fits[j].miss *= fits[j].variance;
        for (size_t i = bin.first; i < bin.end; i++)
            w->shares[i * joints + j] *= fits[j].variance;
    }
}

/* The variance that, added to each bin's own, explains the misses. Outliers count for little. */
static double find_misfit(const struct md_weighing *w, size_t j)
{
    size_t joints = w->alignment->arm->joint_count;
    double misfit = 0;
    for (int turn = 0; turn < 12; turn++) {
        double excess = 0, total = 0;
        for (size_t b = 0; b < w->bin_count; b++) {
            const struct md_bin_fit *fit = &w->fits[b * joints + j];
            double variance = fit->variance + misfit, weight = 1 / (variance * variance);
            excess += weight *
                      (md_min(fit->miss * fit->miss, outlier * outlier * variance) - fit->variance);
            total += weight;
        }
        misfit = md_max(excess / total, 0);
    }
    return misfit;
}

/* For how many bins a misfit lasts, by the correlation of each miss with the next. */
static double find_repeats(const struct md_weighing *w, size_t j)
{
    size_t joints = w->alignment->arm->joint_count;
    double together = 0, possible = 0;
    for (size_t b = 1; b < w->bin_count; b++) {
        const struct md_bin_fit *fit = &w->fits[b * joints + j], *before = fit - joints;
        double weight = 1 / ((fit->variance + w->misfit[j]) * (before->variance + w->misfit[j]));
        together += md_clamp(weight * fit->miss * before->miss, -outlier * outlier * sqrt(weight),
                             outlier * outlier * sqrt(weight));
        possible += weight * w->misfit[j];
    }
    double correlation = md_clamp(together / possible, 0, 1);
    return md_min((1 + correlation) / (1 - correlation), most_repeats);
}

void md_weigh(struct md_weighing *w, bool fitted)
{
    const struct md_arm *arm = w->alignment->arm;
    lay_bins(w);
    for (size_t b = 0; b < w->bin_count; b++)
        measure_bin(w, w->bins[b], &w->fits[b * arm->joint_count]);
    for (size_t j = 0; j < arm->joint_count; j++) {
        w->misfit[j] = fitted ? find_misfit(w, j) : pow(first_misfit * arm->joints[j].torque, 2);
        double lasting = w->misfit[j] * (fitted ? find_repeats(w, j) : 1);
        for (size_t b = 0; b < w->bin_count; b++) {
            struct md_bin_fit *fit = &w->fits[b * arm->joint_count + j];
            double surprise = fitted * fit->miss * fit->miss /
                              (outlier * outlier * (fit->variance + w->misfit[j]));
            fit->weight = 1 / ((fit->variance + lasting) * (1 + surprise * surprise));
        }
    }
}

/* Adds up to MD_LANES samples to the joints' rows, which lie end to end. */
MD_KERNEL static void add_samples(const struct md_weighing *w, const struct md_rows *rows,
                                  size_t first, size_t end, md_lanes *elements, double *sums)
{
    const struct md_alignment *a = w->alignment;
    size_t joints = a->arm->joint_count;
    struct md_curve_point state;
    struct md_bells bells[MD_LANES];
    for (int lane = 0; lane < MD_LANES; lane++) {
        struct md_instant at =
            instant_of(a, first + (size_t)lane < end ? first + (size_t)lane : first);
        set_lane(a->course, at, lane, &state);
        bells[lane] = md_bells_at(md_value_at(a->course->s, 1, 0, at));
    }
    md_regressor(a->arm, rows, state.q, state.slope, state.bend, true, elements);
    for (size_t j = 0; j < joints; sums += md_evidence_size(rows, j++)) {
        size_t count = md_row_size(rows, j);
        md_lanes shares = md_splat(0);
        for (size_t i = first, lane = 0; i < end && lane < MD_LANES; i++, lane++) {
            shares[lane] = w->shares[i * joints + j];
            double sign = elements[md_row_own(rows, j, MD_COULOMB)][lane] =
                md_friction_sign(state.slope[j][lane]);
            for (size_t k = 0; k < MD_BELLS_AT_ONCE; k++) {
                sums[bells[lane].first + k] += shares[lane] * bells[lane].values[k];
                sums[MD_BELLS + bells[lane].first + k] +=
                    sign * shares[lane] * bells[lane].values[k];
            }
            sums[MD_BASES + count] += shares[lane] * a->log->torque[i * joints + j];
        }
        elements[md_row_own(rows, j, MD_VISCOUS)] = state.slope[j];
        for (size_t k = 0; k < count; k++)
            sums[MD_BASES + k] += md_lanes_sum(shares * elements[rows->start[j] + k]);
    }
}

bool md_gather(const struct md_weighing *w, struct md_evidence *evidence, struct md_error *error)
{
    const struct md_rows *rows = &evidence->rows;
    size_t joints = evidence->model->joint_count, length = md_memory_start(rows, joints) / MD_BASES;
    struct md_arena arena = {0};
    md_lanes *elements = MD_NEW(&arena, md_lanes, rows->start[joints]);
    double *sums = MD_NEW(&arena, double, length);
    for (size_t j = 0; j < joints; j++)
        memset(evidence->normal[j], 0, md_packed(md_evidence_size(rows, j)) * sizeof(double));
    for (size_t b = 0; elements && sums && b < w->bin_count; b++) {
        memset(sums, 0, length * sizeof *sums);
        for (size_t i = w->bins[b].first; i < w->bins[b].end; i += MD_LANES)
            add_samples(w, rows, i, w->bins[b].end, elements, sums);
        for (size_t j = 0, at = 0; j < joints; at += md_evidence_size(rows, j++))
            md_add_outer(evidence->normal[j], &sums[at], md_evidence_size(rows, j),
                         w->fits[b * joints + j].weight);
    }
    md_arena_free(&arena);
    return (elements && sums) || md_fail_memory(error);
}
