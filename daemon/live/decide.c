/* A request for decisions, in three passes: all that can fail, then the states, then the answers.
 */
#include "live/fleet.h"

#include "util/clock.h"

#include <stdlib.h>

struct seat {
    struct robot *robot;
    bool is_new;
    struct run *next_run;
    enum md_progress fault; /* MD_STALE or MD_OUT_OF_ORDER; otherwise MD_IDLE */
};

struct request {
    struct live *live;
    struct fleet *fleet;
    const struct states_doc *doc;
    struct seat *seats;
    double arrival, now, received; /* the first two are monotonic, and the last is Unix time */
};

static bool check_state(const struct fleet *fleet, const struct robot_state *state,
                        struct md_error *error)
{
    const struct model *model = fleet->policy->model;
    if (fleet->setup.clock == CLOCK_KIND_SHARED && isnan(state->time))
        return md_fail(error, MD_MALFORMED,
                       "time is required, since the fleet's clock is \"shared\"");
    if (fleet->setup.rules.drive == MD_DIFFERENTIAL && isnan(state->heading))
        return md_fail(error, MD_MALFORMED, "heading is required, since the drive is differential");
    if (model_needs_client(model) && state->observation_count != model->supervisor.net.inputs)
        return md_fail(error, MD_MALFORMED, "observation has %zu numbers, and policy %s needs %zu",
                       state->observation_count, fleet->policy->name, model->supervisor.net.inputs);
    return true;
}

static enum md_progress find_fault(const struct request *request, const struct robot_state *state,
                                   const struct seat *seat)
{
    const struct fleet *fleet = request->fleet;
    double valid_for = md_valid_for(&fleet->setup.rules), lapsed = request->arrival - CLOCK_LAPSE;
    if (!seat->is_new && state->time < seat->robot->time && seat->robot->arrival > lapsed)
        return MD_OUT_OF_ORDER;
    double age = fleet->setup.clock == CLOCK_KIND_ARRIVAL ? request->now - request->arrival
                 : fleet->time_arrival > lapsed           ? fleet->time - state->time
                                                          : 0;
    return age > valid_for ? MD_STALE : MD_IDLE;
}

static bool prepare_seat(struct request *request, const struct robot_state *state,
                         struct seat *seat, struct md_error *error)
{
    struct table *robots = &request->fleet->robots;
    seat->robot = table_find(robots, state->robot);
    seat->is_new = !seat->robot;
    if (seat->is_new && robots->count == MD_MOST_ROBOTS)
        return md_fail(error, MD_TOO_LARGE,
                       "a fleet has at most %d robots; delete those that have left",
                       MD_MOST_ROBOTS);
    if (seat->is_new && !(seat->robot = table_add(robots, state->robot, sizeof *seat->robot)))
        return md_fail_memory(error);
    if (seat->robot->request == request->live->requests)
        return md_fail(error, MD_MALFORMED, "robot %s is in the batch twice", state->robot);
    seat->robot->request = request->live->requests;
    seat->fault = find_fault(request, state, seat);
    if (seat->fault == MD_OUT_OF_ORDER || !state->point_count ||
        run_has_task(seat->robot->run, state->points, state->point_count))
        return true;
    seat->next_run =
        state->task == TASK_GOAL
            ? run_create((struct md_vec2[]){state->position, state->points[0]}, 2, true)
            : run_create(state->points, state->point_count, false);
    return seat->next_run || md_fail_memory(error);
}

static bool prepare_seats(struct request *request, struct md_error *error)
{
    const struct states_doc *doc = request->doc;
    size_t done = 0;
    while (done < doc->count && check_state(request->fleet, &doc->states[done], error) &&
           prepare_seat(request, &doc->states[done], &request->seats[done], error))
        done++;
    if (done == doc->count)
        return true;
    for (size_t i = 0; i <= done; i++) {
        free(request->seats[i].next_run);
        if (request->seats[i].is_new && request->seats[i].robot)
            fleet_remove_robot(request->live, request->fleet, request->seats[i].robot);
    }
    return doc->batched ? md_fail_in(error, "robots[%zu]", done) : false;
}

static void take_task(struct request *request, const struct robot_state *state,
                      const struct seat *seat)
{
    struct robot *robot = seat->robot;
    if (seat->next_run || state->task == TASK_REFERENCE) {
        if (robot->run)
            fleet_report_run(request->live, request->fleet, robot, RUN_REPLACED);
        if (robot->run || seat->next_run)
            md_robot_restart(&robot->mind);
        free(robot->run);
        robot->run = seat->next_run;
    }
    if (robot->run && !isnan(state->speed))
        robot->run->route.speed = state->speed;
    if (seat->next_run) {
        robot->run->id = ++request->live->last_run;
        fleet_report_run(request->live, request->fleet, robot, RUN_STARTED);
    }
}

/* A stale state is still the newest that is known of its robot. */
static void take_state(struct request *request, const struct robot_state *state,
                       const struct seat *seat)
{
    struct fleet *fleet = request->fleet;
    const struct md_rules *rules = &fleet->setup.rules;
    struct robot *robot = seat->robot;
    bool shared = fleet->setup.clock == CLOCK_KIND_SHARED;
    double elapsed = md_elapsed(rules, seat->is_new ? NAN : state->time - robot->time);
    md_robot_report(&robot->mind, rules, &fleet->crowd,
                    &(struct md_state){state->position, state->velocity, state->heading,
                                       shared ? state->time : request->arrival, elapsed});
    robot->time = state->time;
    robot->arrival = request->arrival;
    robot->received = request->received;
    if (shared && seat->fault != MD_STALE) {
        fleet->time = fleet->time_arrival > request->arrival - CLOCK_LAPSE
                          ? md_max(fleet->time, state->time)
                          : state->time;
        fleet->time_arrival = request->arrival;
    }
    if (robot->chosen_by != fleet->policy || robot->version != policy_version(fleet->policy))
        md_robot_restart(&robot->mind);
    robot->chosen_by = fleet->policy;
    robot->version = policy_version(fleet->policy);
    if (!robot->is_unsaved) {
        robot->is_unsaved = true;
        robot->next_unsaved = fleet->unsaved;
        fleet->unsaved = robot;
    }
    take_task(request, state, seat);
}

static struct md_decision decide_for(struct request *request, const struct md_world *world,
                                     const struct robot_state *state, struct robot *robot)
{
    struct run *run = robot->run;
    bool on_its_way = run_is_under_way(run);
    struct md_decision decision = md_decide(
        world,
        &(struct md_question){.robot = &robot->mind,
                              .sensed = state->sensed,
                              .route = run ? &run->route : NULL,
                              .reference = state->task == TASK_REFERENCE ? &state->reference : NULL,
                              .policy = &request->fleet->policy->chooser,
                              .observation = state->observation});
    if (!on_its_way)
        return decision;
    run->tally.least_clearance = md_min(decision.nearest.gap, run->tally.least_clearance);
    run->tally.switches += decision.switched;
    run->tally.interventions += decision.shielded;
    if (run->route.arrived)
        fleet_report_run(request->live, request->fleet, robot, RUN_ARRIVED);
    return decision;
}

static const char *name_of(const struct md_member *member)
{
    return member ? robot_of(member)->name : NULL;
}

static void log_decision(const struct request *request, const struct robot_state *state,
                         const struct robot *robot, bool was_on_its_way)
{
    const struct fleet *fleet = request->fleet;
    const struct md_decision *decision = &robot->decision;
    bool guessed = isnan(state->velocity.x) && decision->progress != MD_OUT_OF_ORDER;
    struct decision_record record = {
        .received = request->received,
        .time = state->time,
        .fleet = fleet->name,
        .robot = robot->name,
        .policy = fleet->policy->name,
        .nearest = name_of(decision->nearest.member),
        .blocker = name_of(decision->blocker.member),
        .run = was_on_its_way ? robot->run->id : 0,
        .version = policy_version(fleet->policy),
        .position = state->position,
        .velocity = guessed ? robot->mind.measured.velocity : state->velocity,
        .heading = state->heading,
        .turn_rate = fleet->setup.rules.drive == MD_DIFFERENTIAL ? decision->control.y : NAN,
        .decision = *decision};
    history_add_decision(request->live->history, &record);
    request->live->decisions++;
    request->live->shielded += decision->shielded;
}

static struct named_decision answer_state(struct request *request, const struct md_world *world,
                                          const struct robot_state *state, const struct seat *seat)
{
    struct robot *robot = seat->robot;
    bool on_its_way = run_is_under_way(robot->run);
    if (seat->fault == MD_STALE)
        md_robot_command(&robot->mind, world->rules, (md_control){0});
    robot->decision =
        seat->fault ? md_stop_for(seat->fault) : decide_for(request, world, state, robot);
    const char *blocker = name_of(robot->decision.blocker.member);
    stpcpy(robot->blocker, blocker ? blocker : "");
    log_decision(request, state, robot, on_its_way);
    return (struct named_decision){robot->decision, blocker};
}

bool fleet_decide(struct live *live, struct fleet *fleet, const struct states_doc *doc,
                  double arrival, struct md_arena *arena, struct decisions_doc *answer,
                  struct md_error *error)
{
    struct request request = {live,       fleet,
                              doc,        MD_NEW(arena, struct seat, doc->count),
                              arrival,    clock_seconds(CLOCK_MONOTONIC),
                              unix_time()};
    *answer = (struct decisions_doc){
        fleet->setup.rules.drive, fleet->policy->name, policy_version(fleet->policy),
        md_valid_for(&fleet->setup.rules), MD_NEW(arena, struct named_decision, doc->count)};
    if (!request.seats || !answer->decisions)
        return md_fail_memory(error);
    live->requests++;
    if (!prepare_seats(&request, error))
        return false;
    for (size_t i = 0; i < doc->count; i++)
        if (request.seats[i].fault != MD_OUT_OF_ORDER)
            take_state(&request, &doc->states[i], &request.seats[i]);
    struct md_world world = {&fleet->setup.rules, &fleet->setup.floor, &fleet->crowd, doc->sensed,
                             live->room};
    for (size_t i = 0; i < doc->count; i++)
        answer->decisions[i] = answer_state(&request, &world, &doc->states[i], &request.seats[i]);
    return true;
}
