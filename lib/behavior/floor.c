/* The tree is a sorted array: the middle node of a range is its root, and bounds all of it. */
#include "behavior/floor.h"

#include <stdlib.h>

struct box {
    struct md_vec2 low, high;
};

struct md_floor_node {
    struct md_object object;
    double key; /* while building: the object's middle, on the axis that is being split */
    struct box bounds;
};

/* Halving a size_t ends within this many steps. */
enum { MOST_DEPTH = 64 };

struct range {
    struct md_floor_node *nodes;
    size_t count;
};

static void include(struct box *box, struct md_vec2 point, double radius)
{
    box->low = (struct md_vec2){md_min(box->low.x, point.x - radius),
                                md_min(box->low.y, point.y - radius)};
    box->high = (struct md_vec2){md_max(box->high.x, point.x + radius),
                                 md_max(box->high.y, point.y + radius)};
}

static int compare_keys(const void *a, const void *b)
{
    return md_compare_doubles(&((const struct md_floor_node *)a)->key,
                              &((const struct md_floor_node *)b)->key);
}

static void sort_range(struct range range)
{
    struct box bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}, middles = bounds;
    for (size_t i = 0; i < range.count; i++) {
        const struct md_object *object = &range.nodes[i].object;
        include(&bounds, object->from, object->radius);
        include(&bounds, object->to, object->radius);
        include(&middles, md_add2(object->from, object->to), 0);
    }
    struct md_vec2 spread = md_sub2(middles.high, middles.low);
    for (size_t i = 0; i < range.count; i++) {
        struct md_vec2 middle = md_add2(range.nodes[i].object.from, range.nodes[i].object.to);
        range.nodes[i].key = spread.x > spread.y ? middle.x : middle.y;
    }
    qsort(range.nodes, range.count, sizeof *range.nodes, compare_keys);
    range.nodes[range.count / 2].bounds = bounds;
}

/* Stacks the ranges on either side of the middle, unless they are empty. */
static void push_halves(struct range range, struct range *stack, size_t *depth)
{
    size_t middle = range.count / 2;
    if (middle > 0)
        stack[(*depth)++] = (struct range){range.nodes, middle};
    if (range.count > middle + 1)
        stack[(*depth)++] = (struct range){range.nodes + middle + 1, range.count - middle - 1};
}

bool md_floor_build(struct md_objects walls, struct md_objects obstacles, struct md_arena *arena,
                    struct md_floor *floor, struct md_error *error)
{
    size_t count = walls.count + obstacles.count;
    *floor = (struct md_floor){count, MD_NEW(arena, struct md_floor_node, count)};
    if (!floor->nodes)
        return md_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        floor->nodes[i].object =
            i < walls.count ? walls.items[i] : obstacles.items[i - walls.count];
    struct range stack[MOST_DEPTH + 1];
    stack[0] = (struct range){floor->nodes, count};
    for (size_t depth = count > 0; depth > 0;) {
        struct range range = stack[--depth];
        sort_range(range);
        push_halves(range, stack, &depth);
    }
    return true;
}

static enum md_kind kind_of(const struct md_object *object)
{
    bool has_length = object->from.x != object->to.x || object->from.y != object->to.y;
    return has_length ? MD_WALL : MD_OBSTACLE;
}

void md_floor_gather(const struct md_floor *floor, struct md_surroundings *around)
{
    struct box near = {around->position, around->position};
    include(&near, around->position, around->reach);
    struct range stack[MOST_DEPTH + 1];
    stack[0] = (struct range){floor->nodes, floor->count};
    for (size_t depth = floor->count > 0; depth > 0;) {
        struct range range = stack[--depth];
        const struct md_floor_node *root = &range.nodes[range.count / 2];
        if (root->bounds.low.x > near.high.x || root->bounds.high.x < near.low.x ||
            root->bounds.low.y > near.high.y || root->bounds.high.y < near.low.y)
            continue;
        md_surroundings_offer(around, &root->object, kind_of(&root->object), NULL);
        push_halves(range, stack, &depth);
    }
}
