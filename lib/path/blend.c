/*
 * A blend meets the curve, and its slope, at the same s on either side of a corner. It is one
 * cubic; or under jerk limits three, which meet the bend too.
 */
#include "path/blend.h"

#include "base/scalar.h"

#include <math.h>

static const double reversal_cosine = -0.95; /* a sharper turn than this is a stop */
static const double least_share = 1e-9; /* of the whole path: a shorter piece is lost in rounding */

/* Between an end's velocity and the curve, rad. Less comes of rounding to six digits. */
static const double least_steering = 1e-5, most_steering = 0.05;

enum { MOST_PARTS = 3 };

/* Its parts are of equal length. */
struct blend {
    double from, to;
    struct md_cubic parts[MOST_PARTS][MD_MAX_JOINTS];
};

struct blending {
    const struct md_tube *tube;
    const struct md_pieces *sharp;
    struct md_pieces *rounded;
    double length;
    int part_count;
};

static struct md_cubic advanced(const struct md_cubic *cubic, double t)
{
    const double *c = cubic->c;
    return (struct md_cubic){
        {MD_CUBIC_VALUE(c, t), MD_CUBIC_SLOPE(c, t), MD_CUBIC_BEND(c, t) / 2, c[3]}};
}

/* The piece's cubics, made to start at `s`. */
static void restart(const struct md_pieces *pieces, size_t piece, double s, struct md_cubic *cubics)
{
    for (size_t j = 0; j < pieces->joint_count; j++)
        cubics[j] =
            advanced(&pieces->cubics[piece * pieces->joint_count + j], s - pieces->starts[piece]);
}

static size_t piece_at(const struct md_pieces *pieces, double s)
{
    return md_find_interval(pieces->starts, pieces->count, s);
}

static void join_by_one(const double *end, double length, double *c)
{
    double chord = (end[0] - c[0]) / length;
    c[2] = (3 * chord - 2 * c[1] - end[1]) / length;
    c[3] = (c[1] + end[1] - 2 * chord) / (length * length);
}

/* The parts' cubic terms make up what the start's parabola lacks at the end. */
static void join_by_three(const double *end, size_t j, struct blend *blend)
{
    double length = blend->to - blend->from, part = length / 3, *c = blend->parts[0][j].c;
    c[3] = 0;
    double bend = (end[2] - c[2]) / (3 * part);
    double slope = (end[1] - MD_CUBIC_SLOPE(c, length)) / (6 * part * part);
    double value = (end[0] - c[0] - length * (c[1] + length * c[2])) / (6 * part * part * part);
    double first = value - slope + bend / 3, second = slope - bend / 2 - 2 * first;
    const double terms[] = {first, second, bend - first - second};
    for (int i = 0; i < MOST_PARTS; i++) {
        if (i)
            blend->parts[i][j] = advanced(&blend->parts[i - 1][j], part);
        blend->parts[i][j].c[3] = terms[i];
    }
}

static double part_start(const struct blending *b, const struct blend *blend, int part)
{
    return part == b->part_count ? blend->to
                                 : blend->from + (blend->to - blend->from) * part / b->part_count;
}

/*
 * A slope that is given takes the place of the curve's at that end. True if it stays in the tube.
 */
static bool join(const struct blending *b, const double *const slopes[2], struct blend *blend)
{
    struct md_cubic end[MD_MAX_JOINTS], *ends[] = {blend->parts[0], end};
    restart(b->sharp, piece_at(b->sharp, blend->from), blend->from, blend->parts[0]);
    restart(b->sharp, piece_at(b->sharp, blend->to), blend->to, end);
    for (size_t j = 0; j < b->sharp->joint_count; j++) {
        for (int side = MD_START; side <= MD_END; side++)
            ends[side][j].c[1] = slopes[side] ? slopes[side][j] : ends[side][j].c[1];
        if (b->part_count == 1)
            join_by_one(end[j].c, blend->to - blend->from, blend->parts[0][j].c);
        else
            join_by_three(end[j].c, j, blend);
    }
    bool holds = true;
    for (int part = 0; holds && part < b->part_count; part++)
        holds = md_tube_holds(b->tube, blend->parts[part], part_start(b, blend, part),
                              part_start(b, blend, part + 1));
    return holds;
}

/* Shrinks the blend about `s` until it stays in the tube; or to nothing, and is false. */
static bool fit_blend(const struct blending *b, double s, double reach,
                      const double *const slopes[2], struct blend *blend)
{
    for (int attempt = 0; attempt < 16 && reach > 100 * least_share * b->length; attempt++) {
        blend->from = slopes[MD_START] ? s : s - reach;
        blend->to = slopes[MD_END] ? s : s + reach;
        if (join(b, slopes, blend))
            return true;
        reach *= 0.75;
    }
    blend->from = blend->to = s;
    return false;
}

/* At a piece's start, and reaching up to `room` to each side. False for a stop. */
static bool blend_corner(const struct blending *b, size_t piece, double room, struct blend *blend)
{
    struct md_cubic in[MD_MAX_JOINTS], out[MD_MAX_JOINTS];
    double corner = b->sharp->starts[piece], before = 0, after = 0, both = 0;
    restart(b->sharp, piece - 1, corner, in);
    restart(b->sharp, piece, corner, out);
    for (size_t j = 0; j < b->sharp->joint_count; j++) {
        before += in[j].c[1] * in[j].c[1];
        after += out[j].c[1] * out[j].c[1];
        both += in[j].c[1] * out[j].c[1];
    }
    /*
     * Between two lines, it misses the corner by 1/4 or 13/72 of its reach times the jump in slope.
     */
    double reach = (b->part_count == 1 ? 3.99 : 5.52) * b->tube->radius /
                   sqrt(md_max(before + after - 2 * both, 1e-100));
    return fit_blend(b, corner,
                     both > reversal_cosine * sqrt(before * after) ? md_min(reach, room) : 0,
                     (const double *[2]){0}, blend);
}

/* No caller can know a fit's tangent, so an end is turned to a velocity that nearly follows it. */
static bool steer(const struct blending *b, int end, double room, struct blend *blend)
{
    const double *velocity = b->tube->path->demands.velocity[end], *slopes[2] = {0};
    double s = end * b->length, slope[MD_MAX_JOINTS] = {0}, speed = 0, length = 0, jump = 0;
    struct md_cubic cubics[MD_MAX_JOINTS];
    size_t joints = velocity ? b->sharp->joint_count : 0;
    restart(b->sharp, piece_at(b->sharp, s), s, cubics);
    for (size_t j = 0; j < joints; j++) {
        speed = hypot(speed, velocity[j]);
        length = hypot(length, cubics[j].c[1]);
    }
    for (size_t j = 0; j < joints; j++) {
        slope[j] = velocity[j] / speed * length;
        jump = hypot(jump, slope[j] - cubics[j].c[1]);
    }
    slopes[end] = slope;
    bool turns = jump > least_steering * length && jump < most_steering * length;
    return fit_blend(b, s, turns ? md_min(6.7 * b->tube->radius / jump, room) : 0, slopes, blend);
}

static bool add_blend(const struct blending *b, const struct blend *blend)
{
    bool added = true;
    for (int part = 0; added && blend->to > blend->from && part < b->part_count; part++)
        added = md_pieces_add(b->rounded, part_start(b, blend, part), !b->rounded->count,
                              blend->parts[part]);
    return added;
}

/* Copies the curve from one s to another. A sliver goes to the piece beside it. */
static bool copy_between(const struct blending *b, double from, double to, bool corner)
{
    double sliver = least_share * b->length;
    for (size_t piece = piece_at(b->sharp, from + sliver);; piece++) {
        struct md_cubic cubics[MD_MAX_JOINTS];
        restart(b->sharp, piece, from, cubics);
        if (!md_pieces_add(b->rounded, from, corner, cubics))
            return false;
        if (piece + 1 == b->sharp->count || b->sharp->starts[piece + 1] > to - sliver)
            return true;
        from = b->sharp->starts[piece + 1];
        corner = false;
    }
}

static size_t next_corner(const struct md_pieces *pieces, size_t piece)
{
    for (piece++; piece < pieces->count && !pieces->corners[piece];)
        piece++;
    return piece;
}

bool md_blend_corners(const struct md_tube *tube, const struct md_pieces *sharp,
                      struct md_pieces *rounded)
{
    const double room = 0.48; /* of the way to the next corner */
    const struct blending b = {tube, sharp, rounded, tube->s[tube->path->waypoint_count - 1],
                               md_arm_limits_jerk(tube->arm) ? MOST_PARTS : 1};
    struct blend blend;
    size_t piece = next_corner(sharp, 0);
    double last_corner = 0, corner = piece < sharp->count ? sharp->starts[piece] : b.length;
    bool blended = steer(&b, MD_START, room * corner, &blend), added = add_blend(&b, &blend);
    while (added) {
        double done = blend.to;
        bool stopped = !blended, is_last = piece == sharp->count;
        size_t next = is_last ? piece : next_corner(sharp, piece);
        double following = next < sharp->count ? sharp->starts[next] : b.length;
        blended =
            is_last ? steer(&b, MD_END, room * (corner - last_corner), &blend)
                    : blend_corner(&b, piece,
                                   room * md_min(corner - last_corner, following - corner), &blend);
        added = copy_between(&b, done, blend.from, stopped) && add_blend(&b, &blend);
        if (is_last)
            break;
        last_corner = corner;
        corner = following;
        piece = next;
    }
    return added;
}
