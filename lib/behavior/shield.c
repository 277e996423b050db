/*
 * Each robot claims the straight way to its stop. A command is given only if its claim is clear of
 * all others, and braking stays within the claim before it. So claims never meet, in whatever
 * order the robots ask.
 */
#include "behavior/shield.h"

#include "behavior/crowd.h"
#include "behavior/evade.h"

static const double rounding = 1e-9;

enum { MOST_LIMITS = 6 };

/* The velocities whose part against `away` is at most `speed`. */
struct limit {
    struct md_vec2 away;
    double speed;
};

static struct md_object claim_of(const struct md_neighbor *neighbor)
{
    struct md_object claim = neighbor->object;
    if (neighbor->kind == MD_PEER) {
        claim.from = neighbor->member->position;
        claim.to = neighbor->member->stop;
    }
    return claim;
}

/* The first neighbour from `start` on that the way to a stop comes too close to; or the count. */
static size_t find_conflict(const struct md_rules *rules, const struct md_surroundings *around,
                            struct md_vec2 velocity, size_t start)
{
    double speed = md_norm2(velocity), seconds = md_stopping_time(rules, speed);
    double kept = md_kept_distance(rules), within = kept + speed * seconds;
    struct md_object own = {.from = around->position,
                            .to = md_step2(around->position, velocity, seconds),
                            .radius = rules->radius};
    for (size_t i = start; i < around->count; i++) {
        const struct md_neighbor *neighbor = &around->neighbors[i];
        struct md_object claim = claim_of(neighbor);
        struct md_vec2 span = md_sub2(claim.to, claim.from);
        double spare = neighbor->gap - within;
        if (spare >= 0 && (neighbor->kind != MD_PEER || spare * spare >= md_dot2(span, span)))
            continue;
        double gap = md_gap_between(&own, &claim);
        if (gap < kept && gap < md_distance_to(&claim, own.from) - own.radius - rounding)
            return i;
    }
    return around->count;
}

static bool is_clear(const struct md_rules *rules, const struct md_surroundings *around,
                     struct md_vec2 velocity)
{
    return find_conflict(rules, around, velocity, 0) == around->count;
}

static struct limit limit_from(const struct md_rules *rules, const struct md_surroundings *around,
                               const struct md_neighbor *neighbor)
{
    const double spare = 0.01; /* m: a robot that slides along a wall should not graze its margin */
    struct md_object claim = claim_of(neighbor);
    struct md_vec2 apart =
        md_sub2(around->position, md_nearest_on_segment(claim.from, claim.to, around->position));
    double room = md_norm2(apart) - claim.radius - rules->radius - md_kept_distance(rules) - spare;
    return (struct limit){md_unit2(apart), md_stoppable_speed(rules, room)};
}

/* The velocity nearest to `wanted` on the edge of the last limit that the earlier ones allow. */
static struct md_vec2 best_on_edge(const struct limit *limits, size_t last, struct md_vec2 wanted)
{
    struct md_vec2 point = md_scale2(limits[last].away, -limits[last].speed);
    struct md_vec2 direction = md_left2(limits[last].away);
    double from = -INFINITY, to = INFINITY;
    for (size_t i = 0; i < last; i++) {
        double slack = limits[i].speed + md_dot2(limits[i].away, point) + rounding;
        double gain = md_dot2(limits[i].away, direction);
        from = gain > 0 ? md_max(from, -slack / gain) : from;
        to = gain < 0 ? md_min(to, -slack / gain) : to;
    }
    return md_step2(point, direction, md_clamp(md_dot2(wanted, direction), from, to));
}

/* Slows toward what is in the way, as gentle braking needs, and keeps the speed along it. */
static struct md_vec2 slide(const struct md_rules *rules, const struct md_surroundings *around,
                            struct md_vec2 wanted)
{
    struct limit limits[MOST_LIMITS];
    struct md_vec2 best = wanted;
    for (size_t count = 0, i = 0;
         count < MOST_LIMITS && (i = find_conflict(rules, around, best, i)) < around->count;) {
        limits[count] = limit_from(rules, around, &around->neighbors[i++]);
        if (-md_dot2(best, limits[count].away) > limits[count].speed + 2 * rounding) {
            best = best_on_edge(limits, count++, wanted);
            i = 0;
        }
    }
    return best;
}

md_control md_shield(const struct md_rules *rules, const struct md_surroundings *around,
                     const struct md_motion *motion, struct md_vec2 wanted)
{
    wanted = md_evade(rules, around, motion, md_clip2(wanted, rules->max_speed));
    wanted = slide(rules, around, wanted);
    md_control preferred = md_drive_toward(rules, motion, wanted, rules->period);
    if (is_clear(rules, around, md_drive_step(rules, *motion, preferred, rules->period).velocity))
        return preferred;

    md_control options[MD_DRIVE_OPTIONS];
    md_control best = md_drive_toward(rules, motion, (struct md_vec2){0}, rules->period);
    double least = INFINITY;
    md_drive_options(rules, motion, preferred, options);
    for (size_t i = 0; i < MD_DRIVE_OPTIONS; i++) {
        struct md_motion next = md_drive_step(rules, *motion, options[i], rules->period);
        double cost = md_distance2(next.velocity, wanted) - 0.1 * md_dot2(next.heading, wanted);
        if (cost < least && is_clear(rules, around, next.velocity)) {
            least = cost;
            best = options[i];
        }
    }
    return best;
}
