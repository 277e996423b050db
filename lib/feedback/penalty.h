/* What a ruled-out region does to a stored Q-table. */
#pragma once

#include "timing/problem.h"
#include "timing/q_table.h"

/*
 * Marks the states above the problem's ceiling as dead ends, and gives each action that leads to
 * one a dead end's penalty. The table is of this problem, and its new arrays live in `arena`.
 */
bool md_penalise_table(const struct md_problem *problem, struct md_q_table *table,
                       struct md_arena *arena, struct md_error *error);
