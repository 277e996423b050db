/* The velocity that each behaviour asks for. */
#pragma once

#include "behavior/situation.h"

/* Before the robot's limits and the shield. */
struct md_vec2 md_behavior_velocity(struct md_situation *situation, md_behavior behavior);

/* How far the robot is from what MD_GATHER or MD_FORMATION asks of it, in m. */
double md_group_error(const struct md_situation *situation, enum md_basic task);
