/*
 * Follows a polyline within its tolerance. It is thinned to legs, and cut at the vertices that are
 * real corners. Each stretch between two is a line or a least-squares fit, and then corners are
 * blended.
 */
#include "path/blend.h"
#include "path/legs.h"
#include "path/smooth.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

static const double least_tolerance = 1e-11;
static const double leg_slack = 0.7;        /* of the tolerance */
static const double least_leg_share = 1e-7; /* of s, so that a tiny leg has room for a grid */

struct outline {
    struct md_tube tube;
    size_t legs;
    size_t *vertices; /* [legs + 1] waypoints */
    bool *corners;    /* [legs + 1] */
};

/*
 * Joint distance is taken along the legs, since noise would inflate it from waypoint to waypoint.
 */
static void place_waypoints(const struct outline *outline, const double *lengths)
{
    const struct md_path *path = outline->tube.path;
    const size_t *vertices = outline->vertices;
    double *s = outline->tube.s, total = 0;
    for (size_t leg = 0; leg < outline->legs; leg++)
        total += md_waypoint_distance(path, vertices[leg], vertices[leg + 1]);
    for (size_t leg = 0; leg < outline->legs; leg++) {
        size_t from = vertices[leg], to = vertices[leg + 1];
        double length =
            lengths ? lengths[to] - lengths[from] : md_waypoint_distance(path, from, to);
        for (size_t i = from + 1; lengths && i < to; i++)
            s[i] = s[from] + (lengths[i] - lengths[from]);
        s[to] = s[from] + md_max(length, least_leg_share * md_max(total, least_tolerance));
        if (!lengths)
            md_spread_along_leg(path, from, to, s);
    }
}

/* Samples of a smooth curve turn by so little that an arc through them would stay in the tube. */
static bool is_corner(const struct outline *outline, size_t vertex)
{
    const struct md_path *path = outline->tube.path;
    const size_t *at = &outline->vertices[vertex];
    double before = md_waypoint_distance(path, at[-1], at[0]),
           after = md_waypoint_distance(path, at[0], at[1]);
    double turn = 0, radius = outline->tube.radius, shorter = md_min(before, after);
    if (shorter == 0)
        return true;
    for (size_t j = 0; j < path->joint_count; j++) {
        double here = md_waypoint(path, at[0])[j];
        turn += pow((md_waypoint(path, at[1])[j] - here) / after -
                        (here - md_waypoint(path, at[-1])[j]) / before,
                    2);
    }
    turn = sqrt(turn); /* 2 sin(angle / 2) */
    return turn * shorter > 8 * radius ||
           (turn > 1 && shorter > 3 * radius && before + after > 12 * radius);
}

static bool add_line(const struct outline *outline, size_t from, size_t to,
                     struct md_pieces *pieces)
{
    const struct md_path *path = outline->tube.path;
    double *s = outline->tube.s;
    struct md_cubic cubics[MD_MAX_JOINTS];
    md_spread_along_leg(path, from, to, s);
    for (size_t j = 0; j < path->joint_count; j++) {
        double a = md_waypoint(path, from)[j], b = md_waypoint(path, to)[j];
        cubics[j] = (struct md_cubic){{a, to > from ? (b - a) / (s[to] - s[from]) : 0}};
    }
    return md_pieces_add(pieces, s[from], true, cubics);
}

static bool fit_stretches(const struct outline *outline, struct md_pieces *pieces)
{
    for (size_t vertex = 1; vertex < outline->legs; vertex++)
        outline->corners[vertex] = is_corner(outline, vertex);
    for (size_t from = 0; from < outline->legs;) {
        const size_t *vertices = &outline->vertices[from];
        size_t legs = 1;
        while (from + legs < outline->legs && !outline->corners[from + legs])
            legs++;
        enum md_smoothing outcome = MD_SMOOTHED;
        if (legs > 1)
            outcome = md_smooth(&outline->tube, vertices, legs, &outline->corners[from], pieces);
        if (outcome == MD_SMOOTHING_NO_MEMORY ||
            (legs == 1 && !add_line(outline, vertices[0], vertices[1], pieces)))
            return false;
        from += outcome == MD_SMOOTHED ? legs : 0;
    }
    return true;
}

/* Scales s to run from 0 to 1. */
static void fill_curve(const struct md_tube *tube, const struct md_pieces *pieces,
                       struct md_curve *curve)
{
    double length = tube->s[curve->waypoint_count - 1];
    for (size_t i = 0; i < curve->waypoint_count; i++)
        curve->waypoint_s[i] = tube->s[i] / length;
    curve->breaks[pieces->count] = 1;
    for (size_t piece = 0; piece < pieces->count; piece++) {
        curve->breaks[piece] = pieces->starts[piece] / length;
        curve->stops[piece] = pieces->corners[piece];
    }
    for (size_t i = 0; i < pieces->count * curve->joint_count; i++) {
        const double *c = pieces->cubics[i].c;
        curve->cubics[i] = (struct md_cubic){
            {c[0], c[1] * length, c[2] * length * length, c[3] * length * length * length}};
    }
}

bool md_fit_polyline(const struct md_path *path, const struct md_arm *arm, const double *lengths,
                     struct md_arena *arena, struct md_curve *curve, struct md_error *error)
{
    size_t count = path->waypoint_count;
    struct md_arena scratch = {0};
    struct md_pieces sharp = {.arena = &scratch, .joint_count = path->joint_count}, rounded = sharp;
    struct outline outline = {.tube = {path, arm, MD_NEW(&scratch, double, count),
                                       md_max(path->tolerance * (1 - 1e-5), least_tolerance)},
                              .vertices = MD_NEW(&scratch, size_t, count + 1),
                              .corners = MD_NEW(&scratch, bool, count + 1)};
    bool fitted = outline.tube.s && outline.vertices && outline.corners;
    if (fitted) {
        outline.legs = md_find_legs(path, leg_slack * outline.tube.radius, outline.vertices);
        place_waypoints(&outline, lengths);
        fitted =
            fit_stretches(&outline, &sharp) && md_blend_corners(&outline.tube, &sharp, &rounded);
    }
    *curve = (struct md_curve){
        .joint_count = path->joint_count, .piece_count = rounded.count, .waypoint_count = count};
    fitted = fitted ? md_curve_allocate(curve, arena, error) : md_fail_memory(error);
    if (fitted)
        fill_curve(&outline.tube, &rounded, curve);
    md_arena_free(&scratch);
    return fitted;
}
