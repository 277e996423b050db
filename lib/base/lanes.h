/* Four doubles that are computed side by side, in whatever vector unit the processor has. */
#pragma once

#include <stdint.h>

enum { MD_LANES = 4 };

typedef double md_lanes __attribute__((vector_size(8 * MD_LANES), aligned(8)));
typedef int64_t md_mask __attribute__((vector_size(8 * MD_LANES), aligned(8)));

/*
 * MD_KERNEL builds a function for each instruction set, and the loader picks one. The variants
 * pass vectors differently, so lanes cross a kernel's edge by pointer, and its helpers are inlined.
 */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define MD_KERNEL __attribute__((target_clones("arch=x86-64-v3", "default")))
/* For one that gains from twice as many registers. */
#define MD_LARGE_KERNEL                                                                            \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define MD_KERNEL
#define MD_LARGE_KERNEL
#endif
#define MD_INLINE static inline __attribute__((always_inline))

MD_INLINE md_lanes md_splat(double value)
{
    return (md_lanes){value, value, value, value};
}

MD_INLINE md_lanes md_select(md_mask condition, md_lanes yes, md_lanes no)
{
    return (md_lanes)((condition & (md_mask)yes) | (~condition & (md_mask)no));
}

/* With a NaN, these two give `b`. */
MD_INLINE md_lanes md_lanes_min(md_lanes a, md_lanes b)
{
    return md_select(a < b, a, b);
}

MD_INLINE md_lanes md_lanes_max(md_lanes a, md_lanes b)
{
    return md_select(a > b, a, b);
}

MD_INLINE md_lanes md_lanes_abs(md_lanes a)
{
    return (md_lanes)((md_mask)a & INT64_MAX);
}

MD_INLINE md_lanes md_lanes_sqrt(md_lanes a)
{
    return (md_lanes){__builtin_sqrt(a[0]), __builtin_sqrt(a[1]), __builtin_sqrt(a[2]),
                      __builtin_sqrt(a[3])};
}

MD_INLINE double md_lanes_sum(md_lanes a)
{
    return (a[0] + a[1]) + (a[2] + a[3]);
}

MD_INLINE int md_any(md_mask condition)
{
    return (condition[0] | condition[1] | condition[2] | condition[3]) != 0;
}

/* Within 1e-15 for angles up to 1e6 rad. libm has no vector form on every platform we run on. */
MD_INLINE void md_lanes_sincos(md_lanes angle, md_lanes *sine, md_lanes *cosine)
{
    const double rounder = 0x1.8p52; /* adding it leaves the nearest integer in the low bits */
    const double pi_high = 0x1.921fb544p1, pi_low = 0x1.0b4611a626331p-33;
    md_lanes shifted = angle * (1 / (pi_high + pi_low)) + rounder, half_turns = shifted - rounder;
    md_lanes rest = angle - half_turns * pi_high - half_turns * pi_low, squared = rest * rest;
    md_lanes s = md_splat(0), c = s;
    double term = 1 / 2432902008176640000.0; /* 1 / n!, with its sign */
#pragma GCC unroll 11
    for (int n = 20; n >= 0; term *= -n * (n - 1), n -= 2) { /* Taylor's series, from its end */
        s = s * squared + term / (n + 1);
        c = c * squared + term;
    }
    md_mask sign = -((md_mask)shifted & 1) & INT64_MIN;
    *sine = (md_lanes)((md_mask)(s * rest) ^ sign);
    *cosine = (md_lanes)((md_mask)c ^ sign);
}
