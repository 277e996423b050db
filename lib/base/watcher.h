/* How long work tells of its progress, and learns that it should stop. */
#pragma once

#include "base/error.h"

/* Called every few milliseconds, with the share that is done. False gives up, as MD_STOPPED. */
struct md_watcher {
    bool (*carry_on)(void *context, double progress);
    void *context;
};

/* The watcher may be zeroed. */
static inline bool md_carry_on(struct md_watcher watcher, double progress, struct md_error *stop)
{
    return !watcher.carry_on || watcher.carry_on(watcher.context, progress) ||
           md_fail(stop, MD_STOPPED, "it was stopped");
}
