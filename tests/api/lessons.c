#include "api/arm_runs.h"
#include "arm/dh.h"
#include "support/arms.h"

#define LEARNING "/v1/arms/six/learning"
#define ARM "{'limits': {'acceleration': 30}}"

static bool is_probe(const json_t *plan)
{
    return json_is_true(at(plan, "probe"));
}

SCENARIO(a_probe_teaches_the_arm_and_the_result_tells_what_was_found)
{
    struct plant plant = example_plant(1);
    expect(201, put_example_arm("six", ARM));
    json_t *probe = plan_path(0, ""), *other = plan_path(1, "");
    check(is_probe(probe));
    assert_contains(text_at(probe, "note"), "\"exact\" to skip");
    json_t *result = run_and_report(&plant, 0, "");
    assert_near(number_at(result, "duration_before"), number_at(probe, "duration"), 0);
    assert_between(number_at(result, "duration") / number_at(probe, "duration"), 0.25, 0.45);
    daemon_crash();
    result = run_and_report(&plant, 0, "");
    assert_near(number_at(result, "delay"), 0.008, 0.003);
    assert_near(number_at(result, "payload.mass"), 1.5, 0.3);
    assert_near(number_at(result, "friction.coulomb.1"), plant.arm.joints[1].coulomb,
                0.02 * plant.arm.joints[1].torque);
    assert_near(number_at(result, "fit_error.1") / plant.arm.joints[1].torque, 0.012, 0.005);
    assert_near(number_at(result, "margin.1"),
                (1 - number_at(result, "peak.1")) * plant.arm.joints[1].torque, 1e-6);
    assert_int_equal(json_array_size(at(result, "ruled_out")), 0);

    json_t *revised = GET(text_of("/v1/plans/%s?samples=false", text_at(other, "id")));
    check(!is_probe(revised) && number_at(revised, "revision") == 2 &&
          number_at(revised, "learned_from") == 2);
    check(json_equal(plan_path(1, ""), revised));
    assert_between(run_plan(&plant, revised).peak, 0.8, 1);
    assert_near(number_at(GET(LEARNING), "payload.mass"), number_at(result, "payload.mass"), 0);
}

SCENARIO(a_table_with_no_masses_learns)
{
    expect(201, send_text("PUT", "/v1/arms/six",
                          "{'dh': {'convention': 'standard', 'joints': [{'name': 'a', 'd': 0.1, "
                          "'alpha': 1.5708}, {'name': 'b', 'a': -0.42}, {'name': 'c', 'a': -0.39},"
                          "{'name': 'd', 'd': 0.11, 'alpha': 1.5708}, {'name': 'e', 'd': 0.09, "
                          "'alpha': -1.5708}, {'name': 'f', 'd': 0.08}]},"
                          "'limits': {'velocity': 3, 'acceleration': 30, 'torque': [110, 110, 80, "
                          "20, 20, 20]}}"));
    static const struct md_dh_row rows[] = {{"a", MD_REVOLUTE, 0, 1.5708, 0.1, 0, {.mass = 3}},
                                            {"b", MD_REVOLUTE, -0.42, 0, 0, 0, {.mass = 4}},
                                            {"c", MD_REVOLUTE, -0.39, 0, 0, 0, {.mass = 1.5}},
                                            {"d", MD_REVOLUTE, 0, 1.5708, 0.11, 0, {.mass = 1}},
                                            {"e", MD_REVOLUTE, 0, -1.5708, 0.09, 0, {.mass = 1}},
                                            {"f", MD_REVOLUTE, 0, 0, 0.08, 0, {.mass = 0.2}}};
    struct md_urdf parts;
    struct md_arm real;
    assert_ok(md_dh_describe(rows, 6, false, &arena, &parts, &error) &&
              md_arm_from_urdf(&parts, NULL, 0, &arena, &real, &error));
    for (size_t j = 0; j < 6; j++) {
        real.joints[j].velocity = 3;
        real.joints[j].torque = j < 2 ? 110 : j == 2 ? 80 : 20;
    }
    seed_random(2);
    struct plant plant = random_plant(&real, 1);
    check(is_probe(plan_path(0, "")));
    run_and_report(&plant, 0, "");
    run_and_report(&plant, 0, "");
    assert_between(run_plan(&plant, plan_path(0, "")).peak, 0.96, 1);
}

SCENARIO(sarsa_plans_on_the_learned_arm)
{
    struct plant plant = example_plant(3);
    expect(201, put_example_arm("six", ARM));
    run_and_report(&plant, 0, "'solver': 'sarsa',");
    double exact = number_at(run_and_report(&plant, 0, "'solver': 'sarsa',"), "duration");
    json_t *learned = plan_path(0, "'solver': 'sarsa',");
    assert_string_equal(text_at(learned, "solver"), "sarsa");
    assert_between(number_at(learned, "duration") / exact, 0.99, 1.03);
    assert_between(run_plan(&plant, learned).peak, 0.96, 1);
}

SCENARIO(a_changed_load_is_reported_and_every_plan_allows_for_it)
{
    struct plant plant = example_plant(4);
    expect(201, put_example_arm("six", ARM));
    for (int run = 0; run < 3; run++)
        check(json_is_false(at(run_and_report(&plant, run / 2, ""), "load_changed")));
    json_t *other = plan_path(1, ""), *plan = plan_path(0, "");
    add_payload(&plant, 1);
    struct plant_run run = run_plan(&plant, plan);
    check(run.peak > 1.03 && run_plan(&plant, other).peak > 1.03);
    json_t *result = await_result(expect(202, post_run(plan, log_document(&run, false))));
    check(json_is_true(at(result, "load_changed")) && json_array_size(at(result, "ruled_out")) > 0);
    assert_near(number_at(result, "payload.mass"), 2.5, 0.3);
    assert_between(run_plan(&plant, plan_path(0, "")).peak, 0.8, 1);
    assert_between(run_plan(&plant, GET(text_of("/v1/plans/%s", text_at(other, "id")))).peak, 0.8,
                   1);
}

SCENARIO(each_load_keeps_what_it_learned)
{
    struct plant light = example_plant(5), heavy = light;
    add_payload(&heavy, 1.5);
    expect(201, put_example_arm("six", ARM));
    double bare = number_at(run_and_report(&light, 0, ""), "duration");
    check(is_probe(plan_path(0, "'load': '12',")));
    double loaded = number_at(run_and_report(&heavy, 0, "'load': '12',"), "duration");
    expect(200, put_example_arm("six",
                                "{'limits': {'acceleration': 30}, 'loads': {'box': {'mass': 1}}}"));
    assert_near(number_at(plan_path(0, ""), "duration"), bare, 0);
    assert_near(number_at(plan_path(0, "'load': '12',"), "duration"), loaded, 0);
    assert_near(number_at(GET(LEARNING "?load=12"), "payload.mass") -
                    number_at(GET(LEARNING), "payload.mass"),
                1.5, 0.5);
    assert_string_equal(text_at(GET(LEARNING), "loads.0"), "12");

    expect(204, send_text("DELETE", LEARNING "?load=12", NULL));
    check(is_probe(plan_path(0, "'load': '12',")) && !is_probe(plan_path(0, "")));
    expect(200, put_example_arm("six", "{'limits': {'acceleration': 20}}"));
    check(!is_probe(plan_path(0, "")));
    expect(200,
           put_example_arm("six", "{'limits': {'acceleration': 20}, 'gravity': [0, 0, 9.81]}"));
    check(is_probe(plan_path(0, "")));
    expect(204, send_text("DELETE", "/v1/arms/six", NULL));
    expect(201, put_example_arm("six", ARM));
    check(is_probe(plan_path(0, "")));
}

SCENARIO(a_rollback_restores_the_belief_and_the_plans)
{
    struct plant plant = example_plant(6);
    expect(201, put_example_arm("six", ARM));
    double first = number_at(run_and_report(&plant, 0, ""), "duration");
    json_t *before = GET(LEARNING);
    assert_near(number_at(run_and_report(&plant, 0, ""), "log"), 2, 0);
    run_and_report(&plant, 1, "");
    check(
        json_equal(expect(200, send_text("POST", LEARNING "/rollback", "{'before': 2}")), before));
    daemon_crash();
    assert_near(number_at(plan_path(0, ""), "duration"), first, 0);
    assert_string_equal(query("SELECT state FROM feedback"), "done undone undone");
    assert_string_equal(text_at(GET("/v1/arms/six/feedback?after=1"), "feedback.0.state"),
                        "undone");
    expect_refusal(409, "undone already", send_text("POST", LEARNING "/rollback", "{'before': 3}"));
    expect_refusal(404, "no log 9", send_text("POST", LEARNING "/rollback", "{'before': 9}"));
    assert_near(
        number_at(expect(200, send_text("POST", LEARNING "/rollback", "{'before': 1}")), "logs"), 0,
        0);
    check(is_probe(plan_path(0, "")));
}

SCENARIO(logs_teach_once_and_in_order_across_kills_and_retries)
{
    struct plant plant = example_plant(7);
    expect(201, put_example_arm("six", ARM));
    json_t *plan = plan_path(0, ""), *logs[3], *job = NULL;
    for (int i = 0; i < 3; i++) {
        struct plant_run run = run_plan(&plant, plan);
        logs[i] = log_document(&run, false);
        expect(202, post_run(plan, logs[i]));
        daemon_crash();
        job = expect(
            202, send_json("POST", text_of("/v1/plans/%s/feedback", text_at(plan, "id")), logs[i]));
        assert_near(number_at(job, "id"), i + 1, 0);
    }
    await_result(job);
    json_t *shaken = GET(LEARNING);
    assert_near(number_at(shaken, "logs"), 3, 0);
    expect(204, send_text("DELETE", LEARNING, NULL));
    for (int i = 0; i < 3; i++)
        await_result(expect(202, post_run(plan, logs[i])));
    check(json_equal(at(GET(LEARNING), "friction"), at(shaken, "friction")));
}

enum slip { AMPERES, ALL_SIGNS, ONE_SIGN, SWAPPED, DEAD_JOINT, STOOD_STILL, MILLI, SLOWED, SLIPS };

static void spoil(struct plant_run *run, enum slip slip, const struct plant *plant)
{
    for (size_t i = run->count; i-- > 0;) {
        double *torque = &run->torque[6 * i], first = torque[0];
        for (size_t j = 0; j < 6; j++)
            torque[j] *= slip == AMPERES ? 0.1
                         : slip == MILLI ? 1000
                         : slip == ALL_SIGNS || (slip == ONE_SIGN && j == 0)
                             ? -1
                             : slip != DEAD_JOINT || j != 4;
        if (slip == SWAPPED) { /* as ROS lists a Universal Robot's joints */
            torque[0] = torque[2];
            torque[2] = first;
        }
        if (slip == STOOD_STILL)
            add_noise(plant, memmove(torque, run->torque, 6 * sizeof *torque));
        run->time[i] *= slip == SLOWED ? 1.02 : 1;
    }
}

SCENARIO(a_log_that_would_poison_the_arm_is_refused_and_changes_nothing)
{
    static const char *const causes[SLIPS] = {"amperes",
                                              "opposite sign",
                                              "sign",
                                              "order of the joints",
                                              "always 0",
                                              "stood still",
                                              "times what the arm should need",
                                              "runs slower"};
    struct plant plant = example_plant(8);
    expect(201, put_example_arm("six", ARM));
    for (int logs = 0; logs < 2; logs++) {
        json_t *plan = plan_path(0, ""), *before = GET(LEARNING);
        for (enum slip slip = AMPERES; (int)slip < SLIPS - logs; slip++) {
            struct plant_run run = run_plan(&plant, plan);
            spoil(&run, slip, &plant);
            expect_refusal(422, causes[slip], post_run(plan, log_document(&run, false)));
        }
        struct plant_run other = run_plan(&plant, plan_path(1, ""));
        expect_refusal(422, "the log is refused", post_run(plan, log_document(&other, false)));
        expect_refusal(422, "do not follow this plan", post_run(plan, log_document(&other, true)));
        expect_refusal(422, "needs the joints' positions",
                       send_json("POST", "/v1/arms/six/feedback", log_document(&other, false)));
        memset(other.position, 0, other.count * 6 * sizeof(double));
        expect_refusal(422, "stood still",
                       send_json("POST", "/v1/arms/six/feedback", log_document(&other, true)));
        check(json_equal(GET(LEARNING), before) && json_equal(plan_path(0, ""), plan));
        assert_string_equal(query("SELECT count(*) FROM feedback"), text_of("%d", logs));
        run_and_report(&plant, 0, "");
    }
}

SCENARIO(a_log_with_positions_teaches_an_arm_with_no_plan)
{
    struct plant plant = example_plant(9);
    expect(201, put_example_arm("six", ARM));
    struct plant_run run = run_plan(&plant, plan_path(0, ""));
    json_t *result = await_result(
        expect(202, send_json("POST", "/v1/arms/six/feedback?load=box", log_document(&run, true))));
    assert_near(number_at(result, "payload.mass"), 1.5, 0.5);
    check(is_probe(plan_path(1, "")));
    assert_between(run_plan(&plant, plan_path(1, "'load': 'box',")).peak, 0.7, 1);
}

static double pendulum_torque(const char *arm, const char *request)
{
    json_t *document = keep(json_loads(arm, 0, NULL));
    json_object_set_new(document, "urdf", json_string(PENDULUM));
    json_object_set_new(document, "dynamics", json_string("exact"));
    struct reply put = send_json("PUT", "/v1/arms/one", document);
    expect(put.status == 200 ? 200 : 201, put);
    expect(200, send_json("PUT", "/v1/arms/one", GET("/v1/arms/one")));
    return number_at(
        expect(201,
               send_text("POST", "/v1/plans",
                         text_of("{%s 'arm': 'one', 'torque': true, 'path': {'waypoints': [[1]]}}",
                                 request))),
        "trajectory.torque.0.0");
}

SCENARIO(gravity_and_known_payloads_count)
{
    const char *loads = "{\"payload\": {\"mass\": 1, \"center\": [0, 0, -1]}, \"loads\": {\"box\": "
                        "{\"mass\": 3, \"center\": [0, 0, -1]}}}";
    assert_near(pendulum_torque("{}", ""), 9.81 * sin(1), 1e-8);
    assert_near(pendulum_torque("{\"gravity\": [9, 0, 0]}", ""), 9 * cos(1), 1e-8);
    assert_near(pendulum_torque(loads, ""), 2 * 9.81 * sin(1), 1e-8);
    assert_near(pendulum_torque(loads, "'load': 'box',"), 5 * 9.81 * sin(1), 1e-8);
    expect_refusal(422, "no load crate",
                   send_text("POST", "/v1/plans",
                             "{'arm': 'one', 'load': 'crate', 'path': {'waypoints': [[1]]}}"));
    expect_refusal(422, "bare direction", put_example_arm("six", "{'gravity': [0, 0, -1]}"));
    expect_refusal(422, "payload.link",
                   put_example_arm("six", "{'payload': {'mass': 1, 'link': 'absent'}}"));
}

SCENARIO(a_learned_arm_holds_a_motor_curve)
{
    struct plant plant = example_plant(10);
    const char *curves = "'torque_curve': [[[0.3, 30], [1, 8]], null, null, null, null, null]";
    plant.arm.joints[0].curve = (struct md_torque_curve){2, {0.3, 1}, {30, 8}};
    expect(201, put_example_arm("six", text_of("{'limits': {'acceleration': 30, %s}}", curves)));
    run_and_report(&plant, 0, "");
    assert_between(number_at(run_and_report(&plant, 0, ""), "peak.0"), 0.85, 1.3);
    assert_between(run_plan(&plant, plan_path(0, "")).peak, 0.96, 1);
    expect_refusal(
        422, "torque_curve is wider",
        send_text("POST", "/v1/plans",
                  "{'arm': 'six', 'path': {'waypoints': [[0, 0, 0, 0, 0, 0]]}, 'limits': "
                  "{'torque_curve': [[[0.6, 30], [1, 8]], null, null, null, null, null]}}"));
    expect_refusal(
        400, "torques fall",
        put_example_arm(
            "six",
            "{'limits': {'torque_curve': [[[1, 20], [3, 30]], null, null, null, null, null]}}"));
}
