#include "timing/pacing.h"

#include "base/scalar.h"
#include "timing/barrier.h"
#include "timing/reach.h"

#include <math.h>
#include <string.h>

/* A share of the duration. It aims short by this, so that rounding adds no sample. */
static const double precision = 1e-11;
enum { MOST_TURNS = 200 };

static bool allows_rest(const struct md_plane *plane, const struct md_profile *grid)
{
    bool allows = true;
    for (size_t i = 0; allows && i < md_profile_blocks(grid) * plane->row_count; i++)
        allows = !md_any((plane->rows[i].low > 0) | (plane->rows[i].high < 0));
    return allows;
}

bool md_find_slowest(const struct md_plane *plane, const struct md_profile *fastest,
                     const bool keeps[2], struct md_arena *arena, struct md_profile *slowest,
                     struct md_error *error)
{
    if (!md_profile_copy(fastest, arena, slowest, error))
        return false;
    if (!fastest->push) {
        md_reach_slowest(plane, fastest->x, keeps, slowest->x);
        return true;
    }
    if (keeps[MD_START] || keeps[MD_END] || !allows_rest(plane, fastest))
        return md_barrier_slowest(plane, keeps, slowest, arena, error);
    memset(slowest->x, 0, (fastest->stages + 1) * sizeof(double));
    memset(slowest->push, 0, (fastest->stages + 1) * sizeof(double));
    return true;
}

/* Returns 1 / duration^2, which is nearly straight in the share of the fastest. */
static double mix(const struct md_profile *slowest, const struct md_profile *fastest, double share,
                  struct md_profile *mixed)
{
    for (size_t node = 0; node <= mixed->stages; node++) {
        mixed->x[node] = (1 - share) * slowest->x[node] + share * fastest->x[node];
        if (mixed->push)
            mixed->push[node] = (1 - share) * slowest->push[node] + share * fastest->push[node];
    }
    return md_profile_integrate(mixed) ? pow(md_profile_duration(mixed), -2) : 0;
}

/* To seven digits or more, so that the figure can be sent back. */
static double rounded(double seconds, double direction)
{
    return seconds * (1 + direction * 1e-6);
}

bool md_stretch(const struct md_problem *problem, const struct md_plane *plane,
                struct md_profile *profile, struct md_arena *scratch, struct md_error *error)
{
    const struct md_demands *demands = &problem->demands;
    double least = md_profile_duration(profile) / problem->pace;
    if (least > demands->duration + 1e-9) /* as a reply rounds it */
        return md_fail(
            error, MD_IMPOSSIBLE, "duration is too short: the least possible is %.7g s%s",
            rounded(least, 1),
            problem->pace < 1
                ? ", since the plan is a slow probe until the arm has learned from feedback"
                : "");
    struct md_profile fastest, slowest;
    if (!md_profile_copy(profile, scratch, &fastest, error) ||
        !md_find_slowest(plane, &fastest,
                         (bool[]){demands->velocity[MD_START], demands->velocity[MD_END]}, scratch,
                         &slowest, error))
        return false;
    double aim = pow(demands->duration * problem->pace * (1 - precision), -2);
    double shares[] = {0, 1}, misses[] = {mix(&slowest, &fastest, 0, profile) - aim, 0};
    if (misses[0] > 2 * precision * aim)
        return md_fail(error, MD_IMPOSSIBLE,
                       "duration is too long: the arm cannot go slowly enough on this path, and "
                       "the most possible is %.7g s",
                       rounded(md_profile_duration(profile) / problem->pace, -1));
    double miss = misses[1] = mix(&slowest, &fastest, 1, profile) - aim;
    /* False position, in which a side that stays twice counts half. */
    for (int turn = 0, last = -1; misses[1] > 0 && fabs(miss) > precision * aim; turn++) {
        if (turn == MOST_TURNS)
            return md_fail(
                error, MD_IMPOSSIBLE,
                "duration is too long to be met exactly on this path; give a shorter one");
        double share =
            md_max(shares[0] - misses[0] * (shares[1] - shares[0]) / (misses[1] - misses[0]), 0);
        miss = mix(&slowest, &fastest, share, profile) - aim;
        int side = miss > 0;
        shares[side] = share;
        misses[side] = miss;
        misses[!side] /= side == last ? 2 : 1;
        last = side;
    }
    return true;
}
