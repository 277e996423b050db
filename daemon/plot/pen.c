#include "plot/pen.h"

#include "util/number.h"

static const double least_step = 0.3, overhang = 8; /* px */

void path_put(struct buffer *out, char command, struct md_vec2 place)
{
    char text[2 * NUMBER_BYTES + 2] = {command};
    char *end = format_fixed(text + 1, round(10 * place.x) / 10);
    *end++ = ' ';
    end = format_fixed(end, round(10 * place.y) / 10);
    buffer_append(out, text, (size_t)(end - text));
}

struct pen pen_begin(const struct chart *chart, struct stroke stroke)
{
    buffer_printf(&chart->figure->body, "<path");
    figure_stroke(chart->figure, stroke);
    buffer_printf(&chart->figure->body, "%s d=\"",
                  stroke.dashed ? "" : " stroke-linecap=\"round\"");
    return (struct pen){chart, {NAN, NAN}, {NAN, NAN}};
}

void pen_move(struct pen *pen, struct md_vec2 value)
{
    pen->at = chart_place(pen->chart, value);
}

/* Narrows `part`, the shares of a step, to where the step lies from 0 to `size` on one axis. */
static struct range cut(struct range part, double start, double step, double size)
{
    if (step == 0)
        return start >= -overhang && start <= size + overhang ? part : NO_RANGE;
    double enters = (-overhang - start) / step, leaves = (size + overhang - start) / step;
    return (struct range){md_max(part.low, md_min(enters, leaves)),
                          md_min(part.high, md_max(enters, leaves))};
}

void pen_line(struct pen *pen, struct md_vec2 value)
{
    struct md_vec2 start = pen->at;
    pen_move(pen, value);
    struct md_vec2 step = md_sub2(pen->at, start);
    struct range part = cut(cut((struct range){0, 1}, start.x, step.x, pen->chart->width), start.y,
                            step.y, pen->chart->height);
    if (!isfinite(step.x + step.y) || part.low > part.high)
        return;
    struct md_vec2 from = md_step2(start, step, part.low), to = md_step2(start, step, part.high);
    struct buffer *out = &pen->chart->figure->body;
    bool joined = md_distance2(from, pen->written) <= least_step;
    if (!joined)
        path_put(out, 'M', from);
    if (!joined || md_distance2(to, pen->written) > least_step)
        path_put(out, 'L', pen->written = to);
}

void pen_end(struct pen *pen)
{
    buffer_printf(&pen->chart->figure->body, "\"/>\n");
}

struct graph graph_begin(const struct chart *chart, struct stroke stroke)
{
    const struct md_vec2 none = {NAN, NAN};
    return (struct graph){pen_begin(chart, stroke), none, none, none, none, false};
}

static void draw_column(struct graph *graph)
{
    bool rises = graph->lowest.x < graph->highest.x;
    const struct md_vec2 points[] = {graph->first, rises ? graph->lowest : graph->highest,
                                     rises ? graph->highest : graph->lowest, graph->last};
    for (size_t i = 0; i < MD_COUNT(points); i++)
        if (!i || md_distance2(points[i], points[i - 1]) > 0)
            pen_line(&graph->pen, points[i]);
}

void graph_add(struct graph *graph, struct md_vec2 value)
{
    const struct chart *chart = graph->pen.chart;
    if (isnan(value.y)) {
        graph->broken = true;
        return;
    }
    if (isinf(value.y))
        value.y = chart->y.low + copysign(1e3 * (chart->y.high - chart->y.low), value.y);
    if (!(value.x - graph->first.x < 0.5 * (chart->x.high - chart->x.low) / chart->width)) {
        draw_column(graph);
        if (graph->broken)
            pen_move(&graph->pen, (struct md_vec2){NAN, NAN});
        graph->first = graph->lowest = graph->highest = value;
    }
    graph->lowest = value.y < graph->lowest.y ? value : graph->lowest;
    graph->highest = value.y > graph->highest.y ? value : graph->highest;
    graph->last = value;
    graph->broken = false;
}

void graph_end(struct graph *graph)
{
    draw_column(graph);
    pen_end(&graph->pen);
}
