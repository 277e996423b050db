#include "page/routes.h"
#include "api/arm_routes.h"
#include "api/fleet_routes.h"
#include "api/service_routes.h"

/* Decisions come first, since they are the most of all calls. */
const struct route *const api_routes[] = {fleet_routes, arm_routes, service_routes, page_routes,
                                          NULL};
