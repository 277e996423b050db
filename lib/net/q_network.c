#include "net/q_network.h"

#include "base/lanes.h"
#include "base/random.h"

#include <string.h>

typedef int32_t flags __attribute__((vector_size(sizeof(md_floats)), aligned(4)));

bool md_q_create(struct md_q_network *network, struct md_q_shape shape, struct md_arena *arena,
                 struct md_error *error)
{
    size_t head = (shape.actions / MD_FLOATS + 1) * MD_FLOATS;
    *network = (struct md_q_network){
        shape,
        {shape.inputs, shape.hidden, shape.hidden, head},
        .transposed = md_new_floats(arena, shape.hidden * (shape.hidden + head))};
    bool made = network->transposed;
    for (size_t layer = 0; layer < MD_Q_LAYERS; layer++) {
        size_t out = network->widths[layer + 1];
        network->starts[layer] = network->size;
        network->size += (network->widths[layer] + 1) * out;
        network->outputs[layer] = md_new_floats(arena, shape.batch * out);
        network->slopes[layer] = md_new_floats(arena, shape.batch * out);
        made = made && network->outputs[layer] && network->slopes[layer];
    }
    return made || md_fail_memory(error);
}

void md_q_randomize(const struct md_q_network *network, float *parameters, uint64_t *random)
{
    for (size_t layer = 0; layer < MD_Q_LAYERS; layer++) {
        size_t in = network->widths[layer], out = network->widths[layer + 1];
        float *weights = parameters + network->starts[layer], *biases = weights + in * out;
        double bound = sqrt(6.0 / (double)in) * (layer + 1 == MD_Q_LAYERS ? 0.1 : 1);
        for (size_t i = 0; i < in * out; i++)
            weights[i] = (float)md_random_between(random, -bound, bound);
        for (size_t i = 0; i < out; i++)
            biases[i] = layer ? 0 : (float)md_random_between(random, -bound, bound);
    }
}

MD_KERNEL static void activate(float *values, size_t rows, size_t columns, const float *biases,
                               bool rectify)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column += MD_FLOATS) {
            md_floats *at = (md_floats *)&values[row * columns + column];
            md_floats sum = *at + *(const md_floats *)&biases[column];
            *at = rectify ? (md_floats)((flags)sum & ~(sum < 0)) : sum;
        }
}

const float *md_q_forward(struct md_q_network *network, const float *parameters,
                          const float *inputs, size_t rows)
{
    size_t actions = network->shape.actions, head = network->widths[MD_Q_LAYERS];
    for (size_t layer = 0; layer < MD_Q_LAYERS; layer++) {
        size_t in = network->widths[layer], out = network->widths[layer + 1];
        const float *weights = parameters + network->starts[layer];
        md_multiply(md_matrix_of(inputs, rows, in), weights, out, network->outputs[layer]);
        activate(network->outputs[layer], rows, out, weights + in * out, layer + 1 < MD_Q_LAYERS);
        inputs = network->outputs[layer];
    }
    for (size_t row = 0; network->shape.dueling && row < rows; row++) {
        float *q = &network->outputs[MD_Q_LAYERS - 1][row * head], sum = 0;
        for (size_t i = 0; i < actions; i++)
            sum += q[i];
        float shift = q[actions] - sum / (float)actions;
        for (size_t i = 0; i < actions; i++)
            q[i] += shift;
    }
    return inputs;
}

size_t md_q_best(const struct md_q_network *network, const float *q)
{
    size_t best = 0;
    float most = q[0];
    for (size_t i = 1; i < network->shape.actions; i++) {
        best = q[i] > most ? i : best;
        most = q[i] > most ? q[i] : most;
    }
    return best;
}

/* Clears the slopes of the units that were off, unless `outputs` is NULL, and sums each column. */
MD_KERNEL static void gate_and_sum(float *slopes, const float *outputs, size_t rows, size_t columns,
                                   float *sums)
{
    for (size_t column = 0; column < columns; column += MD_FLOATS) {
        md_floats sum = {0};
        for (size_t i = column; i < rows * columns; i += columns) {
            md_floats *slope = (md_floats *)&slopes[i];
            if (outputs)
                *slope = (md_floats)((flags)*slope & (*(const md_floats *)&outputs[i] > 0));
            sum += *slope;
        }
        *(md_floats *)&sums[column] = sum;
    }
}

static void start_slopes(struct md_q_network *network, size_t rows, const uint8_t *actions,
                         const float *slopes)
{
    size_t count = network->shape.actions, head = network->widths[MD_Q_LAYERS];
    float *out = memset(network->slopes[MD_Q_LAYERS - 1], 0, rows * head * sizeof *out);
    for (size_t row = 0; row < rows; row++, out += head) {
        float shared = network->shape.dueling ? slopes[row] : 0, each = -shared / (float)count;
        for (size_t i = 0; i < count; i++)
            out[i] = each;
        out[count] = shared;
        out[actions[row]] += slopes[row];
    }
}

void md_q_backward(struct md_q_network *network, const float *parameters, const float *inputs,
                   size_t rows, const uint8_t *actions, const float *slopes, float *gradient)
{
    start_slopes(network, rows, actions, slopes);
    for (size_t layer = MD_Q_LAYERS; layer-- > 0;) {
        size_t in = network->widths[layer], out = network->widths[layer + 1];
        const float *weights = parameters + network->starts[layer];
        float *own = gradient + network->starts[layer], *slope = network->slopes[layer];
        gate_and_sum(slope, layer + 1 < MD_Q_LAYERS ? network->outputs[layer] : NULL, rows, out,
                     own + in * out);
        md_multiply(
            md_transposed(md_matrix_of(layer ? network->outputs[layer - 1] : inputs, rows, in)),
            slope, out, own);
        if (layer == 0)
            break;
        for (size_t k = 0; k < out; k++)
#pragma GCC unroll 8
            for (size_t i = 0; i < in; i++)
                network->transposed[k * in + i] = weights[i * out + k];
        md_multiply(md_matrix_of(slope, rows, out), network->transposed, in,
                    network->slopes[layer - 1]);
    }
}

static const float mean_decay = 0.9F, square_decay = 0.999F;

/* The tiny terms keep the moments of dead units from becoming subnormal, which is slow. */
MD_KERNEL static void adapt(struct md_adam *adam, float rate, const float *gradient, size_t size,
                            float *parameters)
{
    for (size_t i = 0; i < size; i += MD_FLOATS) {
        md_floats slope = *(const md_floats *)&gradient[i], root;
        md_floats *mean = (md_floats *)&adam->mean[i], *square = (md_floats *)&adam->square[i];
        md_floats next = square_decay * *square + (1 - square_decay) * slope * slope + 1e-30F;
        *mean = mean_decay * *mean + (1 - mean_decay) * slope + 1e-30F;
        *square = next;
#pragma GCC unroll 8
        for (int lane = 0; lane < MD_FLOATS; lane++)
            root[lane] = __builtin_sqrtf(next[lane]);
        *(md_floats *)&parameters[i] -= rate * *mean / (root + 1e-8F);
    }
}

void md_adam_step(struct md_adam *adam, double rate, const float *gradient, size_t size,
                  float *parameters)
{
    double steps = (double)++adam->steps;
    adapt(adam, (float)(rate * sqrt(1 - pow(square_decay, steps)) / (1 - pow(mean_decay, steps))),
          gradient, size, parameters);
}
