#include "path/fit.h"

#include <stdlib.h>

/* As a share of the whole range. Closer knots leave no room for a grid between them. */
static const double least_knot_gap = 1e-9;

/*
 * A little of the index is mixed into a length, so that repeated waypoints get knots of their own.
 */
static double share_at(const struct md_path *path, const double *lengths, size_t index)
{
    const double index_weight = 1e-3, *knots = path->knots;
    size_t last = path->waypoint_count - 1;
    double even = (double)index / (double)last;
    if (knots)
        return (knots[index] - knots[0]) / (knots[last] - knots[0]);
    if (lengths && lengths[last] > 0)
        return even + (1 - index_weight) * (lengths[index] / lengths[last] - even);
    return even;
}

static bool place_knots(const struct md_path *path, const double *lengths, struct md_curve *curve,
                        struct md_error *error)
{
    for (size_t i = 1; path->knots && i <= curve->piece_count; i++)
        if (!(path->knots[i] > path->knots[i - 1]))
            return md_fail(error, MD_MALFORMED,
                           "path.knots[%zu] must be greater than the one before", i);
    for (size_t i = 1; i <= curve->piece_count; i++) {
        curve->breaks[i] = curve->waypoint_s[i] = share_at(path, lengths, i);
        if (!(curve->breaks[i] - curve->breaks[i - 1] >= least_knot_gap))
            return md_fail(error, MD_IMPOSSIBLE,
                           "path.knots[%zu] is within %g of the knots' range from the one before; "
                           "drop one of the two waypoints",
                           i, least_knot_gap);
    }
    return true;
}

struct system {
    size_t pieces;
    double *gap, *chord; /* [pieces]: each piece's length in s, and one joint's mean slope on it */
    double *upper;       /* [pieces + 1], of the eliminated matrix */
    double *bend;        /* [pieces + 1], the unknowns: the second derivative at each knot */
};

/*
 * The slope is continuous at each inner knot, and the third derivative at the second and the
 * second-last. Substituting the two end values leaves a diagonally dominant tridiagonal system.
 */
static void solve_bends(const struct system *system)
{
    size_t n = system->pieces;
    const double *h = system->gap, *chord = system->chord;
    double *upper = system->upper, *bend = system->bend;
    if (n < 3) {
        for (size_t i = 0; i <= n; i++)
            bend[i] = n == 2 ? 2 * (chord[1] - chord[0]) / (h[0] + h[1]) : 0;
        return;
    }
    upper[0] = bend[0] = 0;
    for (size_t i = 1; i < n; i++) {
        double below = h[i - 1], diagonal = 2 * (h[i - 1] + h[i]), above = h[i];
        if (i == 1) {
            diagonal += h[0] * (1 + h[0] / h[1]);
            above -= h[0] * h[0] / h[1];
        } else if (i == n - 1) {
            diagonal += h[i] * (1 + h[i] / h[i - 1]);
            below -= h[i] * h[i] / h[i - 1];
        }
        double pivot = diagonal - below * upper[i - 1];
        upper[i] = above / pivot;
        bend[i] = (6 * (chord[i] - chord[i - 1]) - below * bend[i - 1]) / pivot;
    }
    for (size_t i = n - 2; i > 0; i--)
        bend[i] -= upper[i] * bend[i + 1];
    bend[0] = bend[1] + (bend[1] - bend[2]) * h[0] / h[1];
    bend[n] = bend[n - 1] + (bend[n - 1] - bend[n - 2]) * h[n - 1] / h[n - 2];
}

static void fit_joint(const struct md_path *path, size_t joint, const struct system *system,
                      struct md_curve *curve)
{
    for (size_t i = 0; i < system->pieces; i++) {
        system->gap[i] = curve->breaks[i + 1] - curve->breaks[i];
        system->chord[i] =
            (md_waypoint(path, i + 1)[joint] - md_waypoint(path, i)[joint]) / system->gap[i];
    }
    solve_bends(system);
    for (size_t i = 0; i < system->pieces; i++) {
        double h = system->gap[i], from = system->bend[i], to = system->bend[i + 1];
        curve->cubics[i * curve->joint_count + joint] = (struct md_cubic){
            {md_waypoint(path, i)[joint], system->chord[i] - h * (2 * from + to) / 6, from / 2,
             (to - from) / (6 * h)}};
    }
}

bool md_fit_spline(const struct md_path *path, const double *lengths, struct md_arena *arena,
                   struct md_curve *curve, struct md_error *error)
{
    size_t count = path->waypoint_count;
    *curve = (struct md_curve){
        .joint_count = path->joint_count, .piece_count = count - 1, .waypoint_count = count};
    if (!md_curve_allocate(curve, arena, error) || !place_knots(path, lengths, curve, error))
        return false;
    double *scratch = calloc(4 * count, sizeof *scratch);
    if (!scratch)
        return md_fail_memory(error);
    struct system system = {count - 1, scratch, scratch + count, scratch + 2 * count,
                            scratch + 3 * count};
    for (size_t joint = 0; joint < path->joint_count; joint++)
        fit_joint(path, joint, &system, curve);
    free(scratch);
    return true;
}
