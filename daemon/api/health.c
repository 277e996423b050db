#include "api/service_routes.h"
#include "json/write.h"

/*
 * The daemon answers only once it has loaded everything, so health is readiness too. Trouble with
 * history is told with a 200, since decisions go on, and a restart would lose what is waiting.
 */
struct next api_health(struct call *call)
{
    struct md_error trouble = history_trouble(call->service->live.history);
    put_open(&call->reply, NULL, '{');
    put_text(&call->reply, "status", trouble.status == MD_OK ? "ok" : "degraded");
    if (trouble.status != MD_OK)
        put_text(&call->reply, "cause", trouble.detail);
    put_text(&call->reply, "version", PACKAGE_VERSION);
    put_close(&call->reply, '}');
    return reply(call, 200);
}

struct next api_metrics(struct call *call)
{
    struct live *live = &call->service->live;
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } metrics[] = {
        {"decisions_total", "counter", "Decisions answered.", live->decisions},
        {"shield_interventions_total", "counter", "Decisions that the shield changed.",
         live->shielded},
        {"history_dropped_total", "counter", "Records of history that could not be kept.",
         live->history->dropped},
        {"history_failed_writes_total", "counter", "Failed attempts to write history.",
         live->history->failed_writes},
        {"history_waiting_bytes", "gauge", "Memory held by history that is not yet written.",
         live->history->waiting_bytes},
    };
    for (size_t i = 0; i < MD_COUNT(metrics); i++)
        buffer_printf(&call->reply, "# HELP motiond_%s %s\n# TYPE motiond_%s %s\nmotiond_%s %llu\n",
                      metrics[i].name, metrics[i].help, metrics[i].name, metrics[i].type,
                      metrics[i].name, (unsigned long long)metrics[i].value);
    call->reply_type = "text/plain; version=0.0.4";
    return reply(call, 200);
}
