/* Seeded random numbers (SplitMix64): the same on every machine. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* From 0 up to, and not including, 1. Any value of `state` is a good seed. */
static inline double md_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline double md_random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * md_random(state);
}

static inline size_t md_random_below(uint64_t *state, size_t count)
{
    return (size_t)(md_random(state) * (double)count);
}

/* With a mean of 0 and a standard deviation of 1. */
static inline double md_random_normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(1 - md_random(state)));
    return radius * cos(2 * M_PI * md_random(state));
}
