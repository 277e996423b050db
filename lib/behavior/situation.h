/* All that a policy and a behaviour may know about one robot, when its next command will act. */
#pragma once

#include "behavior/robot.h"
#include "behavior/route.h"

/* Where the robot should be, and how that place moves. World frame. */
struct md_reference {
    struct md_vec2 position, velocity;
};

enum md_side { MD_LEFT, MD_RIGHT };

/* A way past what lies between a robot and its target. */
struct md_pass {
    struct md_vec2 direction; /* a unit vector; the bearing, if the side is shut */
    double turn;              /* rad from the bearing, to its own side */
    double detour;            /* md_detour_on keeps its answer here; NaN until then */
    bool is_shut;             /* there is no way on this side */
    const struct md_neighbor *standing, *moving; /* the first of each that is in the way; or NULL */
};

struct md_situation {
    const struct md_rules *rules;
    const struct md_robot *robot;
    struct md_surroundings around;
    struct md_reference reference;
    struct md_course course;
    const double *observation; /* the robot's own, or NULL */
    struct md_pass passes[2];  /* md_pass_on keeps its answers here */
    bool has_pass[2];
};
