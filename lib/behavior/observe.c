#include "behavior/observe.h"

#include "behavior/probe.h"
#include "behavior/way.h"

enum { RAYS = 8, MOVERS = 3 };

static const double metres = 5, seconds = 4, speed_unit = 2; /* what 1 stands for */

struct writer {
    float *next;
    struct md_vec2 bearing;
};

static void put(struct writer *out, double value)
{
    *out->next++ = (float)md_clamp(value, -2, 2);
}

static void put_vector(struct writer *out, struct md_vec2 vector, double unit)
{
    put(out, md_dot2(out->bearing, vector) / unit);
    put(out, md_cross2(out->bearing, vector) / unit);
}

static void put_self(struct writer *out, const struct md_situation *situation)
{
    const struct md_rules *rules = situation->rules;
    const struct md_robot *robot = situation->robot;
    const struct md_course *course = &situation->course;
    put_vector(out, robot->predicted.velocity, speed_unit);
    put_vector(out, md_scale2(robot->predicted.heading, rules->drive == MD_DIFFERENTIAL), 1);
    put(out, rules->max_speed / speed_unit);
    put(out, rules->max_accel / speed_unit);
    put(out, rules->radius + md_kept_distance(rules));
    put(out, course->speed / speed_unit);
    put(out, course->lateness / seconds);
    put(out, course->offset / (metres / 2));
    put(out, course->left / (2 * metres));
    put(out, robot->stalled / seconds);
    put(out, md_min(robot->in_behavior / seconds, 1));
    for (md_behavior behavior = 0; behavior < MD_WAREHOUSE_BEHAVIORS; behavior++)
        put(out, robot->behavior == behavior);
}

static void put_room(struct writer *out, const struct md_situation *situation)
{
    const struct md_surroundings *around = &situation->around;
    const struct md_vec2 turn = {M_SQRT1_2, M_SQRT1_2};
    double kept = md_kept_distance(situation->rules);
    struct md_vec2 ray = out->bearing;
    for (int i = 0; i < RAYS; i++, ray = md_turn2(ray, turn))
        put(out, 1 - md_first_ahead(around, ray, kept, MD_PARKED, metres).after / metres);
    const struct md_neighbor *nearest = around->nearest;
    double nearness = nearest ? md_max(1 - (nearest->gap - kept) / (metres / 2), 0) : 0;
    put(out, nearness);
    put_vector(out, nearest ? md_scale2(nearest->away, -nearness) : (struct md_vec2){0}, 1);
}

static void put_way(struct writer *out, struct md_situation *situation)
{
    const struct md_pass *pass = NULL;
    for (enum md_side side = MD_LEFT; side <= MD_RIGHT; side++) {
        pass = md_pass_on(situation, side);
        put(out, pass->turn / M_PI_2);
        put(out, sqrt(md_max(md_detour_on(situation, side), 0)) / 2);
    }
    put(out, pass->standing ? 1 : pass->moving ? -1 : 0);
    for (int halves = 2; halves >= 0; halves--) {
        struct md_vec2 velocity = md_scale2(out->bearing, situation->course.speed * halves / 2);
        put(out, 1 - md_first_met(&situation->around, velocity, md_kept_distance(situation->rules),
                                  MD_WALL, seconds)
                             .after /
                         seconds);
    }
}

/* Less is worse: how near it will pass, and a little for how far it is now. */
static double harmlessness(const struct md_situation *situation, const struct md_neighbor *mover)
{
    struct md_vec2 relative = md_sub2(md_scale2(situation->course.bearing, situation->course.speed),
                                      mover->object.velocity);
    struct md_object path = {.from = situation->around.position,
                             .to = md_step2(situation->around.position, relative, seconds)};
    return md_distance_to(&path, mover->object.from) + 0.3 * mover->gap;
}

static void put_movers(struct writer *out, const struct md_situation *situation)
{
    const struct md_surroundings *around = &situation->around;
    struct threat {
        const struct md_neighbor *mover;
        double harmlessness;
    } worst[MOVERS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < around->count; i++) {
        const struct md_neighbor *mover = &around->neighbors[i];
        if (md_is_standing(mover) || mover->gap > metres)
            continue;
        struct threat threat = {mover, harmlessness(situation, mover)};
        size_t place = count < MOVERS ? count : MOVERS;
        for (; place > 0 && worst[place - 1].harmlessness > threat.harmlessness; place--)
            worst[place] = worst[place - 1];
        worst[place] = threat;
        count++;
    }
    for (size_t i = 0; i < MOVERS; i++) {
        const struct md_neighbor *mover = worst[i].mover;
        struct md_object object = mover ? mover->object : md_disc(around->position, 0);
        put_vector(out, md_sub2(object.from, around->position), metres / 2);
        put_vector(out, object.velocity, speed_unit);
        put(out, !mover ? 0 : mover->kind == MD_PEER ? 1 : -1);
    }
    put(out, (double)count / 8);
}

void md_observe(struct md_situation *situation, float values[MD_WAREHOUSE_VALUES])
{
    struct md_vec2 bearing = situation->course.bearing;
    struct writer out = {values, md_dot2(bearing, bearing) > 0 ? bearing : (struct md_vec2){1, 0}};
    put_self(&out, situation);
    put_room(&out, situation);
    put_way(&out, situation);
    put_movers(&out, situation);
}
