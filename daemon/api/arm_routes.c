#include "api/arm_routes.h"
#include "doc/trajectory.h"

const struct route arm_routes[] = {
    {"GET", "/v1/arms", FOR_READER, {ON_WORKER, api_list_arms}, NO_BODY, {PAGED}},
    {"GET", "/v1/arms/{name}", FOR_READER, {ON_WORKER, api_get_arm}, NO_BODY, {0}},
    {"PUT", "/v1/arms/{name}", FOR_ADMIN, {ON_PLANNER, api_put_arm}, 4UL * MIB, {0}},
    {"DELETE", "/v1/arms/{name}", FOR_ADMIN, {ON_DURABLE_WRITER, api_delete_arm}, NO_BODY, {0}},

    {"GET", "/v1/plans", FOR_READER, {ON_WORKER, api_list_plans}, NO_BODY, {PAGED}},
    {"POST", "/v1/plans", FOR_PLANNER, {ON_PLANNER, api_plan}, 32UL * MIB, {0}},
    {"GET",
     "/v1/plans/{text}",
     FOR_READER,
     {ON_PLANNER, api_get_plan},
     NO_BODY,
     {"revision", OUTPUT_KEYS}},
    {"DELETE", "/v1/plans/{text}", FOR_ADMIN, {ON_DURABLE_WRITER, api_delete_plan}, NO_BODY, {0}},
    {"GET",
     "/v1/plans/{text}/feedback",
     FOR_READER,
     {ON_WORKER, api_list_feedback},
     NO_BODY,
     {PAGED}},
    {"POST", "/v1/plans/{text}/feedback", FOR_PLANNER, {ON_PLANNER, api_feedback}, 32UL * MIB, {0}},

    {"GET", "/v1/q-tables", FOR_READER, {ON_WORKER, api_list_q_tables}, NO_BODY, {PAGED}},
    {"GET", "/v1/q-tables/{name}", FOR_READER, {ON_PLANNER, api_get_q_table}, NO_BODY, {0}},
    {"PUT", "/v1/q-tables/{name}", FOR_ADMIN, {ON_PLANNER, api_put_q_table}, 32UL * MIB, {0}},
    {"DELETE",
     "/v1/q-tables/{name}",
     FOR_ADMIN,
     {ON_DURABLE_WRITER, api_delete_q_table},
     NO_BODY,
     {0}},
    {0},
};
