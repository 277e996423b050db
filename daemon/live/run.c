#include "live/run.h"

#include <stdlib.h>

struct run *run_create(const struct md_vec2 *points, size_t count, bool to_goal)
{
    struct run *run = malloc(sizeof *run + count * sizeof *run->points);
    if (!run)
        return NULL;
    *run = (struct run){.to_goal = to_goal,
                        .tally.least_clearance = INFINITY,
                        .route = {.count = count, .points = run->points, .speed = INFINITY}};
    for (size_t i = 0; i < count; i++)
        run->points[i].position = points[i];
    md_route_measure(&run->route);
    return run;
}

bool run_has_task(const struct run *run, const struct md_vec2 *points, size_t count)
{
    if (!run || count != run->route.count - run->to_goal)
        return false;
    const struct md_route_point *own = run->points + run->to_goal;
    for (size_t i = 0; i < count; i++)
        if (own[i].position.x != points[i].x || own[i].position.y != points[i].y)
            return false;
    return true;
}
