#include "feedback/screen.h"

#include "feedback/shape.h"

#include <string.h>

/* The measured torque, as a multiple of the expected. */
static const double least_gain = 0.4, most_gain = 5, least_guessed_gain = 0.2,
                    most_guessed_gain = 25;
static const double telling_load = 0.03; /* of a limit: less than this says nothing of the gain */

/* How far a friction may lie below zero, so that a joint with none passes: deviations, and more. */
static const double surely_negative = 3, least_push = 0.005; /* of the limit */
static const double swapped_share =
    0.7; /* of what is left unexplained, if two columns change places */
static const double most_slip = 0.016; /* s */
static const double most_strain = 200, most_residual_strain = 120;

/*
 * A joint fits badly if its misfit passes both a share of its limit and a share of its variation. A
 * third of them may, as in a coupled wrist, since plans allow for a misfit. None may fit not at
 * all.
 */
static const double bad_misfit = 0.03, bad_share = 0.3, hopeless_share = 0.7;

/* Means over the bins, of one joint. */
struct moments {
    double measured, measured_squared, expected_squared, product, speed;
    double noise; /* the variance of a bin */
};

struct screen {
    const struct md_screening *of;
    const struct md_arm *arm;
    struct moments moments[MD_MAX_JOINTS];
    struct md_error *error;
};

/* Writes the bin's mean torques, and returns the place of its middle in the course's tables. */
static size_t read_bin(const struct md_weighing *w, struct md_bin bin, double *means)
{
    const struct md_alignment *a = w->alignment;
    size_t joints = a->arm->joint_count;
    memset(means, 0, joints * sizeof *means);
    for (size_t i = bin.first; i < bin.end; i++)
        for (size_t j = 0; j < joints; j++)
            means[j] += a->log->torque[i * joints + j] / (double)(bin.end - bin.first);
    return md_course_at(a->course,
                        (a->log->time[bin.first] + a->log->time[bin.end - 1]) / 2 - a->offset)
               .row *
           joints;
}

static void find_moments(struct screen *screen)
{
    const struct md_weighing *w = screen->of->weighing;
    double share = 1 / (double)w->bin_count, means[MD_MAX_JOINTS];
    for (const struct md_bin *bin = w->bins; bin < w->bins + w->bin_count; bin++)
        for (size_t j = 0, at = read_bin(w, *bin, means); j < screen->arm->joint_count; j++, at++) {
            struct moments *m = &screen->moments[j];
            m->measured += share * means[j];
            m->measured_squared += share * means[j] * means[j];
            m->expected_squared += share * pow(screen->of->expected[at], 2);
            m->product += share * means[j] * screen->of->expected[at];
            m->speed += share * fabs(w->alignment->course->velocity[at]);
            m->noise += share * w->noise[j] * w->noise[j] / (double)(bin->end - bin->first);
        }
}

static double variance_of(const struct moments *m)
{
    return md_max(m->measured_squared * (1 - 1e-10) - m->measured * m->measured, 0);
}

static bool check_varies(const struct screen *screen)
{
    bool varies = false;
    for (size_t j = 0; j < screen->arm->joint_count; j++)
        varies = varies || variance_of(&screen->moments[j]) > 2 * screen->moments[j].noise;
    if (!varies)
        return md_fail(screen->error, MD_IMPOSSIBLE,
                       "no torque changes by more than its noise, as if the arm stood still; send "
                       "a log of the motion");
    for (size_t j = 0; j < screen->arm->joint_count; j++)
        if (variance_of(&screen->moments[j]) == 0 &&
            screen->moments[j].speed > md_friction_fade_speed)
            return md_fail(screen->error, MD_IMPOSSIBLE,
                           "joint %s moves, and its torque is always %.4g; check its column",
                           screen->arm->joints[j].name, screen->moments[j].measured);
    return true;
}

static bool is_telling(const struct screen *screen, size_t j)
{
    return sqrt(screen->moments[j].expected_squared) > telling_load * screen->arm->joints[j].torque;
}

static bool is_opposite(const struct moments *m)
{
    return m->product < -0.7 * sqrt(m->measured_squared * m->expected_squared);
}

/* The joints that bear most decide it, and their load is mostly the arm's own. */
static bool check_gain(const struct screen *screen)
{
    struct moments all = {0};
    bool telling = false;
    for (size_t j = 0; j < screen->arm->joint_count; j++) {
        all.product += screen->moments[j].product;
        all.expected_squared += screen->moments[j].expected_squared;
        all.measured_squared += screen->moments[j].measured_squared;
        telling = telling || is_telling(screen, j);
    }
    double size = sqrt(all.measured_squared / all.expected_squared);
    if (telling && is_opposite(&all))
        return md_fail(screen->error, MD_IMPOSSIBLE,
                       "its torques have the opposite sign to the arm's; give gains of -1, or "
                       "correct the arm's gravity");
    if (telling && size < (screen->of->is_guess ? least_guessed_gain : least_gain))
        return md_fail(screen->error, MD_IMPOSSIBLE,
                       "its torques are only %.2g times what the arm should need, as amperes would "
                       "be; give \"unit\": \"A\" with gains, or correct the arm's masses",
                       size);
    if (telling && size > (screen->of->is_guess ? most_guessed_gain : most_gain))
        return md_fail(screen->error, MD_IMPOSSIBLE,
                       "its torques are %.3g times what the arm should need; check their unit and "
                       "gains, and the arm's masses",
                       size);
    return true;
}

/* Another load may turn a wrist's torque round, but the fit would then be easy. */
static bool check_signs(const struct screen *screen)
{
    for (size_t j = 0; j < screen->arm->joint_count && screen->of->fit->strain > most_strain / 3;
         j++)
        if (is_telling(screen, j) && is_opposite(&screen->moments[j]) && !screen->of->is_guess)
            return md_fail(screen->error, MD_IMPOSSIBLE,
                           "the torque of joint %s has the opposite sign to the arm's; give it a "
                           "gain of -1, or check the order of the joints",
                           screen->arm->joints[j].name);
    return true;
}

/* What is left of one column, by the shape of one joint's motion. */
static double unexplained(const struct screen *screen, size_t column, size_t joint)
{
    enum { ENOUGH_BINS = 256 };
    const struct md_weighing *w = screen->of->weighing;
    struct md_shape shape = {0};
    double means[MD_MAX_JOINTS];
    for (size_t b = 0; b < w->bin_count; b += w->bin_count / ENOUGH_BINS + 1) {
        size_t at = read_bin(w, w->bins[b], means);
        md_shape_add(&shape, w->alignment->course, screen->of->expected, at + joint, means[column]);
    }
    return md_max(md_shape_solve(shape).left, 0) +
           pow(1e-4 * screen->arm->joints[column].torque, 2);
}

/*
 * A column is out of place if it, and every other on a ring with it, is best explained by the next
 * joint.
 */
static bool check_order(const struct screen *screen)
{
    size_t joints = screen->arm->joint_count, best[MD_MAX_JOINTS];
    for (size_t column = 0; column < joints; column++) {
        double least = swapped_share * unexplained(screen, column, column);
        best[column] = column;
        /* A guess predicts too badly to overrule a clean fit. */
        bool is_clean = screen->of->is_guess &&
                        screen->of->weighing->misfit[column] < screen->moments[column].noise / 2;
        for (size_t j = 0; j < joints && !is_clean; j++) {
            double left = j == column ? INFINITY : unexplained(screen, column, j);
            best[column] = left < least ? j : best[column];
            least = md_min(least, left);
        }
    }
    for (size_t column = 0; column < joints; column++)
        for (size_t steps = 0, j = best[column]; j != column && steps < joints; steps++)
            if ((j = best[j]) == column)
                return md_fail(screen->error, MD_IMPOSSIBLE,
                               "the torque given for joint %s follows the motion of joint %s; "
                               "check the order of the joints",
                               screen->arm->joints[column].name,
                               screen->arm->joints[best[column]].name);
    return true;
}

static bool check_friction(const struct screen *screen)
{
    const struct md_belief *belief = &screen->of->fit->belief;
    for (size_t j = 0; j < screen->arm->joint_count; j++) {
        size_t coulomb = md_joint_parameter(screen->arm, j, MD_COULOMB),
               viscous = md_joint_parameter(screen->arm, j, MD_VISCOUS);
        double speed = screen->moments[j].speed;
        double variance = belief->covariance[md_packed_at(coulomb, coulomb)] +
                          speed * (2 * belief->covariance[md_packed_at(coulomb, viscous)] +
                                   speed * belief->covariance[md_packed_at(viscous, viscous)]);
        if (belief->mean[coulomb] + speed * belief->mean[viscous] <
            -surely_negative * sqrt(variance) - least_push * screen->arm->joints[j].torque)
            return md_fail(screen->error, MD_IMPOSSIBLE,
                           "friction would be pushing joint %s along; check the sign of its "
                           "torque, and the order of the joints",
                           screen->arm->joints[j].name);
    }
    return true;
}

static bool check_fit(const struct screen *screen)
{
    const struct md_posterior *fit = screen->of->fit;
    size_t worst = 0, bad = 0;
    double highest = 0;
    for (size_t j = 0; j < screen->arm->joint_count; j++) {
        const struct md_joint *joint = &screen->arm->joints[j];
        double strain = 0, misfit = sqrt(screen->of->weighing->misfit[j]);
        double share = misfit > bad_misfit * joint->torque
                           ? misfit / sqrt(variance_of(&screen->moments[j]))
                           : 0;
        for (size_t k = 0; k < MD_BASES; k++)
            strain += pow(fit->weights[j][k] / md_basis_deviation(joint, k), 2);
        double fault = md_max(strain / most_residual_strain, share / hopeless_share);
        bad += share > bad_share;
        worst = fault > highest ? j : worst;
        highest = md_max(highest, fault);
    }
    return (highest <= 1 && 3 * bad <= screen->arm->joint_count && fit->strain <= most_strain) ||
           md_fail(screen->error, MD_IMPOSSIBLE,
                   "no arm like this one gives these torques on this motion, least of all at joint "
                   "%s; check that the log is of this plan and revision, and its joints' order, "
                   "signs and unit",
                   screen->arm->joints[worst].name);
}

/* Positions, where there are any, have vouched for the pace already. */
static bool check_pace(const struct screen *screen)
{
    const struct md_alignment *alignment = screen->of->weighing->alignment;
    double slip = alignment->log->position ? 0 : md_align_slip(alignment);
    return fabs(slip) <= most_slip ||
           md_fail(screen->error, MD_IMPOSSIBLE,
                   "it runs %s than the motion does, by %.3f s from its first half to its second; "
                   "check its revision, and that the arm ran at full speed",
                   slip > 0 ? "slower" : "faster", fabs(slip));
}

bool md_screen(const struct md_screening *screening, struct md_error *error)
{
    struct screen screen = {
        .of = screening, .arm = screening->weighing->alignment->arm, .error = error};
    find_moments(&screen);
    return check_varies(&screen) && check_gain(&screen) && check_order(&screen) &&
           check_signs(&screen) && check_friction(&screen) && check_fit(&screen) &&
           check_pace(&screen);
}
