/* A fixed-base arm: its moving joints with their limits, and the rigid bodies that they carry. */
#pragma once

#include "arm/urdf.h"

enum { MD_MAX_JOINTS = 32, MD_MAX_BODIES = 64, MD_MAX_CURVE_POINTS = 8 };

/* A motor's greatest torque at each speed: level up to the first point, and straight between. */
struct md_torque_curve {
    size_t count;                                                   /* 0 if there is none */
    double speed[MD_MAX_CURVE_POINTS], torque[MD_MAX_CURVE_POINTS]; /* rising, and never rising */
};

/* First those of each joint, and then those of the tool. */
enum md_limit {
    MD_VELOCITY,
    MD_ACCELERATION,
    MD_TORQUE,
    MD_JERK,
    MD_TOOL_SPEED,
    MD_TOOL_ANGULAR_SPEED,
    MD_TOOL_ACCELERATION,
    MD_LIMIT_KINDS
};
enum { MD_JOINT_KINDS = MD_TOOL_SPEED, MD_TOOL_KINDS = MD_LIMIT_KINDS - MD_JOINT_KINDS };

const char *md_limit_name(enum md_limit limit);

/* Units are rad and N m, or m and N for a prismatic joint. */
struct md_joint {
    const char *name;
    bool prismatic, continuous;
    double lower, upper; /* infinite if there is none */
    union {              /* in the direction that allows more; 0 if there is none */
        struct {
            double velocity, acceleration, torque, jerk;
        };
        double limits[MD_JOINT_KINDS];
    };
    /* In the other direction, and with its sign; 0 if they are alike. */
    double lesser[MD_JOINT_KINDS];
    double viscous, coulomb;      /* friction: torque per unit of speed, and torque */
    double rotor;                 /* the drive's inertia, as the joint feels it */
    double offset;                /* a torque that is always there, as a sensor's bias is */
    struct md_torque_curve curve; /* lowers `torque`; it reaches at least to `velocity` */
};

/* Every link that moves as one. It turns about, or slides along, the z axis of its frame. */
struct md_body {
    int parent;   /* an earlier body, or -1 for the base */
    size_t joint; /* the body stands at multiplier * q[joint] + offset */
    double multiplier, offset;
    bool prismatic;
    struct md_frame origin; /* in the parent, at zero */
    double mass;            /* kg */
    double first_moment[3]; /* mass times its centre, kg m */
    struct md_mat3 inertia; /* about the frame's origin, kg m^2 */
};

/* A link of the URDF, or a row of the table. */
struct md_link {
    const char *name;
    int body;              /* or -1 for the base */
    struct md_frame frame; /* in its body */
};

/* Plain data: a copy may be given other limits. With no bodies, it has no dynamics. */
struct md_arm {
    size_t joint_count, body_count;
    struct md_joint joints[MD_MAX_JOINTS];
    const struct md_body *bodies;
    size_t link_count;
    const struct md_link *links;
    const struct md_link *tool; /* among them: the farthest that is fixed to the last joint */
    double gravity[3];          /* m/s^2, in the root link */
    bool guessed;               /* the masses are only a start for learning, and may be missing */
};

/*
 * `names` picks and orders the moving joints, and the others are held at zero. With no names, every
 * joint that can move on its own does, depth first. The model points into `arena`, and not into
 * `urdf` or `names`.
 */
bool md_arm_from_urdf(const struct md_urdf *urdf, const char *const *names, size_t name_count,
                      struct md_arena *arena, struct md_arm *arm, struct md_error *error);

/* Or NULL. */
const struct md_link *md_arm_find_link(const struct md_arm *arm, const char *name);

/* `frame` places the link in the body. */
void md_body_add_mass(struct md_body *body, const struct md_urdf_link *link, struct md_frame frame);

/*
 * Fixes more mass, which is given in the link's frame, to a link. The new bodies live in `arena`.
 */
bool md_arm_add_mass(struct md_arm *arm, const struct md_link *link,
                     const struct md_urdf_link *mass, struct md_arena *arena,
                     struct md_error *error);

bool md_arm_has_mass(const struct md_arm *arm);

/* The size of a limit in the direction that has the sign of `direction`. */
static inline double md_joint_limit(const struct md_joint *joint, enum md_limit kind,
                                    double direction)
{
    double lesser = direction > 0 ? joint->lesser[kind] : -joint->lesser[kind];
    return lesser > 0 && lesser < joint->limits[kind] ? lesser : joint->limits[kind];
}

/* Likewise, at a speed, which is not negative. */
double md_torque_limit(const struct md_joint *joint, double speed, double direction);

/* Fails unless the limits bound every motion: each joint's speed, and its acceleration. */
bool md_arm_check_limits(const struct md_arm *arm, struct md_error *error);

/* A kind of limit holds for all joints or for none. */
static inline bool md_arm_limits_acceleration(const struct md_arm *arm)
{
    return arm->joints[0].acceleration > 0;
}

static inline bool md_arm_limits_torque(const struct md_arm *arm)
{
    return arm->joints[0].torque > 0;
}

static inline bool md_arm_limits_jerk(const struct md_arm *arm)
{
    return arm->joints[0].jerk > 0;
}

static inline bool md_arm_has_curves(const struct md_arm *arm)
{
    for (size_t j = 0; j < arm->joint_count; j++)
        if (arm->joints[j].curve.count)
            return true;
    return false;
}

/* Rounding may carry a position that lies on a limit a little past it. */
static inline bool md_joint_allows(const struct md_joint *joint, double position)
{
    const double slack = 1e-6;
    return position >= joint->lower - slack && position <= joint->upper + slack;
}

static inline const char *md_torque_unit(const struct md_joint *joint)
{
    return joint->prismatic ? "N" : "N m";
}
