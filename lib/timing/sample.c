#include "timing/sample.h"

#include "base/scalar.h"

#include <math.h>

double md_sample_count(const struct md_profile *profile, double period)
{
    double duration = md_profile_duration(profile), last = floor(duration / period);
    return last + (last * period < duration ? 2 : 1);
}

void md_sample_at(struct md_sampler *sampler, double time, struct md_sample *sample)
{
    const struct md_curve *curve = sampler->curve;
    const struct md_profile *profile = sampler->profile;
    double stage_start = 1;
    struct md_advance at = {0};
    if (time < md_profile_duration(profile)) {
        while (profile->time[sampler->stage + 1] <= time)
            sampler->stage++;
        stage_start = profile->s[sampler->stage];
        at = md_stage_advance(profile, sampler->stage, time - profile->time[sampler->stage]);
    } else if (profile->x[profile->stages] > 0) {
        at = md_stage_advance(profile, profile->stages - 1,
                              md_stage_time(profile, profile->stages - 1));
        at.gone = 0;
    }
    while (sampler->piece + 1 < curve->piece_count &&
           curve->breaks[sampler->piece + 1] <= stage_start)
        sampler->piece++;
    const struct md_cubic *cubics = md_curve_piece(curve, sampler->piece);
    double t = stage_start - curve->breaks[sampler->piece] + at.gone;
    sample->s = stage_start + at.gone;
    for (size_t j = 0; j < curve->joint_count; j++) {
        double slope = MD_CUBIC_SLOPE(cubics[j].c, t);
        sample->position[j] = MD_CUBIC_VALUE(cubics[j].c, t);
        sample->velocity[j] = slope * at.speed;
        sample->acceleration[j] =
            slope * at.push + MD_CUBIC_BEND(cubics[j].c, t) * at.speed * at.speed;
    }
}
