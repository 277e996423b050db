#include "plot/trace.h"

#include "plot/pen.h"

#include <string.h>

const char *behavior_color(md_behavior behavior)
{
    static const char *const colors[MD_WAREHOUSE_BEHAVIORS] = {
        [MD_TRACK] = BLUE,        [MD_AVOID_TRACK] = ORANGE, [MD_CIRCLE_LEFT] = PURPLE,
        [MD_CIRCLE_RIGHT] = PINK, [MD_PASS_LEFT] = TEAL,     [MD_PASS_RIGHT] = GREEN,
        [MD_SLOW] = YELLOW,       [MD_STOP] = GREY};
    /* A composite goes by its first task. */
    static const char *const task_colors[MD_BASIC_END] = {[MD_MOVE] = BLUE,
                                                          [MD_AVOID] = ORANGE,
                                                          [MD_DODGE] = PINK,
                                                          [MD_GATHER] = TEAL,
                                                          [MD_FORMATION] = GREEN};
    return behavior < MD_WAREHOUSE_BEHAVIORS ? colors[behavior]
                                             : task_colors[md_task_at(behavior, 0)];
}

void behavior_set_add(struct behavior_set *set, md_behavior behavior)
{
    size_t at = 0;
    while (at < set->count && set->members[at] < behavior)
        at++;
    if (set->count == MD_COUNT(set->members) || (at < set->count && set->members[at] == behavior))
        return;
    memmove(&set->members[at + 1], &set->members[at], (set->count++ - at) * sizeof behavior);
    set->members[at] = behavior;
}

typedef bool moment_test(const struct moment *moment, md_behavior behavior);

static bool has_behavior(const struct moment *moment, md_behavior behavior)
{
    return moment->behavior == behavior;
}

static bool is_shielded(const struct moment *moment, md_behavior unused __attribute__((unused)))
{
    return moment->shielded;
}

static bool is_blocked(const struct moment *moment, md_behavior unused __attribute__((unused)))
{
    return moment->blocked;
}

/* Each moment lasts until the next, unless a silence comes between. */
static void mark(struct marks marks, struct trace trace, moment_test *test, md_behavior behavior)
{
    for (size_t i = 0; i < trace.count; i++) {
        const struct moment *moment = &trace.moments[i];
        bool lasts = i + 1 < trace.count && !moment->last_before_silence;
        if (test(moment, behavior))
            marks_add(&marks, moment->seconds, moment[lasts].seconds);
    }
    marks_end(&marks);
}

static void tint_stops(const struct chart *chart, struct trace trace)
{
    mark(marks_begin_tint(chart, RED), trace, is_blocked, 0);
    struct marks silences = marks_begin_tint(chart, GREY);
    for (size_t i = 0; i + 1 < trace.count; i++)
        if (trace.moments[i].last_before_silence)
            marks_add(&silences, trace.moments[i].seconds, trace.moments[i + 1].seconds);
    marks_end(&silences);
}

static void draw_behaviors(struct chart chart, struct trace trace)
{
    struct behavior_set used = {0};
    for (size_t i = 0; i < trace.count; i++)
        behavior_set_add(&used, trace.moments[i].behavior);
    chart.name = "behavior";
    chart.title = "Behaviour";
    chart.height = (double)(used.count + 1) * LANE_HEIGHT + 4;
    chart.bare_y = true;
    chart_begin(&chart);
    tint_stops(&chart, trace);
    for (size_t lane = 0; lane < used.count; lane++) {
        md_behavior behavior = used.members[lane];
        struct md_name name = md_behavior_name(behavior);
        mark(marks_begin_lane(&chart, lane, name.text, behavior_color(behavior)), trace,
             has_behavior, behavior);
    }
    mark(marks_begin_lane(&chart, used.count, "the shield acted", INK), trace, is_shielded, 0);
    chart_end(&chart);
}

static void draw_between_silences(const struct chart *chart, struct trace trace,
                                  struct series series)
{
    struct graph graph = graph_begin(chart, (struct stroke){BLUE, .width = 1.6});
    for (size_t i = 0; i < trace.count; i++) {
        graph_add(&graph, series_at(series, i));
        if (trace.moments[i].last_before_silence)
            graph_add(&graph, (struct md_vec2){NAN, NAN});
    }
    graph_end(&graph);
}

void plot_timeline(struct figure *figure, struct trace trace, double safe_distance)
{
    static const struct stroke limit = {RED, 1.2, .dashed = true};
    const struct moment *moments = trace.moments;
    const struct {
        const char *name, *title;
        struct series series;
        double level;
    } charts[] = {
        {"speed", "Commanded speed, m/s", SERIES_OF(moments, trace.count, seconds, speed), NAN},
        {"clearance", "Clearance, m", SERIES_OF(moments, trace.count, seconds, clearance),
         safe_distance},
        {"tracking", "Tracking error, m", SERIES_OF(moments, trace.count, seconds, tracking_error),
         NAN}};
    struct chart chart = {figure, .x = {0, trace.count ? moments[trace.count - 1].seconds : 0},
                          .height = 76};
    draw_behaviors(chart, trace);
    for (size_t i = 0; i < MD_COUNT(charts); i++) {
        chart.name = charts[i].name;
        chart.title = charts[i].title;
        chart.x_label = i + 1 == MD_COUNT(charts) ? "seconds" : NULL;
        chart.y = range_padded(range_with_series(
            range_with((struct range){0, 0.1}, charts[i].level), charts[i].series));
        chart_begin(&chart);
        tint_stops(&chart, trace);
        chart_level(&chart, charts[i].level, limit);
        draw_between_silences(&chart, trace, charts[i].series);
        chart_end(&chart);
    }
    double x = 0;
    figure_key(figure, &x, (struct key){"safe distance", KEY_LINE, limit});
    figure_key(figure, &x, (struct key){"blocked", KEY_PATCH, {RED, .faint = true}});
    figure_key(figure, &x, (struct key){"sent no state", KEY_PATCH, {GREY, .faint = true}});
}
