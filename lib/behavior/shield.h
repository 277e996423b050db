/* The last word on a command, whichever policy asked for it. */
#pragma once

#include "behavior/drive.h"
#include "behavior/surroundings.h"

/*
 * The control nearest to `wanted` from which the robot can stop short of everything around it,
 * and of the ways that other robots have claimed; failing that, the hardest braking. A robot that
 * is already too close may move away, and no nearer.
 */
md_control md_shield(const struct md_rules *rules, const struct md_surroundings *around,
                     const struct md_motion *motion, struct md_vec2 wanted);
