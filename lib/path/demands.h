/* What a plan asks of its motion, beyond the joints' limits. A zeroed one asks nothing. */
#pragma once

#include "arm/arm.h"

enum { MD_START, MD_END, MD_MAX_ZONES = 64 };

/* A limit on the tool's speed from one waypoint to a later one. */
struct md_zone {
    size_t from, to;
    double speed; /* m/s */
};

struct md_tool_limits {
    size_t link;     /* among the arm's; it moves */
    double point[3]; /* in that link, m */
    union {          /* 0 if there is none */
        struct {
            double speed, angular_speed, acceleration;
        };
        double limits[MD_TOOL_KINDS];
    };
    size_t zone_count;
    const struct md_zone *zones;
};

struct md_demands {
    struct md_tool_limits tool;
    /* Of each joint at MD_START and MD_END, not all 0; or NULL for rest. */
    const double *velocity[2];
    double duration; /* s; or 0 for the least */
};

static inline bool md_limits_tool(const struct md_tool_limits *tool)
{
    return tool->speed > 0 || tool->angular_speed > 0 || tool->acceleration > 0 || tool->zone_count;
}

static inline bool md_has_moving_end(const struct md_demands *demands)
{
    return demands->velocity[MD_START] || demands->velocity[MD_END];
}
