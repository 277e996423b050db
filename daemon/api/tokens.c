#include "api/rows.h"
#include "api/service_routes.h"
#include "doc/names.h"
#include "json/write.h"

struct creation {
    const char *name;
    int role;
};

/* The change holds from the reply on. If this fails, the keyring's thread tries again. */
static struct next take_in(struct call *call)
{
    keyring_refresh(&call->service->keyring, call->db, &(struct md_error){0});
    return reply(call, call->state ? 201 : 204);
}

static struct next store(struct call *call)
{
    const struct creation *creation = call->state;
    struct token token;
    if (!tokens_create(call->db, creation->name, (enum role)creation->role, &token, &call->error))
        return refuse();
    put_open(&call->reply, NULL, '{');
    put_text(&call->reply, "name", creation->name);
    put_text(&call->reply, "role", role_names[creation->role]);
    put_text(&call->reply, "token", token.text);
    put_close(&call->reply, '}');
    return then(ON_WORKER, take_in);
}

struct next api_create_token(struct call *call)
{
    struct creation *creation = call_new_state(call, sizeof *creation);
    struct field root;
    if (!creation || !call_parse_body(call, &root) || !read_object(&root, WORDS("name", "role")))
        return refuse();
    struct field name = member(&root, "name"), role = member(&root, "role");
    return require(name) && read_text(name, NAME_BYTES, &creation->name) && require(role) &&
                   read_choice(role, role_names, &creation->role)
               ? then(ON_DURABLE_WRITER, store)
               : refuse();
}

struct next api_list_tokens(struct call *call)
{
    return reply_with_page(call, "tokens", tokens_page_sql);
}

struct next api_get_token(struct call *call)
{
    struct rows rows;
    if (!tokens_find(call->db, call->names[0], &call->arena, &rows, &call->error))
        return refuse();
    write_row(&call->reply, &rows, 0);
    return reply(call, 200);
}

struct next api_revoke_token(struct call *call)
{
    return tokens_revoke(call->db, call->names[0], &call->error) ? then(ON_WORKER, take_in)
                                                                 : refuse();
}
