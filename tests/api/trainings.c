#include "api/client.h"

#include <signal.h>

#define EXAMPLES SOURCE_DIR "/etc/examples/"
#define BRIEF "'policy': 'p', 'preset': 'classic', 'decisions': 2000"
#define FLEET "{'policy': 'p', 'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}}"

static struct reply post_training(const char *members)
{
    return send_text("POST", "/v1/trainings", text_of("{%s}", members));
}

static json_t *await_training(int id)
{
    await_query(text_of("SELECT ended IS NOT NULL FROM jobs WHERE id = %d", id), "1");
    return GET(text_of("/v1/trainings/%d", id));
}

static json_t *train(const char *members)
{
    return at(await_training((int)number_at(expect(202, post_training(members)), "id")), "result");
}

static double deciding_version(void)
{
    return number_at(expect(200, send_text("POST", "/v1/fleets/f/decisions",
                                           "{'robot': 'r', 'position': [0, 0], 'goal': [5, 5]}")),
                     "version");
}

SCENARIO(a_training_replaces_a_live_version_only_with_one_that_is_no_worse)
{
    json_t *first = train(BRIEF ", 'learning_rate': 1e-7");
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    assert_near(deciding_version(), 1, 0);
    json_t *better = train("'policy': 'p', 'preset': 'classic', 'decisions': 30000");
    check(json_is_true(at(better, "activated")) &&
          number_at(better, "score") > number_at(first, "score"));
    assert_near(number_at(better, "former_score"), number_at(first, "score"), 0);
    assert_near(deciding_version(), 2, 0);
    assert_contains(text_at(train(BRIEF ", 'learning_rate': 1e-7"), "reason"), "scores higher");
    assert_contains(text_at(train(BRIEF ", 'activate': false"), "reason"), "activate was false");
    daemon_crash();
    assert_near(deciding_version(), 2, 0);
    json_t *version = GET("/v1/policies/p");
    assert_near(number_at(version, "score"), number_at(better, "score"), 1e-9);
    assert_near(number_at(version, "recipe.decisions"), 30000, 0);
    assert_string_equal(query("SELECT version, active, training FROM policies"),
                        "1|0|1 2|1|2 3|0|3 4|0|4");
    assert_near(number_at(GET("/v1/trainings?after=1"), "trainings.0.curve.9.decisions"), 30000, 0);
}

SCENARIO(the_command_line_and_a_job_give_the_same_file)
{
    train(BRIEF ", 'seed': 7");
    const char *output = RUN(0, "] 100%", "train", "--preset", "classic", "--seed", "7",
                             "--decisions", "2000", "--output", in_folder("p.onnx"));
    assert_contains(output, "\"curve\":[{\"decisions\":201,");
    struct bytes written = read_file(in_folder("p.onnx"));
    struct bytes stored = send_text("GET", "/v1/policies/p/versions/1/onnx", NULL).body;
    check(written.size == stored.size && memcmp(written.data, stored.data, stored.size) == 0);
    check(memmem(stored.data, stored.size, "\"seed\":7", strlen("\"seed\":7")));
    RUN(1, "cannot write", "train", "--output", in_folder("absent/p.onnx"));
}

SCENARIO(a_training_shows_its_curve_outlives_a_restart_and_can_be_cancelled)
{
    expect(202, post_training(
                    "'policy': 'p', 'preset': 'classic', 'decisions': 1e6, 'update_every': 1000"));
    expect(202, post_training("'policy': 'w', 'decisions': 1e9, 'robot': {'radius': 0.5, "
                              "'max_speed': 1, 'max_accel': 1}"));
    await_query("SELECT curve != '[]' FROM trainings WHERE job = 1", "1");
    expect(200, send_text("DELETE", "/v1/trainings/1", NULL));
    await_query("SELECT state, progress > 0 FROM jobs", "cancelled|1 running|1");
    assert_int_equal(daemon_stop(SIGTERM), 0);
    daemon_start();
    assert_near(number_at(GET("/v1/trainings/2"), "recipe.robot.radius"), 0.5, 0);
    assert_string_equal(text_at(expect(200, send_text("DELETE", "/v1/jobs/2", NULL)), "state"),
                        "cancelled");
    assert_near(number_at(train(BRIEF), "version"), 1, 0);
    assert_string_equal(query("SELECT name, training FROM policies"), "p|3");
    expect(204, send_text("DELETE", "/v1/trainings/1", NULL));
    expect_refusal(404, "no training 1", send_text("GET", "/v1/trainings/1", NULL));
}

SCENARIO(a_refused_training_names_its_field)
{
    expect_refusal(400, "policy is required", post_training(""));
    expect_refusal(409, "built in", post_training("'policy': 'default'"));
    expect_refusal(400, "policy may hold only", post_training("'policy': 'a/b'"));
    expect_refusal(400, "gama is an unknown key", post_training(BRIEF ", 'gama': 0.9"));
    expect_refusal(400, "hidden must be a multiple", post_training(BRIEF ", 'hidden': 20"));
    expect_refusal(400, "behaviors[1] must be one of",
                   post_training(BRIEF ", 'behaviors': ['move', 'fly']"));
    expect_refusal(422, "must include move",
                   post_training(BRIEF ", 'behaviors': ['avoid', 'gather']"));
    expect_refusal(400, "scenarios[0].robot is required",
                   post_training(BRIEF ", 'scenarios': [{}]"));
    assert_string_equal(query("SELECT count(*) FROM jobs"), "0");
}

static json_t *json_of(const char *output)
{
    return keep(json_loads(output, 0, NULL));
}

SCENARIO(the_formation_example_keeps_its_shape_better_than_lookahead)
{
    const char *model = in_folder("formation.onnx"), *scenario = EXAMPLES "formation_floor.json";
    const char *recipe = EXAMPLES "formation.json";
    RUN(0, "formation", "train", recipe, "--scenario", scenario, "--quiet", "--output", model);
    json_t *scores = json_of(
        RUN(0, "", "simulate", scenario, "--json", "--policy", text_of("%s,lookahead", model)));
    assert_near(number_at(scores, "all.0.safe"), 3, 0);
    assert_between(number_at(scores, "all.0.formation_error"), 0,
                   0.6 * number_at(scores, "all.1.formation_error"));
}

SCENARIO(simulate_prints_policies_side_by_side)
{
    const char *scenario = EXAMPLES "scenario.json";
    const char *table =
        RUN(0, "| fsa\n", "simulate", scenario, scenario, "--policy", "default,fsa");
    assert_contains(table, "\nall      |       8/8     0 ");
    json_t *scores = json_of(RUN(0, "", "simulate", scenario, "--json", "--drive", "differential",
                                 "--latency", "0.1", "--noise", "0.02"));
    assert_string_equal(text_at(scores, "scenarios.0.scores.1.policy"), "rule");
    assert_near(number_at(scores, "all.1.safe"), 4, 0);
    RUN(1, "policy absent: cannot read", "simulate", scenario, "--policy", "absent");
    RUN(1, "decision.json: ", "simulate", EXAMPLES "decision.json");
    RUN(2, "give a file", "simulate");
}

SCENARIO(a_map_gives_the_same_walls_by_the_command_line_and_in_a_fleet)
{
    const char *robot = "'policy': 'fsa', 'robot': {'radius': 0.3, 'max_speed': 1, 'max_accel': 1}";
    json_t *printed = json_of(RUN(0, "", "map", EXAMPLES "map.yaml"));
    assert_int_equal(json_array_size(at(printed, "walls")), 10);
    write_file(in_folder("m.yaml"),
               "image: m.pgm\nresolution: 2\norigin: [0, 0, 0]\nnegate: 0\nfree_thresh: 0.25\n");
    write_file(in_folder("m.pgm"), "P2 2 1 255 254 205");
    write_file(in_folder("m.map"), "type octile\nheight 1\nwidth 2\nmap\n.T\n");
    json_t *walls = at(json_of(RUN(0, "", "map", in_folder("m.yaml"))), "walls");
    check(json_equal(walls,
                     at(json_of(RUN(0, "", "map", in_folder("m.map"), "--cell", "2")), "walls")));
    RUN(1, "give --cell", "map", in_folder("m.map"));
    static const char *const maps[] = {"'moving_ai': 'height 1\\nwidth 2\\nmap\\n.T', 'cell': 2",
                                       "'yaml': '{resolution: 2, origin: [0, 0, 0], negate: 0, "
                                       "free_thresh: 0.25}', 'image': 'UDIgMiAxIDI1NSAyNTQgMjA1'"};
    for (int i = 0; i < 2; i++) {
        expect(201 - i,
               send_text("PUT", "/v1/fleets/f", text_of("{%s, 'map': {%s}}", robot, maps[i])));
        daemon_crash();
        check(json_equal(at(GET("/v1/fleets/f"), "walls"), walls));
    }
    json_t *decision =
        expect(200, send_text("POST", "/v1/fleets/f/decisions",
                              "{'robot': 'r', 'position': [1.55, 1], 'goal': [3, 1]}"));
    assert_near(number_at(decision, "blocked_by.position.0"), 2, 0);
    expect_refusal(
        400, "map.cell is required",
        send_text("PUT", "/v1/fleets/f",
                  text_of("{%s, 'map': {'moving_ai': 'height 1\\nwidth 1\\nmap\\n.'}}", robot)));
}
