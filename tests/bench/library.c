/*
 * Times the library in this process. Times are CPU seconds.
 *
 *   library plans CASES                  for each path: its time, and its motion's duration
 *   library samples CASES COUNT TURNS    the time of so many samples, and of json_dumps on them
 *   library decisions SCENARIO STEPS     the time of one decision
 *   library steps COUNT                  gradient steps in a second
 */
#include "base/random.h"
#include "public/motiond.h"
#include "train/dqn.h"
#include "util/clock.h"

#include <err.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static struct motiond_error error;
static struct md_arena arena;

#define OR_EXIT(call) ((call) ? (void)0 : errx(1, "%s: %s", #call, error.detail))

static double cpu(void)
{
    return clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = md_arena_array(&arena, count, size);
    OR_EXIT(memory);
    return memory;
}

/* Of an array, or of an array of rows. NULL for none. */
static double *numbers_of(const json_t *array)
{
    size_t rows = json_array_size(array), width = json_array_size(json_array_get(array, 0));
    double *numbers = rows ? allocate(rows * (width ? width : 1), sizeof *numbers) : NULL;
    for (size_t i = 0; i < rows; i++) {
        const json_t *row = json_array_get(array, i);
        if (!width)
            numbers[i] = json_number_value(row);
        for (size_t j = 0; j < width; j++)
            numbers[i * width + j] = json_number_value(json_array_get(row, j));
    }
    return numbers;
}

static struct motiond_arm *arm_of(const json_t *cases)
{
    const char *path = json_string_value(json_object_get(cases, "urdf"));
    const json_t *limits = json_object_get(cases, "limits"),
                 *velocity = json_object_get(limits, "velocity");
    struct motiond_arm *arm;
    if (path) {
        char *urdf = NULL;
        FILE *file = fopen(path, "r");
        OR_EXIT(file && getdelim(&urdf, &(size_t){0}, '\0', file) > 0 && fclose(file) == 0);
        OR_EXIT(arm = motiond_arm_from_urdf(urdf, NULL, &error));
        free(urdf);
        return arm;
    }
    OR_EXIT(arm = motiond_arm_new(json_array_size(velocity), &error));
    OR_EXIT(motiond_arm_set_limits(arm, MOTIOND_VELOCITY, numbers_of(velocity), &error));
    OR_EXIT(motiond_arm_set_limits(arm, MOTIOND_ACCELERATION,
                                   numbers_of(json_object_get(limits, "acceleration")), &error));
    return arm;
}

static struct motiond_plan *plan_case(const json_t *cases, const struct motiond_arm *arm,
                                      size_t index, double *seconds)
{
    const json_t *path = json_array_get(json_object_get(cases, "paths"), index);
    bool spline = strcmp(json_string_value(json_object_get(cases, "fit")), "spline") == 0;
    size_t count = json_array_size(path);
    double *waypoints = numbers_of(path), start = cpu();
    struct motiond_plan *plan = spline
                                    ? motiond_plan_spline(arm, waypoints, count, &error)
                                    : motiond_plan_polyline(arm, waypoints, count, 0.002, &error);
    *seconds = cpu() - start;
    OR_EXIT(plan);
    return plan;
}

static void time_plans(const json_t *cases)
{
    struct motiond_arm *arm = arm_of(cases);
    for (size_t i = 0; i < json_array_size(json_object_get(cases, "paths")); i++) {
        double seconds;
        struct motiond_plan *plan = plan_case(cases, arm, i, &seconds);
        printf("%.9f %.9f\n", seconds, motiond_plan_duration(plan));
        motiond_plan_free(plan);
    }
    motiond_arm_free(arm);
}

static void time_samples(const json_t *cases, size_t count, size_t turns)
{
    struct motiond_arm *arm = arm_of(cases);
    struct motiond_plan *plan = plan_case(cases, arm, 0, &(double){0});
    size_t joints = motiond_arm_joints(arm), width = 1 + 3 * joints;
    double *values = allocate(count * width, sizeof *values), start = cpu();
    for (size_t i = 0; i < count * turns; i++) {
        double *row = &values[i % count * width];
        *row = motiond_plan_duration(plan) * (double)(i % count) / (double)count;
        motiond_plan_sample(plan, *row, row + 1, row + 1 + joints, row + 1 + 2 * joints);
    }
    double sampling = (cpu() - start) / (double)turns;
    json_t *array = json_array();
    for (size_t i = 0; i < count * width; i++)
        json_array_append_new(array, json_real(values[i]));
    size_t dumps = 1 + turns / 10;
    start = cpu();
    for (size_t i = 0; i < dumps; i++)
        free(json_dumps(array, JSON_COMPACT));
    printf("%.9f %.9f\n", sampling, (cpu() - start) / (double)dumps);
    json_decref(array);
    motiond_plan_free(plan);
    motiond_arm_free(arm);
}

static void time_decisions(const json_t *scenario, size_t steps)
{
    const double period = 0.05;
    const json_t *robots = json_object_get(scenario, "robots");
    struct motiond_setting settings[] = {{"radius", 0}, {"max_speed", 0}, {"max_accel", 0}, {0}};
    for (struct motiond_setting *setting = settings; setting->name; setting++)
        setting->value =
            json_number_value(json_object_get(json_object_get(scenario, "robot"), setting->name));
    size_t count = json_array_size(robots);
    struct motiond_state *states = allocate(count, sizeof *states);
    struct motiond_command *commands = allocate(count, sizeof *commands);
    struct motiond_fleet *fleet = motiond_fleet_new(count, MOTIOND_HOLONOMIC, settings, &error);
    OR_EXIT(fleet);
    for (size_t i = 0; i < count; i++) {
        double *route = numbers_of(json_object_get(json_array_get(robots, i), "route"));
        OR_EXIT(route && motiond_fleet_set_route(fleet, i, route, 2, settings[1].value, &error));
        memcpy(states[i].position, route, sizeof states[i].position);
    }
    double start = cpu();
    for (size_t step = 0; step < steps; step++) {
        OR_EXIT(
            motiond_fleet_decide(fleet, period * (double)step, states, NULL, 0, commands, &error));
        for (size_t i = 0; i < 2 * count; i++) {
            double speed = states[i / 2].velocity[i % 2] = commands[i / 2].velocity[i % 2];
            states[i / 2].position[i % 2] += period * speed;
        }
    }
    printf("%.12f\n", (cpu() - start) / (double)(count * steps));
    motiond_fleet_free(fleet);
}

/* Plain DQN, as Stable-Baselines3 has it. libmotiond.so does not export training. */
static void time_steps(size_t count)
{
    enum { INPUTS = 56, ACTIONS = 8, TRANSITIONS = 10000 };
    const struct md_dqn_settings settings = {.hidden = 64,
                                             .batch = 64,
                                             .buffer = TRANSITIONS,
                                             .n_step = 1,
                                             .target_every = 1000,
                                             .gamma = 0.99,
                                             .learning_rate = 1e-4};
    struct md_dqn dqn;
    struct md_trace trace = {&settings, &dqn.replay,
                             .observations = allocate(INPUTS, sizeof(float))};
    float observation[INPUTS] = {0};
    uint64_t random = 1;
    OR_EXIT(md_dqn_create(&dqn, &settings, INPUTS, ACTIONS, 1, &arena, &(struct md_error){0}));
    for (size_t i = 0; i < TRANSITIONS; i++) {
        md_trace_act(&trace, observation, i % ACTIONS);
        for (size_t j = 0; j < INPUTS; j++)
            observation[j] = (float)(2 * md_random(&random) - 1);
        md_trace_reward(&trace, (double)(i % ACTIONS) / ACTIONS, observation);
    }
    double start = cpu();
    for (size_t i = 0; i < count; i++)
        md_dqn_update(&dqn, (double)i / (double)count);
    printf("%.0f\n", (double)count / (cpu() - start));
}

static size_t whole(const char *text)
{
    return strtoul(text, NULL, 10);
}

int main(int count, char **arguments)
{
    const char *work = count > 2 ? arguments[1] : "";
    json_t *input = *work ? json_load_file(arguments[2], 0, NULL) : NULL;
    if (input && count == 3 && strcmp(work, "plans") == 0)
        time_plans(input);
    else if (input && count == 5 && strcmp(work, "samples") == 0)
        time_samples(input, whole(arguments[3]), whole(arguments[4]));
    else if (input && count == 4 && strcmp(work, "decisions") == 0)
        time_decisions(input, whole(arguments[3]));
    else if (strcmp(work, "steps") == 0)
        time_steps(whole(arguments[2]));
    else
        errx(2, "the top of tests/bench/library.c lists what it takes");
    json_decref(input);
    md_arena_free(&arena);
    return 0;
}
