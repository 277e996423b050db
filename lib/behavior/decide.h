/* One robot's decision, from its state to its command. It allocates nothing and cannot fail. */
#pragma once

#include "behavior/floor.h"
#include "behavior/policy.h"

struct md_world {
    const struct md_rules *rules;
    const struct md_floor *floor;
    const struct md_crowd *crowd;
    struct md_objects sensed; /* by any robot, at this instant */
    struct md_neighbor *room; /* for the floor, the crowd and both lists of sensed objects */
};

struct md_question {
    struct md_robot *robot; /* after md_robot_report */
    struct md_objects sensed;
    struct md_route *route;               /* its progress is updated; or NULL */
    const struct md_reference *reference; /* used if there is no route; or NULL */
    const struct md_policy *policy;
    const double *observation; /* for a policy that takes the robot's own */
};

/* The last three are stops that have a reason. */
enum md_progress {
    MD_IDLE,
    MD_MOVING,
    MD_BLOCKED,
    MD_ARRIVED,
    MD_STALE,
    MD_OUT_OF_ORDER,
    MD_POLICY_FAILED,
};

/* Something near a robot. */
struct md_sighting {
    enum md_kind kind;
    const struct md_member *member; /* of a robot; otherwise NULL */
    struct md_vec2 position;        /* a disc's centre, or a wall's nearest point */
    double gap;                     /* m, surface to surface; infinite if there is nothing */
};

struct md_decision {
    md_behavior behavior;
    struct md_vec2 velocity; /* world frame */
    md_control control;
    enum md_progress progress;
    bool switched;              /* from another behaviour, on the way */
    bool shielded;              /* the shield changed the command, beyond the robot's own limits */
    double off_course;          /* m from its route's leg or its reference; NaN with neither */
    struct md_sighting nearest; /* of what is within reach */
    struct md_sighting blocker; /* if it is blocked */
};

struct md_decision md_decide(const struct md_world *world, const struct md_question *question);

/* A stop at once, for that reason. */
struct md_decision md_stop_for(enum md_progress reason);

/* "stopped" for the stops that have a reason, and that reason or NULL. */
const char *md_progress_name(enum md_progress progress);
const char *md_progress_reason(enum md_progress progress);

const char *md_kind_name(enum md_kind kind);
