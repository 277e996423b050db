/* From what was learned of an arm to what a plan on one curve must allow for. */
#pragma once

#include "feedback/study.h"
#include "timing/plan.h"

/* Gives an arm, which keeps its limits, the belief's mean. Its new bodies live in `arena`. */
bool md_arm_believe(struct md_arm *arm, const struct md_belief *belief, struct md_arena *arena,
                    struct md_error *error);

/*
 * The doubt along the problem's curve, whose arm has been through md_arm_believe. `model` is the
 * arm that the knowledge is of. The doubt lives in `arena`.
 */
bool md_forecast(const struct md_problem *problem, const struct md_arm *model,
                 const struct md_knowledge *knowledge, struct md_arena *arena,
                 struct md_doubt *doubt, struct md_error *error);
