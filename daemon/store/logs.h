/* Stored torque logs, each with the job that applies it. */
#pragma once

#include "store/db.h"

struct stored_log {
    int64_t id;
    const char *arm, *load, *mechanics;
    const char *plan; /* or NULL */
    int64_t revision, samples;
    const char *digest; /* of the samples */
    struct cell blob;
};

/*
 * Sets the id to that of the same log, if that is applied or waiting, and otherwise to 0. A
 * revision of 0 matches any.
 */
bool logs_find_same(struct db *db, struct stored_log *log, struct md_arena *scratch,
                    struct md_error *error);

/* Stores the log and queues its job. The same log, sent again, gives the same job. */
bool logs_add(struct db *db, struct stored_log *log, struct md_arena *scratch, int64_t *job,
              struct md_error *error);

bool logs_of_job(struct db *db, int64_t job, struct md_arena *arena, struct stored_log *log,
                 struct md_error *error);

bool logs_mark_applied(struct db *db, int64_t id, const char *result, struct md_error *error);

/* The load of an arm's log to before which it can be rolled back; or NULL, with the error set. */
const char *logs_find_recent(struct db *db, const char *arm, int64_t id, struct md_arena *arena,
                             struct md_error *error);
