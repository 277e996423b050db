#include "net/matrix.h"

#include "base/lanes.h"

enum { MOST_ROWS = 8, MOST_VECTORS = 4, WIDE_LANES = 16 };

float *md_new_floats(struct md_arena *arena, size_t count)
{
    float *floats = MD_NEW(arena, float, count + WIDE_LANES);
    return floats ? floats + -((uintptr_t)floats / sizeof *floats) % WIDE_LANES : NULL;
}

#define NAMED(name) name##_narrow
#define LANES MD_FLOATS
#define BAND_VECTORS 2
#define TARGET MD_KERNEL
#include "net/matrix_tiles.h"

#ifdef __x86_64__
#define HAS_WIDE_VECTORS __builtin_cpu_supports("avx512f")
#define TARGET __attribute__((target("avx512f,fma")))
#else
#define HAS_WIDE_VECTORS 0
#define TARGET
#endif
#define NAMED(name) name##_wide
#define LANES WIDE_LANES
#define BAND_VECTORS 4
#include "net/matrix_tiles.h"

/* One row gains little from AVX-512, for which some processors lower their clock. */
void md_multiply(struct md_matrix a, const float *b, size_t columns, float *out)
{
    if (a.rows > 1 && columns % WIDE_LANES == 0 && HAS_WIDE_VECTORS)
        multiply_wide(a, b, columns, out);
    else
        multiply_narrow(a, b, columns, out);
}
