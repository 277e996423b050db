/* What a network's inputs and outputs mean, from its file or from whoever brings it. */
#include "train/supervisor.h"

#include "net/onnx.h"

#include <string.h>

/* Reads one name, up to a comma, and moves past both. */
static bool read_behavior(const char **text, md_behavior *behavior, struct md_error *error)
{
    const char *name = *text + strspn(*text, " ");
    size_t length = strcspn(name, ", ");
    const char *rest = name + length + strspn(name + length, " ");
    *text = rest + (*rest == ',');
    if (md_behavior_find(name, length, behavior) && (*rest == ',' || !*rest))
        return true;
    return md_fail(
        error, MD_IMPOSSIBLE,
        "behaviors has \"%.*s\"; list a behaviour such as track, pass_left or avoid>move for each "
        "output, with commas between",
        (int)md_min((double)strcspn(name, ","), 40), name);
}

static bool read_behaviors(struct md_supervisor *supervisor, const char *text,
                           struct md_arena *arena, struct md_error *error)
{
    size_t count = 1;
    for (const char *c = text; *c; c++)
        count += *c == ',';
    if (count != supervisor->net.outputs)
        return md_fail(error, MD_IMPOSSIBLE, "behaviors lists %zu, but the model has %zu outputs",
                       count, supervisor->net.outputs);
    md_behavior *behaviors = MD_NEW(arena, md_behavior, count);
    supervisor->behaviors = behaviors;
    supervisor->labels.behaviors = md_arena_text(arena, text);
    if (!behaviors || !supervisor->labels.behaviors)
        return md_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!read_behavior(&text, &behaviors[i], error))
            return false;
    return true;
}

static bool read_observation(struct md_supervisor *supervisor, const char *text,
                             struct md_error *error)
{
    enum md_layout layout = MD_POSITION;
    while (md_layout_names[layout] && strcmp(text, md_layout_names[layout]) != 0)
        layout++;
    if (!md_layout_names[layout])
        return md_fail(error, MD_IMPOSSIBLE,
                       "observation is \"%.40s\"; use warehouse, position or client", text);
    if (layout != MD_CLIENT && supervisor->net.inputs != md_layout_size(layout))
        return md_fail(error, MD_IMPOSSIBLE,
                       "observation \"%s\" has %zu values, but the model takes %zu; use client",
                       text, md_layout_size(layout), supervisor->net.inputs);
    supervisor->layout = layout;
    supervisor->labels.observation = md_layout_names[layout];
    return true;
}

static bool read_labels(struct md_supervisor *supervisor, const struct md_model *file,
                        struct md_labels given, struct md_arena *arena, struct md_error *error)
{
    const char *behaviors =
        given.behaviors ? given.behaviors : md_model_property(file, "behaviors");
    const char *observation =
        given.observation ? given.observation : md_model_property(file, "observation");
    if (!behaviors && !observation)
        return true;
    if (!behaviors || !observation)
        return md_fail(
            error, MD_IMPOSSIBLE,
            "%s is missing; give behaviors and observation together, as parameters of the "
            "upload or as ONNX metadata",
            behaviors ? "observation" : "behaviors");
    return read_behaviors(supervisor, behaviors, arena, error) &&
           read_observation(supervisor, observation, error);
}

bool md_supervisor_load(const void *onnx, size_t size, struct md_labels given,
                        struct md_arena *arena, struct md_supervisor *supervisor,
                        struct md_error *error)
{
    struct md_model file;
    if (!md_onnx_load(onnx, size, arena, &file, error))
        return false;
    *supervisor = (struct md_supervisor){
        .net = file.net, .workspace = MD_NEW(arena, float, file.net.workspace_floats)};
    return supervisor->workspace ? read_labels(supervisor, &file, given, arena, error)
                                 : md_fail_memory(error);
}
