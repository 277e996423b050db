/* How long work tells of its progress, and learns that it should stop. */
#pragma once

#include <stdbool.h>

/* Called every few milliseconds, with the share that is done. False gives up, as MD_STOPPED. */
struct md_watcher {
    bool (*carry_on)(void *context, double progress);
    void *context;
};
