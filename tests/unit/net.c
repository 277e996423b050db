#include "net/onnx.h"
#include "support/check.h"
#include "support/models.h"

static const char *const fixtures[] = {"activations_op11",
                                       "activations_op20",
                                       "categorical_op11",
                                       "categorical_op20",
                                       "dueling_a2",
                                       "dueling_fixed_batch",
                                       "dueling_layernorm_op13",
                                       "dueling_layernorm_untrained",
                                       "dueling_leaky",
                                       "dueling_op18",
                                       "dueling_view_expand",
                                       "dynamo_layernorm_inputnorm",
                                       "keras_style_handbuilt",
                                       "sb3_policy_argmax",
                                       "sb3_qnet_a2",
                                       "slices_op11",
                                       "slices_op20",
                                       "tokens_op17"};

static bool load(struct bytes file, struct md_model *model)
{
    return md_onnx_load(file.data, file.size, &arena, model, &error);
}

static const float *run(const struct md_net *net, const json_t *input)
{
    float *workspace = allocate(net->workspace_floats, sizeof *workspace);
    for (size_t i = 0; i < net->inputs; i++)
        workspace[i] = (float)json_number_value(json_array_get(input, i));
    return md_net_run(net, workspace);
}

SCENARIO(exports_give_onnx_runtimes_outputs)
{
    for (size_t i = 0; i < MD_COUNT(fixtures); i++) {
        struct md_model model;
        assert_ok(load(onnx_fixture(fixtures[i]), &model));
        json_t *expected = onnx_expectation(fixtures[i]);
        for (size_t row = 0; row < 5; row++) {
            const float *scores =
                run(&model.net, json_array_get(json_object_get(expected, "inputs"), row));
            json_t *outputs = json_array_get(json_object_get(expected, "outputs"), row);
            size_t action;
            check(md_net_best(scores, model.net.outputs, &action));
            check(json_is_array(outputs) ? json_array_size(outputs) == model.net.outputs
                                         : json_integer_value(outputs) == (json_int_t)action);
            for (size_t k = 0; k < json_array_size(outputs); k++)
                assert_near(scores[k], json_number_value(json_array_get(outputs, k)), 1e-5);
        }
    }
}

SCENARIO(other_models_are_refused_with_the_cause)
{
    struct md_model model;
    assert_fails(load(onnx_fixture("refuse_conv"), &model), MD_IMPOSSIBLE, "Conv");
    assert_fails(load(onnx_fixture("refuse_lstm"), &model), MD_IMPOSSIBLE, "LSTM");
    assert_fails(load(onnx_fixture("dynamo_default_external"), &model), MD_IMPOSSIBLE,
                 "external_data=False");
    assert_fails(load(onnx_two_by_two((float[]){1, NAN, 0, 1}, "Relu", NULL, NULL), &model),
                 MD_IMPOSSIBLE, "NaN");
    assert_fails(load((struct bytes){"", 0}, &model), MD_MALFORMED, "not an ONNX model");
    assert_fails(load((struct bytes){"\x08\x08", 2}, &model), MD_MALFORMED, "no graph");
}

SCENARIO(a_nan_names_no_action)
{
    struct md_model model;
    size_t action;
    assert_ok(load(onnx_two_by_two((float[]){1, 0, 0, 1}, "Sqrt", "stop,stop", "client"), &model));
    assert_string_equal(md_model_property(&model, "observation"), "client");
    check(md_net_best(run(&model.net, keep(json_pack("[ii]", 4, 9))), 2, &action) && action == 1);
    check(!md_net_best(run(&model.net, keep(json_pack("[ii]", 4, -9))), 2, &action));
}

/* Wraps what lies from `*start` to `end` in a field, with a length of three bytes. */
static void wrap(uint8_t **start, const uint8_t *end, int field)
{
    size_t length = (size_t)(end - *start);
    const uint8_t head[] = {(uint8_t)(field << 3 | 2), length | 0x80, length >> 7 | 0x80,
                            length >> 14};
    *start = memcpy(*start - sizeof head, head, sizeof head);
}

SCENARIO(depth_and_memory_are_bounded_before_unpacking)
{
    enum {
        SIZE = 1 << 20,
        MODEL_GRAPH = 7,
        GRAPH_NODE = 1,
        NODE_ATTRIBUTE = 5,
        ATTRIBUTE_GRAPH = 6
    };
    struct md_model model;
    uint8_t *end = (uint8_t *)allocate(SIZE, 1) + SIZE, *start = end;
    for (int level = 0; level < 50000; level++) {
        wrap(&start, end, ATTRIBUTE_GRAPH);
        wrap(&start, end, NODE_ATTRIBUTE);
        wrap(&start, end, GRAPH_NODE);
    }
    wrap(&start, end, MODEL_GRAPH);
    assert_fails(load((struct bytes){(char *)start, (size_t)(end - start)}, &model), MD_TOO_LARGE,
                 "nest");
    start = end;
    for (int node = 0; node <= MD_ONNX_MAX_FIELDS; node++)
        wrap(&start, start, GRAPH_NODE);
    wrap(&start, end, MODEL_GRAPH);
    assert_fails(load((struct bytes){(char *)start, (size_t)(end - start)}, &model), MD_TOO_LARGE,
                 "to unpack");
}

/* Under the sanitizers, this shows that no damage leads to a stray read or write. */
SCENARIO(a_damaged_file_is_refused_or_runs)
{
    int loaded = 0, refused = 0;
    seed_random(1);
    for (int round = 0; round < 3000; round++) {
        struct bytes file = onnx_fixture(fixtures[below(MD_COUNT(fixtures))]);
        for (size_t hits = 1 + below(3); hits > 0; hits--)
            ((char *)file.data)[below(file.size)] = (char)below(below(2) ? 8 : 256);
        struct md_model model;
        *error.detail = 0;
        if (load(file, &model))
            loaded += run(&model.net, NULL) != NULL;
        else
            refused += *error.detail != 0;
        md_arena_free(&arena);
    }
    check(loaded > 100 && refused > 100 && loaded + refused == 3000);
}
