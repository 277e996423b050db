#include "doc/training.h"

#include "doc/fleet.h"
#include "doc/names.h"
#include "doc/scenario.h"

#include <stddef.h>

enum { MAX_SCENARIOS = 256 };

static const char *const preset_names[] = {
    [MD_CLASSIC_PRESET] = "classic", [MD_WAREHOUSE_PRESET] = "warehouse", NULL};

static const struct setting {
    const char *key;
    enum { COUNT, REAL, SWITCH } kind;
    size_t offset;
    double least, most;
} settings[] = {
    {"decisions", COUNT, offsetof(struct md_recipe, decisions), 1000, 1e9},
    {"update_every", COUNT, offsetof(struct md_recipe, update_every), 1, 1000},
    {"hidden", COUNT, offsetof(struct md_recipe, dqn.hidden), 8, 512},
    {"batch", COUNT, offsetof(struct md_recipe, dqn.batch), 1, 512},
    {"buffer", COUNT, offsetof(struct md_recipe, dqn.buffer), 512, 1e6},
    {"n_step", COUNT, offsetof(struct md_recipe, dqn.n_step), 1, MD_MOST_STEPS},
    {"target_every", COUNT, offsetof(struct md_recipe, dqn.target_every), 0, 1e6},
    {"gamma", REAL, offsetof(struct md_recipe, dqn.gamma), 0, 0.9999},
    {"learning_rate", REAL, offsetof(struct md_recipe, dqn.learning_rate), 1e-7, 0.1},
    {"smoothing", REAL, offsetof(struct md_recipe, smoothing), 0, 1},
    {"dueling", SWITCH, offsetof(struct md_recipe, dqn.dueling), 0, 0},
    {"double_q", SWITCH, offsetof(struct md_recipe, dqn.double_q), 0, 0},
    {"prioritized", SWITCH, offsetof(struct md_recipe, dqn.prioritized), 0, 0},
};

/* Each of these reads a part of the request, and writes what then holds to the description. */
static bool take_setting(const struct field *root, const struct setting *setting,
                         struct md_recipe *recipe, struct buffer *out)
{
    struct field field = member(root, setting->key);
    void *value = (char *)recipe + setting->offset;
    bool read;
    if (setting->kind == SWITCH) {
        read = read_bool(field, value);
        put_bool(out, setting->key, *(bool *)value);
    } else if (setting->kind == REAL) {
        read = read_number(field, setting->least, setting->most, value);
        put_number(out, setting->key, *(double *)value);
    } else {
        int64_t count = (int64_t) * (size_t *)value;
        read = read_whole(field, (int64_t)setting->least, (int64_t)setting->most, &count);
        *(size_t *)value = (size_t)count;
        put_whole(out, setting->key, count);
    }
    return read;
}

static bool take_tasks(struct field field, struct md_recipe *recipe, struct buffer *out)
{
    size_t count;
    if (recipe->preset != MD_CLASSIC_PRESET)
        return !field.value || field_fail(field, MD_IMPOSSIBLE,
                                          "is for the classic preset; the warehouse's are fixed");
    if (!read_array(field, 2, MD_BASIC_END - MD_MOVE, &count))
        return false;
    recipe->tasks = count ? 0 : recipe->tasks;
    for (size_t i = 0; i < count; i++) {
        int task = 0;
        if (!read_choice(element(&field, i), md_basic_names, &task))
            return false;
        if (recipe->tasks >> (MD_MOVE + task) & 1)
            return field_fail(field, MD_MALFORMED, "has %s twice", md_basic_names[task]);
        recipe->tasks |= 1U << (MD_MOVE + task);
    }
    put_open(out, "behaviors", '[');
    for (unsigned task = MD_MOVE; task < MD_BASIC_END; task++)
        if (recipe->tasks >> task & 1)
            put_text(out, NULL, md_basic_names[task - MD_MOVE]);
    put_close(out, ']');
    return recipe->tasks >> MD_MOVE & 1 || field_fail(field, MD_IMPOSSIBLE, "must include move");
}

static bool take_rules(const struct field *root, struct md_recipe *recipe, struct buffer *out)
{
    const char *const *key = WORDS(RULES_KEYS, "period");
    while (*key && !member(root, *key).value)
        key++;
    if (!*key)
        return true;
    if (recipe->preset == MD_CLASSIC_PRESET)
        return field_fail(member(root, *key), MD_IMPOSSIBLE,
                          "is for generated floors; with the classic preset, put it in scenarios");
    struct md_rules *rules = MD_NEW(root->arena, struct md_rules, 1);
    if (!(rules || md_fail_memory(root->error)) || !rules_read(root, "period", rules))
        return false;
    recipe->rules = rules;
    rules_write(out, rules);
    return true;
}

static bool take_scenarios(struct field field, struct md_recipe *recipe, struct buffer *out)
{
    if (!field.value)
        return true;
    if (!read_array(field, 1, MAX_SCENARIOS, &recipe->scenario_count))
        return false;
    struct md_scenario *scenarios = MD_NEW(field.arena, struct md_scenario, recipe->scenario_count);
    recipe->scenarios = scenarios;
    put_open(out, "scenarios", '[');
    for (size_t i = 0; scenarios && i < recipe->scenario_count; i++) {
        struct field scenario = element(&field, i);
        const char *name = NULL;
        if (!scenario_read(&scenario, &scenarios[i], &name))
            return false;
        put_text(out, NULL, name);
    }
    put_close(out, ']');
    return scenarios || md_fail_memory(field.error);
}

static bool take_recipe(const struct field *root, struct md_recipe *recipe, struct buffer *out)
{
    int preset = MD_WAREHOUSE_PRESET;
    if (!read_choice(member(root, "preset"), preset_names, &preset))
        return false;
    *recipe = md_preset_recipe(preset);
    int64_t seed = (int64_t)recipe->seed;
    if (!read_whole(member(root, "seed"), 0, UINT32_MAX, &seed))
        return false;
    recipe->seed = (uint64_t)seed;
    put_text(out, "preset", preset_names[preset]);
    put_whole(out, "seed", seed);
    for (size_t i = 0; i < MD_COUNT(settings); i++)
        if (!take_setting(root, &settings[i], recipe, out))
            return false;
    if (recipe->dqn.hidden % 8)
        return field_fail(member(root, "hidden"), MD_MALFORMED, "must be a multiple of 8");
    return take_tasks(member(root, "behaviors"), recipe, out) && take_rules(root, recipe, out) &&
           take_scenarios(member(root, "scenarios"), recipe, out);
}

static bool check_keys(const struct field *root)
{
    static const char *const others[] = {"policy",    "preset",    "seed",   "activate",
                                         "behaviors", "scenarios", "period", RULES_KEYS};
    const char *keys[MD_COUNT(others) + MD_COUNT(settings) + 1] = {0};
    for (size_t i = 0; i + 1 < MD_COUNT(keys); i++)
        keys[i] = i < MD_COUNT(others) ? others[i] : settings[i - MD_COUNT(others)].key;
    return read_object(root, keys);
}

bool training_read(const struct field *root, struct training_doc *doc)
{
    struct field policy = member(root, "policy");
    *doc = (struct training_doc){.activate = true};
    if (!check_keys(root) || !read_text(policy, NAME_BYTES, &doc->policy) ||
        !read_bool(member(root, "activate"), &doc->activate))
        return false;
    if (doc->policy && !is_name(doc->policy))
        return field_fail(policy, MD_MALFORMED, "may hold only letters, digits, '.', '_' and '-'");
    struct buffer out = {0};
    put_open(&out, NULL, '{');
    bool read = take_recipe(root, &doc->recipe, &out);
    put_close(&out, '}');
    doc->description = buffer_keep(&out, root->arena);
    return read && (doc->description || md_fail_memory(root->error));
}

void curve_write(struct buffer *out, const char *key, const struct md_training *training)
{
    put_open(out, key, '[');
    for (size_t i = 0; i < training->point_count; i++) {
        const struct md_learning_point *point = &training->curve[i];
        put_open(out, NULL, '{');
        put_whole(out, "decisions", (int64_t)point->decisions);
        put_whole(out, "updates", (int64_t)point->updates);
        put_fixed(out, "reward", point->reward);
        put_fixed(out, "loss", point->loss);
        put_fixed(out, "score", point->score);
        put_close(out, '}');
    }
    put_close(out, ']');
}
