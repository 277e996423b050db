#include "doc/decision.h"

#include "doc/names.h"
#include "json/write.h"

#include <float.h>

static const double most_time = 1e12; /* s: a greater one is in some other unit */

enum {
    ROBOT,
    POSITION,
    VELOCITY,
    TIME,
    GOAL,
    OBSTACLES,
    ROUTE,
    SPEED,
    REFERENCE,
    HEADING,
    OBSERVATION
};
static const char *const state_keys[] = {"robot",     "position",  "velocity",    "time",
                                         "goal",      "obstacles", "route",       "speed",
                                         "reference", "heading",   "observation", NULL};

bool route_read(struct field field, size_t *count, const struct md_vec2 **points)
{
    if (!read_array(field, 2, MD_MOST_ROUTE_POINTS, count))
        return false;
    struct md_vec2 *read = MD_NEW(field.arena, struct md_vec2, *count);
    if (!read)
        return md_fail_memory(field.error);
    *points = read;
    for (size_t i = 0; i < *count; i++)
        if (!read_vec2(element(&field, i), MD_MOST_COORDINATE, &read[i]))
            return false;
    return true;
}

bool reference_read(struct field field, struct md_reference *reference)
{
    return read_object(&field, WORDS("position", "velocity")) &&
           require(member(&field, "position")) &&
           read_vec2(member(&field, "position"), MD_MOST_COORDINATE, &reference->position) &&
           read_vec2(member(&field, "velocity"), MD_MOST_SPEED, &reference->velocity);
}

static bool read_task(const struct field *field, const struct field *members,
                      struct robot_state *state)
{
    struct field route = members[ROUTE], goal = members[GOAL];
    struct field reference = members[REFERENCE], speed = members[SPEED];
    if (!!route.value + !!goal.value + !!reference.value > 1)
        return field_fail(*field, MD_MALFORMED, "may have only one of route, goal and reference");
    if (speed.value && reference.value)
        return field_fail(speed, MD_MALFORMED,
                          "goes with a route or a goal; a reference has its own");
    if (!read_number(speed, 0, MD_MOST_SPEED, &state->speed))
        return false;
    if (route.value) {
        state->task = TASK_ROUTE;
        return route_read(route, &state->point_count, &state->points);
    }
    if (goal.value) { /* the reference is free to hold it */
        state->task = TASK_GOAL;
        state->point_count = 1;
        state->points = &state->reference.position;
        return read_vec2(goal, MD_MOST_COORDINATE, &state->reference.position);
    }
    state->task = reference.value ? TASK_REFERENCE : TASK_UNCHANGED;
    return !reference.value || reference_read(reference, &state->reference);
}

static bool read_observation(struct field field, struct robot_state *state)
{
    if (!field.value)
        return true;
    if (!read_array(field, 1, SIZE_MAX, &state->observation_count))
        return false;
    double *numbers = MD_NEW(field.arena, double, state->observation_count);
    state->observation = numbers;
    return numbers ? read_numbers(field, state->observation_count, FLT_MAX, numbers)
                   : md_fail_memory(field.error);
}

static bool read_state(const struct field *field, double batch_time, struct robot_state *state)
{
    struct field members[MD_COUNT(state_keys)];
    *state = (struct robot_state){
        .time = batch_time, .heading = NAN, .velocity = {NAN, NAN}, .speed = NAN};
    if (!read_members(field, state_keys, members) || !require(members[ROBOT]) ||
        !read_text(members[ROBOT], LABEL_BYTES, &state->robot) || !require(members[POSITION]) ||
        !read_vec2(members[POSITION], MD_MOST_COORDINATE, &state->position) ||
        !read_vec2(members[VELOCITY], MD_MOST_SPEED, &state->velocity) ||
        !read_number(members[TIME], -most_time, most_time, &state->time) ||
        !read_number(members[HEADING], -MD_MOST_HEADING, MD_MOST_HEADING, &state->heading))
        return false;
    if (!isnan(batch_time) && state->time != batch_time)
        return field_fail(members[TIME], MD_MALFORMED,
                          "differs from the batch's; a batch is measured at one instant");
    return read_task(field, members, state) &&
           obstacles_read(members[OBSTACLES], true, MD_MOST_SENSED_OBSTACLES, &state->sensed) &&
           read_observation(members[OBSERVATION], state);
}

bool states_read(const struct field *root, struct states_doc *doc)
{
    struct field robots = member(root, "robots");
    double time = NAN;
    *doc = (struct states_doc){.batched = robots.value, .count = 1};
    if (doc->batched &&
        (!read_object(root, WORDS("time", "robots", "obstacles")) ||
         !read_array(robots, 0, MD_MOST_ROBOTS, &doc->count) ||
         !read_number(member(root, "time"), -most_time, most_time, &time) ||
         !obstacles_read(member(root, "obstacles"), true, MD_MOST_SENSED_OBSTACLES, &doc->sensed)))
        return false;
    doc->states = MD_NEW(root->arena, struct robot_state, doc->count);
    if (!doc->states)
        return md_fail_memory(root->error);
    for (size_t i = 0; i < doc->count; i++) {
        struct field state = doc->batched ? element(&robots, i) : *root;
        if (!read_state(&state, time, &doc->states[i]))
            return false;
    }
    return true;
}

void decision_write_status(struct buffer *out, const struct named_decision *decision)
{
    const struct md_decision *made = &decision->made;
    put_text(out, "behavior", md_behavior_name(made->behavior).text);
    put_text(out, "status", md_progress_name(made->progress));
    if (md_progress_reason(made->progress))
        put_text(out, "reason", md_progress_reason(made->progress));
    if (made->progress == MD_BLOCKED) {
        put_open(out, "blocked_by", '{');
        put_text(out, "kind", md_kind_name(made->blocker.kind));
        if (decision->blocker)
            put_text(out, "robot", decision->blocker);
        put_vec2(out, "position", made->blocker.position);
        put_close(out, '}');
    }
    put_bool(out, "shielded", made->shielded);
}

void decisions_write(struct buffer *out, const struct states_doc *states,
                     const struct decisions_doc *doc)
{
    if (states->batched) {
        put_open(out, NULL, '{');
        put_open(out, "decisions", '[');
    }
    for (size_t i = 0; i < states->count; i++) {
        const struct named_decision *decision = &doc->decisions[i];
        put_open(out, NULL, '{');
        put_text(out, "robot", states->states[i].robot);
        put_vec2(out, "velocity", decision->made.velocity);
        if (doc->drive == MD_DIFFERENTIAL)
            put_vec2(out, "twist", decision->made.control);
        decision_write_status(out, decision);
        put_text(out, "policy", doc->policy);
        put_whole(out, "version", doc->version);
        put_fixed(out, "valid_for", doc->valid_for);
        put_close(out, '}');
    }
    if (states->batched) {
        put_close(out, ']');
        put_close(out, '}');
    }
}
