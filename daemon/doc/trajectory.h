/* A plan's samples, in each of the forms that can be asked for. */
#pragma once

#include "doc/joints.h"
#include "timing/profile.h"

enum { MAX_TRAJECTORY_NUMBERS = 10000000 };

enum format { FORMAT_JSON, FORMAT_CSV, FORMAT_ROS2, FORMAT_FLOAT64 };

/* How a plan is to be sent. */
struct output {
    double period;
    enum format format;
    bool samples, torque, tool, pulses;
    double pulses_per_unit[MD_MAX_JOINTS];
};

#define OUTPUT_KEYS "period", "format", "samples", "torque", "tool", "pulses"

/* Reads those members of an object. The period keeps its value unless it is given. */
bool output_read(const struct field *root, const struct md_arm *arm, struct output *output);

const char *output_media_type(const struct output *output);

struct trajectory {
    const struct md_arm *arm;
    const struct md_curve *curve;
    const struct md_profile *profile;
};

/*
 * As JSON it is the member `trajectory`, and otherwise a whole text. Fails if it has too many
 * numbers.
 */
bool trajectory_write(struct buffer *out, struct trajectory motion, const struct output *output,
                      struct md_error *error);
