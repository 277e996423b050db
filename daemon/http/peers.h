/* The open connections: how many there may be, and how slow. All of it is the loop's. */
#pragma once

#include "http/tls.h"

#include <microhttpd.h>
#include <stdint.h>
#include <sys/queue.h>

enum {
    MAX_CONNECTIONS = 20000,
    SURPLUS_CONNECTIONS = 64, /* are accepted beyond the limit, to be told so */
    IDLE_SECONDS = 120,
};

struct peer_limits {
    int64_t connections, stall_seconds;
};

/* A request is under way from its first line on. */
enum phase { PEER_IDLE, PEER_RECEIVING, PEER_WORKING, PEER_SENDING };

struct peer {
    LIST_ENTRY(peer) link;
    struct MHD_Connection *connection;
    struct identity *identity; /* or NULL */
    enum phase phase;
    double waited;        /* s, less what its bytes have earned */
    uint64_t bytes_moved; /* at the last sweep */
    bool surplus, served, dropped;
};

/* Starts zeroed, but for the first two members. */
struct peers {
    struct peer_limits limits;
    struct identity *identity; /* for new connections; NULL for plain HTTP */
    LIST_HEAD(, peer) all;
    size_t count, busy; /* those within the limit; and those that are not idle */
};

/* An MHD_NotifyConnectionCallback, and a callback for MHD_OPTION_URI_LOG_CALLBACK. */
void peers_on_connection(void *peers, struct MHD_Connection *connection, void **context,
                         enum MHD_ConnectionNotificationCode code);
void *peers_on_request_line(void *peers, const char *uri, struct MHD_Connection *connection);

/* NULL if memory ran out. */
struct peer *peer_of(struct MHD_Connection *connection);

void peer_enter(struct peers *peers, struct peer *peer, enum phase phase);

/* Drops those that are too slow. Time is counted in sweeps, so a stall of ours is no client's. */
void peers_sweep(struct peers *peers, double seconds);
