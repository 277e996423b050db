/* A pair of axes in a figure. What is drawn between chart_begin and chart_end is cut to them. */
#pragma once

#include "base/vec2.h"
#include "plot/figure.h"

struct range {
    double low, high;
};
#define NO_RANGE ((struct range){INFINITY, -INFINITY})

/* A value that is not finite is left out. */
static inline struct range range_with(struct range range, double value)
{
    return isfinite(value) ? (struct range){md_min(range.low, value), md_max(range.high, value)}
                           : range;
}

/* With a little room at each end that is not zero. */
struct range range_padded(struct range range);

enum { AXIS_WIDTH = 52 /* px, for the numbers at the left */ };

struct chart {
    struct figure *figure;
    const char *name;            /* its class in the SVG */
    const char *title, *x_label; /* each may be NULL */
    struct range x, y;           /* one that is empty, or a point, is widened */
    double height;               /* px, within the axes */
    size_t column, columns;      /* of a row of charts; 0 and 0 for one alone */
    bool bare_y;                 /* it has no numbers at the left */
    double left, top, width;     /* px, from chart_begin */
};

/* px within the axes of one of that many charts in a row. */
double chart_width(const struct figure *figure, size_t columns);

/* The element says in `data-x`, `data-y` and its own box how its px map to values. */
void chart_begin(struct chart *chart);

/* The last chart of a row moves the figure on. */
void chart_end(struct chart *chart);

/* px from the top left corner of the axes. */
static inline struct md_vec2 chart_place(const struct chart *chart, struct md_vec2 value)
{
    return (struct md_vec2){
        chart->width * (value.x - chart->x.low) / (chart->x.high - chart->x.low),
        chart->height * (chart->y.high - value.y) / (chart->y.high - chart->y.low)};
}

/* Points in order of x. A y that is NaN leaves a gap. Strides are in bytes. */
struct series {
    size_t count;
    const double *x, *y;
    size_t x_stride, y_stride;
};
#define SERIES_OF(array, count, x, y)                                                              \
    ((struct series){count, &(array)->x, &(array)->y, sizeof *(array), sizeof *(array)})

static inline struct md_vec2 series_at(struct series series, size_t index)
{
    return (struct md_vec2){series.x[index * (series.x_stride / sizeof(double))],
                            series.y[index * (series.y_stride / sizeof(double))]};
}

struct range range_with_series(struct range range, struct series series);

/* However long the series, this writes a few points for each px, and keeps every extreme. */
void chart_line(const struct chart *chart, struct series series, struct stroke stroke);

/* Tints from the series up to the top of the chart. */
void chart_tint_above(const struct chart *chart, struct series series, const char *color);

void chart_level(const struct chart *chart, double y, struct stroke stroke);
void chart_dot(const struct chart *chart, struct md_vec2 value, double radius, const char *color);

/*
 * Marks stretches of x, given in order: as a tint over the whole chart, or as the bars of one
 * labelled lane. A stretch is never too short to be seen.
 */
struct marks {
    const struct chart *chart;
    struct range y, open; /* px */
};
enum { LANE_HEIGHT = 30 };

struct marks marks_begin_tint(const struct chart *chart, const char *color);
struct marks marks_begin_lane(const struct chart *chart, size_t lane, const char *label,
                              const char *color);
void marks_add(struct marks *marks, double from, double to);
void marks_end(struct marks *marks);
