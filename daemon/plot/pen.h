/* Draws one path in a chart, less what lies outside it and steps too short to be seen. */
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

/* A command of a path, and a point in px. */
void path_put(struct buffer *out, char command, struct md_vec2 place);
