#include "plot/plan.h"

#include <stdio.h>

enum { MOST_LANES = 12 };

const char *binding_color(const struct md_binding *binding)
{
    static const char *const colors[MD_LIMIT_KINDS] = {
        [MD_VELOCITY] = BLUE,         [MD_ACCELERATION] = ORANGE,
        [MD_TORQUE] = PURPLE,         [MD_JERK] = TEAL,
        [MD_TOOL_SPEED] = GREEN,      [MD_TOOL_ANGULAR_SPEED] = YELLOW,
        [MD_TOOL_ACCELERATION] = PINK};
    return binding->is_ruled_out ? RED : colors[binding->limit.kind];
}

static bool have_one_cause(const struct md_binding *a, const struct md_binding *b)
{
    return a->is_ruled_out || b->is_ruled_out
               ? a->is_ruled_out == b->is_ruled_out
               : a->limit.kind == b->limit.kind && a->limit.joint == b->limit.joint;
}

static void mark_stretch(struct marks *marks, const struct plan_story *story,
                         const struct md_binding *stretch)
{
    const double *time = story->answer.plan.profile.time;
    marks_add(marks, time[stretch->first], time[stretch->end]);
}

void mark_binding(struct marks marks, const struct plan_story *story,
                  const struct md_binding *cause)
{
    for (size_t i = 0; i < story->explanation.count; i++)
        if (have_one_cause(&story->explanation.stretches[i], cause))
            mark_stretch(&marks, story, &story->explanation.stretches[i]);
    marks_end(&marks);
}

static void mark_the_rest(struct marks marks, const struct plan_story *story)
{
    for (size_t i = 0; i < story->explanation.count; i++) {
        const struct md_binding *stretch = &story->explanation.stretches[i];
        size_t lane = 0;
        while (lane < MOST_LANES && !have_one_cause(stretch, &story->totals[lane].cause))
            lane++;
        if (lane == MOST_LANES)
            mark_stretch(&marks, story, stretch);
    }
    marks_end(&marks);
}

void plot_bindings(struct figure *figure, const struct plan_story *story)
{
    double duration = md_profile_duration(&story->answer.plan.profile);
    size_t lanes = story->total_count > MOST_LANES ? MOST_LANES + 1 : story->total_count;
    struct chart chart = {figure,
                          "bindings",
                          .x_label = "seconds",
                          .x = {0, duration},
                          .height = (double)lanes * LANE_HEIGHT + 4,
                          .bare_y = true};
    chart_begin(&chart);
    for (size_t lane = 0; lane < lanes && lane < MOST_LANES; lane++) {
        const struct md_binding *cause = &story->totals[lane].cause;
        const char *joint = binding_joint(cause, &story->answer.arm);
        char label[256];
        snprintf(label, sizeof label, "%.0f%%: %s%s%s",
                 100 * story->totals[lane].seconds / duration,
                 cause->is_ruled_out ? "ruled out by feedback" : binding_name(cause),
                 joint ? " of " : "", joint ? joint : "");
        mark_binding(marks_begin_lane(&chart, lane, label, binding_color(cause)), story, cause);
    }
    if (lanes > MOST_LANES)
        mark_the_rest(marks_begin_lane(&chart, MOST_LANES, "other limits", GREY), story);
    chart_end(&chart);
}

void plot_plan(struct figure *figure, const struct plan_story *story)
{
    const struct plan_answer *answer = &story->answer;
    figure_heading(figure, "Plan %s takes %.3f s%s", answer->id,
                   md_profile_duration(&answer->plan.profile),
                   answer->pace < 1 ? ", as a slow probe" : "");
    figure_heading(figure, "Which limit binds when");
    plot_bindings(figure, story);
    figure_heading(figure, "The phase plane");
    plot_phase_plane(figure, story);
    plot_joints(figure, story);
}
