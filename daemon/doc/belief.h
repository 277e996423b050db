/* What was learned of an arm, in the terms of its own document. */
#pragma once

#include "doc/arm.h"
#include "feedback/belief.h"

/* Writes members of an object that is open. */
void belief_write(struct buffer *out, const struct md_belief *belief, const struct loaded_arm *arm);
