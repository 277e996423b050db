#include "doc/training.h"
#include "net/onnx.h"
#include "support/fleets.h"
#include "train/built_in.h"
#include "train/train.h"

#include <sched.h>

static float *random_floats(size_t count)
{
    float *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)uniform(-1, 1);
    return numbers;
}

SCENARIO(the_product_is_the_plain_sum_at_every_shape)
{
    const size_t widths[] = {1, 7, 8, 16, 24, 43, 64, 80, 144};
    seed_random(1);
    for (size_t shape = 0; shape < 19 * MD_COUNT(widths); shape++) {
        size_t rows = 1 + shape / MD_COUNT(widths), depth = 1 + below(20);
        size_t columns = widths[shape % MD_COUNT(widths)];
        const float *numbers = random_floats(rows * depth), *b = random_floats(depth * columns);
        float *out = random_floats(rows * columns);
        struct md_matrix a = below(2) ? md_matrix_of(numbers, rows, depth)
                                      : md_transposed(md_matrix_of(numbers, depth, rows));
        md_multiply(a, b, columns, out);
        for (size_t i = 0; i < rows * columns; i++) {
            double sum = 0;
            for (size_t k = 0; k < depth; k++)
                sum += (double)numbers[i / columns * a.row_step + k * a.column_step] *
                       b[k * columns + i % columns];
            assert_near(out[i], sum, 1e-5);
        }
    }
}

enum { ROWS = 7, INPUTS = 5, ACTIONS = 3 };

static float *new_network(struct md_q_network *network, bool dueling)
{
    assert_ok(md_q_create(network, (struct md_q_shape){INPUTS, 24, ACTIONS, dueling, ROWS}, &arena,
                          &error));
    float *parameters = allocate(network->size, sizeof *parameters);
    md_q_randomize(network, parameters, &(uint64_t){1});
    return parameters;
}

SCENARIO(the_gradient_is_that_of_finite_differences)
{
    const uint8_t actions[ROWS] = {0, 1, 2, 2, 1, 0, 1};
    seed_random(1);
    for (int dueling = 0; dueling < 2; dueling++) {
        struct md_q_network network;
        float *parameters = new_network(&network, dueling), *gradient = random_floats(network.size);
        const float *inputs = random_floats((size_t)ROWS * INPUTS), *slopes = random_floats(ROWS);
        md_q_forward(&network, parameters, inputs, ROWS);
        md_q_backward(&network, parameters, inputs, ROWS, actions, slopes, gradient);
        for (size_t i = 0; i < network.size; i++) {
            double sums[3] = {0}, own = parameters[i];
            for (int k = 0; k < 3; k++) {
                parameters[i] = (float)(own + (k - 1) * 1e-3);
                const float *q = md_q_forward(&network, parameters, inputs, ROWS);
                for (size_t row = 0; row < ROWS; row++)
                    sums[k] +=
                        1e3 * slopes[row] * q[row * network.widths[MD_Q_LAYERS] + actions[row]];
            }
            parameters[i] = (float)own;
            /* The step to one side may cross the bend of a ReLU. */
            assert_near(md_min(fabs(sums[1] - sums[0] - gradient[i]),
                               fabs(sums[2] - sums[1] - gradient[i])),
                        0, 5e-4);
        }
    }
}

SCENARIO(the_first_step_of_adam_is_its_rate_against_the_gradient)
{
    float gradient[8] = {3, -0.01F}, parameters[8] = {0}, mean[8] = {0}, square[8] = {0};
    md_adam_step(&(struct md_adam){mean, square, 0}, 0.1, gradient, 8, parameters);
    assert_near(parameters[0], -0.1, 1e-5);
    assert_near(parameters[1], 0.1, 1e-5);
    assert_near(parameters[2], 0, 1e-12);
}

SCENARIO(an_exported_network_gives_the_same_scores)
{
    const struct md_scaling scalings[INPUTS] = {{1, 2}, {-3, 0.5F}, {0, 1}, {0, 1}, {0.5F, -1}};
    seed_random(2);
    for (int dueling = 0; dueling < 2; dueling++) {
        struct md_q_network network;
        struct md_bytes file;
        struct md_model model;
        const float *parameters = new_network(&network, dueling);
        struct md_export source = {&network, parameters, scalings, 1,
                                   &(struct md_property){"key", "value"}};
        assert_ok(md_onnx_export(&source, &arena, &file, &error) &&
                  md_onnx_load(file.data, file.size, &arena, &model, &error));
        float *workspace = random_floats(model.net.workspace_floats), scaled[INPUTS];
        for (size_t i = 0; i < INPUTS; i++)
            scaled[i] = (workspace[i] - scalings[i].centre) * scalings[i].factor;
        const float *wanted = md_q_forward(&network, parameters, scaled, 1);
        const float *got = md_net_run(&model.net, workspace);
        for (size_t i = 0; i < ACTIONS; i++)
            assert_near(got[i], wanted[i], 1e-5);
        assert_string_equal(md_model_property(&model, "key"), "value");
    }
}

SCENARIO(replay_is_a_ring_that_draws_in_proportion_to_priority)
{
    enum { DRAWS = 30000 };
    struct md_replay replay;
    double counts[3] = {0}, odds;
    uint64_t random = 1;
    assert_ok(md_replay_create(&replay, 3, 1, true, &arena, &error));
    for (uint8_t i = 0; i < 4; i++)
        md_replay_add(&replay, (struct md_transition){.action = i}, &(float){0}, &(float){0});
    check(replay.count == 3 && replay.transitions[0].action == 3);
    for (size_t i = 0; i < 3; i++)
        md_replay_rate(&replay, i, (double)((i + 1) * (i + 1)));
    for (int draw = 0; draw < DRAWS; draw++) {
        size_t index = md_replay_draw(&replay, &random, &odds);
        counts[index]++;
        assert_near(odds, (double)(index + 1) / 2, 1e-3);
    }
    for (int i = 0; i < 3; i++)
        assert_near(counts[i] / DRAWS, (i + 1) / 6.0, 0.01);
}

static const struct md_dqn_settings small = {
    .hidden = 16, .batch = 16, .buffer = 512, .n_step = 2, .gamma = 0.5, .learning_rate = 0.01};

SCENARIO(n_step_returns_are_discounted_sums_that_end_with_the_episode)
{
    struct md_dqn dqn;
    struct md_trace trace = {&small, &dqn.replay, .observations = allocate(2, sizeof(float))};
    assert_ok(md_dqn_create(&dqn, &small, 1, 3, 1, &arena, &error));
    for (int step = 0; step < 3; step++) {
        md_trace_act(&trace, &(float){(float)step}, (size_t)step);
        md_trace_reward(&trace, 1 << 2 * step, step < 2 ? &(float){(float)step + 1} : NULL);
    }
    const struct md_transition *got = dqn.replay.transitions;
    check(dqn.replay.count == 3 && dqn.replay.observations[1] == 2);
    check(got[0].reward == 1 + 2 && got[0].discount == 0.25 && got[0].action == 0);
    check(got[1].reward == 4 + 8 && got[1].discount == 0 && got[2].reward == 16 &&
          got[2].action == 2);
}

/* Action 1 goes along a chain of three states and earns 1 at its end. Action 0 quits for 0.3. */
SCENARIO(every_combination_of_switches_learns_the_values_of_a_chain)
{
    for (unsigned switches = 0; switches < 16; switches++) {
        struct md_dqn_settings settings = small;
        struct md_dqn dqn;
        seed_under_test = switches + 1;
        settings.dueling = switches & 1;
        settings.double_q = switches & 2;
        settings.prioritized = switches & 4;
        settings.target_every = switches & 8 ? 20 : 0;
        assert_ok(md_dqn_create(&dqn, &settings, 1, 2, switches, &arena, &error));
        for (int state = -1; state <= 1; state++) {
            float here = (float)state, next = here + 1;
            md_replay_add(&dqn.replay, (struct md_transition){0.3F, 0, 0}, &here, &here);
            md_replay_add(&dqn.replay,
                          (struct md_transition){state == 1 ? 1.0F : 0, state == 1 ? 0 : 0.5F, 1},
                          &here, &next);
        }
        for (int step = 0; step < 500; step++)
            md_dqn_update(&dqn, step / 500.0);
        for (int state = -1; state <= 1; state++) {
            const float *q = md_q_forward(&dqn.network, dqn.parameters, &(float){(float)state}, 1);
            assert_near(q[0], 0.3, 0.01);
            assert_near(q[1], pow(0.5, 1 - state), 0.01);
        }
    }
    seed_under_test = 0;
}

static struct md_training train(const struct md_recipe *recipe)
{
    struct md_training training;
    assert_ok(md_train(recipe, "{}", (struct md_watcher){0}, &arena, &training, &error));
    return training;
}

static struct md_bytes train_on_one_core(const struct md_recipe *recipe)
{
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    check(sched_getaffinity(0, sizeof all, &all) == 0 &&
          sched_setaffinity(0, sizeof one, &one) == 0);
    struct md_bytes file = train(recipe).file;
    check(sched_setaffinity(0, sizeof all, &all) == 0);
    return file;
}

SCENARIO(a_seed_fixes_the_model_on_any_number_of_cores)
{
    struct md_recipe recipe = md_preset_recipe(MD_CLASSIC_PRESET);
    recipe.decisions = 2000;
    struct md_bytes first = train(&recipe).file, again = train_on_one_core(&recipe);
    recipe.seed++;
    struct md_bytes other = train(&recipe).file;
    check(first.size == again.size && memcmp(first.data, again.data, first.size) == 0);
    check(first.size == other.size && memcmp(first.data, other.data, first.size) != 0);
}

SCENARIO(the_default_policy_has_the_recipe_of_the_warehouse_preset)
{
    json_setup();
    struct md_bytes onnx = md_built_in_find("default")->onnx;
    struct field request = json_empty_root(&arena, &error);
    struct training_doc doc;
    struct md_model model;
    assert_ok(training_read(&request, &doc));
    assert_ok(md_onnx_load(onnx.data, onnx.size, &arena, &model, &error));
    assert_string_equal(md_model_property(&model, "recipe"), doc.description);
}

SCENARIO(the_classic_preset_learns_the_optimum_of_the_published_scenario)
{
    struct md_recipe recipe = md_preset_recipe(MD_CLASSIC_PRESET);
    struct md_bytes file = train(&recipe).file;
    struct md_supervisor supervisor;
    assert_ok(md_supervisor_load(file.data, file.size, (struct md_labels){0}, &arena, &supervisor,
                                 &error));
    struct md_policy trained = md_supervisor_policy(&supervisor);
    const double errors[] = {11.87, 13.21, 11.90};
    const size_t inside[] = {31, 53, 31};
    for (size_t i = 0; i < MD_COUNT(errors); i++) {
        struct md_score got = simulate(&recipe.scenarios[i], &trained);
        struct md_score best = simulate(&recipe.scenarios[i], &md_lookahead);
        assert_near(240 * best.off_route, errors[i], 0.01);
        assert_between((double)simulate(&recipe.scenarios[i], &md_fsa).close_steps, 10,
                       (double)inside[i]);
        check(got.close_steps == 0 && got.switches == best.switches);
        assert_near(got.off_route / best.off_route, 1, 0.05);
    }
}
