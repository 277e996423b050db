/* From one torque log to a better belief about its arm. */
#pragma once

#include "feedback/belief.h"
#include "feedback/log.h"
#include "feedback/residual.h"
#include "timing/profile.h"

/* What was learned of an arm with one load, and of one path. */
struct md_knowledge {
    struct md_belief belief; /* with a NULL mean before any log */
    struct md_path_memory memory;
};

struct md_run {
    const struct md_arm *model; /* with the arm's own torque limits */
    /* These two are NULL if the log's positions are to give the motion. */
    const struct md_curve *curve;
    const struct md_profile *profile;
    struct md_torque_log log;
};

struct md_lesson {
    /* s: when the motion began on the log's clock, or how far torque lags positions */
    double delay;
    bool delay_is_clear; /* by the belief before this log, which a false delay has not shaped */
    /*
     * Root mean squares for each joint: of the noise, and of what the belief missed before and
     * after.
     */
    double noise[MD_MAX_JOINTS], prediction_error[MD_MAX_JOINTS], fit_error[MD_MAX_JOINTS];
    enum md_change change; /* after any change, what was learned of other paths is void */
    struct md_knowledge after;
};

/*
 * A log that cannot be of this arm and motion fails as MD_IMPOSSIBLE, with the likeliest cause. The
 * lesson lives in `arena`.
 */
bool md_study(const struct md_run *run, const struct md_knowledge *before, struct md_arena *arena,
              struct md_lesson *lesson, struct md_error *error);
