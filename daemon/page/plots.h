/* What the calls that answer with a plot share. */
#pragma once

#include "http/call.h"
#include "plot/floor.h"

#define SVG_TYPE "image/svg+xml"
#define FLOOR_KEYS "width", "height", "view", "map"

/* They let a browser run the page's own scripts and nothing else, and parse no text as HTML. */
extern const char *const page_headers[];

/* An empty figure of the query's `width`. */
bool read_figure(struct call *call, struct figure *figure);

struct floor_request {
    struct figure figure;
    struct view view;
    bool map; /* false leaves out what never moves, for a caller that has it */
};

bool read_floor_request(struct call *call, struct floor_request *request);

/* Adds the fleet's walls and obstacles, which live in the call's arena. A deleted one has none. */
bool load_map(struct call *call, const char *fleet, struct scene *scene);

struct next reply_with_figure(struct call *call, struct figure *figure, const char *title);
