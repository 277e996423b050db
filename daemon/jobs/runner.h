/*
 * A thread that runs one kind of job, at low priority, oldest first. Its queue is the database, and
 * a job's effect is committed with its end, so a job applies exactly once whenever the process
 * dies.
 */
#pragma once

#include "jobs/job.h"
#include "store/writer.h"

#include <semaphore.h>
#include <stdatomic.h>

struct runner {
    const struct job_kind *kind;
    struct writer *writer;
    struct news *news;
    struct db *db;
    struct arm_cache arms;
    pthread_t thread;
    sem_t wake;
    atomic_bool stopping;
    bool running;
};

/* One for each kind, so that long learning never delays a correction. */
struct runners {
    struct runner of_kind[MD_COUNT(((const struct job_kind *[]){JOB_KINDS}))];
    struct news news;
};

/* `runners` starts zeroed. Call runners_stop even if this fails. */
bool runners_start(struct runners *runners, const char *database, struct writer *writer,
                   struct md_error *error);

/* After a new job is committed. From any thread. */
void runners_wake(struct runners *runners, const struct job_kind *kind);

/* A long job gives up. It runs again after the next start, as do those that are queued. */
void runners_stop(struct runners *runners);
