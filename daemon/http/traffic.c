#include "http/traffic.h"

const double traffic_bounds[TRAFFIC_BOUNDS] = {0.00005, 0.0001, 0.00025, 0.001, 0.0025, 0.01,
                                               0.025,   0.05,   0.1,     0.25,  1,      10};

void traffic_count_reply(struct traffic *traffic, unsigned status)
{
    if (status - FIRST_STATUS < STATUSES)
        traffic->replies[status - FIRST_STATUS]++;
}

/* The slots are a hash table on the route's address. */
void traffic_count_time(struct traffic *traffic, const struct route *route, double seconds)
{
    size_t bucket = 0;
    while (bucket < TRAFFIC_BOUNDS && seconds > traffic_bounds[bucket])
        bucket++;
    for (size_t probe = 0; probe < TRAFFIC_ROUTES; probe++) {
        struct route_traffic *slot = &traffic->routes[((uintptr_t)route + probe) % TRAFFIC_ROUTES];
        if (!slot->route || slot->route == route) {
            slot->route = route;
            slot->counts[bucket]++;
            slot->seconds += seconds;
            return;
        }
    }
}
