#include "behavior/behaviors.h"

#include "behavior/nullspace.h"
#include "behavior/way.h"

static const double move_gain = 20, avoid_gain = 9, group_gain = 20; /* 1/s */

/* Gain times error, but no faster than ends the error without overshoot. */
static double correction(const struct md_rules *rules, double gain, double error)
{
    double speed = md_min(gain, 1 / rules->period) * fabs(error);
    return copysign(md_min(speed, sqrt(2 * md_gentle_braking(rules) * fabs(error))), error);
}

static struct md_task velocity_task(struct md_vec2 velocity)
{
    return (struct md_task){{{1, 0}, {0, 1}}, {velocity.x, velocity.y}};
}

/* sigma is the position. */
static struct md_task position_task(const struct md_situation *situation, struct md_reference goal,
                                    double gain)
{
    struct md_vec2 error = md_sub2(goal.position, situation->around.position);
    return velocity_task(md_step2(goal.velocity, md_unit2(error),
                                  correction(situation->rules, gain, md_norm2(error))));
}

/* sigma is the gap to a neighbour. With none within `range`, it asks for nothing. */
static struct md_task gap_task(const struct md_rules *rules, const struct md_neighbor *neighbor,
                               double gap, double range)
{
    if (!neighbor || neighbor->gap > range)
        return (struct md_task){0};
    double drift =
        neighbor->kind == MD_MOVER ? md_dot2(neighbor->away, neighbor->object.velocity) : 0;
    return (struct md_task){{neighbor->away},
                            {drift + correction(rules, avoid_gain, gap - neighbor->gap)}};
}

static const struct md_neighbor *nearest_mover(const struct md_surroundings *around)
{
    const struct md_neighbor *nearest = NULL;
    for (size_t i = 0; i < around->count; i++)
        if (around->neighbors[i].kind == MD_MOVER &&
            (!nearest || around->neighbors[i].gap < nearest->gap))
            nearest = &around->neighbors[i];
    return nearest;
}

/* The means over the robots in reach that are on their way. */
struct group {
    double count;
    struct md_vec2 position, error;
};

static struct group group_around(const struct md_surroundings *around)
{
    struct group group = {0};
    for (size_t i = 0; i < around->count; i++) {
        const struct md_neighbor *peer = &around->neighbors[i];
        if (peer->kind != MD_PEER)
            continue;
        double share = 1 / ++group.count;
        group.position =
            md_step2(group.position, md_sub2(peer->object.from, group.position), share);
        group.error = md_step2(group.error, md_sub2(peer->member->error, group.error), share);
    }
    return group;
}

/* Room for the others to stand about their centre, with the safe distance between them. */
static double gathering_radius(const struct md_rules *rules, const struct group *group)
{
    return (2 * rules->radius + md_kept_distance(rules)) * (0.5 + sqrt(group->count));
}

/* sigma is the distance to the others' centre. */
static struct md_task gather_task(const struct md_situation *situation)
{
    struct group group = group_around(&situation->around);
    if (!group.count)
        return (struct md_task){0};
    struct md_vec2 apart = md_sub2(situation->around.position, group.position);
    double error = gathering_radius(situation->rules, &group) - md_norm2(apart);
    struct md_vec2 away = md_unit2(apart);
    return (struct md_task){{away},
                            {md_dot2(away, situation->reference.velocity) +
                             correction(situation->rules, group_gain, error)}};
}

/* sigma is the position from the others' centre. The robots' own tasks give the shape to keep. */
static struct md_task formation_task(const struct md_situation *situation)
{
    struct group group = group_around(&situation->around);
    struct md_vec2 slot =
        md_add2(situation->around.position, md_sub2(group.error, situation->course.error));
    return position_task(situation, (struct md_reference){slot, situation->reference.velocity},
                         group_gain);
}

double md_group_error(const struct md_situation *situation, enum md_basic task)
{
    struct group group = group_around(&situation->around);
    if (!group.count)
        return 0;
    if (task == MD_FORMATION)
        return md_distance2(group.error, situation->course.error);
    return md_max(md_distance2(situation->around.position, group.position) -
                      gathering_radius(situation->rules, &group),
                  0);
}

static struct md_task basic_task(const struct md_situation *situation, enum md_basic task)
{
    const struct md_rules *rules = situation->rules;
    const struct md_surroundings *around = &situation->around;
    switch (task) {
    case MD_AVOID:
    case MD_DODGE:
        return gap_task(rules, task == MD_AVOID ? around->nearest : nearest_mover(around),
                        md_kept_distance(rules), rules->sensing_range);
    case MD_GATHER:
        return gather_task(situation);
    case MD_FORMATION:
        return formation_task(situation);
    default:
        return position_task(situation, situation->reference, move_gain);
    }
}

/* Holds off the nearest object, if it is near, and follows `velocity` in that task's null space. */
static struct md_vec2 holding_off(const struct md_situation *situation, struct md_vec2 velocity)
{
    double gap = md_kept_distance(situation->rules) + 0.3;
    const struct md_task tasks[] = {
        gap_task(situation->rules, situation->around.nearest, gap, gap + 0.3),
        velocity_task(velocity)};
    return md_compose(tasks, MD_COUNT(tasks));
}

struct md_vec2 md_behavior_velocity(struct md_situation *situation, md_behavior behavior)
{
    double speed = situation->course.speed;
    struct md_vec2 track = md_scale2(situation->course.bearing, speed);
    switch (behavior) {
    case MD_TRACK:
        return track;
    case MD_AVOID_TRACK:
        return holding_off(situation, track);
    case MD_CIRCLE_LEFT:
    case MD_CIRCLE_RIGHT:
        return holding_off(situation,
                           md_scale2(md_step_aside(situation, behavior - MD_CIRCLE_LEFT), speed));
    case MD_PASS_LEFT:
    case MD_PASS_RIGHT:
        return md_scale2(md_pass_on(situation, behavior - MD_PASS_LEFT)->direction, speed);
    case MD_SLOW:
        return md_scale2(track, 0.5);
    case MD_STOP:
        return (struct md_vec2){0};
    default:
        break;
    }
    struct md_task tasks[MD_BASIC_END];
    size_t count = 0;
    for (; md_task_at(behavior, count); count++)
        tasks[count] = basic_task(situation, md_task_at(behavior, count));
    return md_compose(tasks, count);
}
