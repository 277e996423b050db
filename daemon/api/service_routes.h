/* The routes of the service itself, and the first step of each. */
#pragma once

#include "api/api.h"

extern const struct route service_routes[];

step_function api_list_jobs, api_get_job, api_delete_job;
step_function api_health, api_metrics, api_openapi;
step_function api_list_tokens, api_create_token, api_get_token, api_revoke_token;
