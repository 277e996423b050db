/* Reads the settings again, off the loop, and hands over all of them or none. */
#pragma once

#include "commands/config.h"

#include <uv.h>

/* Set the first three members, and leave the rest zero. */
struct reload {
    struct config_options options;
    struct config *config; /* in force */
    /* On the loop, once `config` has changed. It takes over `identity`, which may be NULL. */
    void (*apply)(struct reload *reload, struct identity *identity);

    uv_work_t work;
    struct config next;
    struct identity *identity;
    struct md_error error;
    bool valid, running, again;
    bool abandoned; /* set when the daemon begins to stop */
};

void reload_begin(struct reload *reload, uv_loop_t *loop);
