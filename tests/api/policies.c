#include "api/client.h"
#include "support/models.h"

#define LABELS "?behaviors=move%3Eavoid,avoid%3Emove&observation=client"
#define FLEET "{'policy': 'p', 'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}}"
#define DECISIONS "/v1/fleets/f/decisions"
#define STATE "{'robot': 'r', 'position': [4, 1], 'goal': [9, 1]}"

static struct reply upload(const char *parameters, struct bytes model)
{
    return send_bytes("POST", text_of("/v1/policies/p/versions%s", parameters), model, NULL);
}

static struct reply activate(int version)
{
    return send_text("PUT", "/v1/policies/p/active", text_of("{'version': %d}", version));
}

/* Its scores are the roots of the position's x and y, or of y and x. */
static struct bytes root_model(bool swapped)
{
    const float same[] = {1, 0, 0, 1}, swap[] = {0, 1, 1, 0};
    return onnx_two_by_two(swapped ? swap : same, "Sqrt", "move>avoid, avoid>move", "position");
}

static void expect_decision(const char *state, const char *behavior, int version)
{
    json_t *decision = expect(200, send_text("POST", DECISIONS, state));
    assert_string_equal(text_at(decision, "behavior"), behavior);
    assert_near(number_at(decision, "version"), version, 0);
}

SCENARIO(a_pytorch_export_is_evaluated_and_drives_a_fleet)
{
    json_t *expected = onnx_expectation("dueling_a2");
    expect(201, upload(LABELS, onnx_fixture("dueling_a2")));
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    json_t *got =
        expect(200, send_json("POST", "/v1/policies/p/evaluate",
                              keep(json_pack("{sO}", "observations", at(expected, "inputs")))));
    for (int i = 0; i < 5; i++) {
        double first = number_at(expected, text_of("outputs.%d.0", i));
        int action = number_at(expected, text_of("outputs.%d.1", i)) > first;
        assert_near(number_at(got, text_of("q.%d.0", i)), first, 1e-5);
        assert_near(number_at(got, text_of("actions.%d", i)), action, 0);
        json_t *robot = keep(json_pack("{sss[ii]s[ii]sO}", "robot", "r", "position", 0, 0, "goal",
                                       5, 0, "observation", at(expected, text_of("inputs.%d", i))));
        assert_string_equal(text_at(expect(200, send_json("POST", DECISIONS, robot)), "behavior"),
                            action ? "avoid>move" : "move>avoid");
    }
    expect_refusal(400, "observation has 0 numbers, and policy p needs 8",
                   send_text("POST", DECISIONS, STATE));
    expect_refusal(400, "observations[0] has 1",
                   send_text("POST", "/v1/policies/p/evaluate", "{'observations': [[1]]}"));
}

SCENARIO(activation_and_rollback_survive_a_crash)
{
    json_t *first = expect(201, upload("", root_model(false)));
    check(json_is_true(at(first, "active")));
    assert_near(number_at(expect(201, upload("", root_model(true))), "version"), 2, 0);
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    expect_decision(STATE, "move>avoid", 1);
    expect(200, activate(2));
    expect_decision(STATE, "avoid>move", 2);
    daemon_crash();
    expect_decision(STATE, "avoid>move", 2);
    expect(200, activate(1));
    daemon_crash();
    expect_decision(STATE, "move>avoid", 1);
    assert_string_equal(query("SELECT name, version, active FROM policies"), "p|1|1 p|2|0");
    assert_near(number_at(GET("/v1/policies/p/versions?after=1"), "versions.0.version"), 2, 0);
    assert_near(number_at(GET("/v1/policies"), "policies.0.version"), 1, 0);
    struct bytes sent = root_model(true),
                 stored = send_text("GET", "/v1/policies/p/versions/2/onnx", NULL).body;
    check(stored.size == sent.size && memcmp(stored.data, sent.data, sent.size) == 0);
}

SCENARIO(swaps_under_load_drop_no_request)
{
    expect(201, upload("", root_model(false)));
    expect(201, upload("", root_model(true)));
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    for (int round = 0; round < 10; round++) {
        struct volley decisions = volley_begin(40, DECISIONS, STATE);
        struct volley evaluations =
            volley_begin(10, "/v1/policies/p/evaluate", "{'observations': [[1, 2]]}");
        expect(200, activate(2 - round % 2));
        assert_int_equal(volley_end(decisions) + volley_end(evaluations), 50);
    }
    await_query("SELECT count(*), count(DISTINCT version), sum((behavior = 'move>avoid') = "
                "(version = 1)) FROM decisions",
                "400|2|400");
}

SCENARIO(a_nan_from_the_model_means_stop)
{
    expect(201, upload("", root_model(false)));
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    expect_decision("{'robot': 'r', 'position': [-4, 1], 'goal': [9, 1]}", "stop", 1);
    await_query("SELECT status, reason, command_vx FROM decisions", "stopped|policy_nan|0.0");
    json_t *got =
        expect(200, send_text("POST", "/v1/policies/p/evaluate", "{'observations': [[-4, 1]]}"));
    check(json_is_null(at(got, "actions.0")) && json_is_null(at(got, "q.0.0")));
}

SCENARIO(a_fleet_is_never_left_without_a_usable_version)
{
    expect(201, upload("", onnx_fixture("sb3_qnet_a2")));
    expect_refusal(422, "no behaviors", send_text("PUT", "/v1/fleets/f", FLEET));
    expect(201, upload("", root_model(false)));
    expect(201, upload(LABELS, onnx_fixture("dueling_a2")));
    expect(200, activate(2));
    expect(201, send_text("PUT", "/v1/fleets/f", FLEET));
    expect_refusal(409, "fleet f uses this policy", activate(1));
    expect_refusal(409, "do not send", activate(3));
    expect_refusal(404, "no version 4", activate(4));
    expect_refusal(409, "fleet f uses policy p", send_text("DELETE", "/v1/policies/p", NULL));
    expect_decision(STATE, "move>avoid", 2);
    expect(204, send_text("DELETE", "/v1/fleets/f", NULL));
    expect(204, send_text("DELETE", "/v1/policies/p", NULL));
    expect_refusal(404, "no policy named p", send_text("POST", "/v1/policies/p/evaluate", "{}"));
}

SCENARIO(a_refused_upload_stores_nothing)
{
    expect_refusal(422, "Conv", upload("", onnx_fixture("refuse_conv")));
    expect_refusal(400, "not an ONNX model", upload("", (struct bytes){"PK\x03\x04", 4}));
    expect_refusal(422, "behaviors lists 2, but the model has 6",
                   upload(LABELS, onnx_fixture("dueling_leaky")));
    expect_refusal(422, "\"fly\"", upload("?behaviors=stop,fly", root_model(false)));
    expect_refusal(422, "observation is missing",
                   upload("?behaviors=stop,stop", onnx_fixture("dueling_a2")));
    expect_refusal(409, "built in",
                   send_bytes("POST", "/v1/policies/fsa/versions", root_model(false), NULL));
    assert_string_equal(query("SELECT count(*) FROM policy_names"), "0");
}
