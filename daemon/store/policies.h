/* Stored policies. The writes keep every fleet on a version that can drive it. */
#pragma once

#include "live/model.h"
#include "store/db.h"

/* Fails as MD_UNKNOWN. The row has the file, and then its behaviours, observation and SHA-256. */
const struct cell *policies_find_file(struct db *db, const char *name, int64_t version,
                                      struct md_arena *arena, struct md_error *error);

/* NULL on failure. `scratch` is for the file. */
struct model *policies_load(struct db *db, const char *name, int64_t version,
                            struct md_arena *scratch, struct md_error *error);

/* Sets the model's version. A name's first version becomes active. */
bool policies_insert(struct db *db, const char *name, struct model *model, struct cell onnx,
                     struct md_arena *scratch, struct md_error *error);

/* `model` is a stored version. */
bool policies_activate(struct db *db, const char *name, const struct model *model,
                       struct md_arena *scratch, struct md_error *error);

/* `*version` is 0 if there is no such policy. */
bool policies_find_active(struct db *db, const char *name, struct md_arena *scratch,
                          int64_t *version, struct md_error *error);

bool policies_delete(struct db *db, const char *name, struct md_arena *scratch,
                     struct md_error *error);

/* Fails unless the policy is built in, or its active version can drive a fleet. */
bool policies_check_usable(struct db *db, const char *name, struct md_arena *scratch,
                           struct md_error *error);

/* Sets the error for a version that is not stored, or with 0 for a name, and is false. */
bool policies_fail_unknown(const char *name, int64_t version, struct md_error *error);
