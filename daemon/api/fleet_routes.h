/* The routes of fleets and policies, and the first step of each. */
#pragma once

#include "api/api.h"

extern const struct route fleet_routes[];

step_function api_decide;
step_function api_list_fleets, api_get_fleet, api_put_fleet, api_delete_fleet, api_delete_robot;
step_function api_list_policies, api_get_policy, api_delete_policy, api_evaluate, api_activate;
step_function api_list_versions, api_get_version, api_get_onnx, api_upload;
