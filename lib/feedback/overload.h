/* Where a real run broke a torque limit, and what that rules out of the plan's phase plane. */
#pragma once

#include "feedback/log.h"
#include "timing/problem.h"
#include "timing/profile.h"

struct md_overloads {
    double peak[MD_MAX_JOINTS];   /* the greatest measured share of each joint's limit */
    double margin[MD_MAX_JOINTS]; /* the least torque that was left under it; negative if over */
    size_t samples;               /* how many were over a limit by more than noise explains */
    struct md_ceiling ruled_out;
};

/*
 * `profile` is the motion that was run, from `delay` on the log's clock, on the problem's arm,
 * which has torque limits. With no curve, the profile is zeroed, the log has positions, and nothing
 * is ruled out. Around each overload, the ceiling is that profile, slowed by as much as should
 * bring the torque within its limit. The result lives in `arena`.
 */
bool md_find_overloads(const struct md_problem *problem, const struct md_profile *profile,
                       const struct md_torque_log *log, double delay, struct md_arena *arena,
                       struct md_overloads *overloads, struct md_error *error);
