#include "http/server.h"

#include "http/exchange.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    SPARE_FILES = 192, /* for the database, and for lingering and surplus sockets */
    BUFFER_BYTES =
        16 << 10, /* of a connection; it bounds headers, and is zeroed for each request */
    SWEEP_MS = 250,
    DRAIN_MS = 5000,
};

static void on_timer(uv_timer_t *timer);
static void on_idle(uv_idle_t *idle);

static void run_http(struct server *server)
{
    server->served_in_pass = 0;
    MHD_run(server->daemon);
    MHD_UNSIGNED_LONG_LONG wait;
    if (MHD_get_timeout(server->daemon, &wait) != MHD_YES)
        wait = IDLE_SECONDS * 1000ULL;
    /* A timer of no length would fire again before libuv had polled anything else. */
    if (wait == 0)
        uv_idle_start(&server->idle, on_idle);
    else
        uv_idle_stop(&server->idle);
    uv_timer_start(&server->timer, on_timer, server->draining || wait == 0 ? 50 : wait, 0);
    if (server->away)
        server->drain_deadline = uv_now(server->loop) + DRAIN_MS;
    else if (server->draining &&
             (!server->peers.busy || uv_now(server->loop) > server->drain_deadline))
        uv_stop(server->loop);
}

static void on_timer(uv_timer_t *timer)
{
    run_http(timer->data);
}

static void on_idle(uv_idle_t *idle)
{
    run_http(idle->data);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    run_http(poll->data);
}

static void on_sweep_time(uv_timer_t *timer)
{
    peers_sweep(timer->data, SWEEP_MS / 1000.0);
}

static void on_wake(uv_async_t *wake)
{
    struct server *server = wake->data;
    for (struct link *link = lanes_returned(server->lanes); link;) {
        struct call *call = OWNER(link, struct call, link);
        link = link->next;
        exchange_on_returned(server, call);
    }
    run_http(server);
}

/* The router decodes each segment itself. */
static size_t keep_escapes(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

static int64_t most_connections(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    getrlimit(RLIMIT_NOFILE, &files);
    return (int64_t)md_clamp((double)files.rlim_cur - SPARE_FILES, 16, MAX_CONNECTIONS);
}

void server_configure(struct server *server, struct peer_limits limits, struct identity *identity)
{
    limits.connections = (int64_t)md_min((double)limits.connections, (double)most_connections());
    server->peers.limits = limits;
    identity_release(server->peers.identity);
    server->peers.identity = identity;
}

/* libmicrohttpd starts only with a certificate or with this, but each peer is given its own. */
static int give_no_certificate(void)
{
    return -1;
}

bool server_start(struct server *server, int listener, struct md_error *error)
{
    struct MHD_OptionItem tls[] = {{MHD_OPTION_HTTPS_CERT_CALLBACK, 0, give_no_certificate},
                                   {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
                                   {MHD_OPTION_END, 0, NULL}};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)peers_on_connection, &server->peers},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)peers_on_request_line, &server->peers},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)exchange_on_completed, server},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)keep_escapes, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, BUFFER_BYTES, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, most_connections() + SURPLUS_CONNECTIONS, NULL},
        {server->peers.identity ? MHD_OPTION_ARRAY : MHD_OPTION_END, 0, tls},
        {MHD_OPTION_END, 0, NULL}};
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (server->peers.identity ? MHD_USE_TLS : 0), 0,
        NULL, NULL, exchange_on_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server->daemon)
        return md_fail(error, MD_INTERNAL, "libmicrohttpd did not start");
    server->wake.data = server->poll.data = server->timer.data = server->idle.data = server;
    uv_timer_init(server->loop, &server->timer);
    uv_timer_init(server->loop, &server->sweeper);
    server->sweeper.data = &server->peers;
    uv_timer_start(&server->sweeper, on_sweep_time, SWEEP_MS, SWEEP_MS);
    uv_idle_init(server->loop, &server->idle);
    int events = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    if (uv_async_init(server->loop, &server->wake, on_wake) != 0 ||
        uv_poll_init(server->loop, &server->poll, events) != 0 ||
        uv_poll_start(&server->poll, UV_READABLE, on_readable) != 0)
        return md_fail(error, MD_INTERNAL, "libuv cannot watch the sockets");
    return true;
}

void server_drain(struct server *server)
{
    if (server->draining)
        return;
    close(MHD_quiesce_daemon(server->daemon)); /* under a socket unit, new clients now wait */
    server->draining = true;
    server->drain_deadline = uv_now(server->loop) + DRAIN_MS;
    run_http(server);
}

void server_stop(struct server *server)
{
    uv_handle_t *handles[] = {(uv_handle_t *)&server->wake, (uv_handle_t *)&server->poll,
                              (uv_handle_t *)&server->timer, (uv_handle_t *)&server->sweeper,
                              (uv_handle_t *)&server->idle};
    for (size_t i = 0; i < MD_COUNT(handles); i++)
        if (handles[i]->loop)
            uv_close(handles[i], NULL);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    identity_release(server->peers.identity);
}
