/* HTTP, by libmicrohttpd driven from the loop. Its own epoll thread stalls at 128 ready requests.
 */
#pragma once

#include "http/lanes.h"

#include <microhttpd.h>

/* Set the first four members, and leave the rest zero. */
struct server {
    uv_loop_t *loop;
    const struct route *const *routes;
    struct service *service;
    struct lanes *lanes; /* started, with `wake` below */

    uv_async_t wake;
    uv_poll_t poll;
    uv_timer_t timer;
    uv_idle_t idle;
    struct MHD_Daemon *daemon;
    size_t away, answering; /* calls on other lanes; and calls whose replies are on their way */
    size_t held_bytes;      /* in bodies and replies */
    int lingering;
    bool draining;
    uint64_t drain_deadline; /* ms, on the loop's clock */
};

/* `listen` is HOST:PORT, on loopback. Port 0 takes a free one, and `port` tells which. */
bool server_start(struct server *server, const char *listen, unsigned *port,
                  struct md_error *error);

/* Refuses new requests, finishes those at hand, and then stops the loop. */
void server_drain(struct server *server);

/* After the loop and every thread have stopped. The loop must run once more to close handles. */
void server_stop(struct server *server);
