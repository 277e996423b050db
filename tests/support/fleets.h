/* What the tests of behaviours, the shield and training share. */
#pragma once

#include "support/check.h"
#include "train/simulator.h"

#define assert_vec2(value, wanted_x, wanted_y)                                                     \
    assert_near(md_distance2(value, (struct md_vec2){wanted_x, wanted_y}), 0, 1e-9)

/* The robot of the default fleet. */
extern const struct md_rules warehouse;

struct md_vec2 random_point(double most);
struct md_surroundings surroundings_at(struct md_vec2 position, double radius, double reach);

/* As a mover if it has a velocity, and otherwise as an obstacle. */
void offer(struct md_surroundings *around, struct md_object object);

const struct md_policy *built_in_policy(const char *name);

struct md_score simulate(const struct md_scenario *scenario, const struct md_policy *policy);
