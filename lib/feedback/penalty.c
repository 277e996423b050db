#include "feedback/penalty.h"

#include "base/scalar.h"
#include "timing/grid.h"
#include "timing/sarsa.h"

#include <math.h>

/* Writes each node's lowest level that is ruled out, or one more than the highest. */
static void find_lowest(const struct md_problem *problem, const struct md_q_table *table,
                        const struct md_profile *grid, uint32_t *lowest)
{
    size_t cursor = 0;
    for (size_t node = 0; node <= table->stages; node++) {
        const struct md_span *span =
            node < grid->stages ? md_ceiling_at(&problem->ceiling, grid->s[node], &cursor) : NULL;
        double highest = span ? sqrt(md_span_height(span, grid->s[node])) /
                                    (problem->pace * table->spacing[node])
                              : INFINITY;
        lowest[node] = (uint32_t)md_min(highest, table->levels) + 1;
    }
}

bool md_penalise_table(const struct md_problem *problem, struct md_q_table *table,
                       struct md_arena *arena, struct md_error *error)
{
    struct md_profile grid;
    uint32_t *lowest = MD_NEW(arena, uint32_t, table->stages + 1);
    struct md_q_entry *entries = MD_NEW(arena, struct md_q_entry, table->entry_count);
    struct md_dead_ends *dead_ends =
        MD_NEW(arena, struct md_dead_ends, table->dead_count + table->stages);
    if (!lowest || !entries || !dead_ends)
        return md_fail_memory(error);
    if (!md_grid_of_size(problem, table->stages, arena, &grid, error))
        return false;
    find_lowest(problem, table, &grid, lowest);
    for (size_t i = 0; i < table->entry_count; i++) {
        struct md_q_entry *entry = &entries[i];
        *entry = table->entries[i];
        const double *spacing = &table->spacing[entry->stage];
        if (entry->action >= lowest[entry->stage + 1])
            entry->value = (float)(-md_penalty_factor *
                                   (spacing[0] * entry->level + spacing[1] * entry->action));
    }
    size_t count = 0;
    for (size_t i = 0; i < table->dead_count; i++)
        if (table->dead_ends[i].from < lowest[table->dead_ends[i].stage])
            dead_ends[count++] = table->dead_ends[i];
    for (uint32_t stage = 0; stage < table->stages; stage++)
        if (lowest[stage] <= table->levels)
            dead_ends[count++] = (struct md_dead_ends){stage, lowest[stage], table->levels};
    table->entries = entries;
    table->dead_ends = dead_ends;
    table->dead_count = count;
    return true;
}
