#include "api/fleet_routes.h"
#include "live/fleet.h"

enum { LARGEST_PARSED_ON_LOOP = 64 << 10 };

static struct next decide(struct call *call)
{
    const struct states_doc *states = call->state;
    struct live *live = &call->service->live;
    struct fleet *fleet = fleet_find(live, call->names[0], &call->error);
    struct decisions_doc decisions;
    if (!fleet || !fleet_decide(live, fleet, states, &call->arena, &decisions, &call->error))
        return refuse();
    decisions_write(&call->reply, states, &decisions);
    return reply(call, 200);
}

static struct next parse(struct call *call)
{
    struct states_doc *states = call_new_state(call, sizeof *states);
    struct field root;
    return states && call_parse_body(call, &root) && states_read(&root, states)
               ? then(ON_LOOP, decide)
               : refuse();
}

struct next api_decide(struct call *call)
{
    if (!fleet_find(&call->service->live, call->names[0], &call->error))
        return refuse();
    return then(call->body.size > LARGEST_PARSED_ON_LOOP ? ON_WORKER : ON_LOOP, parse);
}
