/* Stored jobs. */
#pragma once

#include "store/db.h"

/* A job's columns as its document has them. See write_row. */
#define JOB_COLUMNS "id, kind, state, progress, created, ended, result AS \"result json\", cause"

/* Fails as MD_UNKNOWN. `job` has one row. */
bool jobs_find(struct db *db, int64_t id, struct md_arena *arena, struct rows *job,
               struct md_error *error);

/* The oldest job of a kind that has not ended, or 0. One that a crash cut short is among them. */
bool jobs_next(struct db *db, const char *kind, struct md_arena *scratch, int64_t *id,
               struct md_error *error);

/* Marks it as running. `*running` is false if it has ended. */
bool jobs_advance(struct db *db, int64_t id, double progress, bool *running,
                  struct md_error *error);

/* `state` is done, failed or cancelled. `*ended` is false if the job had ended already. */
bool jobs_end(struct db *db, int64_t id, const char *state, const char *result, const char *cause,
              bool *ended, struct md_error *error);

bool jobs_delete(struct db *db, int64_t id, struct md_error *error);

/* Queues a job. Fails as MD_BUSY if too many of its kind are waiting. */
bool jobs_add(struct db *db, const char *kind, struct md_arena *scratch, int64_t *id,
              struct md_error *error);

/* Queues a job whose work is a document. That is kept until the job ends. */
bool jobs_add_request(struct db *db, const char *kind, const char *document,
                      struct md_arena *scratch, int64_t *id, struct md_error *error);
const struct cell *jobs_find_request(struct db *db, int64_t id, struct md_arena *arena,
                                     struct md_error *error);
