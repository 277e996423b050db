/* The result of a feedback job. */
#pragma once

#include "doc/plan_answer.h"
#include "feedback/overload.h"

struct findings {
    int64_t log, logged_revision;
    struct md_profile logged; /* the motion that was run */
    const char *unexplained;  /* why the log does not fit an arm that does not learn; or NULL */
    struct md_lesson lesson;  /* unless it is unexplained */
    struct md_overloads overloads;
    double duration_before;
    const char *withdrawn; /* why the plan has no motion any more; or NULL */
};

/* `answer` is as the log leaves it, and has no id if the log has no plan. */
void feedback_result_write(struct buffer *out, const struct findings *findings,
                           const struct plan_answer *answer);
