#include "http/exchange.h"

#include "http/guard.h"
#include "http/linger.h"
#include "http/problem.h"
#include "http/router.h"
#include "util/clock.h"
#include "util/log.h"

#include <stdlib.h>

enum {
    SMALL_BODY = 64 << 10, /* is always taken, if the loop answers it */
    BRIEF_BODY = 4 << 10,
    LOG_INTERVAL_MS = 1000,
    MOST_DISCARDED = 64 << 20,
};

struct exchange {
    struct call call;
    struct peer *peer;
    size_t discarded;
    double started; /* monotonic; 0 until the request is whole */
    bool cut_short;
};

static enum MHD_Result answer(struct server *server, struct exchange *exchange, const char *url)
{
    struct call *call = &exchange->call;
    if (call->error.status == MD_OK && call->reply.failed)
        (void)md_fail_memory(&call->error);
    enum md_status fault = call->error.status;
    if (fault != MD_OK) {
        buffer_free(&call->reply);
        call->status = problem_write(&call->reply, &call->error);
        call->reply_type = PROBLEM_TYPE;
    }
    if ((fault == MD_INTERNAL || fault == MD_NOT_STORED) &&
        uv_now(server->loop) >= server->next_log) {
        server->next_log = uv_now(server->loop) + LOG_INTERVAL_MS;
        log_line("%.200s: %s", url, call->error.detail);
    }
    traffic_count_reply(&server->traffic, call->status);
    if (call->route && exchange->started)
        traffic_count_time(&server->traffic, call->route,
                           clock_seconds(CLOCK_MONOTONIC) - exchange->started);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(call->reply.size, call->reply.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    if (call->reply.size)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                                call->reply_type ? call->reply_type : "application/json");
    for (const char *const *header = call->reply_headers; header && *header; header += 2)
        MHD_add_response_header(response, header[0], header[1]);
    if (fault == MD_OK && *call->location)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_LOCATION, call->location);
    if (fault == MD_WRONG_METHOD)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW,
                                router_methods(server->routes, url).text);
    if (fault == MD_BUSY)
        MHD_add_response_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    if (fault == MD_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                                "Bearer realm=\"motiond\"");
    if (server->draining)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
    enum MHD_Result queued = MHD_queue_response(exchange->peer->connection, call->status, response);
    MHD_destroy_response(response);
    peer_enter(&server->peers, exchange->peer, PEER_SENDING);
    call_release(call);
    lanes_count_memory(server->lanes, call);
    return queued;
}

static enum MHD_Result take_parameter(void *call, enum MHD_ValueKind kind, const char *key,
                                      const char *value)
{
    (void)kind;
    return !*key || router_add_parameter(call, key, value) ? MHD_YES : MHD_NO;
}

static bool check_size(const struct server *server, struct call *call, uint64_t size)
{
    if (size > call->route->most_body)
        return md_fail(&call->error, MD_TOO_LARGE,
                       "the body of this call may have at most %zu bytes", call->route->most_body);
    bool light = size <= SMALL_BODY && call->route->first.lane == ON_LOOP;
    return light || lanes_check_memory(server->lanes, call);
}

/* A stranger does not learn which routes there are. */
static bool admit(struct server *server, const struct headers *headers, const char *method,
                  const char *url, struct call *call)
{
    bool matched = router_match(server->routes, method, url, call);
    return guard_check_caller(headers, server->keyring, server->peers.identity,
                              call->route ? call->route->audience : FOR_ANY_ROLE, &call->error) &&
           matched;
}

static bool check_room(const struct server *server, const struct peer *peer, struct md_error *error)
{
    if (server->draining)
        return md_fail(error, MD_BUSY, "the daemon is stopping");
    return !peer->surplus ||
           md_fail(error, MD_BUSY,
                   "all %lld connections are in use; close some, or try again later",
                   (long long)server->peers.limits.connections);
}

/* A reply from here closes the connection. So a refusal waits for a small body, to keep it open. */
static enum MHD_Result begin(struct server *server, struct exchange *exchange, const char *method,
                             const char *url, const char *version)
{
    struct call *call = &exchange->call;
    struct peer *peer = exchange->peer;
    struct headers headers = {0};
    call->service = server->service;
    MHD_get_connection_values(peer->connection, MHD_HEADER_KIND, guard_note_header, &headers);
    uint64_t length = headers.length ? strtoull(headers.length, NULL, 10) : 0;
    bool reusable = guard_check_framing(&headers, version, &call->error) &&
                    check_room(server, peer, &call->error);
    if (reusable && admit(server, &headers, method, url, call) &&
        check_size(server, call, length)) {
        peer->served = peer->served || call->route->audience != FOR_ANYONE;
        MHD_get_connection_values(peer->connection, MHD_GET_ARGUMENT_KIND, take_parameter, call);
    }
    exchange->cut_short =
        call->error.status != MD_OK && (!reusable || headers.encoding || length > SMALL_BODY);
    return exchange->cut_short ? answer(server, exchange, url) : MHD_YES;
}

/* No reply can be queued in the middle of an upload, so the rest of a refused one is discarded. */
static enum MHD_Result receive(struct server *server, struct exchange *exchange, const char *bytes,
                               size_t size)
{
    struct call *call = &exchange->call;
    if (call->error.status == MD_OK && check_size(server, call, call->body.size + size)) {
        buffer_append(&call->body, bytes, size);
    } else {
        buffer_free(&call->body);
        exchange->discarded += size;
    }
    lanes_count_memory(server->lanes, call);
    return exchange->discarded > MOST_DISCARDED ? MHD_NO : MHD_YES;
}

static void start(struct call *call)
{
    if (call->error.status != MD_OK)
        return;
    char *end = buffer_reserve(&call->body, 1);
    if (!end) {
        (void)md_fail_memory(&call->error);
    } else {
        *end = '\0';
        call->next = call->route->first;
    }
}

enum MHD_Result exchange_on_request(void *context, struct MHD_Connection *connection,
                                    const char *url, const char *method, const char *version,
                                    const char *upload, size_t *upload_size, void **state)
{
    struct server *server = context;
    struct exchange *exchange = *state;
    struct peer *peer = exchange ? exchange->peer : peer_of(connection);
    if (!peer || peer->dropped)
        return MHD_NO;
    if (!exchange) {
        *state = exchange = calloc(1, sizeof *exchange);
        if (!exchange)
            return MHD_NO;
        exchange->peer = peer;
        return begin(server, exchange, method, url, version);
    }
    if (*upload_size) {
        size_t size = *upload_size;
        *upload_size = 0;
        return receive(server, exchange, upload, size);
    }
    if (!exchange->started) {
        exchange->started = clock_seconds(CLOCK_MONOTONIC);
        start(&exchange->call);
        if (!lanes_run_here(&exchange->call)) {
            MHD_suspend_connection(connection);
            peer_enter(&server->peers, exchange->peer, PEER_WORKING);
            server->away++;
            lanes_send(server->lanes, &exchange->call);
            return MHD_YES;
        }
        /* When requests queue up, their replies go out together, as libmicrohttpd asks again in its
         * next pass. A client is then woken once, which costs as much as a decision. */
        if (server->served_in_pass++ && exchange->call.body.size <= BRIEF_BODY) {
            call_release(&exchange->call); /* the next request gets the same, warm, memory */
            return MHD_YES;
        }
    }
    return answer(server, exchange, url);
}

void exchange_on_returned(struct server *server, struct call *call)
{
    if (!lanes_run_here(call)) {
        lanes_send(server->lanes, call);
        return;
    }
    server->away--;
    MHD_resume_connection(OWNER(call, struct exchange, call)->peer->connection);
}

void exchange_on_completed(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode code)
{
    struct server *server = context;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    if (exchange->cut_short && code == MHD_REQUEST_TERMINATED_COMPLETED_OK && !server->draining)
        linger(server->loop,
               MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
               &server->lingering);
    peer_enter(&server->peers, exchange->peer, PEER_IDLE);
    call_release(&exchange->call);
    buffer_free(&exchange->call.reply);
    lanes_count_memory(server->lanes, &exchange->call);
    free(exchange);
    *state = NULL;
}
