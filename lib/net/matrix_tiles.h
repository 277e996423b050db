/*
 * The product's kernel, which matrix.c includes once for each width of vector. It first defines
 * NAMED(name), LANES, BAND_VECTORS (what fits in registers beside four rows) and TARGET. Each sum
 * is taken in the same order at every width.
 */

typedef float NAMED(vector) __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));

/* `rows` by `vectors` of sums stay in registers while the inputs go by. */
MD_INLINE void NAMED(tile)(const struct md_matrix *a, size_t row, size_t rows, const float *b,
                           size_t columns, size_t vectors, float *out)
{
    NAMED(vector) sums[MOST_ROWS][MOST_VECTORS] = {0};
    const float *in = a->numbers + row * a->row_step;
    for (size_t k = 0; k < a->columns; k++, in += a->column_step, b += columns) {
#pragma GCC unroll 8
        for (size_t r = 0; r < rows; r++)
#pragma GCC unroll 4
            for (size_t v = 0; v < vectors; v++)
                sums[r][v] += in[r * a->row_step] * ((const NAMED(vector) *)b)[v];
    }
#pragma GCC unroll 8
    for (size_t r = 0; r < rows; r++)
#pragma GCC unroll 4
        for (size_t v = 0; v < vectors; v++)
            ((NAMED(vector) *)&out[(row + r) * columns])[v] = sums[r][v];
}

/* As many columns as are whole strips of that many vectors, from `column` on. Returns their end. */
MD_INLINE size_t NAMED(strips)(const struct md_matrix *a, const float *b, size_t columns,
                               size_t column, size_t rows, size_t vectors, float *out)
{
    for (; column + vectors * LANES <= columns; column += vectors * LANES) {
        size_t row = 0;
        for (; row + rows <= a->rows; row += rows)
            NAMED(tile)(a, row, rows, b + column, columns, vectors, out + column);
        for (; row < a->rows; row++)
            NAMED(tile)(a, row, 1, b + column, columns, vectors, out + column);
    }
    return column;
}

TARGET static void NAMED(multiply)(struct md_matrix a, const float *b, size_t columns, float *out)
{
    size_t column = a.rows == 1 ? NAMED(strips)(&a, b, columns, 0, 1, MOST_VECTORS, out)
                                : NAMED(strips)(&a, b, columns, 0, 4, BAND_VECTORS, out);
    column = NAMED(strips)(&a, b, columns, column, MOST_ROWS, 1, out);
    for (; column < columns; column++)
        for (size_t row = 0; row < a.rows; row++) {
            float sum = 0;
            for (size_t k = 0; k < a.columns; k++)
                sum += a.numbers[row * a.row_step + k * a.column_step] * b[k * columns + column];
            out[row * columns + column] = sum;
        }
}

#undef NAMED
#undef LANES
#undef BAND_VECTORS
#undef TARGET
