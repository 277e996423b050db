/* How a robot's drive answers a command. The simulator, the shield and prediction all use this. */
#pragma once

#include "base/vec2.h"
#include "behavior/rules.h"

/* World frame. A differential drive's velocity lies along its heading, which is a unit vector. */
struct md_motion {
    struct md_vec2 position, velocity, heading;
};

/* A holonomic drive's velocity, or a differential one's forward speed and turn rate. Zero stops. */
typedef struct md_vec2 md_control;

/* The control within the drive's limits that gets nearest to `wanted` in `seconds`. */
md_control md_drive_toward(const struct md_rules *rules, const struct md_motion *motion,
                           struct md_vec2 wanted, double seconds);

/* The velocity changes as far as the limits let it, and then holds for `seconds`. */
struct md_motion md_drive_step(const struct md_rules *rules, struct md_motion motion,
                               md_control control, double seconds);

enum { MD_DRIVE_OPTIONS = 18 };

/* Controls that span what the drive can do in one period, some of them close to `preferred`. */
void md_drive_options(const struct md_rules *rules, const struct md_motion *motion,
                      md_control preferred, md_control options[MD_DRIVE_OPTIONS]);
