/* Each velocity is tried by driving toward it, within the drive's limits, for a few seconds. */
#include "behavior/evade.h"

#include "behavior/probe.h"

enum { MOST_MOVERS = 12, DIRECTIONS = 16, SPEEDS = 3, REFINEMENTS = 2, STEPS = 12 };

static const double step_seconds = 0.25;

struct trial {
    const struct md_rules *rules;
    const struct md_surroundings *around;
    const struct md_motion *motion;
    struct md_vec2 wanted, best;
    double least; /* the cost of the best */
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
        sum += depth * depth * (1 + 100 * depth * depth);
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

static double cost_of_change(const struct trial *trial, struct md_vec2 velocity)
{
    return md_distance2(velocity, trial->wanted) +
           0.25 * md_distance2(velocity, trial->motion->velocity);
}

static void try_velocity(struct trial *trial, struct md_vec2 velocity)
{
    double cost = cost_of_change(trial, velocity);
    cost += cost < trial->least ? danger_of(trial, velocity, trial->least - cost) : 0;
    trial->best = cost < trial->least ? velocity : trial->best;
    trial->least = md_min(cost, trial->least);
}

/* `count` velocities, evenly about `centre`, from `centre` plus `offset` on. */
static void try_ring(struct trial *trial, struct md_vec2 centre, struct md_vec2 offset, int count)
{
    const struct md_vec2 turn = md_direction2(2 * M_PI / count);
    for (int i = 0; i < count; i++, offset = md_turn2(offset, turn))
        try_velocity(trial, md_clip2(md_add2(centre, offset), trial->rules->max_speed));
}

struct md_vec2 md_evade(const struct md_rules *rules, const struct md_surroundings *around,
                        const struct md_motion *motion, struct md_vec2 wanted)
{
    const double negligible = 0.05;
    const struct md_vec2 rest = {0};
    struct trial trial = {rules, around, motion, wanted, .best = wanted};
    list_movers(&trial);
    trial.least = trial.count ? danger_of(&trial, wanted, INFINITY) : 0;
    if (trial.least < negligible)
        return wanted;
    trial.least += cost_of_change(&trial, wanted);
    struct md_vec2 spacing = md_scale2(md_norm2(wanted) > 0 ? md_unit2(wanted) : motion->heading,
                                       rules->max_speed / SPEEDS);
    try_velocity(&trial, rest);
    for (int speed = 1; speed <= SPEEDS; speed++)
        try_ring(&trial, rest, md_scale2(spacing, speed), DIRECTIONS);
    for (int i = 0; i < REFINEMENTS; i++) {
        spacing = md_scale2(spacing, 0.5);
        try_ring(&trial, trial.best, spacing, 6);
    }
    return trial.best;
}
