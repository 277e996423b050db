#include "feedback/residual.h"

#include <string.h>

void md_residual_weights(struct md_path_memory memory, const struct md_rows *rows, size_t joint,
                         const double *parameters, double weights[MD_BASES])
{
    memset(weights, 0, MD_BASES * sizeof *weights);
    if (!memory.factors)
        return;
    const double *factors = &memory.factors[md_memory_start(rows, joint)];
    size_t count = md_row_size(rows, joint);
    for (size_t k = MD_BASES; k-- > 0;) {
        weights[k] = factors[(MD_BASES + count) * MD_BASES + k];
        for (size_t i = 0; i < count; i++)
            weights[k] -= factors[(MD_BASES + i) * MD_BASES + k] *
                          parameters[rows->parameter[rows->start[joint] + i]];
        for (size_t i = k + 1; i < MD_BASES; i++)
            weights[k] -= factors[i * MD_BASES + k] * weights[i];
        weights[k] /= factors[k * MD_BASES + k];
    }
}
