/* The one connection that writes. Whatever is waiting goes into one transaction, in the order it
 * came. */
#pragma once

#include "store/db.h"
#include "util/queue.h"

#include <stdatomic.h>

/* The caller keeps a write alive until its `finish`. Both callbacks run under the writer's lock. */
struct write {
    struct link link;
    bool durable; /* against power loss; otherwise against a crash of the process */
    bool alone;   /* in a transaction of its own, so that a damaged page fails no other write */
    /* If this fails, with `error` set, none of its changes are kept. */
    bool (*apply)(struct write *write, struct db *db);
    /* `error->status` is MD_OK if the changes are committed. */
    void (*finish)(struct write *write);
    struct md_error *error;
};

struct writer {
    struct db *db;
    struct queue queue;
    pthread_t thread;
    pthread_mutex_t lock; /* of `db` and `syncs` */
    bool running, syncs;
    atomic_bool stopping;
    atomic_size_t waiting; /* submitted, and not yet finished */
    atomic_uint_fast64_t commits;
};

/* The writer uses `db` until it has stopped. */
bool writer_start(struct writer *writer, struct db *db, struct md_error *error);

/* From any thread. */
void writer_submit(struct writer *writer, struct write *write);

/* Likewise, from a thread that may wait for the disk: if no write is under way, it writes itself.
 */
void writer_submit_or_write(struct writer *writer, struct write *write);

/* Runs `apply(context, ...)` as a write, and waits until it is committed. */
bool writer_call(struct writer *writer, bool durable, bool (*apply)(void *context, struct db *db),
                 void *context, struct md_error *error);

/* Finishes what was submitted. It does nothing to a writer that never started. */
void writer_stop(struct writer *writer);
