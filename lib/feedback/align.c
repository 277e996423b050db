#include "feedback/align.h"

#include "feedback/shape.h"
#include "path/fit.h"

#include <string.h>

static const double fine_range = 0.032, finest_move = 0.0004; /* s */
static const double padding =
    0.125; /* of the course's duration, to each side: there the arm rests */
static const double clearly_better = 0.8;       /* of the squared error */
static const double most_tracking_error = 0.03; /* rad or m, as a root mean square */

enum { PLACES_PER_COURSE = 64, FEWEST_SAMPLES = 12, COARSE_SAMPLES = 200, FINE_SAMPLES = 4000 };

struct window {
    size_t first, end, stride;
};

struct search {
    struct md_alignment *of;
    double spread; /* the course's mean squared distance from its middle */
    /* How much of the window the course explains at an offset. */
    double (*score)(const struct search *search, struct window window, double offset);
};

static struct window window_at(const struct md_alignment *a, double offset, double samples)
{
    double duration = md_course_duration(a->course), *s = a->course->s;
    return (struct window){
        md_log_find(a->log, offset - (isnan(s[0]) ? 0 : padding) * duration),
        md_log_find(a->log, offset + (isnan(s[a->course->count - 1]) ? 1 : 1 + padding) * duration),
        (size_t)md_min(1 + duration / a->period / samples, (double)a->log->count)};
}

/* Adds the square of each joint's distance from the course, and returns their sum. */
static double add_misses(const struct md_alignment *a, size_t sample, double offset,
                         double *squares)
{
    struct md_instant at = md_course_at(a->course, a->log->time[sample] - offset);
    size_t joints = a->arm->joint_count;
    double sum = 0;
    for (size_t j = 0; j < joints; j++) {
        double miss = md_joint_step(&a->arm->joints[j], md_value_at(a->course->q, joints, j, at),
                                    a->log->position[sample * joints + j]);
        squares[j] += miss * miss;
        sum += miss * miss;
    }
    return sum;
}

static double by_position(const struct search *search, struct window window, double offset)
{
    double score = 0, squares[MD_MAX_JOINTS] = {0};
    for (size_t i = window.first; i < window.end; i += window.stride)
        score +=
            search->spread - md_min(add_misses(search->of, i, offset, squares), 4 * search->spread);
    return score;
}

static double by_shape(const struct search *search, struct window window, double offset)
{
    const struct md_alignment *a = search->of;
    size_t joints = a->arm->joint_count;
    struct md_shape shapes[MD_MAX_JOINTS];
    double score = 0;
    memset(shapes, 0, joints * sizeof *shapes);
    for (size_t i = window.first; i < window.end; i += window.stride) {
        size_t at = md_course_at(a->course, a->log->time[i] - offset).row * joints;
        for (size_t j = 0; j < joints; j++)
            md_shape_add(&shapes[j], a->course, a->predicted, at + j,
                         a->log->torque[i * joints + j]);
    }
    for (size_t j = 0; j < joints; j++)
        score += md_shape_solve(shapes[j]).explained / pow(a->arm->joints[j].torque, 2);
    return score;
}

static double by_torque(const struct search *search, struct window window, double offset)
{
    const struct md_alignment *a = search->of;
    size_t joints = a->arm->joint_count;
    double score = 0;
    for (size_t i = window.first; i < window.end; i += window.stride) {
        struct md_instant at = md_course_at(a->course, a->log->time[i] - offset);
        if (a->course->blur > 0) { /* every offset must be judged on the same samples */
            struct md_instant unmoved = md_course_at(a->course, a->log->time[i]);
            if (!md_course_is_known(a->course, unmoved))
                continue;
            at = md_course_is_known(a->course, at) ? at : unmoved;
        }
        for (size_t j = 0; j < joints; j++)
            score -=
                pow((a->log->torque[i * joints + j] - md_value_at(a->predicted, joints, j, at)) /
                        a->arm->joints[j].torque,
                    2);
    }
    return score;
}

/*
 * Tries nine offsets within the range, and then again about the best of them, on the same samples.
 * Returns the best score.
 */
static double refine(const struct search *search, double range, struct window window)
{
    struct md_alignment *a = search->of;
    double best = search->score(search, window, a->offset);
    while ((range /= 4) >= finest_move) {
        double centre = a->offset;
        for (int i = -4; i <= 4; i++) {
            double score = i ? search->score(search, window, centre + i * range) : best;
            a->offset = score > best ? centre + i * range : a->offset;
            best = md_max(best, score);
        }
    }
    return best;
}

/*
 * Positions can place a part of the course. Torque alone is trusted only to place all of it, so a
 * log that is too short for that keeps its own clock. Returns the step between the offsets it
 * tried.
 */
static double scan(const struct search *search)
{
    struct md_alignment *a = search->of;
    const struct md_torque_log *log = a->log;
    double duration = md_course_duration(a->course),
           step = md_max(duration / PLACES_PER_COURSE, a->period);
    double missing = log->position ? duration / 2 : md_max(step, fine_range), best = -INFINITY;
    double first = log->time[0] - missing, last = log->time[log->count - 1] + missing - duration;
    a->offset = 0;
    for (int64_t place = 0; first + step * (double)place <= last; place++) {
        double offset = first + step * (double)place;
        struct window window = window_at(a, offset, COARSE_SAMPLES);
        if (window.first + FEWEST_SAMPLES > log->count)
            break;
        if (window.end - window.first < FEWEST_SAMPLES) { /* on to where there are enough */
            place += (int64_t)md_max(
                (log->time[window.first + FEWEST_SAMPLES - 1] - (1 + padding) * duration - offset) /
                    step,
                0);
            continue;
        }
        double score = search->score(search, window, offset);
        a->offset = score > best ? offset : a->offset;
        best = md_max(best, score);
    }
    return step;
}

static double spread_of(const struct md_course *course)
{
    double spread = 0, count = (double)course->count;
    for (size_t j = 0; j < course->joint_count; j++) {
        double sum = 0, squares = 0;
        for (size_t row = 0; row < course->count; row++) {
            double gone = course->q[row * course->joint_count + j] - course->q[j];
            sum += gone;
            squares += gone * gone;
        }
        spread += squares / count - pow(sum / count, 2);
    }
    return spread;
}

static bool check_tracking(const struct md_alignment *a, size_t first, size_t end,
                           struct md_error *error)
{
    size_t worst = 0;
    double squares[MD_MAX_JOINTS] = {0};
    for (size_t i = first; i < end; i++)
        add_misses(a, i, a->offset, squares);
    for (size_t j = 1; j < a->arm->joint_count; j++)
        worst = squares[j] > squares[worst] ? j : worst;
    double miss = sqrt(squares[worst] / (double)(end - first));
    return miss <= most_tracking_error ||
           md_fail(error, MD_IMPOSSIBLE,
                   "its positions do not follow this plan: joint %s is off by %.3g on average; "
                   "check the plan, its revision, and the joints' order and units. Send a log of "
                   "another motion, or of a slowed one, to the arm's feedback",
                   a->arm->joints[worst].name, miss);
}

bool md_align(struct md_alignment *a, struct md_error *error)
{
    const struct md_torque_log *log = a->log;
    struct search search = {a, log->position ? spread_of(a->course) : 0,
                            log->position ? by_position : by_shape};
    double duration = md_course_duration(a->course);
    if (log->count >= FEWEST_SAMPLES && a->period > 0) {
        double step = scan(&search);
        /* The scan judged each offset on other samples, so it may be some steps off. */
        refine(&search, 4 * step, window_at(a, a->offset, 2 * COARSE_SAMPLES));
    }
    size_t first = md_log_find(log, a->offset), end = md_log_find(log, a->offset + duration);
    if (end - first < FEWEST_SAMPLES || log->time[end - 1] - log->time[first] < duration / 4)
        return md_fail(error, MD_IMPOSSIBLE,
                       "it needs at least %d samples over a quarter of the motion's %.4g s, and "
                       "has %zu, %.3g s apart; check time_unit, or log faster",
                       FEWEST_SAMPLES, duration, end - first, a->period);
    return !log->position || check_tracking(a, first, end, error);
}

void md_align_finely(struct md_alignment *alignment)
{
    refine(&(struct search){.of = alignment, .score = by_torque}, fine_range,
           window_at(alignment, alignment->offset, FINE_SAMPLES));
}

double md_align_slip(const struct md_alignment *a)
{
    struct window whole = window_at(a, a->offset, 4 * COARSE_SAMPLES), halves[] = {whole, whole};
    struct md_alignment apart[] = {*a, *a};
    double together = 0, each = 0;
    halves[0].end = halves[1].first =
        md_log_find(a->log, a->offset + md_course_duration(a->course) / 2);
    for (int i = 0; i < 2; i++) {
        struct search search = {.of = &apart[i], .score = by_torque};
        together += by_torque(&search, halves[i], a->offset);
        each += refine(&search, 2 * fine_range, halves[i]);
    }
    return each > clearly_better * together ? apart[1].offset - apart[0].offset : 0;
}

bool md_align_overrules_clock(const struct md_alignment *a)
{
    const double near = 0.5; /* s */
    struct md_alignment copy = *a;
    struct search search = {.of = &copy};
    struct window window = window_at(a, a->offset, 4 * COARSE_SAMPLES);
    return a->log->position || fabs(a->offset) > near ||
           by_torque(&search, window, a->offset) > clearly_better * by_torque(&search, window, 0);
}
