/* Occupancy grids, as maps come, and the walls that outline them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "behavior/object.h"

struct md_grid {
    size_t columns, rows;
    const bool *free;      /* [rows][columns]; row 0 is the top, as in an image */
    double cell;           /* m */
    struct md_vec2 origin; /* of the bottom left corner */
    double yaw;            /* rad, about the origin */
};

/* The point that is so many cells to the right of the grid's top left corner, and down from it. It
 * is rounded to a micrometre, so that it is short as text. */
struct md_vec2 md_grid_point(const struct md_grid *grid, double column, double row);

/*
 * Walls between the free cells and all else, the outside too. Steps finer than 8 cm are smoothed,
 * always on the free side. They live in `arena`. More than `most` are MD_TOO_LARGE.
 */
bool md_grid_walls(const struct md_grid *grid, size_t most, struct md_arena *arena,
                   struct md_objects *walls, struct md_error *error);
