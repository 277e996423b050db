#include "plot/chart.h"

#include "plot/pen.h"

#include <stdio.h>
#include <string.h>

enum { TITLE_HEIGHT = 26, NUMBERS_HEIGHT = 20, LABEL_HEIGHT = 16, RIGHT_MARGIN = 14 };
enum { LONGEST_NUMBER = 6 /* letters, at the left of the axes */ };

struct range range_padded(struct range range)
{
    double room = 0.06 * (range.high - range.low);
    return (struct range){range.low == 0 ? 0 : range.low - room,
                          range.high == 0 ? 0 : range.high + room};
}

struct range range_with_series(struct range range, struct series series)
{
    for (size_t i = 0; i < series.count; i++)
        range = range_with(range, series_at(series, i).y);
    return range;
}

static struct range widened(struct range range)
{
    double span = range.high - range.low;
    if (!isfinite(span) || span < 0)
        return (struct range){0, 1};
    double least = md_max(1e-12 * fabs(range.low), 1e-12);
    return span > least ? range : (struct range){range.low, range.low + md_max(1, least)};
}

/* Round values on an axis: `first`, and each `step` from there. */
struct ticks {
    double first, step;
    int count;
};

static struct ticks choose_ticks(struct range range, double most)
{
    double least = (range.high - range.low) / most;
    double decade = pow(10, floor(log10(least)));
    double step = decade * (least <= decade       ? 1
                            : least <= 2 * decade ? 2
                            : least <= 5 * decade ? 5
                                                  : 10);
    double first = ceil(range.low / step - 1e-6);
    return (struct ticks){first * step, step, (int)(floor(range.high / step + 1e-6) - first) + 1};
}

/* Of a number too long for its place, such as a UTM coordinate, the end is shown. */
static void label_tick(struct figure *figure, struct md_vec2 place, unsigned lettering,
                       double value, double step)
{
    double unit = step >= 1e6 ? 1e6 : step >= 1e4 ? 1e3 : 1;
    int decimals = (int)md_max(0, -floor(log10(step) + 1e-6));
    char text[64] = "0";
    if (fabs(value) >= step / 2 && decimals > 3 && fabs(value) < 0.01)
        snprintf(text, sizeof text, "%.*e", fabs(value) >= 10 * step, value);
    else if (fabs(value) >= step / 2)
        snprintf(text, sizeof text, "%.*f%s", decimals, value / unit,
                 unit == 1e6   ? "M"
                 : unit == 1e3 ? "k"
                               : "");
    size_t length = strlen(text);
    bool cut = lettering & FLUSH_RIGHT && length > LONGEST_NUMBER && fabs(value) >= 1;
    figure_text(figure, place.x, place.y, lettering, "%s%s", cut ? "…" : "",
                cut ? text + length - 5 : text);
}

static void draw_axes(const struct chart *chart)
{
    struct figure *figure = chart->figure;
    struct ticks x = choose_ticks(chart->x, md_max(chart->width / 64, 3.5));
    struct ticks y =
        chart->bare_y ? (struct ticks){0} : choose_ticks(chart->y, md_max(chart->height / 36, 5));
    buffer_printf(&figure->body, "<g transform=\"translate(%.1f %.1f)\" font-size=\"11\">\n",
                  chart->left, chart->top);
    for (int i = 0; i < x.count + y.count; i++) {
        bool upright = i < x.count;
        double value = upright ? x.first + i * x.step : y.first + (i - x.count) * y.step;
        struct md_vec2 place = chart_place(chart, (struct md_vec2){value, value});
        buffer_printf(&figure->body,
                      "<path stroke=\"" INK "\" opacity=\".08\" d=\"M%.1f %.1f%c%.1f\"/>",
                      upright ? place.x : 0, upright ? 0 : place.y, upright ? 'v' : 'h',
                      upright ? chart->height : chart->width);
        if (upright)
            label_tick(figure, (struct md_vec2){place.x, chart->height + 14}, CENTRED | MUTED,
                       value, x.step);
        else
            label_tick(figure, (struct md_vec2){-6, place.y + 4}, FLUSH_RIGHT | MUTED, value,
                       y.step);
    }
    if (chart->x_label)
        figure_text(figure, chart->width / 2, chart->height + NUMBERS_HEIGHT + 10, CENTRED | MUTED,
                    "%s", chart->x_label);
    buffer_printf(&figure->body,
                  "<rect width=\"%.1f\" height=\"%.1f\" fill=\"none\" stroke=\"" INK
                  "\" opacity=\".25\"/></g>\n",
                  chart->width, chart->height);
}

double chart_width(const struct figure *figure, size_t columns)
{
    return figure->width / (double)(columns ? columns : 1) - AXIS_WIDTH - RIGHT_MARGIN;
}

void chart_begin(struct chart *chart)
{
    struct figure *figure = chart->figure;
    chart->x = widened(chart->x);
    chart->y = widened(chart->y);
    chart->width = chart_width(figure, chart->columns);
    chart->left = AXIS_WIDTH + (double)chart->column * (chart->width + AXIS_WIDTH + RIGHT_MARGIN);
    chart->top = figure->height + (chart->title ? TITLE_HEIGHT : MARGIN);
    if (chart->title)
        figure_text(figure, chart->left, chart->top - 7, BOLD, "%s", chart->title);
    draw_axes(chart);
    buffer_printf(&figure->body,
                  "<svg class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                  "data-x=\"%.15g %.15g\" data-y=\"%.15g %.15g\">\n",
                  chart->name, chart->left, chart->top, chart->width, chart->height, chart->x.low,
                  chart->x.high, chart->y.low, chart->y.high);
}

void chart_end(struct chart *chart)
{
    buffer_printf(&chart->figure->body, "</svg>\n");
    if (chart->column + 1 >= chart->columns)
        chart->figure->height =
            chart->top + chart->height + NUMBERS_HEIGHT + (chart->x_label ? LABEL_HEIGHT : 0);
}

void chart_line(const struct chart *chart, struct series series, struct stroke stroke)
{
    struct graph graph = graph_begin(chart, stroke);
    for (size_t i = 0; i < series.count; i++)
        graph_add(&graph, series_at(series, i));
    graph_end(&graph);
}

/* In each px it reaches down to the lowest point. */
void chart_tint_above(const struct chart *chart, struct series series, const char *color)
{
    struct buffer *out = &chart->figure->body;
    double lowest = 0, next = 0;
    buffer_printf(out, "<path fill=\"%s\" fill-opacity=\".16\" d=\"M0 0", color);
    for (size_t i = 0; i < series.count; i++) {
        struct md_vec2 place = chart_place(chart, series_at(series, i));
        lowest = md_max(place.y, lowest);
        if (place.x < next && i + 1 < series.count)
            continue;
        path_put(out, 'L', (struct md_vec2){place.x, md_min(lowest, chart->height)});
        next = place.x + 1;
        lowest = 0;
    }
    buffer_printf(out, "V0z\"/>\n");
}

void chart_level(const struct chart *chart, double y, struct stroke stroke)
{
    struct pen pen = pen_begin(chart, stroke);
    pen_move(&pen, (struct md_vec2){chart->x.low, y});
    pen_line(&pen, (struct md_vec2){chart->x.high, y});
    pen_end(&pen);
}

void chart_dot(const struct chart *chart, struct md_vec2 value, double radius, const char *color)
{
    struct md_vec2 place = chart_place(chart, value);
    if (isfinite(place.x + place.y))
        buffer_printf(&chart->figure->body,
                      "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n", place.x,
                      place.y, radius, color);
}

struct marks marks_begin_tint(const struct chart *chart, const char *color)
{
    buffer_printf(&chart->figure->body, "<path fill=\"%s\" fill-opacity=\".16\" d=\"", color);
    return (struct marks){chart, {0, chart->height}, NO_RANGE};
}

struct marks marks_begin_lane(const struct chart *chart, size_t lane, const char *label,
                              const char *color)
{
    double top = (double)lane * LANE_HEIGHT;
    figure_text(chart->figure, 5, top + 14, PLAIN, "%s", label);
    buffer_printf(&chart->figure->body, "<path fill=\"%s\" d=\"", color);
    return (struct marks){chart, {top + 18, top + 27}, NO_RANGE};
}

static void close_mark(struct marks *marks)
{
    if (marks->open.low <= marks->open.high)
        buffer_printf(&marks->chart->figure->body, "M%.1f %.1fH%.1fV%.1fH%.1fz", marks->open.low,
                      marks->y.low, marks->open.high, marks->y.high, marks->open.low);
    marks->open = NO_RANGE;
}

void marks_add(struct marks *marks, double from, double to)
{
    double left = chart_place(marks->chart, (struct md_vec2){.x = from}).x;
    double right = chart_place(marks->chart, (struct md_vec2){.x = to}).x;
    left = md_min(left, marks->chart->width - 1);
    if (left > marks->open.high + 0.1)
        close_mark(marks);
    marks->open = range_with(range_with(marks->open, left), md_max(right, left + 1));
}

void marks_end(struct marks *marks)
{
    close_mark(marks);
    buffer_printf(&marks->chart->figure->body, "\"/>\n");
}
