#include "commands/simulate.h"

#include "commands/documents.h"
#include "doc/scenario.h"
#include "doc/scores.h"
#include "plot/simulation.h"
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
    "  --json             print JSON, and not a table\n"
    "  --svg FILE         plot each floor with its trails, and the robot that fared worst\n";

enum { POLICY, DRIVE, LATENCY, NOISE, JSON, SVG };

static bool load_policy(const char *name, struct md_arena *arena, struct md_policy *policy,
                        struct md_error *error)
{
    const struct md_built_in *built_in = md_built_in_find(name);
    const char *bytes;
    size_t size;
    if (built_in)
        return md_built_in_load(built_in, arena, policy, error);
    return file_read_bytes(name, arena, &bytes, &size, error) &&
           md_policy_load(bytes, size, arena, policy, error);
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

/* A robot with no `id` goes by its place in the list. */
static const char *const *name_robots(struct field robots, size_t count)
{
    const char **names = MD_NEW(robots.arena, const char *, count);
    for (size_t i = 0; names && i < count; i++) {
        char number[32];
        snprintf(number, sizeof number, "%zu", i);
        const char *id = json_string_value(json_object_get(element(&robots, i).value, "id"));
        if (!(names[i] = id ? id : md_arena_text(robots.arena, number)))
            return NULL;
    }
    return names;
}

static bool load_scenario(struct invocation *call, const char *path, struct md_scenario *scenario,
                          const char **name, const char *const **robot_names)
{
    struct field root;
    *name = path;
    if (!document_read(path, &call->arena, &call->error, &root))
        return false;
    struct field robot = member(&root, "robot");
    return (document_set(&robot, "drive", robot.value ? call->options[DRIVE] : NULL) &&
            document_set(&root, "latency", call->options[LATENCY]) &&
            document_set(&root, "position_noise", call->options[NOISE]) &&
            scenario_read(&root, scenario, name) &&
            ((*robot_names = name_robots(member(&root, "robots"), scenario->robot_count)) ||
             md_fail_memory(&call->error))) ||
           md_fail_in(&call->error, "%s", path);
}

/* With no figure, nothing is plotted. */
static bool score_all(struct invocation *call, const struct md_policy *policies,
                      struct scores *scores, struct figure *figure)
{
    struct md_score *score = scores->cells;
    for (size_t i = 0; i < call->file_count; i++) {
        struct md_scenario scenario;
        const char *const *robots;
        if (!load_scenario(call, call->files[i], &scenario, &scores->scenarios[i], &robots))
            return false;
        for (size_t k = 0; k < scores->policy_count; k++, score++) {
            if (figure)
                figure_heading(figure, "%s, under the policy %s", scores->scenarios[i],
                               scores->policies[k]);
            if (!(figure ? plot_simulation(figure, &scenario, &policies[k], robots, score,
                                           &call->error)
                         : md_simulate(&scenario, &policies[k], (struct md_watcher){0}, score,
                                       &call->error)))
                return false;
        }
    }
    return true;
}

static bool simulate(struct invocation *call)
{
    struct scores scores = {.scenario_count = call->file_count,
                            .scenarios = MD_NEW(&call->arena, const char *, call->file_count)};
    struct md_policy *policies;
    if (!load_policies(call, &scores, &policies))
        return false;
    scores.cells = MD_NEW(&call->arena, struct md_score, call->file_count * scores.policy_count);
    if (!scores.scenarios || !scores.cells)
        return md_fail_memory(&call->error);
    const char *svg = call->options[SVG];
    struct figure figure = {.width = FILE_WIDTH};
    struct buffer out = {0};
    if (!score_all(call, policies, &scores, svg ? &figure : NULL)) {
        buffer_free(&figure.body);
        return false;
    }
    if (svg) {
        figure_finish(&figure, "Simulated floors", &out);
        bool written = document_write(svg, &out, &call->error);
        if (!written || strcmp(svg, "-") == 0)
            return written;
    }
    (call->options[JSON] ? scores_write : scores_print)(&out, &scores);
    buffer_append(&out, "\n", 1);
    return document_write(NULL, &out, &call->error);
}

int command_simulate(int count, char **arguments)
{
    return invoke(count, arguments,
                  WORDS("policy=", "drive=", "latency=", "noise=", "json", "svg="), 1, SIZE_MAX,
                  simulate);
}
