#include "support/fleets.h"

#include "train/built_in.h"
#include "train/supervisor.h"

enum { ROOM = 512 };

const struct md_rules warehouse = {.period = 0.05,
                                   .radius = 0.3,
                                   .max_speed = 1.5,
                                   .max_accel = 1.5,
                                   .max_turn_rate = 2,
                                   .safe_distance = 0.15,
                                   .sensing_range = 5,
                                   .shield = true};

struct md_vec2 random_point(double most)
{
    double x = uniform(-most, most);
    return (struct md_vec2){x, uniform(-most, most)};
}

struct md_surroundings surroundings_at(struct md_vec2 position, double radius, double reach)
{
    return (struct md_surroundings){
        position, radius, reach, allocate(ROOM, sizeof(struct md_neighbor)), 0, NULL};
}

void offer(struct md_surroundings *around, struct md_object object)
{
    md_surroundings_offer(around, &object, md_norm2(object.velocity) > 0 ? MD_MOVER : MD_OBSTACLE,
                          NULL);
}

const struct md_policy *built_in_policy(const char *name)
{
    struct md_policy *policy = allocate(1, sizeof *policy);
    assert_ok(md_built_in_load(md_built_in_find(name), &arena, policy, &error));
    return policy;
}

struct md_score simulate(const struct md_scenario *scenario, const struct md_policy *policy)
{
    struct md_score score;
    assert_ok(md_simulate(scenario, policy, (struct md_watcher){0}, &score, &error));
    return score;
}
