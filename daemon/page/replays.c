/* A robot's history around one decision: as a document, a timeline, and the floor at a moment. */
#include "api/rows.h"
#include "doc/decision.h"
#include "live/fleet.h"
#include "page/plots.h"
#include "page/routes.h"
#include "page/stops.h"

enum {
    MOST_STOPS = 1000,
    MOST_ROWS_BACK = 2 * MD_MOST_ROBOTS, /* in which the other robots are looked for */
};

struct replay {
    struct logged around;
    struct md_rules rules;
    struct floor_request request;
    struct next then;
};

/* History outlives its fleet, whose size of robot is then unknown. */
static struct next take_rules(struct call *call)
{
    struct replay *replay = call->state;
    const struct fleet *fleet = table_find(&call->service->live.fleets, replay->around.fleet);
    replay->rules =
        fleet ? fleet->setup.rules
              : (struct md_rules){.period = md_default_rules.period, .safe_distance = NAN};
    return replay->then;
}

static struct next begin(struct call *call, step_function *step)
{
    struct replay *replay = call_new_state(call, sizeof *replay);
    struct rows rows;
    int64_t id;
    if (!replay || !read_floor_request(call, &replay->request) || !call_number(call, 0, &id) ||
        !logged_find(call->db, id, &call->arena, &rows, &call->error))
        return refuse();
    replay->around = logged_read(&rows, 0);
    replay->then = then(replay->request.map ? ON_PLANNER : ON_WORKER, step);
    return then(ON_LOOP, take_rules);
}

static bool load(struct call *call, struct recording *recording)
{
    const struct replay *replay = call->state;
    return recording_load(call->db, &replay->around, md_valid_for(&replay->rules), &call->arena,
                          recording, &call->error);
}

static bool write_stops(struct call *call, const struct recording *recording)
{
    struct buffer *out = &call->reply;
    const struct moment *moments = recording->trace.moments;
    struct stop stop;
    size_t count = 0;
    put_open(out, "stops", '[');
    for (size_t cursor = 0; stops_next(recording, &cursor, &stop) && ++count <= MOST_STOPS;) {
        struct rows rows;
        if (!logged_find(call->db, recording->stamps[stop.telling].id, &call->arena, &rows,
                         &call->error))
            return false;
        struct buffer row = {0};
        write_row(&row, &rows, 0);
        const char *decision = buffer_keep(&row, &call->arena);
        if (!decision)
            return md_fail_memory(&call->error);
        put_open(out, NULL, '{');
        put_fixed(out, "received", recording->stamps[stop.first].received);
        put_fixed(out, "seconds", moments[stop.first].seconds);
        put_fixed(out, "duration", stop.duration);
        put_bool(out, "silent", stop.silent);
        put_raw(out, "decision", decision);
        put_close(out, '}');
    }
    put_close(out, ']');
    put_bool(out, "more_stops", count > MOST_STOPS);
    return true;
}

static struct next write_replay(struct call *call)
{
    const struct logged *around = &((struct replay *)call->state)->around;
    struct buffer *out = &call->reply;
    struct recording recording;
    if (!load(call, &recording))
        return refuse();
    put_open(out, NULL, '{');
    put_text(out, "fleet", around->fleet);
    put_text(out, "robot", around->robot.name);
    if (around->run)
        put_whole(out, "run", around->run);
    put_bool(out, "cut_before", recording.cut_before);
    put_bool(out, "cut_after", recording.cut_after);
    put_open(out, "decisions", '[');
    for (size_t i = 0; i < recording.trace.count; i++)
        put_whole(out, NULL, recording.stamps[i].id);
    put_close(out, ']');
    put_open(out, "seconds", '[');
    for (size_t i = 0; i < recording.trace.count; i++)
        put_fixed(out, NULL, round(1e3 * recording.trace.moments[i].seconds) / 1e3);
    put_close(out, ']');
    if (!write_stops(call, &recording))
        return refuse();
    put_close(out, '}');
    return reply(call, 200);
}

struct next page_replay(struct call *call)
{
    return begin(call, write_replay);
}

static struct next draw_timeline(struct call *call)
{
    struct replay *replay = call->state;
    struct recording recording;
    if (!load(call, &recording))
        return refuse();
    plot_timeline(&replay->request.figure, recording.trace, replay->rules.safe_distance);
    return reply_with_figure(call, &replay->request.figure,
                             "Behaviour, speed, clearance and tracking error over time");
}

struct next page_replay_timeline(struct call *call)
{
    return begin(call, draw_timeline);
}

static bool load_route(struct call *call, int64_t run, struct polyline *route)
{
    const struct cell *text;
    struct field root;
    *route = (struct polyline){0};
    return db_find(call->db, SQL("SELECT route FROM run_log WHERE id = ?", db_integer(run)),
                   &call->arena, &text, &call->error) &&
           (!text || (json_parse(text->text, text->size, &call->arena, &call->error, &root) &&
                      route_read(root, &route->count, &route->points)));
}

/* The fleet's decisions of the last three periods up to that one's batch, newest first. */
static bool load_recent(struct call *call, const struct logged *at, struct rows *rows)
{
    const struct md_rules *rules = &((struct replay *)call->state)->rules;
    struct decision_search search = {1,
                                     at->id,
                                     at->received - md_valid_for(rules),
                                     at->received,
                                     .fleet = at->fleet,
                                     .robot = at->robot.name,
                                     .newest_first = true,
                                     .limit = 3};
    if (!decisions_search(call->db, search, &call->arena, rows, &(int64_t){0}, &call->error))
        return false;
    /* A simulator may have sent far more than three periods in that time. */
    if (rows->count == 3)
        search.first = logged_read(rows, 2).id;
    search.last = at->id + MD_MOST_ROBOTS;
    search.robot = NULL;
    search.limit = MOST_ROWS_BACK;
    return decisions_search(call->db, search, &call->arena, rows, &(int64_t){0}, &call->error);
}

static int compare_by_name_and_age(const void *a, const void *b)
{
    const struct logged *left = a, *right = b;
    int order = strcmp(left->robot.name, right->robot.name);
    return order ? order : (left->id < right->id) - (left->id > right->id);
}

/* A robot that had fallen silent is in no recent row, and is known only if it was the nearest. */
static bool load_robots(struct call *call, const struct logged *at, struct scene *scene)
{
    struct rows rows;
    if (!load_recent(call, at, &rows))
        return false;
    struct logged *recent = MD_NEW(&call->arena, struct logged, rows.count);
    struct floor_robot *robots = MD_NEW(&call->arena, struct floor_robot, rows.count + 2);
    if (!recent || !robots)
        return md_fail_memory(&call->error);
    for (size_t i = 0; i < rows.count; i++)
        recent[i] = logged_read(&rows, i);
    qsort(recent, rows.count, sizeof *recent, compare_by_name_and_age);
    const char *missing = at->nearest_robot;
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const char *name = recent[i].robot.name;
        if (strcmp(name, at->robot.name) == 0 || (i && strcmp(name, recent[i - 1].robot.name) == 0))
            continue;
        missing = missing && strcmp(name, missing) == 0 ? NULL : missing;
        robots[count] = recent[i].robot;
        robots[count++].has_sighting = false;
    }
    if (missing)
        robots[count++] = (struct floor_robot){missing, at->robot.sighting,
                                               .behavior = at->robot.behavior, .silent = true};
    robots[count] = at->robot;
    robots[count++].chosen = true;
    scene->robots = robots;
    scene->robot_count = count;
    return true;
}

static struct next draw_floor(struct call *call)
{
    struct replay *replay = call->state;
    struct field query;
    struct rows rows;
    struct recording recording;
    struct polyline route;
    struct scene scene = {
        .radius = replay->rules.radius, .routes = &route, .trails = &recording.trace};
    int64_t id = replay->around.id;
    if (!call_parse_query(call, &query) ||
        !read_whole(member(&query, "at"), 1, INT64_C(1) << 53, &id) ||
        !logged_find(call->db, id, &call->arena, &rows, &call->error))
        return refuse();
    struct logged at = logged_read(&rows, 0);
    scene.route_count = scene.trail_count = replay->request.map;
    if (!load_robots(call, &at, &scene) ||
        (replay->request.map &&
         !(load_map(call, replay->around.fleet, &scene) && load(call, &recording) &&
           load_route(call, replay->around.run, &route))))
        return refuse();
    plot_floor(&replay->request.figure, &scene, replay->request.view);
    return reply_with_figure(call, &replay->request.figure, "The floor, with the robot's trail");
}

struct next page_replay_floor(struct call *call)
{
    return begin(call, draw_floor);
}
