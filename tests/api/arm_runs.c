#include "api/arm_runs.h"

#include "support/arms.h"

enum { JOINTS = 6 };

json_t *await_result(const json_t *job)
{
    int id = (int)number_at(job, "id");
    await_query(text_of("SELECT state FROM jobs WHERE id = %d", id), "done");
    return at(GET(text_of("/v1/jobs/%d", id)), "result");
}

struct reply post_plan(const char *members)
{
    return send_text("POST", "/v1/plans", text_of("{%s}", members));
}

struct plant example_plant(uint64_t seed)
{
    struct md_arm model = arm_of(read_file(EXAMPLE_URDF).data);
    seed_random(seed);
    struct plant plant = random_plant(&model, 1.5);
    plant.rate = 250;
    plant.delay = 0.008;
    return plant;
}

json_t *plan_path(int path, const char *settings)
{
    static const char *const paths[] = {
        "[0, 0.2, 0.4, 0, 0, 0], [0.8, 0.6, 0.1, 0.5, 0.6, -0.5], [0.3, -0.2, -0.3, 1, -0.4, 0.2], "
        "[1.1, 0.3, 0.5, 0.2, -0.7, 0.9], [0.9, 0.7, 0.9, -0.3, 0, 0.3]",
        "[0.5, 0.6, -0.2, 0.3, 0.3, 0], [-0.4, 0.1, 0.5, -0.4, 0, 0.8], [-0.9, 0.5, 0.8, 0.2, "
        "-0.6, 0.1], [-0.2, -0.1, 0.1, 0.7, 0.2, -0.6]"};
    struct reply reply = send_text(
        "POST", "/v1/plans",
        text_of("{%s 'arm': 'six', 'samples': false, 'path': {'fit': 'spline', 'waypoints': [%s]}}",
                settings, paths[path]));
    return expect(reply.status == 201 ? 201 : 200, reply);
}

struct plant_run run_plan(const struct plant *plant, const json_t *plan)
{
    struct bytes body =
        send_text("GET",
                  text_of("/v1/plans/%s?revision=%.0f&format=float64&period=%g",
                          text_at(plan, "id"), number_at(plan, "revision"), 1 / plant->rate),
                  NULL)
            .body;
    const size_t width = 1 + 3 * JOINTS;
    size_t count = body.size / sizeof(double) / width;
    struct plant_run run = {count, allocate(count, sizeof(double)),
                            allocate(count * JOINTS, sizeof(double)),
                            allocate(count * JOINTS, sizeof(double)), 0};
    for (size_t i = 0; i < count; i++) {
        double row[1 + 3 * JOINTS], *torque = &run.torque[i * JOINTS];
        memcpy(row, body.data + i * sizeof row, sizeof row);
        run.time[i] = row[0] + plant->delay;
        memcpy(&run.position[i * JOINTS], &row[1], JOINTS * sizeof(double));
        plant_torque(plant, &row[1], &row[1 + JOINTS], &row[1 + 2 * JOINTS], torque);
        run.peak = md_max(run.peak, plant_share(plant, &row[1 + JOINTS], torque));
        add_noise(plant, torque);
    }
    return run;
}

static json_t *rows_of(const double *values, size_t count)
{
    json_t *rows = json_array();
    for (const double *v = values; v < values + count * JOINTS; v += JOINTS)
        json_array_append_new(rows, json_pack("[ffffff]", v[0], v[1], v[2], v[3], v[4], v[5]));
    return rows;
}

json_t *log_document(const struct plant_run *run, bool with_positions)
{
    json_t *times = json_array();
    for (size_t i = 0; i < run->count; i++)
        json_array_append_new(times, json_real(run->time[i]));
    return keep(json_pack("{sssososo*}", "unit", "Nm", "time", times, "torque",
                          rows_of(run->torque, run->count), "position",
                          with_positions ? rows_of(run->position, run->count) : NULL));
}

struct reply post_run(const json_t *plan, json_t *log)
{
    return send_json("POST",
                     text_of("/v1/plans/%s/feedback?revision=%.0f", text_at(plan, "id"),
                             number_at(plan, "revision")),
                     log);
}

json_t *run_and_report(const struct plant *plant, int path, const char *settings)
{
    json_t *plan = plan_path(path, settings);
    struct plant_run run = run_plan(plant, plan);
    assert_between(run.peak, 0, 1.005);
    return await_result(expect(202, post_run(plan, log_document(&run, false))));
}
