/* Floors as real fleets get them: walls traced from a grid, and routes from a search of it. */
#pragma once

#include "train/draft.h"

bool md_make_grid_map(struct md_draft *draft, struct md_arena *arena, struct md_error *error);
