/* What is known of one arm with one load: a Gaussian over the parameters of arm/regressor.h. */
#pragma once

#include "arm/regressor.h"

struct md_belief {
    double *mean;       /* [md_parameter_count] */
    double *covariance; /* packed by rows */
    double *misfit;     /* [joint_count]: the variance of torque that neither noise nor the model
                           explains */
};

/* What may have happened to an arm since its last log. */
enum md_change { MD_UNCHANGED, MD_NEW_LOAD, MD_NEW_FRICTION, MD_NEW_ARM, MD_CHANGES };

/* The belief before any log: the model, with doubts that go by its size and its torque limits. */
bool md_belief_prior(const struct md_arm *model, struct md_arena *arena, struct md_belief *belief,
                     struct md_error *error);

/* A copy, with as much more doubt as the change calls for. */
bool md_belief_widen(const struct md_belief *belief, const struct md_arm *model,
                     enum md_change change, struct md_arena *arena, struct md_belief *wider,
                     struct md_error *error);

double md_belief_deviation(const struct md_belief *belief, size_t parameter);

/*
 * What the tool's body has beyond the model's. Logs cannot tell it from an error in that link's own
 * mass.
 */
struct md_payload_estimate {
    double mass, deviation; /* kg */
    double centre[3];       /* m, in the tool's frame; meaningless unless the mass is clear */
};
struct md_payload_estimate md_belief_payload(const struct md_belief *belief,
                                             const struct md_arm *model);
