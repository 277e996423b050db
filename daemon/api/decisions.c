#include "api/fleet_routes.h"
#include "live/fleet.h"
#include "util/clock.h"

enum { LARGEST_PARSED_ON_LOOP = 64 << 10 };

struct asking {
    double arrival; /* monotonic */
    struct states_doc states;
};

static struct next decide(struct call *call)
{
    const struct asking *asking = call->state;
    struct live *live = live_of(call);
    struct fleet *fleet = fleet_find(live, call->names[0], &call->error);
    struct decisions_doc decisions;
    if (!fleet || !fleet_decide(live, fleet, &asking->states, asking->arrival, &call->arena,
                                &decisions, &call->error))
        return refuse();
    decisions_write(&call->reply, &asking->states, &decisions);
    return reply(call, 200);
}

static struct next parse(struct call *call)
{
    struct asking *asking = call->state;
    struct field root;
    return call_parse_body(call, &root) && states_read(&root, &asking->states)
               ? then(ON_LOOP, decide)
               : refuse();
}

struct next api_decide(struct call *call)
{
    struct asking *asking = call_new_state(call, sizeof *asking);
    if (!asking || !fleet_find(&call->service->live, call->names[0], &call->error))
        return refuse();
    asking->arrival = clock_seconds(CLOCK_MONOTONIC);
    return then(call->body.size > LARGEST_PARSED_ON_LOOP ? ON_WORKER : ON_LOOP, parse);
}
