/* Reading, resetting and rolling back what an arm has learned. */
#include "api/arm_routes.h"
#include "doc/belief.h"
#include "store/lessons.h"
#include "store/logs.h"
#include "json/write.h"

/* It is read as it stands, since a name may look like a number. */
bool load_parameter(struct call *call, const char **load)
{
    const char *given = call_parameter(call, "load");
    *load = given ? given : *load;
    return !given || is_name(given) ||
           md_fail(&call->error, MD_MALFORMED,
                   "load must be at most %d letters, digits, '.', '_' and '-'", NAME_BYTES);
}

static bool write_loads(struct call *call)
{
    struct rows loads;
    if (!db_query(call->db,
                  SQL("SELECT DISTINCT load FROM arm_lessons WHERE arm = ? ORDER BY load",
                      db_text(call->names[0])),
                  &call->arena, &loads, &call->error))
        return false;
    put_open(&call->reply, "loads", '[');
    for (size_t i = 0; i < loads.count; i++)
        put_text(&call->reply, NULL, row_at(&loads, i)->text);
    put_close(&call->reply, ']');
    return true;
}

static struct next reply_with_learning(struct call *call, const char *load)
{
    const struct arm_doc *doc =
        arms_find(call->db, call->arms, call->names[0], &call->arena, &call->error);
    struct buffer *out = &call->reply;
    struct loaded_arm arm;
    struct lessons lessons;
    if (!doc || !arm_with_load(doc, call->names[0], load, &call->arena, &arm, &call->error) ||
        !lessons_load(call->db, &arm, NULL, &call->arena, &lessons, &call->error))
        return refuse();
    put_open(out, NULL, '{');
    put_text(out, "arm", arm.name);
    put_text(out, "load", arm.load);
    put_whole(out, "logs", lessons.logs);
    if (lessons.logs) {
        put_whole(out, "newest_log", lessons.arm_log);
        put_whole(out, "unchanged_since_log", lessons.epoch);
        belief_write(out, &lessons.knowledge.belief, &arm);
    }
    if (!write_loads(call))
        return refuse();
    put_close(out, '}');
    return reply(call, 200);
}

struct next api_get_learning(struct call *call)
{
    const char *load = default_load;
    return load_parameter(call, &load) ? reply_with_learning(call, load) : refuse();
}

static struct next reset(struct call *call)
{
    const char *load = NULL;
    return load_parameter(call, &load) &&
                   lessons_undo(call->db, call->names[0], load, 0, &call->error)
               ? reply(call, 204)
               : refuse();
}

struct next api_reset_learning(struct call *call)
{
    return arms_find(call->db, call->arms, call->names[0], &call->arena, &call->error)
               ? then(ON_DURABLE_WRITER, reset)
               : refuse();
}

struct rollback {
    int64_t before;
    const char *load;
};

static struct next reply_after_rollback(struct call *call)
{
    return reply_with_learning(call, ((const struct rollback *)call->state)->load);
}

static struct next roll_back(struct call *call)
{
    struct rollback *rollback = call->state;
    rollback->load =
        logs_find_recent(call->db, call->names[0], rollback->before, &call->arena, &call->error);
    return rollback->load && lessons_undo(call->db, call->names[0], rollback->load,
                                          rollback->before, &call->error)
               ? then(ON_WORKER, reply_after_rollback)
               : refuse();
}

struct next api_roll_back(struct call *call)
{
    struct rollback *rollback = call_new_state(call, sizeof *rollback);
    struct field root;
    return rollback && call_parse_body(call, &root) && read_object(&root, WORDS("before")) &&
                   require(member(&root, "before")) &&
                   read_whole(member(&root, "before"), 1, 1LL << 53, &rollback->before)
               ? then(ON_DURABLE_WRITER, roll_back)
               : refuse();
}
