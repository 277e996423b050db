/* The documents of a decision: robots' states, and the commands that answer them. */
#pragma once

#include "doc/objects.h"
#include "util/buffer.h"

enum task_kind { TASK_UNCHANGED, TASK_ROUTE, TASK_GOAL, TASK_REFERENCE };

/* A number that was not given is NaN. */
struct robot_state {
    const char *robot;
    double time, heading;
    struct md_vec2 position, velocity;
    enum task_kind task;
    size_t point_count; /* of a route; 1 for a goal */
    const struct md_vec2 *points;
    double speed;
    struct md_reference reference;
    struct md_objects sensed;
    size_t observation_count;
    const double *observation;
};

/* One robot's state, or a batch. It points into the document that it was read from. */
struct states_doc {
    bool batched;
    size_t count;
    struct robot_state *states;
    struct md_objects sensed; /* by the batch as a whole */
};

bool states_read(const struct field *root, struct states_doc *doc);

/* A route's points, in the document's arena. */
bool route_read(struct field field, size_t *count, const struct md_vec2 **points);

bool reference_read(struct field field, struct md_reference *reference);

struct named_decision {
    struct md_decision made;
    const char *blocker; /* the name of the robot that blocks it; or NULL */
};

/* Its behaviour and status, with the reason for a stop, or what blocks the robot. */
void decision_write_status(struct buffer *out, const struct named_decision *decision);

struct decisions_doc {
    enum md_drive drive;
    const char *policy;
    int64_t version;
    double valid_for;
    struct named_decision *decisions; /* one for each state */
};

void decisions_write(struct buffer *out, const struct states_doc *states,
                     const struct decisions_doc *doc);
