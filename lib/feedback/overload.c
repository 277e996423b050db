#include "feedback/overload.h"

#include "path/fit.h"
#include "timing/sample.h"
#include "timing/statics.h"

#include <math.h>

static const double clock_doubt = 0.03;   /* s by which a log may lead or lag its motion */
static const double most_noise = 0.02;    /* of the limit: a rougher log is not all noise */
static const double noise_multiple = 4.5; /* standard deviations that noise may explain */
static const double aimed_share = 0.97;   /* of the limit, after slowing down */
static const double deepest_cut = 0.25;   /* of x, for one log: half the speed */
static const double gentlest_cut = 0.94;
static const double easing_rate = 2; /* of a cut, per second */
enum { AVERAGED = 9 };               /* samples, whose mean shows a slight but lasting overload */

struct reading {
    const struct md_problem *problem;
    const struct md_profile *profile;
    const struct md_torque_log *log; /* with times from the start of the motion */
    double *limits;                  /* [count][joint_count] */
    double noise[MD_MAX_JOINTS];     /* standard deviation */
};

static double measured(const struct reading *reading, size_t sample, size_t joint)
{
    return reading->log->torque[sample * reading->problem->arm->joint_count + joint];
}

static double limit_at(const struct reading *reading, size_t sample, size_t joint)
{
    return reading->limits[sample * reading->problem->arm->joint_count + joint];
}

/* A limit may fall with the speed, which the plan gives, or else the positions. */
static void find_limits(const struct reading *reading)
{
    const struct md_arm *arm = reading->problem->arm;
    const struct md_torque_log *log = reading->log;
    struct md_sampler sampler = {.curve = reading->problem->curve, .profile = reading->profile};
    for (size_t i = 0, joints = arm->joint_count; i < log->count; i++) {
        size_t from = i < AVERAGED ? 0 : i - AVERAGED,
               to = i + AVERAGED < log->count ? i + AVERAGED : i;
        struct md_sample sample;
        if (sampler.curve)
            md_sample_at(&sampler, md_max(log->time[i], 0), &sample);
        for (size_t j = 0; j < joints; j++) {
            double velocity = sampler.curve
                                  ? sample.velocity[j]
                                  : md_joint_step(&arm->joints[j], log->position[from * joints + j],
                                                  log->position[to * joints + j]) /
                                        (log->time[to] - log->time[from]);
            reading->limits[i * joints + j] =
                md_torque_limit(&arm->joints[j], md_min(fabs(velocity), arm->joints[j].velocity),
                                log->torque[i * joints + j]);
        }
    }
}

static bool is_overloaded(const struct reading *reading, size_t sample, size_t joint)
{
    double limit = limit_at(reading, sample, joint), sum = 0;
    double allowance = noise_multiple * reading->noise[joint];
    double size = fabs(measured(reading, sample, joint));
    if (size > limit + allowance)
        return true;
    if (size <= limit || sample < AVERAGED / 2 || sample + AVERAGED / 2 >= reading->log->count)
        return false;
    for (size_t i = 0; i < AVERAGED; i++)
        sum += measured(reading, sample - AVERAGED / 2 + i, joint);
    return fabs(sum) / AVERAGED > limit + allowance / sqrt(AVERAGED);
}

/*
 * The factor on x that a sample calls for, or 1. What is not gravity is taken to go as x: that is
 * too hopeful for friction and an unknown load, whose rest the next log takes.
 */
static double cut_for(const struct reading *reading, size_t sample)
{
    const struct md_arm *arm = reading->problem->arm;
    const struct md_profile *profile = reading->profile;
    double cut = 1, gravity[MD_MAX_JOINTS] = {0};
    for (size_t j = 0; j < arm->joint_count; j++) {
        if (!is_overloaded(reading, sample, j))
            continue;
        if (cut == 1 && reading->problem->curve) {
            size_t stage =
                md_find_interval(profile->time, profile->stages, reading->log->time[sample]);
            md_holding_torque(arm, reading->problem->curve, profile->s[stage], gravity);
        }
        double torque = measured(reading, sample, j), held = torque > 0 ? gravity[j] : -gravity[j];
        double share = (aimed_share * limit_at(reading, sample, j) - held) / (fabs(torque) - held);
        cut = md_min(cut, fabs(torque) > held ? md_clamp(share, deepest_cut, gentlest_cut)
                                              : deepest_cut);
    }
    return cut;
}

/* Writes each node's cut, and returns how many samples were overloaded. */
static size_t mark_nodes(const struct reading *reading, double *cuts)
{
    const struct md_profile *profile = reading->profile;
    size_t overloaded = 0, marked = 0;
    for (size_t node = 0; node <= profile->stages; node++)
        cuts[node] = 1;
    for (size_t sample = 0; sample < reading->log->count; sample++) {
        double cut = cut_for(reading, sample), time = reading->log->time[sample];
        overloaded += cut < 1;
        if (cut == 1 || !profile->stages || time < -clock_doubt ||
            time > md_profile_duration(profile) + clock_doubt)
            continue;
        /* The overload may have lasted from the sample before until the sample after. */
        double from = reading->log->time[sample ? sample - 1 : 0];
        double to = reading->log->time[sample + (sample + 1 < reading->log->count)];
        from = md_max(from, time - clock_doubt) - clock_doubt;
        to = md_min(to, time + clock_doubt) + clock_doubt;
        size_t first = md_find_interval(profile->time, profile->stages, from);
        size_t last = md_find_interval(profile->time, profile->stages, to) + 1;
        for (marked = first > marked ? first : marked; marked < last; marked++)
            cuts[marked] = md_min(cuts[marked], cut);
        cuts[last] = md_min(cuts[last], cut);
    }
    return overloaded;
}

/* Each stretch takes its deepest cut throughout, so that its accelerations shrink with its x. */
static void level_stretches(const struct md_profile *profile, double *cuts)
{
    for (size_t node = 0; node <= profile->stages; node++) {
        double cut = 1;
        size_t end = node;
        for (; end <= profile->stages && cuts[end] < 1; end++)
            cut = md_min(cut, cuts[end]);
        for (; node < end; node++)
            cuts[node] = cut;
    }
}

/* At a sharp edge the next plan would brake or speed up at the very limits that proved wrong. */
static void ease_edges(const struct md_profile *profile, double *cuts)
{
    const double *time = profile->time;
    for (size_t i = 0; i < profile->stages; i++)
        cuts[i + 1] = md_min(cuts[i + 1], cuts[i] + easing_rate * (time[i + 1] - time[i]));
    for (size_t i = profile->stages; i-- > 0;)
        cuts[i] = md_min(cuts[i], cuts[i + 1] + easing_rate * (time[i + 1] - time[i]));
}

static void add_spans(const struct md_profile *profile, const double *cuts,
                      struct md_ceiling *ceiling)
{
    for (size_t i = 0; i < profile->stages; i++)
        if (cuts[i] < 1 || cuts[i + 1] < 1)
            ceiling->spans[ceiling->count++] =
                (struct md_span){profile->s[i], profile->s[i + 1], cuts[i] * profile->x[i],
                                 cuts[i + 1] * profile->x[i + 1]};
}

static void find_peaks(const struct reading *reading, size_t j, struct md_overloads *overloads)
{
    overloads->margin[j] = INFINITY;
    for (size_t i = 0; i < reading->log->count; i++) {
        double size = fabs(measured(reading, i, j)), limit = limit_at(reading, i, j);
        overloads->peak[j] = md_max(overloads->peak[j], size / limit);
        overloads->margin[j] = md_min(overloads->margin[j], limit - size);
    }
}

bool md_find_overloads(const struct md_problem *problem, const struct md_profile *profile,
                       const struct md_torque_log *log, double delay, struct md_arena *arena,
                       struct md_overloads *overloads, struct md_error *error)
{
    const struct md_arm *arm = problem->arm;
    double *time = MD_NEW(arena, double, log->count),
           *cuts = MD_NEW(arena, double, profile->stages + 1);
    struct md_torque_log aligned = {log->count, time, log->torque, log->position};
    struct reading reading = {
        problem, profile, &aligned, MD_NEW(arena, double, log->count * arm->joint_count), {0}};
    *overloads =
        (struct md_overloads){.ruled_out.spans = MD_NEW(arena, struct md_span, profile->stages)};
    if (!overloads->ruled_out.spans || !time || !cuts || !reading.limits)
        return md_fail_memory(error);
    for (size_t j = 0; j < arm->joint_count; j++)
        reading.noise[j] =
            md_min(md_log_noise(log, arm, j, time), most_noise * arm->joints[j].torque);
    for (size_t i = 0; i < log->count; i++)
        time[i] = log->time[i] - delay;
    find_limits(&reading);
    for (size_t j = 0; j < arm->joint_count; j++)
        find_peaks(&reading, j, overloads);
    overloads->samples = mark_nodes(&reading, cuts);
    level_stretches(profile, cuts);
    ease_edges(profile, cuts);
    add_spans(profile, cuts, &overloads->ruled_out);
    return true;
}
