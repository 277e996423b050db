/* The whole order of starting and stopping is here. */
#include "commands/serve.h"

#include "api/api.h"
#include "commands/config.h"
#include "commands/options.h"
#include "http/server.h"
#include "store/schema.h"
#include "util/log.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

const char serve_usage[] =
    "usage: motiond serve [--config FILE] [--db FILE] [--listen HOST:PORT]\n"
    "\n"
    "Serves the REST API in the foreground, until SIGTERM or SIGINT.\n"
    "\n"
    "  --config FILE       read settings from FILE; the options below override it\n"
    "  --db FILE           the SQLite database, created if need be (default motiond.db)\n"
    "  --listen HOST:PORT  a loopback address (default 127.0.0.1:8470; port 0 takes any)\n";

enum { HISTORY_FLUSH_MS = 200 };

static const int stop_signals[] = {SIGTERM, SIGINT, SIGHUP};

struct daemon {
    struct config config;
    int lock; /* a descriptor of the database file, or -1 */
    struct db *db;
    struct writer writer;
    struct history history;
    struct service service;
    struct lanes lanes;
    struct server server;
    uv_loop_t loop;
    uv_timer_t flush_timer;
    uv_signal_t signals[MD_COUNT(stop_signals)];
};

/* Two daemons would each decide from a memory of their own. flock is apart from SQLite's locks. */
static bool lock_database(struct daemon *daemon, struct md_error *error)
{
    const char *path = daemon->config.database;
    if (strcmp(path, ":memory:") == 0 || strncmp(path, "file:", strlen("file:")) == 0)
        return md_fail(error, MD_MALFORMED, "give the path of a file");
    daemon->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (daemon->lock >= 0 && flock(daemon->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    return md_fail(error, MD_IMPOSSIBLE, "%s",
                   errno == EWOULDBLOCK ? "another motiond is serving it" : strerror(errno));
}

static bool open_store(struct daemon *daemon, struct md_error *error)
{
    const char *path = daemon->config.database;
    daemon->db = lock_database(daemon, error) ? db_open(path, true, error) : NULL;
    return (daemon->db && schema_prepare(daemon->db, error) &&
            live_load(&daemon->service.live, daemon->db, &daemon->history, error)) ||
           md_fail_in(error, "cannot use %s", path);
}

static void on_flush_time(uv_timer_t *timer)
{
    history_flush(timer->data);
}

static void on_stop_signal(uv_signal_t *handle, int number)
{
    (void)number;
    server_drain(handle->data);
}

static bool start(struct daemon *daemon, struct md_error *error)
{
    const struct config *config = &daemon->config;
    unsigned port;
    history_init(&daemon->history, &daemon->writer, config->retention);
    daemon->server = (struct server){.loop = &daemon->loop,
                                     .routes = api_routes,
                                     .service = &daemon->service,
                                     .lanes = &daemon->lanes};
    uv_timer_init(&daemon->loop, &daemon->flush_timer);
    daemon->flush_timer.data = &daemon->history;
    for (size_t i = 0; i < MD_COUNT(stop_signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = &daemon->server;
        uv_signal_start(&daemon->signals[i], on_stop_signal, stop_signals[i]);
    }
    /* The socket is first, so that a wrong address creates no file. Nothing is read until the loop
     * runs. */
    if (!server_start(&daemon->server, config->listen, &port, error) ||
        !open_store(daemon, error) || !writer_start(&daemon->writer, daemon->db, error) ||
        !runners_start(&daemon->service.runners, config->database, &daemon->writer, error) ||
        !lanes_start(&daemon->lanes, config->database, &daemon->writer, &daemon->server.wake,
                     error))
        return false;
    uv_timer_start(&daemon->flush_timer, on_flush_time, HISTORY_FLUSH_MS, HISTORY_FLUSH_MS);
    log_line("listening on http://%.*s:%u, with the database %s",
             (int)(strrchr(config->listen, ':') - config->listen), config->listen, port,
             config->database);
    return true;
}

/* Readers close before the writer, which can then checkpoint. */
static void stop(struct daemon *daemon)
{
    lanes_stop(&daemon->lanes);
    runners_stop(&daemon->service.runners);
    history_flush(&daemon->history);
    writer_stop(&daemon->writer);
    server_stop(&daemon->server);
    history_free(&daemon->history);
    live_free(&daemon->service.live);
    db_close(daemon->db);
    if (daemon->lock >= 0)
        close(daemon->lock); /* last, since closing any descriptor of a file drops SQLite's locks on
                                it */
    uv_close((uv_handle_t *)&daemon->flush_timer, NULL);
    for (size_t i = 0; i < MD_COUNT(stop_signals); i++)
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

static bool read_options(int count, char **arguments, struct config *config, struct md_error *error)
{
    enum { CONFIG, DB, LISTEN };
    const char *values[LISTEN + 1] = {0};
    if (!options_read(count, arguments, WORDS("config=", "db=", "listen="), values, NULL, error))
        return false;
    *config = default_config;
    return (!values[CONFIG] || config_read(config, values[CONFIG], error)) &&
           (!values[DB] || config_set(config, "db", values[DB], error)) &&
           (!values[LISTEN] || config_set(config, "listen", values[LISTEN], error));
}

int command_serve(int count, char **arguments)
{
    static struct daemon daemon;
    struct md_error error;
    daemon.lock = -1;
    if (!read_options(count, arguments, &daemon.config, &error)) {
        log_line("%s", error.detail);
        return EXIT_USAGE;
    }
    prepare_process();
    if (sodium_init() < 0 || uv_loop_init(&daemon.loop) != 0) {
        log_line("cannot start libsodium or libuv");
        return EXIT_FAILURE;
    }
    bool started = start(&daemon, &error);
    if (started)
        uv_run(&daemon.loop, UV_RUN_DEFAULT);
    else
        log_line("%s", error.detail);
    stop(&daemon);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}
