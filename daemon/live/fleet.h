/* A fleet and its robots, as the loop holds them. */
#pragma once

#include "doc/decision.h"
#include "doc/fleet.h"
#include "live/live.h"
#include "live/policy.h"
#include "live/run.h"

enum { MAX_FLEETS = 1024 };

/* s without a state that is taken, after which a clock may start again from any time. */
enum { CLOCK_LAPSE = 5 };

/* What a fleet's document becomes. Any thread may build one. The caller frees `arena`. */
struct fleet_setup {
    struct md_arena arena;
    const char *policy;
    enum clock_kind clock;
    struct md_rules rules;
    struct md_floor floor;
};

struct robot {
    char name[LABEL_BYTES + 1];
    struct md_robot mind;        /* in the crowd from its first state on */
    struct md_decision decision; /* its last; the pointers in it are not kept up */
    char blocker[LABEL_BYTES + 1];
    struct run *run;                /* or NULL */
    const struct policy *chosen_by; /* with the version, what its behaviour came from */
    int64_t version;
    uint64_t request;         /* the last that named it */
    double time;              /* of its last state, on its own clock; or NaN */
    double arrival, received; /* of that, on the monotonic clock and in Unix time */
    bool is_unsaved;          /* it has news for history, and is in the fleet's list of those */
    struct robot *next_unsaved;
};

struct fleet {
    char name[NAME_BYTES + 1];
    struct fleet_setup setup;
    const struct policy *policy;
    struct table robots;
    struct md_crowd crowd;
    struct robot *unsaved;
    double time, time_arrival; /* a shared clock's latest, and when that came, monotonic */
};

/* The robot that a member of a crowd is; NULL for NULL. */
static inline struct robot *robot_of(const struct md_member *member)
{
    return member ? OWNER(member, struct robot, mind.member) : NULL;
}

bool fleet_setup_build(const struct fleet_doc *doc, struct fleet_setup *setup,
                       struct md_error *error);

/* Creates the fleet, or keeps its robots and their runs. It takes over the setup's arena. */
bool fleet_install(struct live *live, const char *name, struct fleet_setup *setup,
                   struct md_error *error);

/* Fails as MD_UNKNOWN. */
struct fleet *fleet_find(const struct live *live, const char *name, struct md_error *error);

/* It has missed its turn, at `arrival` on the monotonic clock. */
bool fleet_is_silent(const struct fleet *fleet, const struct robot *robot, double arrival);

/* Tells history where the robot is, and what became of its run, if it has one. */
void fleet_report_run(struct live *live, const struct fleet *fleet, const struct robot *robot,
                      enum run_event event);

/* Does that for each robot that has news. */
void fleet_save(struct live *live, struct fleet *fleet);

/* These two end the runs of the robots that go. */
void fleet_remove_robot(struct live *live, struct fleet *fleet, struct robot *robot);
void fleet_remove(struct live *live, struct fleet *fleet);

/* For table_clear. */
void fleet_destroy(void *fleet);

/* Answers each state, and adds it to history. If it fails, nothing has changed. `arrival` is when
 * the request came, on the monotonic clock. */
bool fleet_decide(struct live *live, struct fleet *fleet, const struct states_doc *doc,
                  double arrival, struct md_arena *arena, struct decisions_doc *answer,
                  struct md_error *error);
