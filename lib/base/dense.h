/* Symmetric and lower triangular matrices, packed by rows: row i has its first i + 1 elements. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Where a row starts; and so also the length of a matrix with that many rows. */
static inline size_t md_packed(size_t row)
{
    return row * (row + 1) / 2;
}

/* Where an element of a symmetric matrix is. */
static inline size_t md_packed_at(size_t row, size_t column)
{
    return row >= column ? md_packed(row) + column : md_packed(column) + row;
}

double md_dot(const double *a, const double *b, size_t size);

/* matrix += weight * vector * vector' */
void md_add_outer(double *matrix, const double *vector, size_t size, double weight);

/*
 * Cholesky's factor L, in place, of the first `pivots` columns. The rest of the matrix becomes
 * their Schur complement. False if a pivot is not positive.
 */
bool md_factor(double *matrix, size_t size, size_t pivots);

/* These take the factor's first `size` rows. The first solves L' x = b in place. */
void md_solve_transposed(const double *factor, size_t size, double *b);
double md_log_determinant(const double *factor, size_t size);

/* Writes the inverse of L L'. `scratch` has `size` places. */
void md_invert(const double *factor, size_t size, double *scratch, double *inverse);
