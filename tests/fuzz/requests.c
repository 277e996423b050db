/*
 * A request's line, headers and body, through the router and every step of its real handler. Each
 * starts from the database of tests/data/make_schema.py. A path names its learned plan as PLAN.
 */
#include "fuzz/target.h"

#include "api/api.h"
#include "http/guard.h"
#include "http/router.h"
#include "http/server.h"
#include "store/schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct db *db;
static struct lanes lanes;
static struct server server = {.lanes = &lanes};
static struct service service = {.server = &server};
static struct arm_cache arms;
static const char *plan_id;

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
    input->error = call.error;
    call_release(&call);
    buffer_free(&call.reply);
    return input->error.status == MD_OK;
}

/* The copy is deleted at once, and lives on for as long as it is open. */
static void set_up(struct md_error *error)
{
    static struct md_arena arena;
    const char *fixture = "file:" SOURCE_DIR "/tests/data/schema-1/motiond.sqlite?immutable=1";
    char path[] = "/tmp/motiond-fuzz-XXXXXX", sql[64];
    const struct cell *row = NULL;
    sqlite3 *source;
    insist(close(mkstemp(path)) == 0, "cannot make a file");
    snprintf(sql, sizeof sql, "VACUUM INTO '%s'", path);
    insist(sqlite3_open_v2(fixture, &source, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == 0 &&
               sqlite3_exec(source, sql, NULL, NULL, NULL) == 0 && sqlite3_close(source) == 0,
           "cannot copy the fixture");
    service.keyring.lock = -1;
    insist((db = db_open(path, true, error)) && schema_prepare(db, error) &&
               db_script(db, "PRAGMA journal_mode = MEMORY", error) && unlink(path) == 0 &&
               live_load(&service.live, db, &history, error) &&
               db_find(db, SQL("SELECT plan FROM torque_logs"), &arena, &row, error),
           error->detail);
    plan_id = row ? row->text : "";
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
        set_up(&error);
    insist(db_script(db, "BEGIN", &error), error.detail);
    bool answered = answer(input, &touched_memory);
    if (touched_memory) /* whatever was stored must load at the next start */
        reload();
    insist(db_script(db, "ROLLBACK", &error), error.detail);
    if (touched_memory)
        reload();
    return answered;
}
