#include "timing/sample.h"

#include "base/scalar.h"

#include <math.h>

double md_sample_count(const struct md_profile *profile, double period)
{
    double duration = md_profile_duration(profile), last = floor(duration / period);
    return last + (last * period < duration ? 2 : 1);
}

static void enter_stage(struct md_sampler *sampler, double time)
{
    const struct md_curve *curve = sampler->curve;
    const struct md_profile *profile = sampler->profile;
    while (sampler->stage < profile->stages && profile->time[sampler->stage + 1] <= time)
        sampler->stage++;
    bool has_ended = sampler->stage == profile->stages;
    while (sampler->piece + 1 < curve->piece_count &&
           (has_ended || curve->breaks[sampler->piece + 1] <= profile->s[sampler->stage]))
        sampler->piece++;
    sampler->until = has_ended ? INFINITY : profile->time[sampler->stage + 1];
    sampler->entry = (struct md_advance){0};
    if (!has_ended)
        sampler->entry = md_stage_advance(profile, sampler->stage, 0);
    else if (profile->x[profile->stages] > 0)
        sampler->entry = md_stage_advance(profile, profile->stages - 1,
                                          md_stage_time(profile, profile->stages - 1));
    sampler->entry.gone = 0;
}

MD_KERNEL double md_sample_into(struct md_sampler *sampler, double time, double *position,
                                double *velocity, double *acceleration)
{
    const struct md_curve *curve = sampler->curve;
    const struct md_profile *profile = sampler->profile;
    if (time >= sampler->until)
        enter_stage(sampler, time);
    struct md_advance at = sampler->entry;
    double start = 1, elapsed = time - profile->time[sampler->stage];
    if (sampler->stage < profile->stages) {
        start = profile->s[sampler->stage];
        at.speed = md_max(at.speed + at.push * elapsed, 0);
        at.gone = elapsed * (sampler->entry.speed + at.speed) / 2;
        if (profile->push)
            at = md_stage_advance(profile, sampler->stage, elapsed);
    }
    const struct md_cubic *cubics = md_curve_piece(curve, sampler->piece);
    double t = start - curve->breaks[sampler->piece] + at.gone, x = at.speed * at.speed;
    for (size_t j = 0, joints = curve->joint_count; j < joints; j++) {
        const struct md_cubic cubic = cubics[j];
        double slope = MD_CUBIC_SLOPE(cubic.c, t);
        position[j] = MD_CUBIC_VALUE(cubic.c, t);
        velocity[j] = slope * at.speed;
        acceleration[j] = slope * at.push + MD_CUBIC_BEND(cubic.c, t) * x;
    }
    return start + at.gone;
}

void md_sample_at(struct md_sampler *sampler, double time, struct md_sample *sample)
{
    sample->s =
        md_sample_into(sampler, time, sample->position, sample->velocity, sample->acceleration);
}
