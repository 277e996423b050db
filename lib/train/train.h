/* Trains a supervisor in the simulator. On one machine, a recipe always gives the same file. */
#pragma once

#include "net/onnx_export.h"
#include "train/validate.h"

enum { MD_LEARNING_POINTS = 10 };

/* The means are since the point before. */
struct md_learning_point {
    size_t decisions, updates;
    double reward, loss; /* of a decision, and of an update */
    double score;        /* from md_validate */
};

struct md_training {
    double progress; /* 0 to 1 */
    size_t point_count;
    struct md_learning_point curve[MD_LEARNING_POINTS];
    double score;         /* the best */
    struct md_bytes file; /* at the end: the network that had it, as ONNX */
};

/*
 * `description` is the recipe as text, for the file's metadata. The file lives in `arena`. The
 * watcher may read `training`.
 */
bool md_train(const struct md_recipe *recipe, const char *description, struct md_watcher watcher,
              struct md_arena *arena, struct md_training *training, struct md_error *error);
