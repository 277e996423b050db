/* A training's learning curve. */
#pragma once

#include "plot/figure.h"

struct learning_point {
    double decisions, score, reward, loss;
};

/* `decisions` is how many the training is to learn from. The best score is marked. */
void plot_learning(struct figure *figure, const struct learning_point *points, size_t count,
                   double decisions);
