/* The matrix product, for inference and for training. */
#pragma once

#include "base/arena.h"

typedef float md_floats __attribute__((vector_size(32), aligned(4)));
enum { MD_FLOATS = sizeof(md_floats) / sizeof(float) };

/* Zeroed, and on a cache line's edge, which no whole vector then straddles. Or NULL. */
float *md_new_floats(struct md_arena *arena, size_t count);

/* Element (i, k) is at numbers[i * row_step + k * column_step], so a transpose is free. */
struct md_matrix {
    const float *numbers;
    size_t rows, columns, row_step, column_step;
};

static inline struct md_matrix md_matrix_of(const float *numbers, size_t rows, size_t columns)
{
    return (struct md_matrix){numbers, rows, columns, columns, 1};
}

static inline struct md_matrix md_transposed(struct md_matrix a)
{
    return (struct md_matrix){a.numbers, a.columns, a.rows, a.column_step, a.row_step};
}

/* out[a.rows][columns] = a times b[a.columns][columns] */
void md_multiply(struct md_matrix a, const float *b, size_t columns, float *out);
