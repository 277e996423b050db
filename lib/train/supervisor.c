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

md_behavior md_layout_overrule(enum md_layout layout, struct md_situation *situation,
                               md_behavior chosen)
{
    return layout == MD_WAREHOUSE && situation->robot->overruled > 0
               ? md_rule.choose(situation, NULL)
               : chosen;
}

static md_behavior choose(struct md_situation *situation, void *context)
{
    const struct md_supervisor *supervisor = context;
    const struct md_net *net = &supervisor->net;
    size_t action;
    md_layout_observe(supervisor->layout, situation, net->inputs, supervisor->workspace);
    if (!md_net_best(md_net_run(net, supervisor->workspace), net->outputs, &action))
        return MD_NO_ANSWER;
    return md_layout_overrule(supervisor->layout, situation, supervisor->behaviors[action]);
}

struct md_policy md_supervisor_policy(struct md_supervisor *supervisor)
{
    return (struct md_policy){choose, supervisor, md_layout_interval(supervisor->layout)};
}
