/* The rows of history: decisions, runs, and where robots last were. */
#pragma once

#include "behavior/decide.h"
#include "store/db.h"

/* A number that is not known is NaN, and a name NULL. */
struct decision_record {
    struct decision_record *next;
    double received, time; /* Unix time, and the robot's own */
    const char *fleet, *robot, *policy;
    const char *nearest, *blocker; /* robots */
    int64_t run, version;          /* the first is 0 for none */
    struct md_vec2 position, velocity;
    double heading, turn_rate;
    struct md_decision decision;
};

/* Of the decisions of a run, until it arrived. */
struct run_tally {
    double least_clearance; /* m */
    int64_t switches, interventions;
};

enum run_event { RUN_STARTED, RUN_ADVANCED, RUN_ARRIVED, RUN_REPLACED, RUN_REMOVED };

/* What a restart needs of a robot: its place, and its run. */
struct run_record {
    struct run_record *next;
    enum run_event event;
    double time, seen; /* Unix time: now, and of the robot's last state */
    const char *fleet, *robot, *policy;
    struct md_vec2 position, stop;
    int64_t id; /* 0 if it has no run */
    bool to_goal;
    struct md_route route;
    double delay; /* s */
    struct run_tally tally;
    int64_t version;
};

/* Each writes a whole list, in order. */
bool record_decisions(struct db *db, const struct decision_record *first, struct md_error *error);
bool record_runs(struct db *db, const struct run_record *first, struct md_error *error);
