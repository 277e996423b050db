/* The routes of fleets, their history, policies and trainings, and the first step of each. */
#pragma once

#include "api/api.h"

extern const struct route fleet_routes[];

step_function api_decide;
step_function api_list_fleets, api_get_fleet, api_put_fleet, api_delete_fleet;
step_function api_list_robots, api_get_robot, api_delete_robot;
step_function api_list_runs, api_get_run, api_list_decisions, api_get_decision;
step_function api_list_policies, api_get_policy, api_delete_policy, api_evaluate, api_activate;
step_function api_list_versions, api_get_version, api_get_onnx, api_upload;
step_function api_train, api_list_trainings, api_get_training, api_delete_training;

/* For the loop. It first swaps in what trainings have made active. */
struct live *live_of(struct call *call);
