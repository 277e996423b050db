/* What is stored of a training, beside its job. */
#pragma once

#include "store/db.h"

/* `recipe` and `curve` are JSON. */
bool trainings_add(struct db *db, int64_t job, const char *policy, const char *recipe,
                   struct md_error *error);
bool trainings_set_curve(struct db *db, int64_t job, const char *curve, struct md_error *error);

/* Marks that version of the training's policy as its work. */
bool trainings_sign(struct db *db, int64_t job, int64_t version, double score,
                    struct md_error *error);
