/* The routes of arms, plans and feedback, and the first step of each. */
#pragma once

#include "api/api.h"

extern const struct route arm_routes[];

step_function api_list_arms, api_get_arm, api_put_arm, api_delete_arm;
step_function api_list_plans, api_get_plan, api_explain_plan, api_plan, api_delete_plan;
step_function api_list_plan_feedback, api_plan_feedback, api_list_arm_feedback, api_arm_feedback;
step_function api_get_learning, api_reset_learning, api_roll_back;
step_function api_list_q_tables, api_get_q_table, api_put_q_table, api_delete_q_table;

/* The query's `load`. It stays as it is if there is none. */
bool load_parameter(struct call *call, const char **load);
