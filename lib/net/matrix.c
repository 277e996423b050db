#include "net/matrix.h"

#include "base/lanes.h"

enum { MOST_ROWS = 4, MOST_VECTORS = 4 };

/* `rows` by `vectors` of sums stay in registers while the inputs go by. */
MD_INLINE void tile(const struct md_matrix *a, size_t row, size_t rows, const float *b,
                    size_t columns, size_t vectors, float *out)
{
    md_floats sums[MOST_ROWS][MOST_VECTORS] = {0};
    const float *in = a->numbers + row * a->row_step;
    for (size_t k = 0; k < a->columns; k++, in += a->column_step, b += columns) {
#pragma GCC unroll 4
        for (size_t r = 0; r < rows; r++)
#pragma GCC unroll 4
            for (size_t v = 0; v < vectors; v++)
                sums[r][v] += in[r * a->row_step] * ((const md_floats *)b)[v];
    }
#pragma GCC unroll 4
    for (size_t r = 0; r < rows; r++)
#pragma GCC unroll 4
        for (size_t v = 0; v < vectors; v++)
            ((md_floats *)&out[(row + r) * columns])[v] = sums[r][v];
}

MD_INLINE void band(const struct md_matrix *a, size_t row, size_t rows, const float *b,
                    size_t columns, size_t vectors, float *out)
{
    size_t column = 0;
    for (; column + vectors * MD_FLOATS <= columns; column += vectors * MD_FLOATS)
        tile(a, row, rows, b + column, columns, vectors, out + column);
    for (; column + MD_FLOATS <= columns; column += MD_FLOATS)
        tile(a, row, rows, b + column, columns, 1, out + column);
    for (; column < columns; column++)
        for (size_t r = row; r < row + rows; r++) {
            float sum = 0;
            for (size_t k = 0; k < a->columns; k++)
                sum += a->numbers[r * a->row_step + k * a->column_step] * b[k * columns + column];
            out[r * columns + column] = sum;
        }
}

MD_KERNEL static void multiply(struct md_matrix a, const float *b, size_t columns, float *out)
{
    size_t row = 0;
    for (; row + MOST_ROWS <= a.rows; row += MOST_ROWS)
        band(&a, row, MOST_ROWS, b, columns, 2, out);
    for (; row < a.rows; row++)
        band(&a, row, 1, b, columns, MOST_VECTORS, out);
}

void md_multiply(struct md_matrix a, const float *b, size_t columns, float *out)
{
    multiply(a, b, columns, out);
}
