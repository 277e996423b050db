/*
 * How fast a curve is run: x = (ds/dt)^2 at the nodes of a grid. Within a stage, s'' is constant.
 * In a smooth profile it is continuous instead: straight in s, or in time on a stage next to rest.
 */
#pragma once

#include "path/curve.h"

/* Each array has stages + 1 entries. A motion of no length has no stages. */
struct md_profile {
    size_t stages;
    double *s; /* ascending from 0 to 1, with a node at each break of the curve */
    double *x;
    double *time; /* s, from md_profile_integrate */
    double *push; /* s'', if the profile is smooth; or NULL */
};

bool md_profile_allocate(struct md_profile *profile, size_t stages, bool smooth,
                         struct md_arena *arena, struct md_error *error);

bool md_profile_copy(const struct md_profile *profile, struct md_arena *arena,
                     struct md_profile *copy, struct md_error *error);

/* Runs it that many times as fast. */
void md_profile_scale(struct md_profile *profile, double factor);

/* Fills in the times. False if some stage is never left. */
bool md_profile_integrate(struct md_profile *profile);

static inline double md_profile_duration(const struct md_profile *profile)
{
    return profile->time[profile->stages];
}

/* A stage of a smooth profile that is next to rest. */
static inline bool md_stage_is_ramp(const struct md_profile *profile, size_t stage)
{
    return profile->push && (profile->x[stage] == 0 || profile->x[stage + 1] == 0);
}

double md_stage_time(const struct md_profile *profile, size_t stage);

/* The s that is gone since a stage began, and its three derivatives by time. */
struct md_advance {
    double gone, speed, push, jerk;
};

struct md_advance md_stage_advance(const struct md_profile *profile, size_t stage, double elapsed);

double md_profile_x_at(const struct md_profile *profile, double s);
double md_profile_time_at(const struct md_profile *profile, double s);

/*
 * Stages are handled in blocks of MD_LANES. A last block that is not full repeats its last stage.
 */
static inline size_t md_profile_blocks(const struct md_profile *profile)
{
    return (profile->stages + MD_LANES - 1) / MD_LANES;
}

static inline size_t md_block_stage(const struct md_profile *profile, size_t block, int lane)
{
    size_t stage = block * MD_LANES + (size_t)lane;
    return stage < profile->stages ? stage : profile->stages - 1;
}

/* `values` at the first node of each of a block's stages. Pass `values + 1` for the last node. */
MD_INLINE md_lanes md_block_load(const struct md_profile *profile, size_t block,
                                 const double *values)
{
    if ((block + 1) * MD_LANES <= profile->stages)
        return *(const md_lanes *)&values[block * MD_LANES];
    return (md_lanes){
        values[md_block_stage(profile, block, 0)], values[md_block_stage(profile, block, 1)],
        values[md_block_stage(profile, block, 2)], values[md_block_stage(profile, block, 3)]};
}

MD_INLINE void md_block_store(const struct md_profile *profile, size_t block, md_lanes lanes,
                              double *values)
{
    if ((block + 1) * MD_LANES <= profile->stages)
        *(md_lanes *)&values[block * MD_LANES] = lanes;
    else
        for (int lane = 0; lane < MD_LANES; lane++)
            values[md_block_stage(profile, block, lane)] = lanes[lane];
}
