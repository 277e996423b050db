/* Deletes the oldest decisions and ended runs, by their age and by the size of the database. */
#pragma once

#include "store/writer.h"

struct retention_limits {
    int64_t days, megabytes;
};

struct expiry {
    struct writer *writer;
    struct write write;
    struct md_error error;
    atomic_bool submitted;

    /* The loop sets these before each write. */
    double cutoff; /* Unix time */
    int64_t most_bytes;

    /* The writer's. */
    double logs_cutoff; /* the last at which no torque log was left to delete */
    uint64_t commits_seen;
    bool unfinished, crowded, failing;

    /* The loop's: when the clock stepped, in seconds since boot; and Unix time less that. */
    double last_step, offset, believed_offset;
};

void expiry_init(struct expiry *expiry, struct writer *writer);

/* On the loop, several times a second. It hands work to the writer when there may be some. */
void expiry_tick(struct expiry *expiry, struct retention_limits limits);
