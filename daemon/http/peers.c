#include "http/peers.h"

#include "base/scalar.h"
#include "http/problem.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdlib.h>

enum { LEAST_BYTES_PER_SECOND = 8 << 10, SURPLUS_SECONDS = 1 };

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static gnutls_session_t session_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
}

struct peer *peer_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void peer_enter(struct peers *peers, struct peer *peer, enum phase phase)
{
    peers->busy += (size_t)(phase != PEER_IDLE) - (peer->phase != PEER_IDLE);
    peer->phase = phase;
    peer->waited = 0;
}

static struct peer *add_peer(struct peers *peers, struct MHD_Connection *connection)
{
    struct peer *peer = calloc(1, sizeof *peer);
    if (!peer) {
        shutdown(socket_of(connection), SHUT_RDWR);
        return NULL;
    }
    peer->connection = connection;
    peer->surplus = peers->count >= (size_t)peers->limits.connections;
    peers->count += !peer->surplus;
    if (peers->identity)
        peer->identity = identity_present(peers->identity, session_of(connection));
    LIST_INSERT_HEAD(&peers->all, peer, link);
    return peer;
}

void peers_on_connection(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_ConnectionNotificationCode code)
{
    struct peers *peers = context;
    struct peer *peer = *state;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = add_peer(peers, connection);
    } else if (peer) {
        peer_enter(peers, peer, PEER_IDLE);
        peers->count -= !peer->surplus;
        LIST_REMOVE(peer, link);
        identity_release(peer->identity);
        free(peer);
    }
}

void *peers_on_request_line(void *peers, const char *uri, struct MHD_Connection *connection)
{
    (void)uri;
    struct peer *peer = peer_of(connection);
    if (peer)
        peer_enter(peers, peer, PEER_RECEIVING);
    return NULL;
}

/* The kernel counts, since libmicrohttpd tells nothing of headers or of a reply's progress. */
static void credit_progress(struct peer *peer)
{
    struct tcp_info info = {0};
    if (getsockopt(socket_of(peer->connection), IPPROTO_TCP, TCP_INFO, &info,
                   &(socklen_t){sizeof info}) != 0)
        return;
    uint64_t moved = info.tcpi_bytes_received + info.tcpi_bytes_acked;
    peer->waited =
        md_max(0, peer->waited - (double)(moved - peer->bytes_moved) / LEAST_BYTES_PER_SECOND);
    peer->bytes_moved = moved;
}

/* libmicrohttpd cannot reply in the middle of a request, so this goes straight to the socket. */
static void tell_too_slow(const struct peer *peer)
{
    struct buffer body = {0}, reply = {0};
    struct md_error error;
    md_error_set(&error, MD_BUSY, "the request came too slowly; send at least %d bytes a second",
                 LEAST_BYTES_PER_SECOND);
    unsigned status = problem_write(&body, &error);
    buffer_printf(&reply,
                  "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: " PROBLEM_TYPE
                  "\r\nContent-Length: %zu\r\n\r\n",
                  status, MHD_get_reason_phrase_for(status), body.size);
    buffer_append(&reply, body.data, body.size);
    if (peer->identity)
        gnutls_record_send(session_of(peer->connection), reply.data, reply.size);
    else
        send(socket_of(peer->connection), reply.data, reply.size, MSG_DONTWAIT);
    buffer_free(&body);
    buffer_free(&reply);
}

/* When there is no room, a connection that was never served may not stay for long. */
static double patience_with(const struct peers *peers, const struct peer *peer)
{
    bool in_the_way = !peer->served && peers->count >= (size_t)peers->limits.connections;
    if (peer->surplus)
        return SURPLUS_SECONDS;
    return peer->phase != PEER_IDLE || in_the_way ? (double)peers->limits.stall_seconds
                                                  : IDLE_SECONDS;
}

void peers_sweep(struct peers *peers, double seconds)
{
    for (struct peer *peer = LIST_FIRST(&peers->all); peer; peer = LIST_NEXT(peer, link)) {
        if (peer->phase == PEER_WORKING || peer->dropped)
            continue;
        peer->waited += seconds;
        if (peer->phase != PEER_IDLE)
            credit_progress(peer);
        peer->dropped = peer->waited > patience_with(peers, peer);
        if (peer->dropped && peer->phase == PEER_RECEIVING)
            tell_too_slow(peer);
        if (peer->dropped)
            shutdown(socket_of(peer->connection), SHUT_RDWR);
    }
}
