/*
 * One torque log against what is stored: studied when it is posted, and again by the job that
 * applies it.
 */
#pragma once

#include "doc/feedback_result.h"
#include "jobs/planning.h"
#include "store/logs.h"

/* All of it lives in the arena that it was opened in. */
struct feedback {
    struct stored_log log;
    struct planning planning; /* only its answer's `loaded` and `lessons`, for a log with no plan */
    struct md_torque_log samples;
    struct findings findings;
};

/* Finds what the log is of: by its plan and revision, or else by its arm and load. */
bool feedback_open(struct feedback *feedback, struct db *db, struct arm_cache *arms,
                   struct md_arena *arena, struct md_error *error);

/* Fails if the samples cannot be of that. */
bool feedback_study(struct feedback *feedback, struct md_arena *arena, struct md_error *error);
