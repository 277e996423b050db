/* Other tools' maps, as walls. A cell is free only if its map says so. */
#pragma once

#include "behavior/grid.h"
#include "doc/objects.h"

enum { MAX_MAP_CELLS = 1 << 26 };

/* A fleet's `map` member. The walls live in the document's arena. */
bool map_read(const struct field *map, size_t most_walls, struct md_objects *walls);

/* Both set the grid's size and cells, which live in the arena. */
bool moving_ai_read(const char *text, struct md_arena *arena, struct md_grid *grid,
                    struct md_error *error);

/* From a ROS map's parsed YAML and its image, which is followed by a NUL. It also sets the place.
 */
bool ros_map_read(const struct field *yaml, const char *image, size_t size, struct md_grid *grid);

/* Sets the size, and returns the cells; NULL if there are none, or too many. */
bool *grid_create(size_t columns, size_t rows, struct md_arena *arena, struct md_grid *grid,
                  struct md_error *error);

/* Sets the place of a grid from a cell's size, and an origin of [x, y] or [x, y, yaw]. */
bool grid_place(struct field cell, struct field origin, struct md_grid *grid);
