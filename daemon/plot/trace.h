/* What one robot did, decision by decision, in history or in a simulation. */
#pragma once

#include "behavior/names.h"
#include "plot/chart.h"

struct moment {
    double seconds; /* since the first; it never falls */
    struct md_vec2 position;
    double speed;                     /* m/s, commanded */
    double clearance, tracking_error; /* m, or NaN */
    md_behavior behavior;
    bool shielded, blocked;
    bool last_before_silence; /* the next came after this one's command had run out */
};

struct trace {
    size_t count;
    struct moment *moments;
};

const char *behavior_color(md_behavior behavior);

/* The behaviours that a plot shows, in their usual order. Starts zeroed. */
struct behavior_set {
    size_t count;
    md_behavior members[MD_WAREHOUSE_BEHAVIORS + MD_MOST_ORDERS];
};
void behavior_set_add(struct behavior_set *set, md_behavior behavior);

/* Behaviour, speed, clearance and tracking error over time. The safe distance may be NaN. */
void plot_timeline(struct figure *figure, struct trace trace, double safe_distance);
