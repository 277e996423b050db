#include "page/plots.h"
#include "page/routes.h"
#include "plot/plan.h"
#include "store/stories.h"

struct next page_plan_plot(struct call *call)
{
    static const char *const names[] = {"all", "bindings", "phase_plane", "joints", NULL};
    static const struct {
        void (*plot)(struct figure *figure, const struct plan_story *story);
        const char *title;
    } parts[] = {{plot_plan, "The plan against its limits"},
                 {plot_bindings, "Which limit binds when"},
                 {plot_phase_plane, "The phase plane"},
                 {plot_joints, "Each joint against its limits"}};
    struct plan_story *story = call_new_state(call, sizeof *story);
    struct figure figure;
    struct field query;
    int64_t revision = 0;
    int part = 0;
    if (!story || !read_figure(call, &figure) || !call_parse_query(call, &query) ||
        !read_whole(member(&query, "revision"), 1, INT32_MAX, &revision) ||
        !read_choice(member(&query, "part"), names, &part) ||
        !stories_load(call->db, call->arms, call->names[0], revision, &call->arena, story,
                      &call->error))
        return refuse();
    parts[part].plot(&figure, story);
    return reply_with_figure(call, &figure, parts[part].title);
}
