#include "commands/simulate.h"

#include "commands/documents.h"
#include "doc/scenario.h"
#include "doc/scores.h"
#include "train/built_in.h"
#include "train/supervisor.h"

const char simulate_usage[] =
    "usage: motiond simulate SCENARIO... [OPTION]...\n"
    "\n"
    "Runs scenario files under each policy, with no daemon, and prints the scores side by side.\n"
    "\n"
    "  --policy A,B,...   default, rule, fsa, lookahead or ONNX files (default: default,rule)\n"
    "  --drive KIND       holonomic or differential\n"
    "  --latency SECONDS  from measuring a state until its command acts\n"
    "  --noise METRES     the standard deviation of measured positions\n"
    "  --json             print JSON, and not a table\n";

enum { POLICY, DRIVE, LATENCY, NOISE, JSON };

static bool load_policy(const char *name, struct md_arena *arena, struct md_policy *policy,
                        struct md_error *error)
{
    const struct md_built_in *built_in = md_built_in_find(name);
    if (built_in && built_in->rule) {
        *policy = *built_in->rule;
        return true;
    }
    struct md_supervisor *supervisor = MD_NEW(arena, struct md_supervisor, 1);
    const char *bytes = built_in ? built_in->onnx.data : NULL;
    size_t size = built_in ? built_in->onnx.size : 0;
    if (!(supervisor || md_fail_memory(error)) ||
        !(built_in || file_read_bytes(name, arena, &bytes, &size, error)) ||
        !md_supervisor_load(bytes, size, (struct md_labels){0}, arena, supervisor, error))
        return false;
    *policy = md_supervisor_policy(supervisor);
    return (supervisor->labels.observation && supervisor->layout != MD_CLIENT) ||
           md_fail(
               error, MD_IMPOSSIBLE,
               "its metadata must name its behaviors, and the observation warehouse or position");
}

static bool load_policies(struct invocation *call, struct scores *scores,
                          struct md_policy **policies)
{
    const char *list = call->options[POLICY] ? call->options[POLICY] : "default,rule";
    json_t *names = json_from_word(list, true, &call->arena);
    scores->policy_count = json_array_size(names);
    scores->policies = MD_NEW(&call->arena, const char *, scores->policy_count);
    *policies = MD_NEW(&call->arena, struct md_policy, scores->policy_count);
    if (!scores->policies || !*policies)
        return md_fail_memory(&call->error);
    for (size_t i = 0; i < scores->policy_count; i++) {
        scores->policies[i] = json_string_value(json_array_get(names, i));
        if (!load_policy(scores->policies[i], &call->arena, &(*policies)[i], &call->error))
            return md_fail_in(&call->error, "policy %s", scores->policies[i]);
    }
    return scores->policy_count || md_fail(&call->error, MD_MALFORMED, "--policy names none");
}

static bool load_scenario(struct invocation *call, const char *path, struct md_scenario *scenario,
                          const char **name)
{
    struct field root;
    *name = path;
    if (!document_read(path, &call->arena, &call->error, &root))
        return false;
    struct field robot = member(&root, "robot");
    return (document_set(&robot, "drive", robot.value ? call->options[DRIVE] : NULL) &&
            document_set(&root, "latency", call->options[LATENCY]) &&
            document_set(&root, "position_noise", call->options[NOISE]) &&
            scenario_read(&root, scenario, name)) ||
           md_fail_in(&call->error, "%s", path);
}

static bool simulate(struct invocation *call)
{
    struct scores scores = {.scenario_count = call->file_count,
                            .scenarios = MD_NEW(&call->arena, const char *, call->file_count)};
    struct md_policy *policies;
    if (!load_policies(call, &scores, &policies))
        return false;
    struct md_score *score = scores.cells =
        MD_NEW(&call->arena, struct md_score, call->file_count * scores.policy_count);
    if (!scores.scenarios || !score)
        return md_fail_memory(&call->error);
    for (size_t i = 0; i < call->file_count; i++) {
        struct md_scenario scenario;
        if (!load_scenario(call, call->files[i], &scenario, &scores.scenarios[i]))
            return false;
        for (size_t k = 0; k < scores.policy_count; k++)
            if (!md_simulate(&scenario, &policies[k], (struct md_watcher){0}, score++,
                             &call->error))
                return false;
    }
    struct buffer out = {0};
    (call->options[JSON] ? scores_write : scores_print)(&out, &scores);
    buffer_append(&out, "\n", 1);
    return document_write(NULL, &out, &call->error);
}

int command_simulate(int count, char **arguments)
{
    return invoke(count, arguments, WORDS("policy=", "drive=", "latency=", "noise=", "json"), 1,
                  SIZE_MAX, simulate);
}
