/*
 * libmotiond: the daemon's plans and decisions, in your own process.
 *
 * Units are SI and radians. A call that fails returns NULL or false, changes nothing, and says why
 * in `error`. The library has no global state, and never logs, exits or opens a file. Any number of
 * threads may share an object that they take as const. Each `free` takes NULL.
 */
#ifndef MOTIOND_H
#define MOTIOND_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum motiond_cause {
    MOTIOND_MALFORMED = 1, /* the input has the wrong syntax, shape or range */
    MOTIOND_IMPOSSIBLE,    /* it is well-formed, but cannot be done */
    MOTIOND_TOO_LARGE,
    MOTIOND_NO_MEMORY,
    MOTIOND_INTERNAL,
};

struct motiond_error {
    enum motiond_cause cause;
    char detail[512];
};

/* Plans */

struct motiond_arm;
struct motiond_plan;

/* Joints with no dynamics. Set their velocity and acceleration limits next. */
struct motiond_arm *motiond_arm_new(size_t joints, struct motiond_error *error);

/*
 * An arm whose torque limits are held. Its masses are trusted, as with the daemon's "exact".
 * `joint_names` ends with NULL, and picks and orders the joints; NULL takes all that can move.
 */
struct motiond_arm *motiond_arm_from_urdf(const char *urdf, const char *const *joint_names,
                                          struct motiond_error *error);

void motiond_arm_free(struct motiond_arm *arm);

size_t motiond_arm_joints(const struct motiond_arm *arm);

/* NULL past the last joint. */
const char *motiond_arm_joint_name(const struct motiond_arm *arm, size_t joint);

enum motiond_limit { MOTIOND_VELOCITY, MOTIOND_ACCELERATION, MOTIOND_TORQUE, MOTIOND_JERK };

/* One positive value for each joint; or NULL, for no limit of that kind. */
bool motiond_arm_set_limits(struct motiond_arm *arm, enum motiond_limit limit, const double *values,
                            struct motiond_error *error);

/*
 * The fastest motion, from rest to rest, that stays within `tolerance` of the polyline through
 * `count` waypoints. Each is a row with a value for each joint. The plan does not point to the arm.
 */
struct motiond_plan *motiond_plan_polyline(const struct motiond_arm *arm, const double *waypoints,
                                           size_t count, double tolerance,
                                           struct motiond_error *error);

/* Likewise, along the not-a-knot cubic spline through them. */
struct motiond_plan *motiond_plan_spline(const struct motiond_arm *arm, const double *waypoints,
                                         size_t count, struct motiond_error *error);

void motiond_plan_free(struct motiond_plan *plan);

double motiond_plan_duration(const struct motiond_plan *plan);

/*
 * Fills each array that is not NULL, and allocates nothing. The arm rests at the start before time
 * 0, and at the goal after the duration.
 */
void motiond_plan_sample(const struct motiond_plan *plan, double time, double *position,
                         double *velocity, double *acceleration);

/* Decisions. Positions and velocities are x and y in the world frame. */

struct motiond_fleet;

enum motiond_drive { MOTIOND_HOLONOMIC, MOTIOND_DIFFERENTIAL };

/* A number of the daemon's fleet document, such as "period". A list ends with a NULL name. */
struct motiond_setting {
    const char *name;
    double value;
};

/*
 * Robots numbered from 0, with no routes, under the policy "default" and the shield. The settings
 * must give "radius", "max_speed" and "max_accel".
 */
struct motiond_fleet *motiond_fleet_new(size_t robots, enum motiond_drive drive,
                                        const struct motiond_setting *settings,
                                        struct motiond_error *error);

void motiond_fleet_free(struct motiond_fleet *fleet);

/* A built-in policy by its name; or an ONNX file whose metadata gives behaviours and a layout. */
bool motiond_fleet_use_policy(struct motiond_fleet *fleet, const char *name,
                              struct motiond_error *error);
bool motiond_fleet_use_onnx(struct motiond_fleet *fleet, const void *onnx, size_t size,
                            struct motiond_error *error);

/* Each wall is four numbers: its two ends. They replace those that were set before. */
bool motiond_fleet_set_walls(struct motiond_fleet *fleet, const double *walls, size_t count,
                             struct motiond_error *error);

/* Starts a robot on two or more points, at up to `speed`. With no points, it is to stand still. */
bool motiond_fleet_set_route(struct motiond_fleet *fleet, size_t robot, const double *points,
                             size_t count, double speed, struct motiond_error *error);

struct motiond_state {
    double position[2], velocity[2];
    double heading; /* only a differential drive needs it */
};

struct motiond_obstacle {
    double position[2], velocity[2], radius;
};

struct motiond_command {
    double velocity[2];
    double twist[2];  /* a differential drive's forward speed and turn rate; otherwise 0 */
    double valid_for; /* the robot must stop if no later command comes within this */
    bool shielded;
    char status[15], behavior[48]; /* as the daemon names them */
};

/*
 * Takes a state of each robot, all measured at `time`, and gives each a command. Call it once a
 * period, with a time that rises. It allocates nothing.
 */
bool motiond_fleet_decide(struct motiond_fleet *fleet, double time,
                          const struct motiond_state *states,
                          const struct motiond_obstacle *obstacles, size_t obstacle_count,
                          struct motiond_command *commands, struct motiond_error *error);

#ifdef __cplusplus
}
#endif

#endif
