/* The whole order of starting and stopping is here. */
#include "commands/serve.h"

#include "api/api.h"
#include "commands/options.h"
#include "commands/reload.h"
#include "http/listener.h"
#include "http/server.h"
#include "store/lock.h"
#include "store/schema.h"
#include "util/log.h"
#include "util/turns.h"

#include <malloc.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

const char serve_usage[] =
    "usage: motiond serve [--config FILE] [--db FILE] [--listen HOST:PORT] [OPTION...]\n"
    "\n"
    "Serves the REST API in the foreground, until SIGTERM or SIGINT. SIGHUP reloads the settings.\n"
    "\n"
    "  --config FILE           read settings from FILE; the options below override it\n"
    "                          (default, unless --db is given: the installed settings)\n"
    "  --db FILE               the SQLite database, created if need be (default motiond.db)\n"
    "  --listen HOST:PORT      default 127.0.0.1:8470; beyond loopback it needs a token\n"
    "  --tls-certificate FILE  serve HTTPS, with this chain in PEM\n"
    "  --tls-key FILE          and this key\n"
    "  --plain-http            allow HTTP with no TLS beyond loopback\n"
    "  --history-days N        delete history that is older (default 30)\n"
    "  --history-megabytes N   delete the oldest history to stay within this (default 2048)\n"
    "  --max-connections N     refuse further connections (default 20000)\n"
    "  --stall-seconds N       drop a request or a reply that stalls this long (default 10)\n";

enum { TICK_MS = 200 };

static const int signals[] = {SIGTERM, SIGINT, SIGHUP};

struct daemon {
    struct config config;
    struct reload reload;
    struct listener listener;
    int lock;
    struct db *db;
    struct writer writer;
    struct history history;
    struct expiry expiry;
    struct service service;
    struct lanes lanes;
    struct server server;
    uv_loop_t loop;
    uv_timer_t ticker, watchdog;
    uv_signal_t signals[MD_COUNT(signals)];
};

static bool open_store(struct daemon *daemon, struct md_error *error)
{
    const char *path = daemon->config.database;
    return (lock_open(path, true, &daemon->lock, error) && lock_claim(daemon->lock, error) &&
            (daemon->db = db_open(path, true, error)) && schema_prepare(daemon->db, error) &&
            live_load(&daemon->service.live, daemon->db, &daemon->history, error) &&
            keyring_start(&daemon->service.keyring, path, daemon->lock, error)) ||
           md_fail_in(error, "cannot use %s", path);
}

static void on_tick(uv_timer_t *timer)
{
    struct daemon *daemon = timer->loop->data;
    live_flush(&daemon->service.live);
    expiry_tick(&daemon->expiry, daemon->config.retention);
}

/* Only the loop is watched: a stuck disk stops no decision, and is no reason to be killed. */
static void on_watchdog_time(uv_timer_t *timer)
{
    (void)timer;
    sd_notify(false, "WATCHDOG=1");
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct daemon *daemon = handle->loop->data;
    if (number == SIGHUP) {
        reload_begin(&daemon->reload, &daemon->loop);
    } else if (!daemon->server.draining) {
        log_at(LOG_INFO, "stopping");
        sd_notify(false, "STOPPING=1");
        daemon->reload.abandoned = true;
        server_drain(&daemon->server);
    }
}

static void apply_settings(struct reload *reload, struct identity *identity)
{
    struct daemon *daemon = OWNER(reload, struct daemon, reload);
    daemon->history.most_pinned_bytes = daemon->config.retention.megabytes << 19; /* half */
    server_configure(&daemon->server, daemon->config.peers, identity);
}

/* It takes over `identity`. */
static void assemble(struct daemon *daemon, struct identity *identity)
{
    daemon->lock = -1;
    daemon->loop.data = daemon;
    daemon->reload.config = &daemon->config;
    daemon->reload.apply = apply_settings;
    daemon->server = (struct server){.loop = &daemon->loop,
                                     .routes = api_routes,
                                     .service = &daemon->service,
                                     .lanes = &daemon->lanes,
                                     .keyring = &daemon->service.keyring};
    daemon->service.server = &daemon->server;
    history_init(&daemon->history, &daemon->writer);
    expiry_init(&daemon->expiry, &daemon->writer);
    apply_settings(&daemon->reload, identity);
    uv_timer_init(&daemon->loop, &daemon->ticker);
    uv_timer_init(&daemon->loop, &daemon->watchdog);
    for (size_t i = 0; i < MD_COUNT(signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        uv_signal_start(&daemon->signals[i], on_signal, signals[i]);
    }
}

static bool check_guarded(struct daemon *daemon, struct md_error *error)
{
    return daemon->listener.loopback || !keyring_is_empty(&daemon->service.keyring) ||
           md_fail(
               error, MD_FORBIDDEN,
               "%s is beyond loopback, and there is no token; make one with `motiond token create`",
               daemon->listener.address);
}

/* The socket is first, so that a wrong address creates no file. None is read until the loop runs.
 */
static bool start(struct daemon *daemon, struct md_error *error)
{
    const struct config *config = &daemon->config;
    return listener_open(config->listen, &daemon->listener, error) &&
           config_check_exposure(config, daemon->listener.loopback, error) &&
           server_start(&daemon->server, daemon->listener.socket, error) &&
           open_store(daemon, error) && check_guarded(daemon, error) &&
           writer_start(&daemon->writer, daemon->db, error) &&
           runners_start(&daemon->service.runners, config->database, &daemon->writer, error) &&
           lanes_start(&daemon->lanes, config->database, &daemon->writer, &daemon->server.wake,
                       error);
}

static void serve(struct daemon *daemon)
{
    const char *scheme = *daemon->config.tls_key ? "https" : "http";
    uint64_t watchdog_microseconds;
    uv_timer_start(&daemon->ticker, on_tick, TICK_MS, TICK_MS);
    if (sd_watchdog_enabled(false, &watchdog_microseconds) > 0)
        uv_timer_start(&daemon->watchdog, on_watchdog_time, 0, watchdog_microseconds / 4000 + 1);
    sd_notifyf(false, "READY=1\nSTATUS=Listening on %s://%s", scheme, daemon->listener.address);
    log_at(LOG_INFO, "listening on %s://%s, with the database %s", scheme, daemon->listener.address,
           daemon->config.database);
    take_short_turns();
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
}

/* Readers close before the writer, which can then checkpoint. */
static void stop(struct daemon *daemon)
{
    daemon->reload.abandoned = true;
    live_save(&daemon->service.live);
    history_flush(&daemon->history); /* now, since a job may be slow to give up */
    lanes_stop(&daemon->lanes);
    runners_stop(&daemon->service.runners);
    keyring_stop(&daemon->service.keyring);
    history_flush(&daemon->history);
    writer_stop(&daemon->writer);
    server_stop(&daemon->server);
    history_free(&daemon->history);
    live_free(&daemon->service.live);
    db_close(daemon->db);
    lock_close(daemon->lock);
    uv_close((uv_handle_t *)&daemon->ticker, NULL);
    uv_close((uv_handle_t *)&daemon->watchdog, NULL);
    for (size_t i = 0; i < MD_COUNT(signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon->loop);
}

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a write past a size limit then fails, like one to a full disk */
    /* A usual plan's memory is reused, and a large one's goes back to the system. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS,
                   0); /* its counters take a lock that all threads share */
    json_setup();
}

int command_serve(int count, char **arguments)
{
    static struct daemon daemon;
    struct config_options *options = &daemon.reload.options;
    struct identity *identity;
    struct md_error error;
    if (!options_read(count, arguments, config_option_names, options->values, NULL, &error) ||
        !config_load(&daemon.config, options, &error) ||
        !config_prepare(&daemon.config, &identity, &error))
        return exit_with(EXIT_USAGE, &error);
    prepare_process();
    if (uv_loop_init(&daemon.loop) != 0)
        return exit_with(EXIT_FAILURE, &(struct md_error){MD_INTERNAL, "cannot start libuv"});
    assemble(&daemon, identity);
    bool started = start(&daemon, &error);
    if (started)
        serve(&daemon);
    stop(&daemon);
    return started ? EXIT_SUCCESS : exit_with(EXIT_FAILURE, &error);
}
