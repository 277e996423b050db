/* Each outline is walked with the free cells on its right hand, in the image's own frame. */
#include "behavior/grid.h"

#include <stdint.h>
#include <stdlib.h>

static const double smoothing = 0.08; /* m */

enum { MOST_SKIPPED = 64 }; /* corners that one wall passes over, which bounds the work */

struct corner {
    long x, y;
};

static const struct corner steps[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

struct tracer {
    const struct md_grid *grid;
    uint8_t *walked; /* for each cell: the edge along its top is on an outline that is done */
    size_t pending;
    struct corner corners[MOST_SKIPPED]; /* not yet under a wall, but for the first */
    size_t count, most;
    struct md_object *walls;
    struct md_arena *arena;
    struct md_error *error;
};

struct md_vec2 md_grid_point(const struct md_grid *grid, double column, double row)
{
    struct md_vec2 local = {column * grid->cell, ((double)grid->rows - row) * grid->cell};
    struct md_vec2 point = md_add2(grid->origin, md_turn2(local, md_direction2(grid->yaw)));
    return (struct md_vec2){round(point.x * 1e6) / 1e6 + 0.0, round(point.y * 1e6) / 1e6 + 0.0};
}

static bool is_free(const struct md_grid *grid, long x, long y)
{
    return x >= 0 && y >= 0 && (size_t)x < grid->columns && (size_t)y < grid->rows &&
           grid->free[(size_t)y * grid->columns + (size_t)x];
}

/* The cell on the right of a step from a corner. That on its left is on the right of a left turn.
 */
static bool is_free_beside(const struct md_grid *grid, struct corner at, unsigned heading)
{
    static const struct corner cells[] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
    return is_free(grid, at.x + cells[heading % 4].x, at.y + cells[heading % 4].y);
}

static struct md_vec2 in_cells(struct corner corner)
{
    return (struct md_vec2){(double)corner.x, (double)corner.y};
}

/* True if the corners up to `last` lie close to a straight wall, and none on its free side. */
static bool is_one_wall(const struct tracer *tracer, size_t last)
{
    struct md_object wall = {.from = in_cells(tracer->corners[0]),
                             .to = in_cells(tracer->corners[last])};
    struct md_vec2 along = md_sub2(wall.to, wall.from);
    for (size_t i = 1; i < last; i++) {
        struct md_vec2 corner = in_cells(tracer->corners[i]);
        if (md_cross2(along, md_sub2(corner, wall.from)) > 0 ||
            md_distance_to(&wall, corner) * tracer->grid->cell > smoothing)
            return false;
    }
    return md_dot2(along, along) > 0;
}

static bool emit_wall(struct tracer *tracer)
{
    size_t last = tracer->pending - 1;
    while (last > 1 && !is_one_wall(tracer, last))
        last--;
    if (tracer->count == tracer->most)
        return md_fail(tracer->error, MD_TOO_LARGE,
                       "the map has more than %zu walls; crop it, or clean it of specks",
                       tracer->most);
    tracer->walls =
        md_arena_extend(tracer->arena, tracer->walls, tracer->count, sizeof *tracer->walls);
    if (!tracer->walls)
        return md_fail_memory(tracer->error);
    struct md_vec2 from = in_cells(tracer->corners[0]), to = in_cells(tracer->corners[last]);
    tracer->walls[tracer->count++] =
        (struct md_object){.from = md_grid_point(tracer->grid, from.x, from.y),
                           .to = md_grid_point(tracer->grid, to.x, to.y)};
    tracer->pending -= last;
    for (size_t i = 0; i < tracer->pending; i++)
        tracer->corners[i] = tracer->corners[i + last];
    return true;
}

/* `start` is the top left corner of a free cell, at the left end of an edge with none above. */
static bool trace(struct tracer *tracer, struct corner start)
{
    const struct md_grid *grid = tracer->grid;
    struct corner at = start;
    unsigned heading = 0;
    tracer->corners[0] = start;
    tracer->pending = 1;
    do {
        if (heading == 0)
            tracer->walked[(size_t)at.y * grid->columns + (size_t)at.x] = true;
        at = (struct corner){at.x + steps[heading].x, at.y + steps[heading].y};
        unsigned turn = !is_free_beside(grid, at, heading)      ? 1
                        : is_free_beside(grid, at, heading + 3) ? 3
                                                                : 0;
        if (turn && tracer->pending == MOST_SKIPPED && !emit_wall(tracer))
            return false;
        if (turn)
            tracer->corners[tracer->pending++] = at;
        heading = (heading + turn) % 4;
    } while (at.x != start.x || at.y != start.y || heading != 0);
    while (tracer->pending > 1)
        if (!emit_wall(tracer))
            return false;
    return true;
}

bool md_grid_walls(const struct md_grid *grid, size_t most, struct md_arena *arena,
                   struct md_objects *walls, struct md_error *error)
{
    struct tracer tracer = {.grid = grid,
                            .walked = calloc(grid->rows * grid->columns + 1, 1),
                            .most = most,
                            .arena = arena,
                            .error = error};
    bool traced = tracer.walked || md_fail_memory(error);
    for (long y = 0; traced && (size_t)y < grid->rows; y++)
        for (long x = 0; traced && (size_t)x < grid->columns; x++)
            if (is_free(grid, x, y) && !is_free(grid, x, y - 1) &&
                !tracer.walked[(size_t)y * grid->columns + (size_t)x])
                traced = trace(&tracer, (struct corner){x, y});
    free(tracer.walked);
    *walls = (struct md_objects){tracer.count, tracer.walls};
    return traced;
}
