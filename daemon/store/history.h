/* Decisions and runs on their way from the loop to the writer. The loop never waits for them. */
#pragma once

#include "store/records.h"
#include "store/writer.h"

#include <stdatomic.h>

/* What cannot be written is tried again, in order. Past a bound on memory, new records are dropped.
 */
struct history {
    struct writer *writer;
    struct history_chunk *open; /* the loop's, being filled */
    struct queue closed;
    struct link *taken;                    /* the writer's: older than `closed` */
    atomic_int_fast64_t most_pinned_bytes; /* of WAL that a reader holds; then history waits */
    struct write write;
    struct md_error error;
    pthread_mutex_t trouble_lock;
    struct md_error trouble; /* of the last attempt, or MD_OK */
    atomic_bool submitted;
    atomic_size_t waiting_bytes;
    atomic_uint_fast64_t dropped, failed_writes;
    uint64_t dropped_logged;
};

void history_init(struct history *history, struct writer *writer);

/* These three are for the loop's thread. They copy what the records point to. */
void history_add_decision(struct history *history, const struct decision_record *record);
void history_add_run(struct history *history, const struct run_record *record);

/* Hands over what there is. Call it several times a second, and before the writer stops. */
void history_flush(struct history *history);

/* Why history is not being written, or MD_OK. From any thread. */
struct md_error history_trouble(struct history *history);

/* After the writer has stopped. */
void history_free(struct history *history);
