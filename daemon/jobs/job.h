/* What each kind of job does. */
#pragma once

#include "store/arms.h"
#include "timing/sarsa.h"

struct job {
    int64_t id;
    struct md_arena arena;
    struct md_error error;
    struct md_watcher watcher; /* for long work: it records progress, and tells when to give up */
    void *state;               /* the kind's own */
    const char *result;        /* JSON */
};

struct job_kind {
    const char *name;
    /* Reads and computes, on the job's thread, and sets the result. */
    bool (*work)(struct job *job, struct db *db, struct arm_cache *arms);
    /* Writes, in the transaction that ends the job. MD_CONFLICT makes it work again. */
    bool (*store)(struct job *job, struct db *db);
};

extern const struct job_kind feedback_job, plan_job;
#define JOB_KINDS &feedback_job, &plan_job
