/* A scenario's document, as `motiond simulate` and trainings take it. */
#pragma once

#include "train/scenario.h"
#include "json/read.h"

/* It lives in the document's arena. `*name` is left alone if it has none. */
bool scenario_read(const struct field *root, struct md_scenario *scenario, const char **name);
