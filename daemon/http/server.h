/* HTTP, by libmicrohttpd driven from the loop. Its own epoll thread stalls at 128 ready requests.
 */
#pragma once

#include "http/keyring.h"
#include "http/lanes.h"
#include "http/peers.h"
#include "http/traffic.h"

/* Set the first five members, and leave the rest zero. */
struct server {
    uv_loop_t *loop;
    const struct route *const *routes;
    struct service *service;
    struct lanes *lanes; /* started, with `wake` below */
    struct keyring *keyring;

    uv_async_t wake;
    uv_poll_t poll;
    uv_timer_t timer, sweeper;
    uv_idle_t idle;
    struct MHD_Daemon *daemon;
    struct peers peers;
    struct traffic traffic;
    size_t away;           /* calls on other lanes */
    size_t served_in_pass; /* by the loop alone, in this run of libmicrohttpd */
    int lingering;
    bool draining;
    uint64_t drain_deadline, next_log; /* ms, on the loop's clock */
};

/* Before the start, and at a reload. It takes over `identity`, which is NULL for plain HTTP. */
void server_configure(struct server *server, struct peer_limits limits, struct identity *identity);

/* It takes over the listening socket. Call server_stop even if this fails. */
bool server_start(struct server *server, int listener, struct md_error *error);

/* Refuses new requests, finishes those at hand, and then stops the loop. */
void server_drain(struct server *server);

/* After the loop and every thread have stopped. The loop must run once more to close handles. */
void server_stop(struct server *server);
