/* The observation that the warehouse's networks take. docs/warehouse.md lists its values. */
#pragma once

#include "behavior/situation.h"

enum { MD_WAREHOUSE_VALUES = 56 };

/* In the frame of the bearing to the target, and scaled to about -1 to 1. */
void md_observe(struct md_situation *situation, float values[MD_WAREHOUSE_VALUES]);
