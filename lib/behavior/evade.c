/* Each velocity is tried by driving toward it, within the drive's limits, for a few seconds. */
#include "behavior/evade.h"

#include "behavior/way.h"

enum { MOST_MOVERS = 12, DIRECTIONS = 16, SPEEDS = 3, STEPS = 12 };

static const double step_seconds = 0.25;

struct trial {
    const struct md_rules *rules;
    const struct md_surroundings *around;
    const struct md_motion *motion;
    size_t count;
    const struct md_neighbor *movers[MOST_MOVERS];
};

/* The nearest, if there are too many. */
static void list_movers(struct trial *trial)
{
    for (size_t i = 0; i < trial->around->count; i++) {
        const struct md_neighbor *neighbor = &trial->around->neighbors[i];
        if (neighbor->kind != MD_MOVER)
            continue;
        size_t place = trial->count < MOST_MOVERS ? trial->count++ : MOST_MOVERS;
        for (; place > 0 && trial->movers[place - 1]->gap > neighbor->gap; place--)
            if (place < MOST_MOVERS)
                trial->movers[place] = trial->movers[place - 1];
        if (place < MOST_MOVERS)
            trial->movers[place] = neighbor;
    }
}

/* Of the step from `from` to `to`, which begins at `time`. In m/s, like a change of velocity. */
static double danger(const struct trial *trial, struct md_vec2 from, struct md_vec2 to, double time)
{
    const double margin = 0.35; /* m */
    double sum = 0, clear = trial->rules->radius + md_kept_distance(trial->rules) + margin;
    for (size_t i = 0; i < trial->count; i++) {
        const struct md_object *mover = &trial->movers[i]->object;
        struct md_object path = {.from = md_step2(from, mover->velocity, -time),
                                 .to = md_step2(to, mover->velocity, -time - step_seconds),
                                 .radius = mover->radius};
        struct md_vec2 apart = md_sub2(path.from, mover->from), step = md_sub2(path.to, path.from);
        double reach = clear + mover->radius + fabs(step.x) + fabs(step.y);
        if (md_dot2(apart, apart) > reach * reach)
            continue;
        double depth = md_max(clear - md_distance_to(&path, mover->from), 0) / margin;
        sum += depth * depth * (1 + 8 * depth * depth);
    }
    return 1.5 * sum / (1 + time * time);
}

/* It gives up once the sum is over `most`. The robot stops short of what stands in its way. */
static double danger_of(const struct trial *trial, struct md_vec2 velocity, double most)
{
    const struct md_rules *rules = trial->rules;
    struct md_motion motion = *trial->motion;
    double speed = md_norm2(velocity), sum = 0;
    struct md_vec2 direction = md_unit2(velocity);
    double room =
        md_first_ahead(trial->around, direction, md_kept_distance(rules), MD_PEER, INFINITY).after;
    for (int step = 0; step < STEPS && sum <= most; step++) {
        double gone = md_dot2(md_sub2(motion.position, trial->motion->position), direction);
        double allowed =
            isinf(room) ? speed : md_min(speed, md_stoppable_speed(rules, room - gone));
        md_control control = md_scale2(direction, allowed);
        if (rules->drive != MD_HOLONOMIC) /* which takes a velocity as it is */
            control = md_drive_toward(rules, &motion, control, step_seconds);
        struct md_motion next = md_drive_step(rules, motion, control, step_seconds);
        next.position =
            md_step2(motion.position, md_add2(motion.velocity, next.velocity), step_seconds / 2);
        sum += danger(trial, motion.position, next.position, step * step_seconds);
        motion = next;
    }
    return sum;
}

struct md_vec2 md_evade(const struct md_rules *rules, const struct md_surroundings *around,
                        const struct md_motion *motion, struct md_vec2 wanted)
{
    const double negligible = 0.05;
    struct trial trial = {rules, around, motion, 0, {0}};
    list_movers(&trial);
    double least = trial.count ? danger_of(&trial, wanted, INFINITY) : 0;
    if (least < negligible)
        return wanted;
    const struct md_vec2 turn = md_direction2(2 * M_PI / DIRECTIONS);
    struct md_vec2 best = wanted;
    struct md_vec2 direction = md_norm2(wanted) > 0 ? md_unit2(wanted) : motion->heading;
    least += 0.25 * md_distance2(wanted, motion->velocity);
    for (int i = 0; i <= DIRECTIONS * SPEEDS; i++, direction = md_turn2(direction, turn)) {
        int speed = (i + DIRECTIONS - 1) / DIRECTIONS;
        struct md_vec2 velocity = md_scale2(direction, rules->max_speed * speed / SPEEDS);
        double cost =
            md_distance2(velocity, wanted) + 0.25 * md_distance2(velocity, motion->velocity);
        cost += cost < least ? danger_of(&trial, velocity, least - cost) : 0;
        best = cost < least ? velocity : best;
        least = md_min(cost, least);
    }
    return best;
}
