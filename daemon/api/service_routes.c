#include "api/service_routes.h"

const struct route service_routes[] = {
    {"GET", "/v1/jobs", FOR_READER, {ON_WORKER, api_list_jobs}, NO_BODY, {PAGED, "order"}},
    {"GET", "/v1/jobs/{text}", FOR_PLANNER_OR_READER, {ON_WORKER, api_get_job}, NO_BODY, {0}},
    {"DELETE", "/v1/jobs/{text}", FOR_ADMIN, {ON_DURABLE_WRITER, api_delete_job}, NO_BODY, {0}},

    {"GET", "/v1/tokens", FOR_ADMIN, {ON_WORKER, api_list_tokens}, NO_BODY, {PAGED}},
    {"POST", "/v1/tokens", FOR_ADMIN, {ON_WORKER, api_create_token}, KIB, {0}},
    {"GET", "/v1/tokens/{name}", FOR_ADMIN, {ON_WORKER, api_get_token}, NO_BODY, {0}},
    {"DELETE", "/v1/tokens/{name}", FOR_ADMIN, {ON_DURABLE_WRITER, api_revoke_token}, NO_BODY, {0}},

    {"GET", "/healthz", FOR_ANYONE, {ON_LOOP, api_health}, NO_BODY, {0}},
    {"GET", "/readyz", FOR_ANYONE, {ON_LOOP, api_health}, NO_BODY, {0}},
    {"GET", "/metrics", FOR_READER, {ON_LOOP, api_metrics}, NO_BODY, {0}},
    {"GET", "/v1/openapi.json", FOR_ANY_ROLE, {ON_WORKER, api_openapi}, NO_BODY, {0}},
    {0},
};
