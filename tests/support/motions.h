/* Planned motions, and checks of them that share nothing with the planner's own. */
#pragma once

#include "timing/sample.h"
#include "timing/waypoints.h"

struct motion {
    struct md_arm arm;
    struct md_curve curve;
    struct md_plan plan;
    struct md_demands demands;
};

/* Joints with no range, and the same limits. */
struct md_arm bare_arm(size_t joints, double velocity, double acceleration);

/* Other limits and friction, and no ranges. Torque limits stay. */
void randomise_limits(struct md_arm *arm);

/* Makes some limits lower in one direction. Torque stays enough to hold the arm. */
void randomise_directions(struct md_arm *arm);

/* Fits and times the path, with the motion's demands. */
bool plan_motion(struct motion *motion, struct md_path path);

struct md_sample sample_at(const struct motion *motion, double time);

double duration(const struct motion *motion);

/* The least times from rest to rest. */
double trapezoid(double distance, double velocity, double acceleration);

double s_curve(double distance, double velocity, double acceleration, double jerk);

/* At that many times, which have nothing to do with the grid. */
void assert_limits_hold(const struct motion *motion, int samples);
