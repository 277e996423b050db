#include "feedback/study.h"

#include "feedback/screen.h"

#include <math.h>

enum { ROUNDS = 3 }; /* of fitting, aligning and weighing, which each depend on the others */

/* By how much a change must lower the cost to be believed: odds of e^20. */
static const double change_odds = 40;

struct study {
    const struct md_knowledge *before;
    struct md_torque_log log;
    struct md_course course;
    struct md_alignment alignment;
    struct md_weighing weighing;
    struct md_evidence evidence;
    struct md_belief start, widest; /* the belief before this log, and that after any change */
    double *expected,
        *predicted; /* the torque on the course: by the first of those, and by a fit */
    struct md_arena scratch;
    struct md_error *error;
};

static bool begin(struct study *study, const struct md_run *run)
{
    struct md_arena *arena = &study->scratch;
    struct md_error *error = study->error;
    study->log = run->log;
    study->start = study->before->belief;
    if (!md_log_check_moves(&run->log, run->model, error) ||
        !md_log_check_measures(&run->log, run->model, error) ||
        !(run->curve ? md_course_of_plan(run->curve, run->profile, arena, &study->course, error)
                     : md_course_of_log(run->model, &study->log, arena, &study->course, error)))
        return false;
    if (!(study->start.mean
              ? md_belief_widen(&study->start, run->model, MD_NEW_ARM, arena, &study->widest, error)
              : md_belief_prior(run->model, arena, &study->widest, error)))
        return false;
    study->start = study->start.mean ? study->start : study->widest;
    study->expected = MD_NEW(arena, double, study->course.count * run->model->joint_count);
    study->predicted = MD_NEW(arena, double, study->course.count * run->model->joint_count);
    double *scratch = MD_NEW(arena, double, run->log.count);
    if (!study->expected || !study->predicted || !scratch)
        return md_fail_memory(error);
    study->alignment = (struct md_alignment){run->model,
                                             &study->course,
                                             &study->log,
                                             study->expected,
                                             md_log_period(&study->log, scratch),
                                             0};
    study->weighing.alignment = &study->alignment;
    for (size_t j = 0; j < run->model->joint_count; j++)
        study->weighing.noise[j] = md_log_noise(&study->log, run->model, j, scratch);
    return md_predict_course(run->model, study->start.mean, NULL, &study->course, study->expected,
                             error) &&
           (!run->curve || md_align(&study->alignment, error)) &&
           md_weighing_begin(&study->weighing, arena, error) &&
           md_evidence_begin(run->model, arena, &study->evidence, error);
}

static bool predict(struct study *study, const struct md_posterior *fit)
{
    study->alignment.predicted = study->predicted;
    return md_predict_course(study->evidence.model, fit->belief.mean, fit->weights, &study->course,
                             study->predicted, study->error);
}

/*
 * From the widest prior, so that a change is not taken for noise. Leaves the evidence for any
 * prior.
 */
static bool fit_widely(struct study *study, struct md_posterior *fit)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (round)
            md_align_finely(&study->alignment);
        md_weigh(&study->weighing, round > 0);
        if (!study->weighing.bin_count)
            return md_fail(study->error, MD_IMPOSSIBLE,
                           "it is too short to show a motion; send a second or more");
        if (!md_gather(&study->weighing, &study->evidence, study->error) ||
            !md_evidence_apply(&study->evidence, &study->widest, (struct md_path_memory){0},
                               &study->scratch, fit, study->error) ||
            !predict(study, fit))
            return false;
    }
    md_weigh(&study->weighing, true);
    return md_screen(&(struct md_screening){&study->weighing, fit, study->expected,
                                            !study->before->belief.mean &&
                                                !md_arm_has_mass(study->evidence.model)},
                     study->error);
}

/* Keeps the posterior of the change that explains the log best, if any is needed. */
static bool choose_change(struct study *study, struct md_arena *arena, struct md_lesson *lesson,
                          struct md_posterior *best)
{
    enum md_change end = study->before->belief.mean ? MD_CHANGES : MD_UNCHANGED + 1;
    for (enum md_change change = MD_UNCHANGED; change < end; change++) {
        struct md_belief prior;
        struct md_posterior fit;
        if (!md_belief_widen(&study->start, study->evidence.model, change, &study->scratch, &prior,
                             study->error) ||
            !md_evidence_apply(&study->evidence, &prior,
                               change ? (struct md_path_memory){0} : study->before->memory, arena,
                               &fit, study->error))
            return false;
        fit.cost += change == MD_NEW_ARM ? 2 * change_odds : change ? change_odds : 0;
        if (change && fit.cost >= best->cost)
            continue;
        *best = fit;
        lesson->change = change;
    }
    return true;
}

static void find_errors(const struct study *study, const double *predicted, double *errors)
{
    const struct md_weighing *w = &study->weighing;
    size_t joints = study->course.joint_count, count = 0;
    for (const struct md_bin *bin = w->bins; bin < w->bins + w->bin_count; bin++)
        for (size_t i = bin->first; i < bin->end; i++, count++) {
            struct md_instant at =
                md_course_at(&study->course, study->log.time[i] - study->alignment.offset);
            for (size_t j = 0; j < joints; j++)
                errors[j] += pow(
                    study->log.torque[i * joints + j] - md_value_at(predicted, joints, j, at), 2);
        }
    for (size_t j = 0; j < joints; j++)
        errors[j] = sqrt(errors[j] / (double)count);
}

/* A misfit counts at once, and is forgotten by halves. */
static bool conclude(struct study *study, const struct md_run *run, struct md_arena *arena,
                     struct md_lesson *lesson)
{
    struct md_posterior fit;
    double *misfit = MD_NEW(arena, double, run->model->joint_count);
    if (!misfit)
        return md_fail_memory(study->error);
    if (!choose_change(study, arena, lesson, &fit) || !predict(study, &fit))
        return false;
    md_weigh(&study->weighing, true);
    for (size_t j = 0; j < run->model->joint_count; j++) {
        misfit[j] = md_max(study->weighing.misfit[j],
                           (study->weighing.misfit[j] + study->start.misfit[j]) / 2);
        lesson->noise[j] = study->weighing.noise[j];
    }
    find_errors(study, study->expected, lesson->prediction_error);
    find_errors(study, study->predicted, lesson->fit_error);
    lesson->delay = study->alignment.offset + (run->curve ? study->course.step : 0);
    study->alignment.predicted = study->expected;
    lesson->delay_is_clear = md_align_overrules_clock(&study->alignment);
    lesson->after = (struct md_knowledge){{fit.belief.mean, fit.belief.covariance, misfit},
                                          {run->curve ? fit.memory.factors : NULL}};
    return true;
}

bool md_study(const struct md_run *run, const struct md_knowledge *before, struct md_arena *arena,
              struct md_lesson *lesson, struct md_error *error)
{
    struct study study = {.before = before, .error = error};
    struct md_posterior fit;
    *lesson = (struct md_lesson){0};
    bool studied =
        begin(&study, run) && fit_widely(&study, &fit) && conclude(&study, run, arena, lesson);
    md_arena_free(&study.scratch);
    return studied;
}
