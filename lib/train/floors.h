/* Scenarios drawn at random, to train on and to validate on. */
#pragma once

#include "train/draft.h"

enum md_floor_kind {
    MD_CLUTTER,
    MD_POCKETS,
    MD_PEOPLE,
    MD_PALLETS, /* in an aisle with corners */
    MD_HEAD_ON,
    MD_CROSSING,
    MD_SWAP,
    MD_DOORS,
    MD_RACKS,
    MD_TRAINING_KINDS,
    MD_GRID_MAP = MD_TRAINING_KINDS, /* from a generator of its own, and never trained on */
    MD_FLOOR_KINDS,
};

/* It lives in `arena`; NULL on failure. With NULL for `rules`, the robot is drawn too. */
const struct md_scenario *md_generate(enum md_floor_kind kind, const struct md_rules *rules,
                                      uint64_t seed, struct md_arena *arena,
                                      struct md_error *error);
