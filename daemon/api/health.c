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
