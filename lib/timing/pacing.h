/*
 * Slower motions. The rows are linear, so each mix of the fastest motion and the slowest holds
 * them. Where the arm can rest anywhere, that is the fastest motion, slowed evenly.
 */
#pragma once

#include "timing/plane.h"

/* At an end that it `keeps`, it is as fast as `fastest`. It lives in `arena`, and has no times. */
bool md_find_slowest(const struct md_plane *plane, const struct md_profile *fastest,
                     const bool keeps[2], struct md_arena *arena, struct md_profile *slowest,
                     struct md_error *error);

/*
 * Slows the plane's solution until, at the problem's pace, it takes the duration that is asked for.
 */
bool md_stretch(const struct md_problem *problem, const struct md_plane *plane,
                struct md_profile *profile, struct md_arena *scratch, struct md_error *error);
