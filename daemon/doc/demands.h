/* The members of a plan's request that ask for more than the joints' limits do. */
#pragma once

#include "doc/joints.h"
#include "path/demands.h"

#define DEMAND_KEYS "start_velocity", "end_velocity", "duration", "tool_limits"

/* They point into the document's arena. */
bool demands_read(const struct field *root, const struct md_arm *arm, size_t waypoint_count,
                  struct md_demands *demands);

/* An object of those members, which is the same text for the same demands; or NULL. */
const char *demands_text(const struct md_demands *demands, const struct md_arm *arm,
                         struct md_arena *arena);
