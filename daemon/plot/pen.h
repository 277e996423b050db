/* Paths in a chart, less what lies outside it and what is too small to be seen. */
#pragma once

#include "plot/chart.h"

struct pen {
    const struct chart *chart;
    struct md_vec2 at, written; /* px; the second is where the path's text has got to */
};

struct pen pen_begin(const struct chart *chart, struct stroke stroke);

/* These take the chart's values. One that is not finite lifts the pen. */
void pen_move(struct pen *pen, struct md_vec2 value);
void pen_line(struct pen *pen, struct md_vec2 value);

void pen_end(struct pen *pen);

/* A line whose x never falls. Of each half px it draws the first, last and extreme points. */
struct graph {
    struct pen pen;
    struct md_vec2 first, lowest, highest, last; /* of the open half px; NaN before any */
    bool broken;                                 /* since the last */
};

struct graph graph_begin(const struct chart *chart, struct stroke stroke);

/* A y that is NaN leaves a gap, and one that is infinite leads out of the chart. */
void graph_add(struct graph *graph, struct md_vec2 value);
void graph_end(struct graph *graph);

/* A command of a path, and a point in px. */
void path_put(struct buffer *out, char command, struct md_vec2 place);
