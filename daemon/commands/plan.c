/* The options become members of the API's own documents, so both are read by the same code. */
#include "commands/plan.h"

#include "commands/documents.h"
#include "doc/plan_answer.h"
#include "doc/q_table.h"
#include "plot/plan.h"
#include "util/log.h"
#include "json/yaml.h"

#include <stdlib.h>
#include <unistd.h>

const char plan_usage[] =
    "usage: motiond plan [REQUEST] [OPTION]...\n"
    "\n"
    "Times a path, with no daemon. REQUEST is a file with the body of POST /v1/plans, in JSON or\n"
    "YAML, and the options override it. A FILE may be - for standard input or output.\n"
    "\n"
    "  --arm FILE        a URDF, or an arm's document\n"
    "  --dynamics KIND   learn (a slow probe; the default), exact or none\n"
    "  --joints A,B,...  the joints that move, in order\n"
    "  --limits FILE     MoveIt's joint_limits.yaml, or a limits object\n"
    "  --path FILE       CSV waypoints, a ROS JointTrajectory, or a path object\n"
    "  --tolerance RAD   how far the motion may stray from the polyline (default 0.002)\n"
    "  --fit KIND        polyline (the default) or spline\n"
    "  --solver NAME     reach (the default) or sarsa\n"
    "  --q-table FILE    sarsa's table: read if it exists, and then written\n"
    "  --period SECONDS  between samples (default 0.001)\n"
    "  --format NAME     json (the default), csv, ros2 or float64\n"
    "  --torque          add the predicted torques\n"
    "  --tool            add the tool's position\n"
    "  --pulses N,...    add encoder counts, at N per radian or metre: one, or one per joint\n"
    "  --output FILE     where to write (default: standard output)\n"
    "  --svg FILE        plot what binds, the phase plane, and each joint against its limits\n";

enum {
    ARM,
    DYNAMICS,
    JOINTS,
    LIMITS,
    PATH,
    TOLERANCE,
    FIT,
    Q_TABLE,
    OUTPUT,
    SVG,
    SOLVER,
    PERIOD,
    FORMAT,
    TORQUE,
    TOOL,
    PULSES,
    OPTION_COUNT
};

static const char *const option_names[OPTION_COUNT + 1] = {
    "arm=",    "dynamics=", "joints=", "limits=", "path=",   "tolerance=", "fit=", "q-table=",
    "output=", "svg=",      "solver=", "period=", "format=", "torque",     "tool", "pulses="};

struct command {
    const char *options[OPTION_COUNT], *request_file;
    struct md_arena arena;
    struct md_error error;
    struct field request, arm; /* the second has no value if there is no arm */
};

static bool set(struct command *c, json_t *object, const char *key, json_t *value)
{
    return json_set(object, key, value, &c->arena, &c->error);
}

static bool set_option(struct command *c, json_t *object, int option)
{
    char key[32];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(option_names[option], "="),
             option_names[option]);
    return !c->options[option] ||
           set(c, object, key, json_from_word(c->options[option], false, &c->arena));
}

static json_t *new_object(struct command *c)
{
    return json_empty_root(&c->arena, &c->error).value;
}

/*
 * The file's text, as a JSON string. Bytes that are not UTF-8 do no harm in a comment or a title.
 */
static json_t *read_file_text(struct command *c, const char *path)
{
    const char *text;
    if (!file_read(path, &c->arena, &text, &c->error))
        return NULL;
    json_begin_values(&c->arena, strlen(text));
    json_t *string = json_string_nocheck(text);
    return json_end_values(&c->error) ? string : NULL;
}

static bool parse_file(struct command *c, const char *path, const json_t *text, struct field *root)
{
    return text && (json_or_yaml_parse(json_string_value(text), &c->arena, &c->error, root) ||
                    md_fail_in(&c->error, "%s", path));
}

static bool gather_arm(struct command *c)
{
    const char *path = c->options[ARM];
    c->arm = (struct field){.arena = &c->arena, .error = &c->error};
    if (!path)
        return !c->options[DYNAMICS] || md_fail(&c->error, MD_MALFORMED, "--dynamics needs --arm");
    json_t *text = read_file_text(c, path);
    if (text && *skip_preamble(json_string_value(text)) == '<')
        return set(c, c->arm.value = new_object(c), "urdf", text) &&
               set_option(c, c->arm.value, DYNAMICS);
    return parse_file(c, path, text, &c->arm) && set_option(c, c->arm.value, DYNAMICS);
}

/* With an arm, these are the arm's, since a URDF may have no limits of its own. */
static bool gather_joints(struct command *c)
{
    json_t *owner = c->arm.value ? c->arm.value : c->request.value;
    struct field limits;
    if (c->options[JOINTS] &&
        !set(c, owner, "joint_names", json_from_word(c->options[JOINTS], true, &c->arena)))
        return false;
    return !c->options[LIMITS] ||
           (parse_file(c, c->options[LIMITS], read_file_text(c, c->options[LIMITS]), &limits) &&
            set(c, owner, "limits", limits.value));
}

static bool gather_path(struct command *c)
{
    struct field path = member(&c->request, "path");
    json_t *text = c->options[PATH]             ? read_file_text(c, c->options[PATH])
                   : json_is_string(path.value) ? path.value
                                                : NULL;
    if (c->options[PATH] && !text)
        return false;
    if (text && (strstr(json_string_value(text), "\"waypoints\"") ||
                 strstr(json_string_value(text), "waypoints:"))) {
        if (!parse_file(c, "path", text, &path))
            return false;
    } else if (text && !set(c, path.value = new_object(c), "text", text)) {
        return false;
    }
    if (!path.value)
        return md_fail(&c->error, MD_MALFORMED,
                       "give --path, or a REQUEST with a path; see motiond plan --help");
    return set_option(c, path.value, TOLERANCE) && set_option(c, path.value, FIT) &&
           set(c, c->request.value, "path", path.value);
}

static bool gather(struct command *c)
{
    c->request = json_empty_root(&c->arena, &c->error);
    bool gathered =
        (!c->request_file ||
         parse_file(c, c->request_file, read_file_text(c, c->request_file), &c->request)) &&
        gather_arm(c) && gather_joints(c) && gather_path(c);
    for (int option = SOLVER; gathered && option < OPTION_COUNT; option++)
        gathered = set_option(c, c->request.value, option);
    return gathered;
}

static bool learn(struct command *c, const struct plan_request *request, struct plan_answer *answer,
                  struct md_learning *learning)
{
    const char *path = c->options[Q_TABLE];
    struct field root;
    struct md_q_table prior;
    *learning = (struct md_learning){.settings = request->sarsa,
                                     .prior = path && access(path, F_OK) == 0 ? &prior : NULL};
    bool learned =
        (!learning->prior ||
         (parse_file(c, path, read_file_text(c, path), &root) &&
          (q_table_read(&root, request->id, &prior) || md_fail_in(&c->error, "%s", path)))) &&
        plan_answer_learn(answer, learning, &c->arena, &c->error);
    learning->prior = NULL;
    if (!learned || !path || !learning->episodes)
        return learned;
    struct buffer out = {0};
    q_table_write(&out, request->id, &learning->table);
    bool written = file_write(path, &out, &c->error);
    buffer_free(&out);
    return written;
}

static bool plot(struct command *c, const struct plan_answer *answer)
{
    struct plan_story story = {.answer = *answer};
    struct figure figure = {.width = FILE_WIDTH};
    struct buffer out = {0};
    if (!plan_story_explain(&story, &c->arena, &c->error))
        return false;
    plot_plan(&figure, &story);
    figure_finish(&figure, "The plan against its limits", &out);
    return document_write(c->options[SVG], &out, &c->error);
}

static bool plan(struct command *c)
{
    struct arm_doc arm_doc, *arm = c->arm.value ? &arm_doc : NULL;
    struct plan_request request;
    struct plan_answer answer;
    struct md_learning learning;
    if ((arm && !arm_read(&c->arm, NULL, &c->arena, arm)) ||
        !plan_request_begin(&c->request, &request))
        return false;
    if (request.loaded.name && !arm)
        return md_fail(&c->error, MD_UNKNOWN,
                       "the request names the arm %s; give its file with --arm",
                       request.loaded.name);
    if (c->options[Q_TABLE] && request.solver != SOLVER_SARSA)
        return md_fail(&c->error, MD_MALFORMED, "--q-table needs --solver sarsa");
    if (!plan_request_finish(&c->request, arm, &request) ||
        !plan_answer_make(&request, &(struct lessons){0}, &c->arena, &answer, &c->error) ||
        (request.solver == SOLVER_SARSA && !learn(c, &request, &answer, &learning)))
        return false;
    if (answer.pace < 1)
        log_line("%s", plan_answer_note(&answer));
    if (c->options[SVG] && !plot(c, &answer))
        return false;
    if (c->options[SVG] && strcmp(c->options[SVG], "-") == 0 && !c->options[OUTPUT])
        return true; /* the plot has had standard output */
    struct buffer out = {0};
    bool written = plan_answer_write(&out, &answer, &request.output, &c->error);
    if (request.output.format == FORMAT_JSON || request.output.format == FORMAT_ROS2)
        buffer_append(&out, "\n", 1);
    written = written && file_write(c->options[OUTPUT] ? c->options[OUTPUT] : "-", &out, &c->error);
    buffer_free(&out);
    return written;
}

int command_plan(int count, char **arguments)
{
    struct command command = {0};
    json_setup();
    bool understood = options_read(count, arguments, option_names, command.options,
                                   &command.request_file, &command.error);
    bool planned = understood && gather(&command) && plan(&command);
    if (!planned)
        log_line("%s", command.error.detail);
    md_arena_free(&command.arena);
    return planned ? EXIT_SUCCESS : understood ? EXIT_FAILURE : EXIT_USAGE;
}
