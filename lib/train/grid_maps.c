#include "train/grid_maps.h"

#include "behavior/grid.h"

enum { COLUMNS = 16, ROWS = 11, CELLS = COLUMNS * ROWS, LONGEST = 18 /* cells of a route */ };

static const int moves[] = {1, -1, COLUMNS, -COLUMNS};

/* Blocks of any size, with a free cell all round each. The border is not free. */
static void draw_blocks(struct md_draft *draft, bool *free)
{
    for (int cell = 0; cell < CELLS; cell++)
        free[cell] =
            cell % COLUMNS && (cell + 1) % COLUMNS && cell > COLUMNS && cell < CELLS - COLUMNS;
    for (int tries = md_draw_whole(draft, 10, 80); tries > 0; tries--) {
        int width = md_draw_whole(draft, 1, 7), height = md_draw_whole(draft, 1, 3);
        int left = md_draw_whole(draft, 2, COLUMNS - 2 - width);
        int corner = left + COLUMNS * md_draw_whole(draft, 2, ROWS - 2 - height);
        bool fits = true;
        for (int y = -1; y <= height; y++)
            for (int x = -1; x <= width; x++)
                fits = fits && free[corner + y * COLUMNS + x];
        for (int i = 0; fits && i < width * height; i++)
            free[corner + i / width * COLUMNS + i % width] = false;
    }
}

/* Breadth first. A cell that is not reached has 0, and the goal 1. */
static void count_steps(const bool *free, int goal, int *steps)
{
    int queue[CELLS] = {goal};
    steps[goal] = 1;
    for (int head = 0, tail = 1; head < tail; head++)
        for (size_t i = 0; i < MD_COUNT(moves); i++) {
            int next = queue[head] + moves[i];
            if (free[next] && !steps[next]) {
                steps[next] = steps[queue[head]] + 1;
                queue[tail++] = next;
            }
        }
}

static void add_robot(struct md_draft *draft, const struct md_grid *grid)
{
    int steps[CELLS] = {0};
    int at = md_draw_whole(draft, 0, CELLS - 1), goal = md_draw_whole(draft, 0, CELLS - 1);
    if (grid->free[goal])
        count_steps(grid->free, goal, steps);
    if (steps[at] < 4 || steps[at] > LONGEST)
        return;
    struct md_vec2 points[LONGEST];
    size_t count = 0;
    for (size_t move = 0;; at += moves[move]) {
        int row = at / COLUMNS;
        points[count++] = md_grid_point(grid, at % COLUMNS + 0.5, row + 0.5);
        if (at == goal)
            break;
        while (steps[at + moves[move]] != steps[at] - 1)
            move = (move + 1) % MD_COUNT(moves);
    }
    md_draft_robot(draft, points, count);
}

bool md_make_grid_map(struct md_draft *draft, struct md_arena *arena, struct md_error *error)
{
    bool free[CELLS];
    struct md_grid grid = {COLUMNS, ROWS, free, .cell = md_draft_width(draft, 3)};
    grid.cell += md_draw(draft, 0.1, 0.6);
    grid.yaw = md_draw(draft, -M_PI, M_PI);
    draw_blocks(draft, free);
    for (int tries = md_draw_whole(draft, 20, 60); tries > 0; tries--)
        add_robot(draft, &grid);
    return md_grid_walls(&grid, MD_DRAFT_OBJECTS, arena, &draft->scenario.walls, error);
}
