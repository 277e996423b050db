/* Every operation passes a NaN on, so that a broken model is seen at its output. */
#include "net/net.h"

#include "net/matrix.h"

#include <math.h>
#include <string.h>

static float least(float a, float b)
{
    return ((a < b) | (a != a)) ? a : b;
}

static float most(float a, float b)
{
    return ((a > b) | (a != a)) ? a : b;
}

static void reduce(const struct md_instruction *instruction, const float *in, float *out)
{
    enum md_opcode opcode = instruction->opcode;
    size_t columns = instruction->count / instruction->rows;
    for (size_t i = 0; i < instruction->count; i++) {
        const float *first = &in[i / columns * instruction->depth * columns + i % columns];
        float value = *first;
        for (size_t k = 1; k < instruction->depth; k++) {
            float next = first[k * columns];
            value = opcode == MD_OP_SUM     ? value + next
                    : opcode == MD_OP_LEAST ? least(value, next)
                                            : most(value, next);
        }
        out[i] = value;
    }
}

static const float *locate(struct md_operand operand, const float *workspace)
{
    return operand.constant ? operand.constant : workspace + operand.offset;
}

/* Loops of a fixed length are what the compiler turns into vector instructions. */
#define ELEMENTWISE(opcode, expression)                                                            \
    case opcode:                                                                                   \
        for (size_t start = 0; start < whole; start += MD_FLOATS) {                                \
            float block[MD_FLOATS];                                                                \
            for (size_t lane = 0, i = start; lane < MD_FLOATS; lane++, i++)                        \
                block[lane] = (expression);                                                        \
            memcpy(out + start, block, sizeof block);                                              \
        }                                                                                          \
        for (size_t i = whole; i < count; i++)                                                     \
            out[i] = (expression);                                                                 \
        break

void md_net_step(const struct md_instruction *instruction, const float *workspace, float *out)
{
    const float *a = locate(instruction->a, workspace), *b = locate(instruction->b, workspace);
    const float *c = locate(instruction->c, workspace);
    float alpha = instruction->alpha, beta = instruction->beta;
    size_t count = instruction->count, rows = instruction->rows, depth = instruction->depth;
    size_t whole = count / MD_FLOATS * MD_FLOATS;
    switch (instruction->opcode) {
        ELEMENTWISE(MD_OP_COPY, a[i]);
        ELEMENTWISE(MD_OP_ABS, fabsf(a[i]));
        ELEMENTWISE(MD_OP_CLIP, least(most(a[i], alpha), beta));
        ELEMENTWISE(MD_OP_ELU, beta * (a[i] > 0 ? a[i] : alpha * expm1f(a[i])));
        ELEMENTWISE(MD_OP_ERF, erff(a[i]));
        ELEMENTWISE(MD_OP_EXP, expf(a[i]));
        ELEMENTWISE(MD_OP_LEAKY_RELU, a[i] < 0 ? alpha * a[i] : a[i]);
        ELEMENTWISE(MD_OP_LINEAR, alpha * a[i] + beta);
        ELEMENTWISE(MD_OP_LOG, logf(a[i]));
        ELEMENTWISE(MD_OP_RECIPROCAL, 1 / a[i]);
        ELEMENTWISE(MD_OP_SIGMOID, 1 / (1 + expf(-a[i])));
        ELEMENTWISE(MD_OP_SOFTPLUS, most(a[i], 0) + log1pf(expf(-fabsf(a[i]))));
        ELEMENTWISE(MD_OP_SQRT, sqrtf(a[i]));
        ELEMENTWISE(MD_OP_TANH, tanhf(a[i]));
        ELEMENTWISE(MD_OP_TRUNCATE, truncf(a[i]));
        ELEMENTWISE(MD_OP_ADD, a[i] + b[i]);
        ELEMENTWISE(MD_OP_SUB, a[i] - b[i]);
        ELEMENTWISE(MD_OP_MUL, a[i] * b[i]);
        ELEMENTWISE(MD_OP_DIV, a[i] / b[i]);
        ELEMENTWISE(MD_OP_POW, b[i] == 2 ? a[i] * a[i] : powf(a[i], b[i]));
        ELEMENTWISE(MD_OP_MIN, least(a[i], b[i]));
        ELEMENTWISE(MD_OP_MAX, most(a[i], b[i]));
        ELEMENTWISE(MD_OP_EQUAL, (float)(a[i] == b[i]));
        ELEMENTWISE(MD_OP_GREATER, (float)(a[i] > b[i]));
        ELEMENTWISE(MD_OP_LESS, (float)(a[i] < b[i]));
        ELEMENTWISE(MD_OP_WHERE, c[i] != 0 ? a[i] : b[i]);
        ELEMENTWISE(MD_OP_GATHER, a[instruction->indices[i]]);
    case MD_OP_DENSE:
        md_multiply(md_matrix_of(a, rows, depth), b, count / rows, out);
        break;
    case MD_OP_SUM:
    case MD_OP_LEAST:
    case MD_OP_MOST:
        reduce(instruction, a, out);
        break;
    }
}

const float *md_net_run(const struct md_net *net, float *workspace)
{
    for (size_t i = 0; i < net->instruction_count; i++)
        md_net_step(&net->instructions[i], workspace, workspace + net->instructions[i].result);
    return workspace + net->result;
}

bool md_net_best(const float *scores, size_t count, size_t *action)
{
    *action = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(scores[i]))
            return false;
        if (scores[i] > scores[*action])
            *action = i;
    }
    return isfinite(scores[*action]);
}
