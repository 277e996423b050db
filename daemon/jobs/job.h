/* What each kind of job does. */
#pragma once

#include "store/arms.h"
#include "timing/sarsa.h"
#include "util/queue.h"

#include <stdatomic.h>

/* What jobs leave for the loop, in the order of their commits. */
struct news {
    struct queue activations; /* of struct activation, which the loop frees */
    atomic_bool waiting;
};

struct job {
    int64_t id;
    struct md_arena arena;
    struct md_error error;
    struct md_watcher watcher; /* for long work: it records progress, and tells when to give up */
    void *state;               /* the kind's own */
    const char *result;        /* JSON */

    /* The work may set these. The first writes more, along with each report of progress. */
    bool (*report)(struct job *job, struct db *db);
    /* Runs once the work is over; on the writer's thread if its result was `stored`. */
    void (*release)(struct job *job, bool stored, struct news *news);
};

struct job_kind {
    const char *name;
    /* Reads and computes, on the job's thread, and sets the result. */
    bool (*work)(struct job *job, struct db *db, struct arm_cache *arms);
    /* Writes, in the transaction that ends the job. MD_CONFLICT makes it work again. */
    bool (*store)(struct job *job, struct db *db);
};

extern const struct job_kind feedback_job, plan_job, training_job;
#define JOB_KINDS &feedback_job, &plan_job, &training_job
