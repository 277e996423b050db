/*
 * An SVG document whose parts are stacked from the top. Lengths are in px. It has no style sheet,
 * since the page's Content-Security-Policy admits none, and the page recolours it by `INK`.
 */
#pragma once

#include "util/buffer.h"

#define INK "currentColor"
#define BLUE "#3b7dd8"
#define ORANGE "#e8842c"
#define GREEN "#2f9e6e"
#define RED "#dc4450"
#define PURPLE "#9467d0"
#define TEAL "#1ba8b8"
#define PINK "#d963ad"
#define YELLOW "#c9a60e"
#define GREY "#8791a0"

enum { FILE_WIDTH = 1000, MARGIN = 8 };

/* Starts zeroed, but for the width. */
struct figure {
    double width, height;
    struct buffer body;
};

struct stroke {
    const char *color;
    double width;
    bool dashed, faint;
};

enum lettering { PLAIN = 0, CENTRED = 1, FLUSH_RIGHT = 2, BOLD = 4, MUTED = 8, HALOED = 16 };

/* Any bytes, as character data or within an attribute's double quotes. */
void figure_escape(struct figure *figure, const char *text);

/* `y` is the baseline, and `lettering` a sum of its flags. */
void figure_text(struct figure *figure, double x, double y, unsigned lettering, const char *format,
                 ...) __attribute__((format(printf, 5, 6)));

/* The attributes of an outline, each after a space. */
void figure_stroke(struct figure *figure, struct stroke stroke);

void figure_heading(struct figure *figure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* One entry of a legend. */
struct key {
    const char *label;
    enum { KEY_LINE, KEY_PATCH, KEY_DOT, KEY_RING } shape;
    struct stroke stroke;
};

/* Keys flow in rows below what is drawn so far. `*x` starts at 0, and is where the next one goes.
 */
void figure_key(struct figure *figure, double *x, struct key key);

/* Appends the document to `out`, and frees the figure. `title` is for a screen reader. */
void figure_finish(struct figure *figure, const char *title, struct buffer *out);
