#include "store/fleets.h"
#include "api/fleet_routes.h"
#include "api/rows.h"
#include "live/fleet.h"

struct putting {
    struct fleet_setup setup;
    const char *document;
    bool created;
};

static void release_putting(void *state)
{
    md_arena_free(&((struct putting *)state)->setup.arena);
}

static struct next install(struct call *call)
{
    struct putting *putting = call->state;
    if (!fleet_install(live_of(call), call->names[0], &putting->setup, &call->error))
        return refuse();
    return reply(call, putting->created ? 201 : 200);
}

static struct next store(struct call *call)
{
    struct putting *putting = call->state;
    if (!fleets_put(call->db, call->names[0], putting->setup.policy, putting->document,
                    &call->arena, &putting->created, &call->error))
        return refuse();
    return then(ON_LOOP, install);
}

static const char *reply_as_text(struct call *call)
{
    char *text = call->reply.failed ? NULL : MD_NEW(&call->arena, char, call->reply.size + 1);
    return text ? memcpy(text, call->reply.data, call->reply.size) : NULL;
}

struct next api_put_fleet(struct call *call)
{
    struct putting *putting = call_new_state(call, sizeof *putting);
    struct field root;
    struct fleet_doc doc;
    if (!putting || !call_parse_body(call, &root) || !fleet_read(&root, call->names[0], &doc))
        return refuse();
    call->release = release_putting;
    fleet_write(&call->reply, call->names[0], &doc);
    /* A map is stored as its walls, so that no start has to trace it again. */
    putting->document = member(&root, "map").value ? reply_as_text(call) : call->body.data;
    return (putting->document || md_fail_memory(&call->error)) &&
                   fleet_setup_build(&doc, &putting->setup, &call->error)
               ? then(ON_DURABLE_WRITER, store)
               : refuse();
}

struct next api_get_fleet(struct call *call)
{
    const struct cell *document = fleets_find(call->db, call->names[0], &call->arena, &call->error);
    struct field root;
    struct fleet_doc doc;
    if (!document ||
        !json_parse(document->text, document->size, &call->arena, &call->error, &root) ||
        !fleet_read(&root, NULL, &doc))
        return refuse();
    fleet_write(&call->reply, call->names[0], &doc);
    return reply(call, 200);
}

struct next api_list_fleets(struct call *call)
{
    return reply_with_page(call, "fleets",
                           "SELECT name, policy, updated FROM fleets WHERE name > coalesce(?1, '') "
                           "ORDER BY name LIMIT ?2");
}

static struct next uninstall(struct call *call)
{
    struct fleet *fleet = fleet_find(&call->service->live, call->names[0], &call->error);
    if (!fleet)
        return refuse();
    fleet_remove(&call->service->live, fleet);
    return reply(call, 204);
}

struct next api_delete_fleet(struct call *call)
{
    return fleets_delete(call->db, call->names[0], &call->arena, &call->error)
               ? then(ON_LOOP, uninstall)
               : refuse();
}
