/*
 * A request's line, headers and body, through the router and every step of its real handler. Each
 * starts from the same database, which has the arm "six" and a plan that a path names as PLAN.
 */
#include "fuzz/target.h"

#include "api/api.h"
#include "commands/options.h"
#include "http/guard.h"
#include "http/router.h"
#include "http/server.h"
#include "store/schema.h"
#include "json/write.h"

#include <stdlib.h>

static struct db *db;
static struct lanes lanes;
static struct server server = {.lanes = &lanes};
static struct service service = {.server = &server};
static struct arm_cache arms;
static char plan_id[32];

/* It seems to be full, and so takes no records. */
static struct history history = {.waiting_bytes = SIZE_MAX};

/* Cuts off and returns what comes before the separator, or all. */
static char *split(char **text, const char *separator)
{
    char *start = *text, *end = strstr(start, separator);
    *text = end ? end + strlen(separator) : start + strlen(start);
    if (end)
        *end = '\0';
    return start;
}

static void read_headers(char **text)
{
    static struct keyring open, guarded = {.changes = 1};
    struct headers headers = {0};
    struct md_error error;
    for (char *line; *(line = split(text, "\n"));) {
        const char *key = split(&line, ": ");
        guard_note_header(&headers, MHD_HEADER_KIND, key, line);
    }
    guard_check_framing(&headers, MHD_HTTP_VERSION_1_1, &error);
    guard_check_caller(&headers, &open, false, FOR_READER, &error);
    insist(!guard_check_caller(&headers, &guarded, false, FOR_READER, &error), "a stranger got in");
}

static bool route(char *line, struct call *call)
{
    char path[256];
    const char *method = split(&line, " ");
    char *rest = split(&line, "?");
    const char *start = split(&rest, "PLAN");
    snprintf(path, sizeof path, "%s%s%s", start, start + strlen(start) < rest ? plan_id : "", rest);
    bool routed = router_match(api_routes, method, path, call);
    while (routed && *line) {
        char *value = split(&line, "&");
        const char *key = split(&value, "=");
        routed = router_add_parameter(call, key, value);
    }
    return routed;
}

/* Returns whether memory may now differ from the database. */
static bool run_steps(struct call *call)
{
    bool touched_memory = false;
    for (call->next = call->route->first; call->next.step;) {
        touched_memory = touched_memory || call->next.lane == ON_LOOP;
        call->next = call->next.step(call);
    }
    insist(call->error.status != MD_INTERNAL, call->error.detail);
    if (call->error.status == MD_OK && call->reply.size && !call->reply_type &&
        call->reply.size < MIB) {
        struct field reply;
        insist(json_parse(call->reply.data, call->reply.size, &call->arena, &call->error, &reply),
               "a reply is not JSON");
    }
    return touched_memory && call->error.status == MD_OK;
}

static bool answer(struct input *input, bool *touched_memory)
{
    struct call call = {.service = &service, .db = db, .arms = &arms};
    char *text = md_arena_copy(&input->arena, input->data, input->size + 1),
         *end = text + input->size;
    char *line = split(&text, "\n");
    read_headers(&text);
    buffer_append(&call.body, text, (size_t)(end - text) + 1);
    call.body.size--;
    *touched_memory = route(line, &call) && run_steps(&call);
    if (!*plan_id)
        sscanf(call.location, "/v1/plans/%31[0-9a-f]", plan_id);
    input->error = call.error;
    call_release(&call);
    buffer_free(&call.reply);
    return input->error.status == MD_OK;
}

static void put_in_place(const char *line, const char *member, const char *text)
{
    struct buffer request = {0};
    buffer_printf(&request, "%s", line);
    put_text(&request, member, text);
    buffer_append(&request, "}", 2);
    struct input input = {.data = request.data, .size = request.size - 1};
    insist(answer(&input, &(bool){0}), input.error.detail);
    md_arena_free(&input.arena);
    buffer_free(&request);
}

static void set_up(struct input *input)
{
    const char *urdf = NULL;
    struct md_error *error = &input->error;
    service.keyring.lock = -1;
    insist((db = db_open(":memory:", true, error)) && schema_prepare(db, error) &&
               live_load(&service.live, db, &history, error) &&
               file_read(SOURCE_DIR "/etc/examples/arm.urdf", &input->arena, &urdf, error),
           error->detail);
    put_in_place("PUT /v1/arms/six\n\n{\"dynamics\":\"exact\"", "urdf", urdf);
    put_in_place(
        "POST "
        "/v1/plans\n\n{\"period\":0.1,\"path\":{\"waypoints\":[[0,0,0,0,0,0],[0.1,0,0,0,0,0]]}",
        "arm", "six");
}

static void reload(void)
{
    struct md_error error;
    live_free(&service.live);
    insist(live_load(&service.live, db, &history, &error), error.detail);
}

TARGET(requests)
{
    struct md_error error;
    bool touched_memory;
    if (!db)
        set_up(input);
    insist(db_script(db, "BEGIN", &error), error.detail);
    bool answered = answer(input, &touched_memory);
    if (touched_memory) /* whatever was stored must load at the next start */
        reload();
    insist(db_script(db, "ROLLBACK", &error), error.detail);
    if (touched_memory)
        reload();
    return answered;
}
