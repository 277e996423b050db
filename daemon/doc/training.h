/* A training's request, and its learning curve. */
#pragma once

#include "train/train.h"
#include "util/buffer.h"
#include "json/read.h"

/* It lives in the arena of the document that it was read from. */
struct training_doc {
    const char *policy; /* or NULL */
    bool activate;      /* if it is no worse than the active version */
    struct md_recipe recipe;
    const char *description; /* the recipe as JSON, with its defaults, and its scenarios by name */
};

bool training_read(const struct field *root, struct training_doc *doc);

void curve_write(struct buffer *out, const char *key, const struct md_training *training);
