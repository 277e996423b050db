/* Getting out of the way of people and vehicles, which braking alone cannot do. */
#pragma once

#include "behavior/drive.h"
#include "behavior/surroundings.h"

/* `wanted`, unless making for it would meet a mover soon; then the nearest that would not. */
struct md_vec2 md_evade(const struct md_rules *rules, const struct md_surroundings *around,
                        const struct md_motion *motion, struct md_vec2 wanted);
