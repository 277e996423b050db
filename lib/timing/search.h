/* The state of one plan's rounds. Only plan.c, which runs them, and refine.c include this. */
#pragma once

#include "timing/plane.h"
#include "timing/verify.h"

/* Time lost to the grid, as a share of the duration: what a split aims at, and what will do. */
struct losses {
    double aimed, accepted;
};

struct search {
    const struct md_problem *problem;
    struct md_profile grid;
    double *parts; /* [grid.stages]: how the next round should split each stage; 0 leaves it */
    bool guessed;  /* grid.x holds a former solution */
    size_t most_stages;
    struct losses losses;
    bool stretching; /* the fastest motion has been verified, and a slower one is asked for */
    int speed_ups, redos, repairs, retries, end_rounds, gradings;
    double last_loss, last_duration; /* before the last speed-up */
    struct md_usage usage;
    struct md_error *error;
};

/* Sets what the grids from here on may lose. */
void md_search_aim(struct search *search, bool smooth);

/* The share of its x that an end lacks. */
double md_search_shortfall(const struct search *search, int which);

/*
 * Of a solved grid, whose plane was built on `guess`. If true, it has set `parts`. `losses` has
 * three places for each stage, and on a smooth grid begins with the solver's losses.
 */
bool md_search_needs_round(struct search *search, const struct md_plane *plane, const double *guess,
                           double *losses);
