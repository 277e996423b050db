/* The runs and decisions that have been logged. */
#include "api/fleet_routes.h"
#include "api/rows.h"
#include "store/decisions.h"

#define RUN_COLUMNS                                                                                \
    "SELECT id, fleet, robot, task, started, ended, coalesce(outcome, 'running') AS outcome, "     \
    "speed, delay, least_clearance, switches, shield_interventions, policy, version"
#define RUNS                                                                                       \
    RUN_COLUMNS                                                                                    \
    " FROM run_log WHERE id BETWEEN ?1 AND ?2 AND (?3 IS NULL OR robot = ?3) "                     \
    "AND (?4 IS NULL OR fleet = ?4) AND (?5 IS NULL OR coalesce(outcome, 'running') = ?5) "

static const int64_t most_id = INT64_C(1) << 53;
static const double most_time = 1e12; /* Unix seconds */

struct paging {
    struct field query;
    int64_t first, last, limit; /* the first two are ids */
    bool newest_first;
};

static bool read_paging(struct call *call, struct paging *paging)
{
    int64_t after = 0;
    int order = 0;
    if (!read_page_limit(call, &paging->limit) || !call_parse_query(call, &paging->query) ||
        !read_whole(member(&paging->query, "after"), 0, most_id, &after) ||
        !read_choice(member(&paging->query, "order"), WORDS("oldest", "newest"), &order))
        return false;
    paging->newest_first = order;
    paging->first = order ? 1 : after + 1;
    paging->last = order && after ? after - 1 : most_id;
    return true;
}

struct next api_list_runs(struct call *call)
{
    struct paging paging;
    struct rows rows;
    if (!read_paging(call, &paging) ||
        !read_choice(member(&paging.query, "outcome"),
                     WORDS("running", "arrived", "replaced", "removed"), &(int){0}) ||
        !db_query(call->db,
                  SQL(paging.newest_first ? RUNS "ORDER BY id DESC LIMIT ?6"
                                          : RUNS "ORDER BY id LIMIT ?6",
                      db_integer(paging.first), db_integer(paging.last),
                      db_text(call_parameter(call, "robot")),
                      db_text(call_parameter(call, "fleet")),
                      db_text(call_parameter(call, "outcome")), db_integer(paging.limit + 1)),
                  &call->arena, &rows, &call->error))
        return refuse();
    return reply_with_rows(call, "runs", &rows, (size_t)paging.limit, NULL);
}

static struct next reply_with_row(struct call *call, const char *kind, const struct rows *rows)
{
    if (!rows->count) {
        md_error_set(&call->error, MD_UNKNOWN, "history has no %s %s", kind, call->names[0]);
        return refuse();
    }
    write_row(&call->reply, rows, 0);
    return reply(call, 200);
}

struct next api_get_run(struct call *call)
{
    int64_t id;
    struct rows rows;
    return call_number(call, 0, &id) &&
                   db_query(call->db,
                            SQL(RUN_COLUMNS ", route AS \"route json\" FROM run_log WHERE id = ?",
                                db_integer(id)),
                            &call->arena, &rows, &call->error)
               ? reply_with_row(call, "run", &rows)
               : refuse();
}

/* Unix seconds, or a date and time as SQLite reads them. */
static bool read_time(struct call *call, struct field field, double *time)
{
    const struct cell *row;
    if (!field.value || json_is_number(field.value))
        return read_number(field, 0, most_time, time);
    if (!db_find(call->db,
                 SQL("SELECT round((julianday(?1) - 2440587.5) * 86400, 3) WHERE ?1 LIKE '____-%'",
                     db_text(json_string_value(field.value))),
                 &call->arena, &row, &call->error))
        return false;
    *time = row ? row->real : NAN;
    return !isnan(*time) || field_fail(field, MD_MALFORMED,
                                       "must be Unix seconds, or UTC such as 2027-01-04T14:03:00");
}

struct next api_list_decisions(struct call *call)
{
    struct paging paging;
    if (!read_paging(call, &paging))
        return refuse();
    const struct field *query = &paging.query;
    struct decision_search search = {.first = paging.first,
                                     .last = paging.last,
                                     .until = most_time,
                                     .fleet = call_parameter(call, "fleet"),
                                     .robot = call_parameter(call, "robot"),
                                     .status = call_parameter(call, "status"),
                                     .newest_first = paging.newest_first,
                                     .limit = paging.limit + 1};
    struct rows rows;
    int64_t reached;
    if (!read_whole(member(query, "run"), 1, most_id, &search.run) ||
        !read_choice(member(query, "status"),
                     WORDS("idle", "moving", "blocked", "arrived", "stopped"), &(int){0}) ||
        !read_time(call, member(query, "since"), &search.since) ||
        !read_time(call, member(query, "until"), &search.until) ||
        !decisions_search(call->db, search, &call->arena, &rows, &reached, &call->error))
        return refuse();
    struct cell next = db_integer(reached);
    return reply_with_rows(call, "decisions", &rows, (size_t)paging.limit, reached ? &next : NULL);
}

struct next api_get_decision(struct call *call)
{
    struct decision_search search = {.until = most_time, .limit = 1};
    struct rows rows;
    if (!call_number(call, 0, &search.first))
        return refuse();
    search.last = search.first;
    return decisions_search(call->db, search, &call->arena, &rows, &(int64_t){0}, &call->error)
               ? reply_with_row(call, "decision", &rows)
               : refuse();
}
