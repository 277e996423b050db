/*
 * From a log's samples to evidence. Samples are averaged in short bins, and each bin counts by how
 * well a model that was fitted before explains its joint.
 */
#pragma once

#include "feedback/align.h"
#include "feedback/evidence.h"

/* The torque on a course, by the parameters and, unless they are NULL, a residual's weights. */
bool md_predict_course(const struct md_arm *model, const double *parameters,
                       const double (*weights)[MD_BASES], const struct md_course *course,
                       double *torque, struct md_error *error);

struct md_bin {
    size_t first, end; /* its samples */
};

/* Of one joint, in one bin. */
struct md_bin_fit {
    double miss;     /* the mean of the measured torque less the predicted */
    double variance; /* of that, by noise and by doubt about the instant */
    double weight;
};

struct md_weighing {
    const struct md_alignment *alignment;
    double noise[MD_MAX_JOINTS]; /* given: the standard deviation of a sample */

    size_t bin_count;
    struct md_bin *bins;
    struct md_bin_fit *fits;      /* [bin_count][joint_count] */
    double *shares;               /* [log's count][joint_count]: of a sample in its bin's mean */
    double misfit[MD_MAX_JOINTS]; /* the variance of the misses beyond their own */
};

/* Makes room for the rest, once the first two members are set. */
bool md_weighing_begin(struct md_weighing *weighing, struct md_arena *arena,
                       struct md_error *error);

/*
 * Holds the log against the alignment's prediction. Unless that is `fitted`, its misses are
 * ignored.
 */
void md_weigh(struct md_weighing *weighing, bool fitted);

/* Replaces what the evidence holds. */
bool md_gather(const struct md_weighing *weighing, struct md_evidence *evidence,
               struct md_error *error);
