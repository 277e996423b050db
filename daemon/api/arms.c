#include "api/arm_routes.h"
#include "api/rows.h"

static struct next store(struct call *call)
{
    bool created;
    if (!arms_put(call->db, call->names[0], call->state, call->body.data, &created, &call->error))
        return refuse();
    return reply(call, created ? 201 : 200);
}

struct next api_put_arm(struct call *call)
{
    struct arm_doc *doc = call_new_state(call, sizeof *doc);
    struct field root;
    if (!doc || !call_parse_body(call, &root) ||
        !arm_read(&root, call->names[0], &call->arena, doc))
        return refuse();
    arm_write(&call->reply, call->names[0], doc, false);
    return then(ON_DURABLE_WRITER, store);
}

struct next api_get_arm(struct call *call)
{
    const struct arm_doc *doc =
        arms_find(call->db, call->arms, call->names[0], &call->arena, &call->error);
    if (!doc)
        return refuse();
    arm_write(&call->reply, call->names[0], doc, true);
    return reply(call, 200);
}

struct next api_list_arms(struct call *call)
{
    return reply_with_page(
        call, "arms",
        "SELECT name, updated FROM arms WHERE name > coalesce(?1, '') ORDER BY name LIMIT ?2");
}

struct next api_delete_arm(struct call *call)
{
    return arms_delete(call->db, call->names[0], &call->error) ? reply(call, 204) : refuse();
}
