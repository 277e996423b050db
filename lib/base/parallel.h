/* Tasks that share nothing, run on all the cores that the process may use. */
#pragma once

#include "base/error.h"
#include "base/watcher.h"

#include <stddef.h>

struct md_tasks {
    size_t count;
    /* Long work asks `watcher`, which may be called from any thread, whether to go on. */
    bool (*run)(void *context, size_t index, struct md_watcher watcher, struct md_error *error);
    void *context;
};

/*
 * Starts the tasks in order, and ends them all if one fails. The calling thread only waits, and
 * asks `watcher`, to which it tells no progress. The threads take its priority.
 */
bool md_run_tasks(struct md_tasks tasks, struct md_watcher watcher, struct md_error *error);
