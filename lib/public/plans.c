#include "public/errors.h"

#include "base/scalar.h"
#include "timing/sample.h"
#include "timing/waypoints.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The same bounds as the daemon's. */
static const double least_limit = 1e-6, most_limit = 1e9, most_position = 1e6;
enum { MOST_WAYPOINTS = 200000 };

struct motiond_arm {
    struct md_arena arena;
    struct md_arm model;
};

struct motiond_plan {
    struct md_arena arena;
    struct md_curve curve;
    struct md_plan motion;
};

static bool name_joints(struct md_arm *model, size_t count, struct md_arena *arena,
                        struct md_error *error)
{
    if (count < 1 || count > MD_MAX_JOINTS)
        return md_fail(error, MD_MALFORMED, "an arm has from 1 to %d joints", MD_MAX_JOINTS);
    model->joint_count = count;
    for (size_t j = 0; j < count; j++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", j);
        model->joints[j] = (struct md_joint){
            .name = md_arena_text(arena, name), .lower = -INFINITY, .upper = INFINITY};
        if (!model->joints[j].name)
            return md_fail_memory(error);
    }
    return true;
}

static bool read_urdf(struct md_arm *model, const char *text, const char *const *names,
                      struct md_arena *arena, struct md_error *error)
{
    struct md_arena scratch = {0};
    struct md_urdf urdf;
    size_t count = 0;
    while (names && names[count])
        count++;
    bool read = md_urdf_parse(text, strlen(text), &scratch, &urdf, error) &&
                md_arm_from_urdf(&urdf, names, count, arena, model, error);
    md_arena_free(&scratch);
    for (size_t j = 0; read && j < model->joint_count; j++) {
        struct md_joint *joint = &model->joints[j];
        joint->velocity = md_min(joint->velocity, most_limit);
        joint->torque = md_min(joint->torque, most_limit);
    }
    return read;
}

/* From the URDF if there is one. */
static struct motiond_arm *new_arm(size_t joints, const char *urdf, const char *const *names,
                                   struct motiond_error *error)
{
    struct md_error own;
    struct motiond_arm *arm = calloc(1, sizeof *arm);
    if (!arm   ? md_fail_memory(&own)
        : urdf ? read_urdf(&arm->model, urdf, names, &arm->arena, &own)
               : name_joints(&arm->model, joints, &arm->arena, &own))
        return arm;
    md_publish_error(&own, error);
    motiond_arm_free(arm);
    return NULL;
}

struct motiond_arm *motiond_arm_new(size_t joints, struct motiond_error *error)
{
    return new_arm(joints, NULL, NULL, error);
}

struct motiond_arm *motiond_arm_from_urdf(const char *urdf, const char *const *joint_names,
                                          struct motiond_error *error)
{
    return new_arm(0, urdf ? urdf : "", joint_names, error);
}

void motiond_arm_free(struct motiond_arm *arm)
{
    if (arm)
        md_arena_free(&arm->arena);
    free(arm);
}

size_t motiond_arm_joints(const struct motiond_arm *arm)
{
    return arm->model.joint_count;
}

const char *motiond_arm_joint_name(const struct motiond_arm *arm, size_t joint)
{
    return joint < arm->model.joint_count ? arm->model.joints[joint].name : NULL;
}

static bool check_limits(const struct md_arm *model, enum motiond_limit limit, const double *values,
                         struct md_error *error)
{
    if ((unsigned)limit > MOTIOND_JERK)
        return md_fail(error, MD_MALFORMED, "%d is no kind of limit", limit);
    for (size_t j = 0; values && j < model->joint_count; j++)
        if (!(values[j] >= least_limit && values[j] <= most_limit))
            return md_fail(error, MD_MALFORMED,
                           "the limit of joint %s is %g, and must be from %g to %g",
                           model->joints[j].name, values[j], least_limit, most_limit);
    return true;
}

bool motiond_arm_set_limits(struct motiond_arm *arm, enum motiond_limit limit, const double *values,
                            struct motiond_error *error)
{
    struct md_error own;
    if (!check_limits(&arm->model, limit, values, &own))
        return md_publish_error(&own, error);
    for (size_t j = 0; j < arm->model.joint_count; j++) {
        struct md_joint *joint = &arm->model.joints[j];
        double *limits[] = {[MOTIOND_VELOCITY] = &joint->velocity,
                            [MOTIOND_ACCELERATION] = &joint->acceleration,
                            [MOTIOND_TORQUE] = &joint->torque,
                            [MOTIOND_JERK] = &joint->jerk};
        *limits[limit] = values ? values[j] : 0;
    }
    return true;
}

static bool check_path(const struct md_path *path, struct md_error *error)
{
    if (path->waypoint_count < 1 || path->waypoint_count > MOST_WAYPOINTS)
        return md_fail(error, path->waypoint_count ? MD_TOO_LARGE : MD_MALFORMED,
                       "a path has from 1 to %d waypoints", MOST_WAYPOINTS);
    for (size_t i = 0; i < path->waypoint_count * path->joint_count; i++)
        if (!(fabs(path->waypoints[i]) <= most_position))
            return md_fail(error, MD_MALFORMED, "waypoint %zu has %g, which is not within %g of 0",
                           i / path->joint_count, path->waypoints[i], most_position);
    return (path->tolerance >= 0 && path->tolerance <= most_position) ||
           md_fail(error, MD_MALFORMED, "the tolerance must be from 0 to %g", most_position);
}

static struct motiond_plan *new_plan(const struct motiond_arm *arm, struct md_path path,
                                     struct motiond_error *error)
{
    struct md_error own;
    struct motiond_plan *plan = calloc(1, sizeof *plan);
    path.joint_count = arm->model.joint_count;
    if ((plan || md_fail_memory(&own)) && md_arm_check_limits(&arm->model, &own) &&
        check_path(&path, &own) &&
        md_plan_waypoints(&arm->model, &path, 1, &plan->arena, &plan->curve, &plan->motion, &own))
        return plan;
    md_publish_error(&own, error);
    motiond_plan_free(plan);
    return NULL;
}

struct motiond_plan *motiond_plan_polyline(const struct motiond_arm *arm, const double *waypoints,
                                           size_t count, double tolerance,
                                           struct motiond_error *error)
{
    return new_plan(arm,
                    (struct md_path){.fit = MD_FIT_POLYLINE,
                                     .waypoints = waypoints,
                                     .waypoint_count = count,
                                     .tolerance = tolerance},
                    error);
}

struct motiond_plan *motiond_plan_spline(const struct motiond_arm *arm, const double *waypoints,
                                         size_t count, struct motiond_error *error)
{
    return new_plan(
        arm,
        (struct md_path){.fit = MD_FIT_SPLINE, .waypoints = waypoints, .waypoint_count = count},
        error);
}

void motiond_plan_free(struct motiond_plan *plan)
{
    if (plan)
        md_arena_free(&plan->arena);
    free(plan);
}

double motiond_plan_duration(const struct motiond_plan *plan)
{
    return md_profile_duration(&plan->motion.profile);
}

void motiond_plan_sample(const struct motiond_plan *plan, double time, double *position,
                         double *velocity, double *acceleration)
{
    const struct md_profile *profile = &plan->motion.profile;
    struct md_sampler sampler = {.curve = &plan->curve, .profile = profile};
    struct md_sample sample;
    size_t size = plan->curve.joint_count * sizeof(double);
    sampler.stage = md_find_interval(profile->time, profile->stages, time);
    sampler.piece =
        md_find_interval(plan->curve.breaks, plan->curve.piece_count, profile->s[sampler.stage]);
    md_sample_at(&sampler, time > 0 ? time : 0, &sample);
    if (!(time >= 0))
        memset(sample.acceleration, 0, size);
    if (position)
        memcpy(position, sample.position, size);
    if (velocity)
        memcpy(velocity, sample.velocity, size);
    if (acceleration)
        memcpy(acceleration, sample.acceleration, size);
}
