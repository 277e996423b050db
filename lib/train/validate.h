/* One number for how well a network does what a recipe trains for. */
#pragma once

#include "train/recipe.h"
#include "train/simulator.h"

/*
 * Higher is better, and 0 is the best. For the warehouse it is minus the seconds that a robot
 * loses, on floors that no training sees and on the recipe's own. For the classic preset it is a
 * robot's summed reward on the recipe's scenarios. Both count each switch a little.
 */
bool md_validate(const struct md_recipe *recipe, const struct md_supervisor *supervisor,
                 struct md_watcher watcher, double *score, struct md_error *error);
