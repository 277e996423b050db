/* A stored plan, with its other revisions and what was measured of it. */
#pragma once

#include "doc/plan_story.h"
#include "store/arms.h"

/* Revision 0 is the newest that is stored. The story is explained, and lives in `arena`. */
bool stories_load(struct db *db, struct arm_cache *arms, const char *id, int64_t revision,
                  struct md_arena *arena, struct plan_story *story, struct md_error *error);
