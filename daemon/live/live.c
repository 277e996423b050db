#include "live/live.h"

#include "live/fleet.h"
#include "store/policies.h"
#include "util/clock.h"

#include <stdlib.h>

struct loading {
    struct live *live;
    struct db *db;
    struct md_arena arena; /* for one row */
    struct md_error *error;
};

static bool load_policy(struct loading *loading, const struct cell *row)
{
    struct model *model =
        policies_load(loading->db, row[0].text, row[1].integer, &loading->arena, loading->error);
    bool loaded =
        model && policy_activate(&loading->live->policies, row[0].text, model, loading->error);
    model_release(model);
    return loaded;
}

static bool load_fleet(struct loading *loading, const struct cell *row)
{
    struct field root;
    struct fleet_doc doc;
    struct fleet_setup setup = {0};
    bool loaded = json_parse(row[1].text, row[1].size, &loading->arena, loading->error, &root) &&
                  fleet_read(&root, NULL, &doc) &&
                  fleet_setup_build(&doc, &setup, loading->error) &&
                  fleet_install(loading->live, row[0].text, &setup, loading->error);
    md_arena_free(&setup.arena);
    return loaded;
}

/* It is silent until its next state. */
static bool load_robot(struct loading *loading, const struct cell *row)
{
    enum { ROBOT, FLEET, SEEN, X, Y, STOP_X, STOP_Y };
    struct fleet *fleet = table_find(&loading->live->fleets, row[FLEET].text);
    struct robot *robot = table_add(&fleet->robots, row[ROBOT].text, sizeof *robot);
    if (!robot)
        return md_fail_memory(loading->error);
    robot->time = NAN;
    robot->received = row[SEEN].real;
    robot->decision = md_stop_for(MD_IDLE);
    robot->mind.measured = (struct md_motion){{row[X].real, row[Y].real}, .heading = {NAN, NAN}};
    robot->mind.member = (struct md_member){.position = robot->mind.measured.position,
                                            .stop = {row[STOP_X].real, row[STOP_Y].real},
                                            .time = NAN};
    md_crowd_place(&fleet->crowd, &robot->mind.member);
    return true;
}

static bool load_run(struct loading *loading, const struct cell *row)
{
    enum {
        ROBOT,
        FLEET,
        ID,
        TO_GOAL,
        SPEED,
        LEG,
        ARRIVED,
        ROUTE,
        DELAY,
        CLEARANCE,
        SWITCHES,
        SHIELDED
    };
    struct fleet *fleet = table_find(&loading->live->fleets, row[FLEET].text);
    struct robot *robot = table_find(&fleet->robots, row[ROBOT].text);
    struct field root;
    size_t count;
    const struct md_vec2 *points;
    if (!json_parse(row[ROUTE].text, row[ROUTE].size, &loading->arena, loading->error, &root) ||
        !route_read(root, &count, &points))
        return false;
    struct run *run = robot->run = run_create(points, count, row[TO_GOAL].integer);
    if (!run)
        return md_fail_memory(loading->error);
    run->id = row[ID].integer;
    run->tally = (struct run_tally){md_min(row[CLEARANCE].real, INFINITY), row[SWITCHES].integer,
                                    row[SHIELDED].integer};
    run->route.speed = md_min(row[SPEED].real, INFINITY);
    run->route.leg = (size_t)md_clamp(row[LEG].real, 0, (double)count - 2);
    run->route.arrived = row[ARRIVED].integer;
    run->route.lag =
        md_max(row[DELAY].real, 0) * md_min(run->route.speed, fleet->setup.rules.max_speed);
    return true;
}

static bool load_last_run(struct loading *loading, const struct cell *row)
{
    loading->live->last_run = row[1].integer;
    return true;
}

/* The first column of each query names its row. */
static bool load_each(struct loading *loading, const char *kind, struct statement statement,
                      bool (*load)(struct loading *, const struct cell *))
{
    struct md_arena arena = {0};
    struct rows rows;
    bool loaded = db_query(loading->db, statement, &arena, &rows, loading->error);
    for (size_t i = 0; loaded && i < rows.count; i++) {
        const struct cell *row = row_at(&rows, i);
        loaded =
            load(loading, row) || md_fail_in(loading->error, "stored %s %s", kind, row[0].text);
        md_arena_free(&loading->arena);
    }
    md_arena_free(&arena);
    return loaded;
}

bool live_load(struct live *live, struct db *db, struct history *history, struct md_error *error)
{
    /* Pages that are never touched take no memory. */
    size_t most =
        MD_MOST_WALLS + MD_MOST_FIXED_OBSTACLES + MD_MOST_ROBOTS + 2 * MD_MOST_SENSED_OBSTACLES;
    *live = (struct live){.history = history, .room = malloc(most * sizeof *live->room)};
    struct loading loading = {.live = live, .db = db, .error = error};
    return (live->room || md_fail_memory(error)) && policy_add_built_in(&live->policies, error) &&
           load_each(&loading, "policy", SQL("SELECT name, active_version FROM policy_names"),
                     load_policy) &&
           load_each(&loading, "fleet", SQL("SELECT name, document FROM fleets"), load_fleet) &&
           load_each(&loading, "robot",
                     SQL("SELECT robot, fleet, seen, x, y, stop_x, stop_y "
                         "FROM robot_places JOIN fleets ON name = fleet"),
                     load_robot) &&
           load_each(
               &loading, "run of robot",
               SQL("SELECT robot, fleet, id, task = 'goal', speed, leg, outcome = 'arrived', "
                   "route, delay, least_clearance, switches, shield_interventions "
                   "FROM robot_places JOIN current_runs USING (fleet, robot) "
                   "JOIN run_log USING (fleet, robot) JOIN fleets ON name = fleet WHERE id = run"),
               load_run) &&
           load_each(&loading, "counter",
                     SQL("SELECT name, seq FROM sqlite_sequence WHERE name = 'run_log'"),
                     load_last_run);
}

static void save_fleet(void *fleet, void *live)
{
    fleet_save(live, fleet);
}

void live_save(struct live *live)
{
    table_each(&live->fleets, save_fleet, live);
}

void live_flush(struct live *live)
{
    double now = clock_seconds(CLOCK_MONOTONIC);
    /* While history waits, these would only fill the room that is kept for runs. */
    if (now >= live->next_save && history_trouble(live->history).status == MD_OK) {
        live->next_save = now + 0.5;
        live_save(live);
    }
    history_flush(live->history);
}

void live_free(struct live *live)
{
    table_clear(&live->fleets, fleet_destroy);
    policy_clear(&live->policies);
    free(live->room);
}
