#include "timing/profile.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

bool md_profile_allocate(struct md_profile *profile, size_t stages, bool smooth,
                         struct md_arena *arena, struct md_error *error)
{
    double *all = MD_NEW(arena, double, (3 + smooth) * (stages + 1));
    if (!all)
        return md_fail_memory(error);
    *profile = (struct md_profile){stages, all, all + stages + 1, all + 2 * (stages + 1),
                                   smooth ? all + 3 * (stages + 1) : NULL};
    return true;
}

bool md_profile_copy(const struct md_profile *profile, struct md_arena *arena,
                     struct md_profile *copy, struct md_error *error)
{
    size_t size = (profile->stages + 1) * sizeof(double);
    if (!md_profile_allocate(copy, profile->stages, profile->push, arena, error))
        return false;
    memcpy(copy->s, profile->s, size);
    memcpy(copy->x, profile->x, size);
    memcpy(copy->time, profile->time, size);
    if (profile->push)
        memcpy(copy->push, profile->push, size);
    return true;
}

void md_profile_scale(struct md_profile *profile, double factor)
{
    for (size_t node = 0; factor != 1 && node <= profile->stages; node++) {
        profile->x[node] *= factor * factor;
        profile->time[node] /= factor;
        if (profile->push)
            profile->push[node] *= factor * factor;
    }
}

static double length_of(const struct md_profile *profile, size_t stage)
{
    return profile->s[stage + 1] - profile->s[stage];
}

/* s'' at the stage's start, and its rise with s. */
static double first_push(const struct md_profile *profile, size_t stage)
{
    return profile->push
               ? profile->push[stage]
               : (profile->x[stage + 1] - profile->x[stage]) / (2 * length_of(profile, stage));
}

static double push_rise(const struct md_profile *profile, size_t stage)
{
    return profile->push
               ? (profile->push[stage + 1] - profile->push[stage]) / length_of(profile, stage)
               : 0;
}

/*
 * With s'' rising by k for each unit of s, tanh(sqrt(k) t / 2) = sqrt(k) gone / (sum of the
 * speeds).
 */
static double time_to_go(double gone, double speeds, double rise)
{
    double half = gone / speeds, root = sqrt(fabs(rise)) * half;
    return 2 * half * (root < 1e-8 ? 1 : (rise > 0 ? atanh(root) : atan(root)) / root);
}

double md_stage_time(const struct md_profile *profile, size_t stage)
{
    double speeds = sqrt(profile->x[stage]) + sqrt(profile->x[stage + 1]);
    return md_stage_is_ramp(profile, stage)
               ? 3 * length_of(profile, stage) / speeds
               : time_to_go(length_of(profile, stage), speeds, push_rise(profile, stage));
}

bool md_profile_integrate(struct md_profile *profile)
{
    double speed = sqrt(profile->x[0]), time = profile->time[0] = 0;
    for (size_t i = 0; i < profile->stages; i++) {
        double next = sqrt(profile->x[i + 1]);
        time +=
            profile->push ? md_stage_time(profile, i) : 2 * length_of(profile, i) / (speed + next);
        profile->time[i + 1] = time;
        speed = next;
    }
    return isfinite(time);
}

/* From rest or to it, at constant jerk. */
static struct md_advance ramp_advance(const struct md_profile *profile, size_t stage,
                                      double elapsed)
{
    bool leaves = profile->x[stage] == 0;
    double length = length_of(profile, stage), top = sqrt(profile->x[stage + leaves]),
           time = 3 * length / top;
    double share = md_clamp(leaves ? elapsed / time : 1 - elapsed / time, 0, 1),
           cube = share * share * share;
    return (struct md_advance){length * (leaves ? cube : 1 - cube), top * share * share,
                               (leaves ? 2 : -2) * top * share / time, 2 * top / (time * time)};
}

struct md_advance md_stage_advance(const struct md_profile *profile, size_t stage, double elapsed)
{
    if (md_stage_is_ramp(profile, stage))
        return ramp_advance(profile, stage, elapsed);
    double entry = sqrt(profile->x[stage]), push = first_push(profile, stage),
           rise = push_rise(profile, stage);
    /* With r = sqrt(rise) elapsed, these are sinh(r) / r and (cosh(r) - 1) / r^2. */
    double squared = rise * elapsed * elapsed, odd = 1, even = 0.5;
    if (fabs(squared) > 1e-16) {
        double half = sqrt(fabs(squared)) / 2, ratio = (rise > 0 ? sinh(half) : sin(half)) / half;
        even = ratio * ratio / 2;
        odd = ratio * sqrt(md_max(1 + squared * even / 2, 0));
    }
    double gone = elapsed * (entry * odd + push * elapsed * even);
    double speed = md_max(entry * (1 + squared * even) + push * elapsed * odd, 0);
    return (struct md_advance){gone, speed, push + rise * gone, rise * speed};
}

/* On a ramp: the share of its time that lies between rest and `gone`. */
static double ramp_share(const struct md_profile *profile, size_t stage, double gone)
{
    double share = gone / length_of(profile, stage);
    return cbrt(profile->x[stage] == 0 ? share : 1 - share);
}

double md_profile_x_at(const struct md_profile *profile, double s)
{
    if (!profile->stages || s >= 1)
        return profile->x[profile->stages];
    size_t stage = md_find_interval(profile->s, profile->stages, s);
    double gone = s - profile->s[stage];
    if (md_stage_is_ramp(profile, stage))
        return (profile->x[stage] + profile->x[stage + 1]) *
               pow(ramp_share(profile, stage, gone), 4);
    return md_max(profile->x[stage] +
                      gone * (2 * first_push(profile, stage) + gone * push_rise(profile, stage)),
                  0);
}

double md_profile_time_at(const struct md_profile *profile, double s)
{
    if (!profile->stages || s >= 1)
        return md_profile_duration(profile);
    size_t stage = md_find_interval(profile->s, profile->stages, s);
    double gone = s - profile->s[stage], x = profile->x[stage];
    if (gone <= 0)
        return profile->time[stage];
    if (md_stage_is_ramp(profile, stage)) {
        double from_rest = md_stage_time(profile, stage) * ramp_share(profile, stage, gone);
        return x == 0 ? profile->time[stage] + from_rest : profile->time[stage + 1] - from_rest;
    }
    return profile->time[stage] +
           time_to_go(gone, sqrt(x) + sqrt(md_profile_x_at(profile, s)), push_rise(profile, stage));
}
