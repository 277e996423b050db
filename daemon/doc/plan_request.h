/* The document that asks for a plan. */
#pragma once

#include "doc/arm.h"
#include "doc/path.h"
#include "doc/trajectory.h"
#include "timing/learn.h"

enum { PLAN_ID_BYTES = 16 };

enum solver { SOLVER_REACH, SOLVER_SARSA };

/* Ends with NULL. */
extern const char *const solver_names[];

struct plan_request {
    char id[PLAN_ID_BYTES + 1];
    struct loaded_arm loaded; /* with no arm, its name is NULL */
    struct md_arm arm;        /* with this plan's limits */
    struct md_path path;
    enum solver solver;
    struct md_sarsa_settings sarsa;
    bool background; /* it is to run as a job */
    struct output output;
};

/* First: reads the name of the arm that the rest needs. */
bool plan_request_begin(const struct field *root, struct plan_request *request);

/* `arm` is the one named, or NULL. The request points into it, and into the document. */
bool plan_request_finish(const struct field *root, const struct arm_doc *arm,
                         struct plan_request *request);
