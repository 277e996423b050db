/* What is remembered of a robot from one decision to the next. */
#pragma once

#include "behavior/crowd.h"
#include "behavior/drive.h"
#include "behavior/names.h"

/* As the robot reports it. World frame. */
struct md_state {
    struct md_vec2 position, velocity; /* the second is NaN if it is not known */
    double heading;                    /* rad; only a differential drive needs it */
    double time;                       /* s, on the fleet's clock */
    double elapsed;                    /* s since its last state */
};

/* Starts zeroed. Times are in s. */
struct md_robot {
    struct md_member member;
    struct md_motion measured;  /* its last state, with less noise */
    struct md_motion predicted; /* when the answer to that begins to act */
    double elapsed;
    md_control sent[MD_MOST_IN_FLIGHT + 2]; /* a ring */
    size_t sent_count;

    md_behavior behavior;
    bool has_chosen; /* for this task, and by this policy */
    double until_choice, in_behavior;
    double stalled, least_left; /* time since it last got nearer to its goal, and how near */
    double stuck;               /* time since it last got away from `anchor` */
    struct md_vec2 anchor;
    double giving_way; /* time left of making room for another robot */
    double overruled;  /* time left in which the rule chooses, and not a network */
};

/* Takes a new state, and moves the robot in the crowd. */
void md_robot_report(struct md_robot *robot, const struct md_rules *rules, struct md_crowd *crowd,
                     const struct md_state *state);

/* Notes the answer to its last state, and claims the way to a stop. Returns the new velocity. */
struct md_vec2 md_robot_command(struct md_robot *robot, const struct md_rules *rules,
                                md_control control);

/* For a new task or policy: it chooses afresh. */
void md_robot_restart(struct md_robot *robot);
