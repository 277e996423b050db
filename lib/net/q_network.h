/* A Q-network that can be trained: two hidden layers with ReLU, and a dueling or a plain head. */
#pragma once

#include "base/error.h"
#include "net/matrix.h"

#include <stdint.h>

enum { MD_Q_LAYERS = 3 };

struct md_q_shape {
    size_t inputs, hidden, actions; /* `hidden` is a multiple of 8 */
    bool dueling;                   /* Q = V + A - mean A */
    size_t batch;                   /* the most rows at once */
};

/*
 * A set of parameters is `size` floats: each layer's weights[in][out], and then its biases. The
 * last layer's outputs are the actions' and then V, padded to a multiple of 8.
 */
struct md_q_network {
    struct md_q_shape shape;
    size_t widths[MD_Q_LAYERS + 1], starts[MD_Q_LAYERS], size;
    float *outputs[MD_Q_LAYERS], *slopes[MD_Q_LAYERS]; /* [batch][width], of the last pass */
    float *transposed;
};

bool md_q_create(struct md_q_network *network, struct md_q_shape shape, struct md_arena *arena,
                 struct md_error *error);

/* He's initialisation. Each unit of the first layer bends within -1 to 1 of its inputs. */
void md_q_randomize(const struct md_q_network *network, float *parameters, uint64_t *random);

/* Q for each row of inputs, as rows of widths[MD_Q_LAYERS]. It lasts until the next call. */
const float *md_q_forward(struct md_q_network *network, const float *parameters,
                          const float *inputs, size_t rows);

/* The action with the highest Q in one such row. */
size_t md_q_best(const struct md_q_network *network, const float *q);

/* After md_q_forward: the gradient of the sum over rows of slopes[row] * Q[row][actions[row]]. */
void md_q_backward(struct md_q_network *network, const float *parameters, const float *inputs,
                   size_t rows, const uint8_t *actions, const float *slopes, float *gradient);

/* The moments are sets of parameters too, and start zeroed. */
struct md_adam {
    float *mean, *square;
    uint64_t steps;
};

void md_adam_step(struct md_adam *adam, double rate, const float *gradient, size_t size,
                  float *parameters);
