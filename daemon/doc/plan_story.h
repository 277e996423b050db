/* All that tells why one revision of a plan is as it is, for the API and for plots. */
#pragma once

#include "doc/plan_answer.h"
#include "timing/explain.h"

enum { STORY_REVISIONS = 8 };

struct plan_story {
    struct plan_answer answer;
    struct md_explanation explanation;
    size_t total_count;
    struct story_total {
        double seconds;          /* for which one cause binds */
        struct md_binding cause; /* its stretch with the greatest share */
    } * totals;                  /* longest first */

    size_t revision_count; /* the newest few, oldest first; 0 for a plan that is not stored */
    struct story_revision {
        int64_t revision;
        struct md_profile profile;
    } revisions[STORY_REVISIONS];

    int64_t log; /* the newest of this revision that still has its samples, or 0 */
    struct md_torque_log measured;
    double delay; /* s: when the motion began, on that log's clock */
};

/* Explains `story->answer`, in `arena`. */
bool plan_story_explain(struct plan_story *story, struct md_arena *arena, struct md_error *error);

/* What binds on a stretch: a limit's name, or "ruled_out". */
const char *binding_name(const struct md_binding *binding);

/* NULL if it is no joint's. */
const char *binding_joint(const struct md_binding *binding, const struct md_arm *arm);

void plan_story_write(struct buffer *out, const struct plan_story *story);
