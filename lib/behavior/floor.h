/* A fleet's walls and fixed obstacles, in a tree of bounding boxes. Immutable once built. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "behavior/surroundings.h"

struct md_floor {
    size_t count;
    struct md_floor_node *nodes;
};

/* The floor lives in `arena`, and keeps no pointer to the objects. */
bool md_floor_build(struct md_objects walls, struct md_objects obstacles, struct md_arena *arena,
                    struct md_floor *floor, struct md_error *error);

void md_floor_gather(const struct md_floor *floor, struct md_surroundings *around);
