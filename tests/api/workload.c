#include "api/workload.h"

#include "json/write.h"

void decide(int count)
{
    for (int i = 0; i < count; i++)
        expect(200,
               send_text("POST", DECISIONS, "{'robot': 'r', 'position': [0, 0], 'goal': [0, 0]}"));
}

const char *plan_body(size_t distance, const char *more)
{
    return text_of("{%s 'joint_names': ['a'], 'limits': {'velocity': 100, 'acceleration': 100}, "
                   "'period': 0.1, 'path': {'waypoints': [[0], [%.3f]]}}",
                   more, 1 + (double)distance / 1000);
}

int start_long_job(void)
{
    json_t *job =
        expect(202, send_text("POST", "/v1/plans",
                              plan_body(0, "'solver': 'sarsa', 'sarsa': {'episodes': 1e11},")));
    int id = (int)number_at(job, "id");
    await_query(text_of("SELECT state FROM jobs WHERE id = %d", id), "running");
    return id;
}

const char *plan_for_feedback(void)
{
    expect(201, put_example_arm("six", "{'dynamics': 'exact', 'limits': {'velocity': 1}}"));
    json_t *plan = expect(201, send_text("POST", "/v1/plans",
                                         "{'arm': 'six', 'samples': false, 'path': {'waypoints': "
                                         "[[0, 0.3, 0, 0, 0, 0], [0.5, 0.3, 0, 0, 0, 0]]}}"));
    return text_of("/v1/plans/%s/feedback", text_at(plan, "id"));
}

const char *log_body(size_t number)
{
    struct buffer out = {0};
    put_open(&out, NULL, '{');
    put_whole(&out, "revision", 1);
    put_text(&out, "unit", "Nm");
    put_open(&out, "time", '[');
    for (int i = 0; i < 100; i++)
        put_fixed(&out, NULL, i / 125.0);
    put_close(&out, ']');
    put_open(&out, "torque", '[');
    for (int i = 0; i < 100; i++)
        put_fixed_array(&out, NULL, (double[6]){1 + 1e-6 * (double)number}, 6);
    put_close(&out, ']');
    put_close(&out, '}');
    return buffer_keep(&out, &arena);
}

void pad_history(int rows)
{
    query(text_of(
        "CREATE TEMP TABLE padding AS WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 "
        "FROM n WHERE i < %d) "
        "SELECT newest.* FROM (SELECT * FROM decision_log ORDER BY id DESC LIMIT 1) AS newest, n;"
        "UPDATE padding SET id = NULL, robot = printf('%%.100c', 'r');"
        "BEGIN IMMEDIATE; INSERT INTO decision_log SELECT * FROM padding; COMMIT",
        rows));
}

const char *repeated(char c, size_t count)
{
    return memset(allocate(count + 1, 1), c, count);
}
