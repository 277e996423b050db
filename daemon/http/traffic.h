/* Counts of the requests that were answered. They are the loop's. */
#pragma once

#include "http/call.h"

enum { TRAFFIC_ROUTES = 251, TRAFFIC_BOUNDS = 12, FIRST_STATUS = 200, STATUSES = 400 };

/* In seconds, rising. */
extern const double traffic_bounds[TRAFFIC_BOUNDS];

struct route_traffic {
    const struct route *route;           /* NULL in a slot that is not used */
    uint64_t counts[TRAFFIC_BOUNDS + 1]; /* of those within each bound and no earlier one */
    double seconds;
};

/* Starts zeroed. */
struct traffic {
    struct route_traffic routes[TRAFFIC_ROUTES];
    uint64_t replies[STATUSES]; /* from FIRST_STATUS on */
};

void traffic_count_reply(struct traffic *traffic, unsigned status);

/* `seconds` run from the last byte of a request until its reply is ready to send. */
void traffic_count_time(struct traffic *traffic, const struct route *route, double seconds);
