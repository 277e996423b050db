/* Other tools' formats, in and out, over HTTP and on the command line. */
#include "api/client.h"

static const char *example(const char *name)
{
    return text_of(SOURCE_DIR "/etc/examples/%s", name);
}

/* Plans for the joints a and b. `limits` is MoveIt's text, or NULL. */
static struct reply plan_from_text(const char *path, const char *limits)
{
    json_t *given =
        limits ? json_string(limits) : json_pack("{sisi}", "velocity", 1, "acceleration", 2);
    return send_json("POST", "/v1/plans",
                     keep(json_pack("{s[ss]sosssb}", "joint_names", "a", "b", "limits", given,
                                    "path", path, "samples", 0)));
}

SCENARIO(a_path_is_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "a,b\n0,0.5\n1.25,-1\n",
        "\xEF\xBB\xBF"
        "B,A\r\n0.5,0\r\n\r\n-1,1.25\r\n,\r\n",
        "Pick move, 2027\n\ntime;a [rad];b [rad]\n0;0;0,5\n9;1,25;-1\n",
        "sep=;\n\"a\";\"b\";note\nrad;rad;\n0;0.5;start\n1.25;-1;\"x;y\"",
        "# b a\n5e-1   0\n# half way\n-1  1.25\n",
        "t\tq1\tq2\n0\t0\t0.5\n1\t1.25\t-1\n",
        ",position_b,position_a,velocity_a\n0,0.5,0,9\n1,-1,1.25,9\n",
        "[[0, 0.5], [1.25, -1]]",
        "{\"joint_names\": [\"b\", \"a\"], \"points\": [{\"positions\": [0.5, 0]}, {\"positions\": "
        "[-1, 1.25]}]}",
        "joint_trajectory:\n  header: {seq: 1}\n  joint_names: [b, a]\n  points:\n  - positions: "
        "[0.5, 0]\n"
        "    time_from_start: {secs: 0, nsecs: 0}\n  - positions:\n    - -1\n    - 1.25\n---\n",
    };
    const char *id = text_at(expect(201, plan_from_text("0,0.5\n1.25,-1", NULL)), "id");
    for (size_t i = 0; i < MD_COUNT(forms); i++)
        assert_string_equal(text_at(expect(200, plan_from_text(forms[i], NULL)), "id"), id);
    json_t *message = expect(
        200, send_text(
                 "POST", "/v1/plans",
                 "{'limits': {'velocity': 1, 'acceleration': 2}, 'path': {'header': {}, "
                 "'joint_names': ['a', 'b'],"
                 "'points': [{'positions': [0, 0.5], 'effort': []}, {'positions': [1.25, -1]}]}}"));
    assert_string_equal(text_at(message, "id"), id);
}

SCENARIO(a_doubtful_path_is_refused_at_its_place)
{
    static const struct {
        long status;
        const char *text, *cause;
    } cases[] = {
        {400, "a,b\n0,O.5\n1,1\n", "CSV line 2: joint b has \"O.5\""},
        {400, "0,x\n1,1\n", "CSV line 1"},
        {400, "a,b\n#N/A,0\n1,1\n", "line 2: joint a has \"#N/A\""},
        {400, "0,0\n#DIV/0!,0\n1,1\n", "line 2: joint a has \"#DIV/0!\""},
        {400, "a,b\nNaN,NaN\n1,1\n", "line 2: joint a has \"NaN\""},
        {400, "a,b\n0\n1,1\n", "line 2: joint b"},
        {400, "a,b\n0,0\n1,\n", "CSV line 3: joint b"},
        {400, "a,b\n0,0\n1,2,5\n", "3 cells"},
        {400, "a,b\n0,0,5\n1,2,5\n", "3 cells"},
        {400, "a,c\n0,0\n", "one column for joint b"},
        {400, "second,first\n0,0\n", "names none of the joints"},
        {400, "q2,q1\n0,0\n", "names none of the joints"},
        {400, "0,0,0\n1,1,1\n", "3 columns for 2 joints"},
        {422, "a (deg),b (deg)\n0,0\n", "degrees"},
        {400, "a,b\n", "no rows"},
        {422, "joint_names: [a, c]\npoints: [{positions: [0, 0]}]", "lacks joint b"},
        {422, "joint_names: [a, b, c]\npoints: [{positions: [0, 0, 0]}]", "has joint c"},
        {400, "joint_names: [a, b]\npoints: [{positions: [0, '...']}]", "points[0].positions[1]"},
        {400, "joint_names: [a, b]\npoints: [{positions: [0, 0]}]\n---\npoints: []",
         "second document"},
        {400, "joint_names: [a, b]\njoint_names: [b, a]\n", "twice"},
        {400, "flag: true\nflag: false\npoints: []", "flag is there twice"},
        {400, "flag: ~\nflag: 1\npoints: []", "flag is there twice"},
        {400, "flag: &one 1\nflag: 2\npoints: []", "flag is there twice"},
        {400, "points: &loop [*loop]", "no finished anchor"},
        {400, "joint_names: [a, b\npoints: []", "YAML line"},
    };
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        expect_refusal(cases[i].status, cases[i].cause, plan_from_text(cases[i].text, NULL));
    expect_refusal(400, "names a twice", send_text("POST", "/v1/plans", "{'path': 'a,a\\n0,0'}"));
}

SCENARIO(a_false_moveit_flag_means_no_limit)
{
    const char *limits = "default_velocity_scaling_factor: 0.1\njoint_limits:\n"
                         "  a: {has_velocity_limits: true, max_velocity: 1, "
                         "has_acceleration_limits: true, max_acceleration: 2}\n"
                         "  b: {has_velocity_limits: false, max_velocity: 0.001, "
                         "has_acceleration_limits: False, max_acceleration: 0}\n";
    assert_between(number_at(expect(201, plan_from_text("0,0\n2,9", limits)), "duration"), 2.5,
                   2.5 * 1.005);
    expect_refusal(422, "joint b has no acceleration limit", plan_from_text("0,0\n0,9", limits));
    expect_refusal(
        422, "lacks joint b",
        plan_from_text("0,0\n2,9", "joint_limits: {a: {max_velocity: 1, max_acceleration: 1}}"));
    expect_refusal(
        400, "max_jerk",
        plan_from_text("0,0\n2,9", "joint_limits: {a: {has_jerk_limits: true, max_jerk: -300}}"));
}

SCENARIO(a_dh_arm_gives_its_tool_position_after_a_restart)
{
    expect(201, send_bytes("PUT", "/v1/arms/ur5", read_file(example("ur5_dh.json")), NULL));
    daemon_crash();
    expect(200, send_json("PUT", "/v1/arms/ur5", GET("/v1/arms/ur5")));
    json_t *plan =
        expect(201, send_text("POST", "/v1/plans",
                              "{'arm': 'ur5', 'tool': true, 'period': 9, 'path': {'waypoints': "
                              "[[0, 0, 0, 0, 0, 3], [0, -1.5707963268, 0, 0, 0, -3]]}}"));
    assert_near(number_at(plan, "trajectory.tool.0.0"), -0.425 - 0.39225, 1e-9);
    assert_near(number_at(plan, "trajectory.tool.0.1"), -0.10915 - 0.0823, 1e-9);
    assert_near(number_at(plan, "trajectory.tool.1.2"), 0.089159 + 0.425 + 0.39225, 1e-9);
    assert_near(number_at(plan, "trajectory.position.1.5"), 2 * M_PI - 3, 1e-9);
    expect_refusal(400, "dh.convention is required",
                   send_text("PUT", "/v1/arms/x", "{'dh': {'joints': []}}"));
    expect_refusal(
        400, "dh.joints[0].alpha is 90",
        send_text("PUT", "/v1/arms/x",
                  "{'dh': {'convention': 'modified', 'joints': [{'name': 'a', 'alpha': 90}]}}"));
}

SCENARIO(every_format_gives_the_same_samples)
{
    expect(
        201,
        send_text(
            "PUT", "/v1/arms/lift",
            "{'dh': {'convention': 'standard', 'joints': [{'name': '=up,1', 'type': 'prismatic', "
            "'mass': 2}]},"
            "'dynamics': 'exact', 'limits': {'velocity': 9, 'acceleration': 1, 'torque': 100}}"));
    json_t *plan = expect(201, send_text("POST", "/v1/plans",
                                         "{'arm': 'lift', 'period': 0.6, 'torque': true, 'pulses': "
                                         "1003, 'path': {'waypoints': [[0], [1]]}}"));
    assert_near(number_at(plan, "trajectory.torque.1.0"), 2 * (9.81 + 1), 1e-5);
    assert_near(number_at(plan, "trajectory.pulses.1.0"), 181, 0); /* 0.18 m */
    assert_near(number_at(plan, "trajectory.pulses.4.0"), 1003, 0);
    const char *url = text_of("/v1/plans/%s?torque=true&format=", text_at(plan, "id"));

    struct reply csv = send_text("GET", text_of("%scsv&pulses=1003", url), NULL);
    assert_contains(csv.type, "text/csv");
    assert_contains(csv.body.data, "time,\"position_=up,1\",\"velocity_=up,1\",");
    assert_contains(csv.body.data, "\n2.4,1,0,0,19.62,1003\n");

    struct reply raw = send_text("GET", text_of("%sfloat64", url), NULL);
    double rows[5][5];
    assert_int_equal(raw.body.size, sizeof rows);
    memcpy(rows, raw.body.data, sizeof rows);
    assert_near(rows[2][1], number_at(plan, "trajectory.position.2.0"), 1e-9);
    assert_near(rows[2][4], number_at(plan, "trajectory.torque.2.0"), 1e-9);

    json_t *ros = GET(text_of("%sros2", url));
    assert_near(number_at(ros, "points.2.velocities.0"), number_at(plan, "trajectory.velocity.2.0"),
                0);
    check(json_is_real(at(ros, "points.0.positions.0")));
    check(number_at(ros, "points.3.time_from_start.sec") == 1 &&
          number_at(ros, "points.3.time_from_start.nanosec") == 8e8);
    expect(201,
           send_json("POST", "/v1/plans", keep(json_pack("{sssO}", "arm", "lift", "path", ros))));
    expect_refusal(400, "format must be one of", send_text("GET", text_of("%sxml", url), NULL));
}

static json_t *plan_on_files(const char *path, const char *option, const char *value)
{
    const char *output;
    const char *arguments[] = {"plan",
                               "--arm",
                               example("ur5_dh.json"),
                               "--limits",
                               example("ur5_joint_limits.yaml"),
                               "--path",
                               path,
                               option,
                               value,
                               value ? "--q-table" : NULL,
                               "table.json",
                               NULL};
    if (run_motiond(arguments, &output) != 0)
        fail_with("%s\n", output);
    return keep(json_loads(output, 0, NULL));
}

SCENARIO(the_command_line_plans_as_the_daemon_does)
{
    json_t *arm = keep(json_load_file(example("ur5_dh.json"), 0, NULL));
    json_object_set_new(arm, "limits",
                        json_string(read_file(example("ur5_joint_limits.yaml")).data));
    json_t *stored = expect(201, send_json("PUT", "/v1/arms/ur5", arm));
    assert_near(number_at(stored, "limits.velocity.5"), 170 * M_PI / 180, 1e-12);
    assert_near(number_at(stored, "limits.acceleration.2"), 4, 0);
    json_t *served =
        expect(201, send_json("POST", "/v1/plans",
                              keep(json_pack("{sss{ss}}", "arm", "ur5", "path", "text",
                                             read_file(example("ur5_waypoints.csv")).data))));
    const char *paths[] = {example("ur5_waypoints.csv"), example("ur5_trajectory.yaml")};
    for (size_t i = 0; i < MD_COUNT(paths); i++)
        check(json_equal(at(plan_on_files(paths[i], NULL, NULL), "trajectory"),
                         at(served, "trajectory")));
    check(number_at(plan_on_files(paths[0], "--solver", "sarsa"), "learning.episodes") > 100);
    assert_near(number_at(plan_on_files(paths[1], "--solver", "sarsa"), "learning.episodes"), 1, 0);

    const char *output;
    assert_int_equal(run_motiond((const char *[]){"plan", example("plan.json"), "--format", "csv",
                                                  "--output", "out.csv", NULL},
                                 &output),
                     0);
    assert_contains(read_file(in_folder("out.csv")).data, "\n1.5,1,1,0,0,0,0\n");
    assert_int_equal(run_motiond((const char *[]){"plan", "--path", "absent.csv", NULL}, &output),
                     1);
    assert_contains(output, "cannot read absent.csv");
}
