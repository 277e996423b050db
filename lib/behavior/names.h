/* The behaviours that a policy chooses among, and their names. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The tasks that composites are made of. */
enum md_basic { MD_MOVE = 1, MD_AVOID, MD_DODGE, MD_GATHER, MD_FORMATION, MD_BASIC_END };

/* In that order, from MD_MOVE on, and then NULL. */
extern const char *const md_basic_names[];

/*
 * One of the warehouse's eight, or a composite. From its second octal digit up, a composite has a
 * task in each digit, highest priority first.
 */
typedef uint32_t md_behavior;

enum {
    MD_TRACK,
    MD_AVOID_TRACK,
    MD_CIRCLE_LEFT,
    MD_CIRCLE_RIGHT,
    MD_PASS_LEFT,
    MD_PASS_RIGHT,
    MD_SLOW,
    MD_STOP,
    MD_WAREHOUSE_BEHAVIORS,
    MD_MOVE_AVOID = MD_MOVE << 3 | MD_AVOID << 6,
    MD_AVOID_MOVE = MD_AVOID << 3 | MD_MOVE << 6,
    MD_MOST_ORDERS = 32,
};

/* A composite's task of that priority, from 0; or 0 past its last. */
static inline enum md_basic md_task_at(md_behavior behavior, size_t place)
{
    return behavior >> (3 * place + 3) & 7;
}

struct md_name {
    char text[40];
};

/* Such as "pass_left", or "avoid>move". */
struct md_name md_behavior_name(md_behavior behavior);

/* False if the `length` bytes of `name` name none. */
bool md_behavior_find(const char *name, size_t length, md_behavior *behavior);

/*
 * Lists the priority orders of a set of tasks, which has bit 1 << task for each, and returns how
 * many there are. Nothing acts below a task that fixes the whole velocity, so orders that differ
 * only there count once.
 */
size_t md_list_orders(unsigned tasks, md_behavior orders[MD_MOST_ORDERS]);
