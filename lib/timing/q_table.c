/*
 * A state is a first node with its range of actions, and a node for each one tried. `next` lists
 * them, and `branches` makes them a tree that is searched by the action's bits.
 */
#include "timing/q_table.h"

#include <stdlib.h>

static uint32_t *cell_of(const struct md_q_values *q, size_t stage, uint32_t level)
{
    return &q->cells[stage * (q->lattice->levels + 1) + level];
}

/* Node 0 stands for none, and takes the writes once the table is full. */
static uint32_t new_node(struct md_q_values *q)
{
    uint32_t node = q->free_nodes;
    if (node) {
        q->free_nodes = q->nodes[node].next;
    } else {
        struct md_q_node *nodes =
            q->node_count < MD_MAX_Q_NODES
                ? md_arena_extend(&q->arena, q->nodes, q->node_count, sizeof *nodes)
                : NULL;
        q->full = q->full || !nodes;
        if (!nodes)
            return 0;
        q->nodes = nodes;
        node = q->node_count++;
    }
    q->nodes[node] = (struct md_q_node){0};
    return node;
}

/* Its first node, or 0 for a dead end. */
static uint32_t find_state(struct md_q_values *q, size_t stage, uint32_t level)
{
    uint32_t *cell = cell_of(q, stage, level);
    if (!*cell && (*cell = new_node(q)))
        q->nodes[*cell].untried = md_lattice_actions(q->lattice, stage, level);
    return *cell == MD_DEAD_END ? 0 : *cell;
}

static uint32_t find_action(struct md_q_values *q, uint32_t state, uint32_t action)
{
    uint32_t parent = state, bits = action, node;
    for (; (node = q->nodes[parent].branches[bits & 1]); parent = node, bits >>= 1)
        if (q->nodes[node].action == action)
            return node;
    node = new_node(q);
    if (node) {
        q->nodes[node].action = action;
        q->nodes[node].next = q->nodes[state].next;
        q->nodes[state].next = q->nodes[parent].branches[bits & 1] = node;
    }
    return node;
}

static uint32_t if_allowed(struct md_q_values *q, size_t stage, uint32_t state, int32_t action)
{
    if (*cell_of(q, stage + 1, (uint32_t)action) == MD_DEAD_END)
        return 0;
    uint32_t node = find_action(q, state, (uint32_t)action);
    return q->nodes[node].value >= 0 ? node : 0;
}

uint32_t md_q_choose(struct md_q_values *q, size_t stage, uint32_t level, double chance)
{
    uint32_t state = find_state(q, stage, level), node = 0;
    if (!state)
        return 0;
    struct md_actions range = q->nodes[state].untried;
    if (chance < MD_FASTEST && range.low < range.high)
        node = if_allowed(q, stage, state,
                          range.low + (int32_t)(chance * (range.high - range.low + 1)));
    /* A barred action is never taken again, so it stays barred. */
    while (!node && range.low <= range.high && !(node = if_allowed(q, stage, state, range.high)))
        q->nodes[state].untried.high = --range.high;
    return node;
}

void md_q_mark_dead_end(struct md_q_values *q, size_t stage, uint32_t level)
{
    uint32_t *cell = cell_of(q, stage, level);
    for (uint32_t node = *cell == MD_DEAD_END ? 0 : *cell, next; node; node = next) {
        next = q->nodes[node].next;
        q->nodes[node].next = q->free_nodes;
        q->free_nodes = node;
    }
    *cell = MD_DEAD_END;
}

/*
 * What lies outside the lattice is passed over. Nothing in a table can make a step break a limit.
 */
static void load(struct md_q_values *q, const struct md_q_table *table)
{
    size_t stages = q->lattice->plane->stages, marks = 0;
    uint32_t levels = q->lattice->levels;
    for (const struct md_dead_ends *dead = table->dead_ends;
         dead < table->dead_ends + table->dead_count; dead++)
        for (uint32_t level = dead->from; dead->stage < stages && level <= dead->to &&
                                          level <= levels && marks++ < stages * (levels + 1);
             level++)
            md_q_mark_dead_end(q, dead->stage, level);
    for (const struct md_q_entry *entry = table->entries;
         entry < table->entries + table->entry_count; entry++) {
        uint32_t state = entry->stage < stages && entry->level <= levels
                             ? find_state(q, entry->stage, entry->level)
                             : 0;
        if (state && (int64_t)entry->action >= q->nodes[state].untried.low &&
            (int64_t)entry->action <= q->nodes[state].untried.high) {
            uint32_t node = find_action(q, state, entry->action);
            q->nodes[node].value = entry->value;
        }
    }
}

bool md_q_open(struct md_q_values *q, const struct md_lattice *lattice,
               const struct md_q_table *prior, struct md_error *error)
{
    *q = (struct md_q_values){.lattice = lattice};
    q->cells = calloc((lattice->plane->stages + 1) * (lattice->levels + 1), sizeof *q->cells);
    new_node(q);
    if (!q->cells || q->full)
        return md_fail_memory(error);
    if (prior)
        load(q, prior);
    return true;
}

void md_q_close(struct md_q_values *q)
{
    free(q->cells);
    md_arena_free(&q->arena);
}

static bool save_dead_end(struct md_q_table *table, uint32_t stage, uint32_t level,
                          struct md_arena *arena)
{
    struct md_dead_ends *last = table->dead_count ? &table->dead_ends[table->dead_count - 1] : NULL;
    if (last && last->stage == stage && last->to + 1 == level) {
        last->to = level;
        return true;
    }
    table->dead_ends =
        md_arena_extend(arena, table->dead_ends, table->dead_count, sizeof *table->dead_ends);
    if (table->dead_ends)
        table->dead_ends[table->dead_count++] = (struct md_dead_ends){stage, level, level};
    return table->dead_ends;
}

bool md_q_save(const struct md_q_values *q, struct md_arena *arena, struct md_q_table *table,
               struct md_error *error)
{
    size_t entries = q->node_count;
    for (uint32_t node = q->free_nodes; node; node = q->nodes[node].next)
        entries--;
    table->entries = MD_NEW(arena, struct md_q_entry, entries);
    table->dead_ends = NULL;
    table->entry_count = table->dead_count = 0;
    if (!table->entries)
        return md_fail_memory(error);
    for (uint32_t stage = 0; stage < q->lattice->plane->stages; stage++)
        for (uint32_t level = 0; level <= q->lattice->levels; level++) {
            uint32_t state = *cell_of(q, stage, level);
            if (state == MD_DEAD_END && !save_dead_end(table, stage, level, arena))
                return md_fail_memory(error);
            if (!state || state == MD_DEAD_END)
                continue;
            for (uint32_t node = q->nodes[state].next; node; node = q->nodes[node].next)
                table->entries[table->entry_count++] =
                    (struct md_q_entry){stage, level, q->nodes[node].action, q->nodes[node].value};
        }
    return true;
}
