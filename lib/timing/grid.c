#include "timing/grid.h"

#include "base/scalar.h"

#include <math.h>

/* What one stage of the first grid may span. */
static const double most_s = 1.0 / 32;
static const double most_slope_change = 0.2; /* as a share of the steepest joint's dq/ds */
static const double most_bend_change = 0.1;  /* of d2q/ds2, times the stage, as such a share */
static const double most_travel = 0.1;       /* rad or m, where there is torque to follow */

static const double least_s = 1e-13; /* below this, rounding decides a stage's length */
static const double most_parts = 256;

/* A ramp's parts grow by this in time, since only the first follows a constant jerk exactly. */
static const double ramp_growth = 1.12;

/* For each unit of s. */
static double first_density(const struct md_problem *problem, size_t piece)
{
    const struct md_curve *curve = problem->curve;
    double whole = curve->breaks[piece + 1] - curve->breaks[piece], slope = 0, bend = 0, twist = 0;
    for (size_t j = 0; j < curve->joint_count; j++)
        for (int point = 0; point <= 2; point++) {
            const double *c = md_curve_piece(curve, piece)[j].c;
            slope = md_max(slope, fabs(MD_CUBIC_SLOPE(c, point * whole / 2)));
            twist = md_max(twist, fabs(6 * c[3]));
            bend = md_max(bend, fabs(MD_CUBIC_BEND(c, point * whole / 2)));
        }
    double per_s = 1 / most_s;
    if (slope > 0)
        per_s = md_max(per_s, md_max(bend / slope / most_slope_change,
                                     sqrt(twist / slope / most_bend_change)));
    if (md_arm_limits_torque(problem->arm) || md_limits_tool(&problem->demands.tool))
        per_s = md_max(per_s, slope / most_travel);
    if (curve->stops[piece] && curve->stops[piece + 1])
        per_s = md_max(per_s, 3.5 / whole); /* room to speed up, cruise and brake */
    return per_s;
}

/* The first edge of a zone that is clearly between two values of s; or else the second of those. */
static double next_edge(const struct md_problem *problem, double from, double to)
{
    const struct md_tool_limits *tool = &problem->demands.tool;
    double next = to;
    for (size_t i = 0; i < 2 * tool->zone_count; i++) {
        double edge =
            problem->curve->waypoint_s[i % 2 ? tool->zones[i / 2].to : tool->zones[i / 2].from];
        if (edge > from + md_zone_rounding && edge < to - md_zone_rounding)
            next = md_min(next, edge);
    }
    return next;
}

bool md_grid_first(const struct md_problem *problem, size_t most_stages, struct md_arena *arena,
                   struct md_profile *grid, struct md_error *error)
{
    const struct md_curve *curve = problem->curve;
    size_t count = curve->piece_count + 2 * problem->demands.tool.zone_count;
    if (2 * count > most_stages)
        return md_fail(error, MD_TOO_LARGE,
                       "the path has %zu pieces, and at most %zu fit for this many joints and "
                       "limits; send fewer waypoints",
                       count, most_stages / 2);
    struct md_profile pieces;
    double *parts = MD_NEW(arena, double, count);
    if (!parts || !md_profile_allocate(&pieces, count, false, arena, error))
        return md_fail_memory(error);
    pieces.stages = 0;
    for (size_t piece = 0; piece < curve->piece_count; piece++) {
        double density = first_density(problem, piece), end = curve->breaks[piece + 1];
        do {
            double from = pieces.s[pieces.stages], to = next_edge(problem, from, end);
            parts[pieces.stages] = density * (to - from);
            pieces.s[++pieces.stages] = to;
        } while (pieces.s[pieces.stages] < end);
    }
    return md_grid_split(&pieces, parts, most_stages, arena, grid, error);
}

/* Makes the parts whole numbers whose sum is within bounds, and returns that sum. */
static size_t settle_parts(const struct md_profile *coarse, double *parts, size_t most_stages)
{
    double extra = 0, total = 0;
    for (size_t i = 0; i < coarse->stages; i++) {
        /*
         * Of n parts of equal time from rest, the first has 1/n^2 of the length, or 1/n^3 if
         * smooth.
         */
        double room = (coarse->s[i + 1] - coarse->s[i]) / least_s;
        double resolvable = floor(coarse->push ? cbrt(room) : sqrt(room));
        parts[i] = md_max(md_min(ceil(parts[i]), md_min(most_parts, resolvable)), 1);
        if (md_stage_is_ramp(coarse, i))
            parts[i] = 1 + floor(log(parts[i]) / log(ramp_growth));
        extra += parts[i] - 1;
    }
    double room = (double)(most_stages - coarse->stages), owed = 0;
    for (size_t i = 0; i < coarse->stages; i++) {
        if (extra > room) {
            owed += (parts[i] - 1) * room / extra;
            parts[i] = 1 + floor(owed);
            owed -= floor(owed);
        }
        total += parts[i];
    }
    return (size_t)total;
}

bool md_grid_split(const struct md_profile *coarse, double *parts, size_t most_stages,
                   struct md_arena *arena, struct md_profile *fine, struct md_error *error)
{
    if (!md_profile_allocate(fine, settle_parts(coarse, parts, most_stages), coarse->push, arena,
                             error))
        return false;
    size_t node = 0;
    for (size_t i = 0; i < coarse->stages; i++) {
        double from = sqrt(coarse->x[i]), to = sqrt(coarse->x[i + 1]);
        for (size_t part = 0; part < (size_t)parts[i]; part++, node++) {
            double time = (double)part / parts[i], speed = from + time * (to - from);
            double share = from + to > 0 ? time * (from + speed) / (from + to) : time;
            fine->s[node] = coarse->s[i] + share * (coarse->s[i + 1] - coarse->s[i]);
            fine->x[node] = speed * speed;
            if (coarse->push && part) {
                if (md_stage_is_ramp(coarse, i))
                    time = from == 0 ? pow(ramp_growth, (double)part - parts[i])
                                     : 1 - pow(ramp_growth, -(double)part);
                struct md_advance at = md_stage_advance(coarse, i, time * md_stage_time(coarse, i));
                fine->s[node] = coarse->s[i] + at.gone;
                fine->x[node] = at.speed * at.speed;
            }
        }
    }
    fine->s[node] = coarse->s[coarse->stages];
    fine->x[node] = coarse->x[coarse->stages];
    return true;
}

bool md_grid_of_size(const struct md_problem *problem, size_t stages, struct md_arena *arena,
                     struct md_profile *grid, struct md_error *error)
{
    struct md_profile first;
    if (!md_grid_first(problem, stages, arena, &first, error))
        return error->status == MD_TOO_LARGE &&
               md_fail(error, MD_IMPOSSIBLE,
                       "%zu stages are too few for this path; give at least %zu", stages,
                       2 * (problem->curve->piece_count + 2 * problem->demands.tool.zone_count));
    double *parts = MD_NEW(arena, double, first.stages);
    if (!parts)
        return md_fail_memory(error);
    for (size_t i = 0; i < first.stages; i++)
        parts[i] = most_parts;
    return md_grid_split(&first, parts, stages, arena, grid, error);
}
