#include "base/dense.h"

#include "base/lanes.h"

#include <math.h>
#include <string.h>

MD_INLINE double dot(const double *a, const double *b, size_t size)
{
    md_lanes sums = md_splat(0);
    size_t i = 0;
    for (; i + MD_LANES <= size; i += MD_LANES)
        sums += *(const md_lanes *)&a[i] * *(const md_lanes *)&b[i];
    double sum = md_lanes_sum(sums);
    for (; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

MD_INLINE void add_scaled(double *to, const double *from, size_t size, double factor)
{
    size_t i = 0;
    for (; i + MD_LANES <= size; i += MD_LANES)
        *(md_lanes *)&to[i] += factor * *(const md_lanes *)&from[i];
    for (; i < size; i++)
        to[i] += factor * from[i];
}

MD_KERNEL double md_dot(const double *a, const double *b, size_t size)
{
    return dot(a, b, size);
}

MD_KERNEL void md_add_outer(double *matrix, const double *vector, size_t size, double weight)
{
    for (size_t i = 0; i < size; i++)
        if (vector[i] != 0)
            add_scaled(&matrix[md_packed(i)], vector, i + 1, weight * vector[i]);
}

MD_KERNEL bool md_factor(double *matrix, size_t size, size_t pivots)
{
    for (size_t i = 0; i < size; i++) {
        double *row = &matrix[md_packed(i)];
        for (size_t j = 0; j <= i; j++) {
            const double *other = &matrix[md_packed(j)];
            row[j] -= dot(row, other, j < pivots ? j : pivots);
            if (j >= pivots)
                continue;
            if (j == i && !(row[j] > 0))
                return false;
            row[j] = j == i ? sqrt(row[j]) : row[j] / other[j];
        }
    }
    return true;
}

MD_KERNEL void md_solve_transposed(const double *factor, size_t size, double *b)
{
    for (size_t i = size; i-- > 0;) {
        const double *row = &factor[md_packed(i)];
        b[i] /= row[i];
        add_scaled(b, row, i, -b[i]);
    }
}

double md_log_determinant(const double *factor, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += 2 * log(factor[md_packed(i) + i]);
    return sum;
}

/* It is the sum of the outer products of the rows of L's inverse. */
void md_invert(const double *factor, size_t size, double *scratch, double *inverse)
{
    memset(inverse, 0, md_packed(size) * sizeof *inverse);
    for (size_t i = 0; i < size; i++) {
        memset(scratch, 0, i * sizeof *scratch);
        scratch[i] = 1;
        md_solve_transposed(factor, i + 1, scratch);
        md_add_outer(inverse, scratch, i + 1, 1);
    }
}
