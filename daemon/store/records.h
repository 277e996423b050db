/* The rows of history: decisions, runs, and where robots last were. */
#pragma once

#include "behavior/decide.h"
#include "doc/names.h"
#include "store/db.h"

struct decision_record {
    double received, time; /* Unix time, and the robot's own or NaN */
    const char *fleet, *robot, *policy;
    int64_t run, version; /* the first is 0 for none */
    struct md_vec2 position, velocity;
    double heading, turn_rate; /* NaN for a holonomic drive */
    struct md_decision decision;
    char nearest[LABEL_BYTES + 1], blocker[LABEL_BYTES + 1]; /* robots' names, or empty */
};

/* Of the decisions of a run, until it arrived. */
struct run_tally {
    double least_clearance; /* m */
    int64_t switches, interventions;
};

enum run_event { RUN_STARTED, RUN_ADVANCED, RUN_ARRIVED, RUN_REPLACED, RUN_REMOVED };

/* What a restart needs of a robot: its place, and its run. */
struct run_record {
    enum run_event event;
    double time, seen; /* Unix time: now, and of the robot's last state */
    const char *fleet, *robot;
    struct md_vec2 position, stop;
    int64_t id; /* 0 if it has no run */
    bool to_goal;
    struct md_route route;
    double delay; /* s */
    struct run_tally tally;
    char policy[NAME_BYTES + 1];
    int64_t version;
};

bool record_decision(struct db *db, const struct decision_record *record, struct md_error *error);
bool record_run(struct db *db, const struct run_record *run, struct md_error *error);
