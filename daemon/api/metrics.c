/* Prometheus's text format. Every label's value is a constant of the program, and none a user's. */
#include "api/service_routes.h"
#include "http/server.h"
#include "live/fleet.h"
#include "util/clock.h"

#include <inttypes.h>

static void describe(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void put_metric(struct buffer *out, const char *name, const char *type, const char *help,
                       double value)
{
    describe(out, name, type, help);
    buffer_printf(out, "%s %.15g\n", name, value);
}

static void add_robots(void *fleet, void *sum)
{
    *(size_t *)sum += ((const struct fleet *)fleet)->robots.count;
}

static void put_decisions(struct buffer *out, const struct live *live)
{
    size_t robots = 0;
    table_each(&live->fleets, add_robots, &robots);
    put_metric(out, "motiond_decisions_total", "counter", "Decisions answered.",
               (double)live->decisions);
    put_metric(out, "motiond_shield_interventions_total", "counter",
               "Decisions that the shield changed.", (double)live->shielded);
    put_metric(out, "motiond_robots", "gauge", "Robots in all fleets.", (double)robots);
    put_metric(out, "motiond_history_dropped_total", "counter",
               "Records of history that could not be kept.", (double)live->history->dropped);
    put_metric(out, "motiond_history_failed_writes_total", "counter",
               "Failed attempts to write history.", (double)live->history->failed_writes);
    put_metric(out, "motiond_history_waiting_bytes", "gauge",
               "Memory held by history that is not yet written.",
               (double)live->history->waiting_bytes);
}

#define DURATION "motiond_request_duration_seconds"

static void put_histogram(struct buffer *out, const struct route_traffic *traffic)
{
    char labels[160];
    uint64_t count = 0;
    snprintf(labels, sizeof labels, "method=\"%s\",route=\"%s\"", traffic->route->method,
             traffic->route->pattern);
    for (size_t i = 0; i < TRAFFIC_BOUNDS; i++) {
        count += traffic->counts[i];
        buffer_printf(out, DURATION "_bucket{%s,le=\"%g\"} %" PRIu64 "\n", labels,
                      traffic_bounds[i], count);
    }
    count += traffic->counts[TRAFFIC_BOUNDS];
    buffer_printf(out, DURATION "_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", labels, count);
    buffer_printf(out, DURATION "_sum{%s} %.9f\n", labels, traffic->seconds);
    buffer_printf(out, DURATION "_count{%s} %" PRIu64 "\n", labels, count);
}

static void put_traffic(struct buffer *out, const struct traffic *traffic)
{
    describe(out, DURATION, "histogram", "From a request's last byte until its reply is ready.");
    for (size_t i = 0; i < TRAFFIC_ROUTES; i++)
        if (traffic->routes[i].route)
            put_histogram(out, &traffic->routes[i]);
    describe(out, "motiond_replies_total", "counter", "Replies, by HTTP status.");
    for (int i = 0; i < STATUSES; i++)
        if (traffic->replies[i])
            buffer_printf(out, "motiond_replies_total{code=\"%d\"} %" PRIu64 "\n", FIRST_STATUS + i,
                          traffic->replies[i]);
}

static void put_load(struct buffer *out, const struct server *server)
{
    const struct lanes *lanes = server->lanes;
    const struct {
        const char *name;
        size_t waiting;
    } queues[] = {{"robots", lanes->robots.waiting},
                  {"workers", lanes->workers.waiting},
                  {"planners", lanes->planners.waiting},
                  {"writer", lanes->writing}};
    describe(out, "motiond_waiting_requests", "gauge", "Requests that wait for a thread.");
    for (size_t i = 0; i < MD_COUNT(queues); i++)
        buffer_printf(out, "motiond_waiting_requests{queue=\"%s\"} %zu\n", queues[i].name,
                      queues[i].waiting);
    put_metric(out, "motiond_request_memory_bytes", "gauge",
               "Memory held by requests and replies under way.",
               (double)(lanes->held_bytes[0] + lanes->held_bytes[1]));
    put_metric(out, "motiond_connections", "gauge", "Open connections.",
               (double)server->peers.count);
}

static void put_process(struct buffer *out)
{
    size_t resident;
    put_metric(out, "process_cpu_seconds_total", "counter", "CPU time of all threads.",
               clock_seconds(CLOCK_PROCESS_CPUTIME_ID));
    if (uv_resident_set_memory(&resident) == 0)
        put_metric(out, "process_resident_memory_bytes", "gauge", "Resident memory.",
                   (double)resident);
    describe(out, "motiond_build_info", "gauge", "The version, as a label.");
    buffer_printf(out, "motiond_build_info{version=\"" PACKAGE_VERSION "\"} 1\n");
}

/* What a damaged database cannot tell is left out, since the rest is then needed most. */
static struct next add_store(struct call *call)
{
    const struct job_kind *kinds[] = {JOB_KINDS};
    struct buffer *out = &call->reply;
    struct md_error ignored;
    int64_t count;
    put_process(out);
    put_metric(out, "motiond_database_bytes", "gauge", "Size of the database and its WAL.",
               (double)db_file_bytes(call->db));
    describe(out, "motiond_unfinished_jobs", "gauge", "Jobs that are queued or running.");
    for (size_t i = 0; i < MD_COUNT(kinds); i++)
        if (db_number(call->db,
                      SQL("SELECT count(*) FROM job_log WHERE ended IS NULL AND kind = ?",
                          db_text(kinds[i]->name)),
                      &count, &ignored))
            buffer_printf(out, "motiond_unfinished_jobs{kind=\"%s\"} %" PRId64 "\n", kinds[i]->name,
                          count);
    call->reply_type = "text/plain; version=0.0.4";
    return reply(call, 200);
}

struct next api_metrics(struct call *call)
{
    put_decisions(&call->reply, &call->service->live);
    put_traffic(&call->reply, &call->service->server->traffic);
    put_load(&call->reply, call->service->server);
    call->vital = true;
    return then(ON_WORKER, add_store);
}
