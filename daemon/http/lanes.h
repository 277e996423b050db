/* The threads that a call's steps run on, and the way from one to the next. */
#pragma once

#include "http/call.h"

#include <stdatomic.h>
#include <uv.h>

struct pool {
    int niceness;
    struct queue queue;
    atomic_size_t waiting;
    size_t count;
    struct worker *workers;
};

struct lanes {
    struct writer *writer;
    struct pool robots, workers, planners;
    atomic_size_t writing;       /* calls that are with the writer */
    atomic_size_t held_bytes[2]; /* by other calls, and by robots' */
    struct queue returned;       /* calls on their way back to the loop */
    uv_async_t *wake;
};

/* `wake` is sent when calls have returned. Call lanes_stop even if this fails. */
bool lanes_start(struct lanes *lanes, const char *database, struct writer *writer, uv_async_t *wake,
                 struct md_error *error);

/* Notes how much memory the call holds now. */
void lanes_count_memory(struct lanes *lanes, struct call *call);

/* Refuses the call if others of its kind hold too much. */
bool lanes_check_memory(const struct lanes *lanes, struct call *call);

/* On the loop: runs the steps that are its own. True if the call is then over. */
bool lanes_run_here(struct call *call);

/* Hands the call to the lane of its next step. It comes back through lanes_returned. */
void lanes_send(struct lanes *lanes, struct call *call);

/* A list of the calls' links, oldest first. */
struct link *lanes_returned(struct lanes *lanes);

/* No call may be away. */
void lanes_stop(struct lanes *lanes);
