/* The most that a fleet may be given, by any interface. */
#pragma once

enum {
    MD_MOST_ROBOTS = 16384,
    MD_MOST_WALLS = 65536,
    MD_MOST_FIXED_OBSTACLES = 65536,
    MD_MOST_SENSED_OBSTACLES = 1024,
    MD_MOST_ROUTE_POINTS = 10000,
};

#define MD_MOST_COORDINATE 1e8 /* m; it leaves room for map coordinates such as UTM's */
#define MD_MOST_SPEED 1e4      /* m/s */
#define MD_MOST_HEADING 1e9    /* rad */
