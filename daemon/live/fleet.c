#include "live/fleet.h"

#include "util/clock.h"

#include <stdlib.h>

bool fleet_setup_build(const struct fleet_doc *doc, struct fleet_setup *setup,
                       struct md_error *error)
{
    *setup = (struct fleet_setup){.clock = doc->clock, .rules = doc->rules};
    setup->policy = md_arena_text(&setup->arena, doc->policy);
    return (setup->policy || md_fail_memory(error)) &&
           md_floor_build(doc->walls, doc->obstacles, &setup->arena, &setup->floor, error);
}

static void forget_time(void *robot, void *context)
{
    (void)context;
    ((struct robot *)robot)->time = NAN;
}

bool fleet_install(struct live *live, const char *name, struct fleet_setup *setup,
                   struct md_error *error)
{
    const struct policy *policy = table_find(&live->policies, setup->policy);
    if (!policy)
        return md_fail(error, MD_INTERNAL, "policy %s is not loaded", setup->policy);
    struct fleet *fleet = table_find(&live->fleets, name);
    fleet = fleet ? fleet : table_add(&live->fleets, name, sizeof *fleet);
    if (!fleet)
        return md_fail_memory(error);
    md_arena_free(&fleet->setup.arena);
    fleet->setup = *setup;
    setup->arena = (struct md_arena){0};
    fleet->policy = policy;
    fleet->time = -INFINITY;
    table_each(&fleet->robots, forget_time, NULL);
    md_crowd_set_rules(&fleet->crowd, &fleet->setup.rules);
    return true;
}

struct fleet *fleet_find(const struct live *live, const char *name, struct md_error *error)
{
    struct fleet *fleet = table_find(&live->fleets, name);
    if (!fleet)
        md_error_set(error, MD_UNKNOWN, "there is no fleet named %s; PUT it to /v1/fleets first",
                     name);
    return fleet;
}

bool fleet_is_silent(const struct fleet *fleet, const struct robot *robot, double arrival)
{
    bool shared = fleet->setup.clock == CLOCK_KIND_SHARED;
    return md_is_silent(&fleet->setup.rules, &robot->mind.member, shared ? fleet->time : arrival) ||
           (shared && arrival - robot->arrival > CLOCK_LAPSE + md_valid_for(&fleet->setup.rules));
}

void fleet_report_run(struct live *live, const struct fleet *fleet, const struct robot *robot,
                      enum run_event event)
{
    const struct run *run = robot->run;
    struct run_record record = {.event = event,
                                .time = unix_time(),
                                .seen = robot->received,
                                .fleet = fleet->name,
                                .robot = robot->name,
                                .policy = fleet->policy->name,
                                .position = robot->mind.measured.position,
                                .stop = robot->mind.member.stop,
                                .version = policy_version(fleet->policy)};
    if (run) {
        record.id = run->id;
        record.to_goal = run->to_goal;
        record.route = run->route;
        record.delay = md_route_lateness(&run->route, &fleet->setup.rules);
        record.tally = run->tally;
    }
    history_add_run(live->history, &record);
}

void fleet_save(struct live *live, struct fleet *fleet)
{
    for (; fleet->unsaved; fleet->unsaved = fleet->unsaved->next_unsaved) {
        fleet->unsaved->is_unsaved = false;
        fleet_report_run(live, fleet, fleet->unsaved, RUN_ADVANCED);
    }
}

static void destroy_robot(void *robot)
{
    free(((struct robot *)robot)->run);
    free(robot);
}

void fleet_remove_robot(struct live *live, struct fleet *fleet, struct robot *robot)
{
    if (robot->is_unsaved)
        fleet_save(live, fleet);
    if (robot->mind.member.link)
        fleet_report_run(live, fleet, robot, RUN_REMOVED);
    md_crowd_remove(&robot->mind.member);
    table_remove(&fleet->robots, robot);
    destroy_robot(robot);
}

void fleet_remove(struct live *live, struct fleet *fleet)
{
    while (fleet->robots.count)
        fleet_remove_robot(live, fleet, table_any(&fleet->robots));
    table_remove(&live->fleets, fleet);
    fleet_destroy(fleet);
}

void fleet_destroy(void *fleet)
{
    table_clear(&((struct fleet *)fleet)->robots, destroy_robot);
    md_arena_free(&((struct fleet *)fleet)->setup.arena);
    free(fleet);
}
