/* The page's files, and the plots and replays that it shows. */
#pragma once

#include "api/api.h"

extern const struct route page_routes[];

step_function page_index, page_file;
step_function page_live_floor;
step_function page_replay, page_replay_timeline, page_replay_floor;
step_function page_plan_plot, page_learning_curve;
