/*
 * The members that arms and plans share: `joint_names`, `limits`, `friction` and `rotor_inertia`.
 */
#pragma once

#include "arm/arm.h"
#include "util/buffer.h"
#include "util/digest.h"
#include "json/read.h"

/* The range of a limit. The greatest stands for none, on a joint whose fellows have one. */
extern const double least_limit, no_limit;
extern const double most_position;

struct joint_list {
    size_t count;
    const char *names[MD_MAX_JOINTS + 1]; /* followed by NULL */
};

/* An absent list has a count of 0. The names point into the document. */
bool joint_names_read(struct field field, struct joint_list *joints);

/* Joints with no bodies, and no limits yet. */
void bare_arm_of(const struct joint_list *joints, struct md_arm *arm);

bool has_one_per_joint(struct field field, const struct md_arm *arm);

/* One number for all joints, or an array. */
bool read_per_joint(struct field field, const struct md_arm *arm, double least, double most,
                    double *values);

/* These two replace what the document gives, and keep the rest. */
bool limits_read(struct field field, bool with_moveit_efforts, struct md_arm *arm);
bool drives_read(const struct field *root, struct md_arm *arm);

void joint_names_write(struct buffer *out, const char *key, const struct md_arm *arm);
void limits_write(struct buffer *out, const char *key, const struct md_arm *arm);
void drives_write(struct buffer *out, const struct md_arm *arm);

void limits_digest(struct digest *digest, const struct md_arm *arm);
