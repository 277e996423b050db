#include "behavior/way.h"

#include "behavior/probe.h"

static const double tight_margin = 0.01; /* m beyond the kept distance */

/* The work is in objects looked at. It bounds a decision's delay on the densest of maps. */
enum { MOST_TURNS = 128, MOST_HOPS = 32, MOST_WORK = 200000 };

static int most_turns(const struct md_surroundings *around)
{
    return (int)md_clamp(MOST_WORK / ((double)around->count + 1), 4, MOST_TURNS);
}

struct ray {
    struct md_vec2 origin, direction;
    double length;
};

/* Just `clearance` off an object, on the side of that sign, and as long as it is to its edge. */
static struct ray tangent(struct md_vec2 origin, const struct md_object *object, double sign,
                          double clearance)
{
    const struct md_vec2 ends[] = {md_sub2(object->from, origin), md_sub2(object->to, origin)};
    struct md_vec2 toward = md_nearest_on_segment(ends[0], ends[1], (struct md_vec2){0});
    struct md_vec2 across = md_scale2(md_left2(md_unit2(toward)), sign);
    double radius = object->radius + clearance + 1e-3, inside = radius - md_norm2(toward);
    if (inside >= 0)
        return (struct ray){origin, md_unit2(md_step2(across, md_unit2(toward), -0.01 - inside)),
                            md_max(md_max(md_dot2(ends[0], across), md_dot2(ends[1], across)), 0)};
    struct ray rays[2];
    for (int i = 0; i < 2; i++) {
        double squared = md_dot2(ends[i], ends[i]);
        double length = sqrt(md_max(squared - radius * radius, 0));
        rays[i] = (struct ray){
            origin, md_turn2(ends[i], (struct md_vec2){length / squared, sign * radius / squared}),
            length};
    }
    return rays[md_dot2(rays[1].direction, across) > md_dot2(rays[0].direction, across)];
}

static double sign_of(enum md_side side)
{
    return side == MD_LEFT ? 1 : -1;
}

/* From the robot's centre. */
static double clearance_of(const struct md_situation *situation)
{
    return situation->rules->radius + md_kept_distance(situation->rules) + tight_margin;
}

/* A goal that is close to something is driven up to, since no way round would help. */
static bool is_at_goal(const struct md_course *course, struct md_vec2 origin,
                       const struct md_neighbor *neighbor, double clearance)
{
    struct md_object way = {.from = origin, .to = course->target};
    return course->left <= course->distance + 1e-6 &&
           md_distance_to(&neighbor->object, course->target) < clearance &&
           (neighbor->kind != MD_WALL || md_gap_between(&neighbor->object, &way) > 0);
}

static bool are_joined(const struct md_situation *situation, const struct md_neighbor *a,
                       const struct md_neighbor *b)
{
    return md_gap_between(&a->object, &b->object) < 2 * clearance_of(situation);
}

/* A quick test that most objects pass: it lies wholly to one side of the ray's line. */
static bool is_beside(const struct ray *ray, const struct md_object *object, double clearance)
{
    double from = md_cross2(ray->direction, md_sub2(object->from, ray->origin));
    double to = md_cross2(ray->direction, md_sub2(object->to, ray->origin));
    return md_max(md_min(from, to), -md_max(from, to)) > object->radius + clearance;
}

/* The nearest standing thing on the ray. Just past its end, one that is joined to `last` counts. */
static const struct md_neighbor *next_standing(const struct md_situation *situation, struct ray ray,
                                               const struct md_neighbor *last)
{
    double clearance = clearance_of(situation);
    const struct md_surroundings *around = &situation->around;
    struct md_hit hit = {NULL, ray.length + (last ? 2 * clearance + last->object.radius : 0)};
    for (size_t i = 0; i < around->count; i++) {
        const struct md_neighbor *neighbor = &around->neighbors[i];
        if (!md_is_standing(neighbor) || is_beside(&ray, &neighbor->object, clearance))
            continue;
        double metres = md_time_to_reach(&neighbor->object, ray.origin, ray.direction, clearance);
        if (metres < hit.after &&
            !is_at_goal(&situation->course, ray.origin, neighbor, clearance) &&
            (metres < ray.length || (last && are_joined(situation, last, neighbor))))
            hit = (struct md_hit){neighbor, metres};
    }
    return hit.neighbor;
}

struct sweep {
    struct ray ray; /* to the target, or to the edge of what is in the way */
    double turn;    /* infinite if there is no way */
    double sign;    /* of the side on which `last` is passed */
    const struct md_neighbor *first, *last; /* of what it turned for */
    int turns;
};

/* With `threads`, what it meets that is apart from the last thing is passed on the inner side. */
static struct sweep turn_until_free(const struct md_situation *situation, struct ray start,
                                    double sign, bool threads)
{
    struct sweep sweep = {start, 0, sign, .first = next_standing(situation, start, NULL)};
    const struct md_neighbor *blocker = sweep.first;
    for (int most = most_turns(&situation->around);
         blocker && sweep.turns < most && fabs(sweep.turn) < 2 * M_PI; sweep.turns++) {
        if (threads && sweep.last && !are_joined(situation, sweep.last, blocker)) {
            sweep.sign = -sign;
            threads = false;
        }
        struct ray next =
            tangent(start.origin, &blocker->object, sweep.sign, clearance_of(situation));
        sweep.turn += sign * sweep.sign * fabs(md_angle2(sweep.ray.direction, next.direction));
        sweep.ray = next;
        sweep.last = blocker;
        blocker = next_standing(situation, next, blocker);
    }
    /* A way round that leads far from the target is left to whoever plans the routes. */
    double back = md_distance2(md_scale2(sweep.ray.direction, sweep.ray.length),
                               md_scale2(start.direction, start.length));
    if (blocker || sweep.turn < 0 || sweep.turn >= 2 * M_PI ||
        back > md_max(2 * situation->rules->sensing_range, situation->course.distance))
        sweep.turn = INFINITY;
    return sweep;
}

static struct sweep sweep_from(const struct md_situation *situation, struct md_vec2 origin,
                               double sign)
{
    struct md_vec2 way = md_sub2(situation->course.target, origin);
    struct ray start = {origin, md_unit2(way), md_norm2(way)};
    struct sweep round = turn_until_free(situation, start, sign, false);
    if (round.turn < M_PI_2)
        return round;
    struct sweep between = turn_until_free(situation, start, sign, true);
    return isinf(round.turn) || (round.ray.length > between.ray.length + 1 && between.turn < M_PI_4)
               ? between
               : round;
}

/* The nearest point that is just `clearance` off the object. */
static struct md_vec2 onto_edge(const struct md_object *object, struct md_vec2 point,
                                double clearance)
{
    struct md_vec2 foot = md_nearest_on_segment(object->from, object->to, point);
    return md_step2(foot, md_unit2(md_sub2(point, foot)), object->radius + clearance);
}

/* The point is on the edge, at an end of the object. The target may come into view at any step. */
static bool is_rounding(const struct md_object *object, struct md_vec2 point, double clearance)
{
    double to_end = md_min(md_distance2(point, object->from), md_distance2(point, object->to));
    return to_end < object->radius + clearance + 2e-3;
}

/* From edge to edge. It keeps to one side of what is joined, and else takes the smaller turn. */
static double find_detour(const struct md_situation *situation, enum md_side side)
{
    struct md_vec2 at = situation->around.position;
    double length = -situation->course.distance;
    double sign = sign_of(side), clearance = clearance_of(situation);
    const struct md_neighbor *last = NULL;
    for (size_t hop = 0, work = 0; hop < MOST_HOPS; hop++) {
        if (work > MOST_WORK)
            return length + md_distance2(at, situation->course.target);
        struct sweep sweep = sweep_from(situation, at, sign);
        work += (size_t)(sweep.turns + 1) * situation->around.count;
        if (!sweep.first)
            return length + sweep.ray.length;
        if (last && (isinf(sweep.turn) || !are_joined(situation, last, sweep.first))) {
            struct sweep other = sweep_from(situation, at, -sign);
            sweep = other.turn < sweep.turn ? other : sweep;
        }
        last = sweep.last;
        sign = sweep.sign;
        if (isinf(sweep.turn) || !last)
            break;
        double onward =
            (is_rounding(&last->object, at, clearance) ? 0 : sweep.ray.length) + clearance / 2;
        at = onto_edge(&last->object, md_step2(at, sweep.ray.direction, onward), clearance);
        length += onward;
    }
    return INFINITY;
}

/* The way is found with next to no margin, and then gets as much as there is room for. */
static struct md_pass pass_standing(const struct md_situation *situation, double sign)
{
    const double margin = 0.16; /* m */
    struct sweep sweep = sweep_from(situation, situation->around.position, sign);
    if (!sweep.first || !sweep.last || isinf(sweep.turn))
        return (struct md_pass){situation->course.bearing, .standing = sweep.first,
                                .is_shut = sweep.first};
    for (int halves = 2; halves > 0; halves--) {
        struct ray wider = tangent(sweep.ray.origin, &sweep.last->object, sweep.sign,
                                   clearance_of(situation) + margin * halves / 2);
        wider.length += margin;
        if (!next_standing(situation, wider, NULL))
            return (struct md_pass){wider.direction, sweep.turn, .standing = sweep.first};
    }
    return (struct md_pass){sweep.ray.direction, sweep.turn, .standing = sweep.first};
}

/* The direction in which the robot, at `speed`, moves along `edge` as seen from the other. */
static struct md_vec2 along_edge(struct md_vec2 edge, struct md_vec2 other, double speed)
{
    double across = md_clamp(md_cross2(edge, other) / speed, -1, 1);
    return md_turn2(edge, (struct md_vec2){sqrt(1 - across * across), across});
}

/* Walls are left to the shield here: two robots that each keep right do fit through an aisle. */
static void pass_moving(const struct md_situation *situation, double sign, struct md_pass *pass)
{
    const double most_turn = 1.1; /* rad */
    const struct md_course *course = &situation->course;
    double gap = md_kept_distance(situation->rules) + 0.1, start = pass->turn;
    double horizon = md_min(3, course->left / course->speed);
    for (int turns = 0; turns < 8; turns++) {
        const struct md_neighbor *blocker =
            md_first_met(&situation->around, md_scale2(pass->direction, course->speed), gap,
                         MD_PEER, horizon)
                .neighbor;
        if (!blocker)
            break;
        pass->moving = pass->moving ? pass->moving : blocker;
        struct md_vec2 next = along_edge(tangent(situation->around.position, &blocker->object, sign,
                                                 situation->rules->radius + gap)
                                             .direction,
                                         blocker->object.velocity, course->speed);
        double turn = sign * md_angle2(pass->direction, next);
        if (turn <= 0)
            break;
        turn = md_min(turn, start + most_turn - pass->turn);
        pass->direction = md_turn2(pass->direction, md_direction2(sign * turn));
        pass->turn += turn;
    }
}

const struct md_pass *md_pass_on(struct md_situation *situation, enum md_side side)
{
    struct md_pass *pass = &situation->passes[side];
    if (situation->has_pass[side])
        return pass;
    situation->has_pass[side] = true;
    if (situation->has_pass[!side] && !situation->passes[!side].standing &&
        !situation->passes[!side].moving) {
        *pass = situation->passes[!side];
        return pass;
    }
    *pass = pass_standing(situation, sign_of(side));
    pass->detour = pass->standing ? NAN : 0;
    if (situation->course.speed > 0)
        pass_moving(situation, sign_of(side), pass);
    return pass;
}

double md_detour_on(struct md_situation *situation, enum md_side side)
{
    if (isnan(md_pass_on(situation, side)->detour))
        situation->passes[side].detour = find_detour(situation, side);
    return situation->passes[side].detour;
}

struct md_vec2 md_step_aside(const struct md_situation *situation, enum md_side side)
{
    const double step = 0.6; /* m */
    double gap = md_kept_distance(situation->rules) + tight_margin;
    struct md_vec2 direction = situation->course.bearing;
    double turn = 0;
    for (int turns = most_turns(&situation->around); turns > 0 && turn < 2 * M_PI; turns--) {
        const struct md_neighbor *blocker =
            md_first_ahead(&situation->around, direction, gap, MD_MOVER, step).neighbor;
        if (!blocker)
            return direction;
        struct ray next = tangent(situation->around.position, &blocker->object, sign_of(side),
                                  clearance_of(situation));
        turn += fabs(md_angle2(direction, next.direction));
        direction = next.direction;
    }
    return (struct md_vec2){0};
}
