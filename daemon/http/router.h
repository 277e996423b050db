/* From a method, a path and a query to a route. Paths and queries arrive still percent-encoded. */
#pragma once

#include "http/call.h"

/* Sets the call's route and names. HEAD is served as GET. `routes` lists tables, up to a NULL, and
 * each ends with a NULL method. */
bool router_match(const struct route *const *routes, const char *method, const char *path,
                  struct call *call);

/* Takes one parameter of the query. One that the route does not know is refused. */
bool router_add_parameter(struct call *call, const char *key, const char *value);

/* The methods of a path, for an Allow header. */
struct joined_words router_methods(const struct route *const *routes, const char *path);
