#include "train/supervisor.h"

#include "behavior/observe.h"

const char *const md_layout_names[] = {"position", "client", "warehouse", NULL};

size_t md_layout_size(enum md_layout layout)
{
    return layout == MD_POSITION ? 2 : layout == MD_WAREHOUSE ? MD_WAREHOUSE_VALUES : 0;
}

void md_layout_observe(enum md_layout layout, struct md_situation *situation, size_t count,
                       float *values)
{
    if (layout == MD_WAREHOUSE) {
        md_observe(situation, values);
    } else if (layout == MD_POSITION) {
        values[0] = (float)situation->around.position.x;
        values[1] = (float)situation->around.position.y;
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = (float)situation->observation[i];
    }
}

double md_layout_interval(enum md_layout layout)
{
    return layout == MD_WAREHOUSE ? md_rule.interval : 0;
}

bool md_layout_is_overruled(enum md_layout layout, const struct md_robot *robot)
{
    return layout == MD_WAREHOUSE && robot->overruled > 0 && robot->behavior != MD_NO_ANSWER;
}

static md_behavior choose(struct md_situation *situation, void *context)
{
    const struct md_supervisor *supervisor = context;
    const struct md_net *net = &supervisor->net;
    size_t action;
    if (md_layout_is_overruled(supervisor->layout, situation->robot))
        return md_rule.choose(situation, NULL);
    md_layout_observe(supervisor->layout, situation, net->inputs, supervisor->workspace);
    if (!md_net_best(md_net_run(net, supervisor->workspace), net->outputs, &action))
        return MD_NO_ANSWER;
    return supervisor->behaviors[action];
}

struct md_policy md_supervisor_policy(struct md_supervisor *supervisor)
{
    return (struct md_policy){choose, supervisor, md_layout_interval(supervisor->layout)};
}

bool md_policy_load(const void *onnx, size_t size, struct md_arena *arena, struct md_policy *policy,
                    struct md_error *error)
{
    struct md_supervisor *supervisor = MD_NEW(arena, struct md_supervisor, 1);
    if (!supervisor)
        return md_fail_memory(error);
    if (!md_supervisor_load(onnx, size, (struct md_labels){0}, arena, supervisor, error))
        return false;
    *policy = md_supervisor_policy(supervisor);
    return md_supervisor_observes(supervisor) ||
           md_fail(error, MD_IMPOSSIBLE,
                   "the model's metadata must name its behaviors, and the observation warehouse or "
                   "position");
}
