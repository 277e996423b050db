/* One revision of a plan: how it is made, and the document that gives it. */
#pragma once

#include "doc/plan_request.h"
#include "feedback/study.h"

/* What feedback has taught, as far as one plan goes. A zeroed one is nothing. */
struct lessons {
    struct md_knowledge knowledge;
    struct md_ceiling ruled_out;
    int64_t logs;              /* that the belief rests on */
    int64_t epoch;             /* the log since which the arm has not changed */
    int64_t arm_log, plan_log; /* the newest that taught the belief, and the plan */
};

/* It differs whenever the lessons do, also when the belief has gone with its arm. */
static inline int64_t lessons_stamp(const struct lessons *lessons)
{
    if (!lessons->arm_log)
        return -lessons->plan_log;
    return lessons->arm_log > lessons->plan_log ? lessons->arm_log : lessons->plan_log;
}

struct plan_answer {
    const char *id;
    struct loaded_arm loaded; /* as in the request */
    struct lessons lessons;   /* as they are now */
    int64_t revision, logs;   /* the second: how many this revision learned from */
    enum solver solver;
    double pace, planning_seconds;
    struct md_arm arm; /* with the plan's limits, and what the lessons say of it */
    struct md_curve curve;
    struct md_demands demands;
    struct md_plan plan;
    struct md_doubt doubt; /* if it was solved just now on a belief; or with a count of 0 */
    const struct md_learning *learning; /* if it was learned just now; or NULL */
};

/* Gives the answer new lessons. Its motion stays as it is. */
bool plan_answer_teach(struct plan_answer *answer, const struct lessons *lessons,
                       struct md_arena *arena, struct md_error *error);

/* The first revision, by reach. It points into `request`, and lives in `arena`. */
bool plan_answer_make(const struct plan_request *request, const struct lessons *lessons,
                      struct md_arena *arena, struct plan_answer *answer, struct md_error *error);

/* Times the same curve again, by reach. */
bool plan_answer_solve(struct plan_answer *answer, struct md_arena *arena, struct md_error *error);

/* After either of those: replaces the motion with one that SARSA learns. */
bool plan_answer_learn(struct plan_answer *answer, struct md_learning *learning,
                       struct md_arena *arena, struct md_error *error);

/* Gives an answer that has lessons the doubt that they leave. */
bool plan_answer_forecast(struct plan_answer *answer, struct md_arena *arena,
                          struct md_error *error);

struct md_problem plan_answer_problem(const struct plan_answer *answer);

/* Fails if there would be too many samples. */
bool plan_answer_write(struct buffer *out, const struct plan_answer *answer,
                       const struct output *output, struct md_error *error);

/* Why it is slowed, or NULL. */
const char *plan_answer_note(const struct plan_answer *answer);
