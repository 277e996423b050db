#include "doc/plan_request.h"

#include "base/scalar.h"
#include "doc/demands.h"

const char *const solver_names[] = {[SOLVER_REACH] = "reach", [SOLVER_SARSA] = "sarsa", NULL};

static const double default_period = 0.001;

/* As MoveIt names them. */
#define SCALING_KEYS "max_velocity_scaling_factor", "max_acceleration_scaling_factor"

static bool read_sarsa(struct field field, struct md_sarsa_settings *settings)
{
    const int64_t most_whole = 1LL << 53;
    int64_t stages = 0, levels = 0, episodes = 0, seed = (int64_t)settings->seed;
    bool read = read_object(&field, WORDS("alpha", "gamma", "epsilon", "rho", "stages", "levels",
                                          "episodes", "seed")) &&
                read_number(member(&field, "alpha"), 1e-6, 1, &settings->alpha) &&
                read_number(member(&field, "gamma"), 0, 1, &settings->gamma) &&
                read_number(member(&field, "epsilon"), 0, 1, &settings->epsilon) &&
                read_number(member(&field, "rho"), 0, 0.99, &settings->rho) &&
                read_whole(member(&field, "stages"), 2, MD_MAX_STATES, &stages) &&
                read_whole(member(&field, "levels"), 2, MD_MAX_STATES, &levels) &&
                read_whole(member(&field, "episodes"), 1, most_whole, &episodes) &&
                read_whole(member(&field, "seed"), 0, most_whole, &seed);
    settings->stages = (uint32_t)stages;
    settings->levels = (uint32_t)levels;
    settings->episodes = (uint64_t)episodes;
    settings->seed = (uint64_t)seed;
    return read;
}

bool plan_request_begin(const struct field *root, struct plan_request *request)
{
    *request = (struct plan_request){
        .sarsa = md_sarsa_defaults, .output.period = default_period, .loaded.load = default_load};
    struct field sarsa = member(root, "sarsa");
    int solver = SOLVER_REACH;
    if (!read_object(root,
                     WORDS("arm", "load", "joint_names", "continuous", "limits", "path", "solver",
                           "sarsa", "background", SCALING_KEYS, DEMAND_KEYS, OUTPUT_KEYS)) ||
        !read_choice(member(root, "solver"), solver_names, &solver))
        return false;
    request->solver = solver;
    if (sarsa.value && solver != SOLVER_SARSA)
        return field_fail(sarsa, MD_MALFORMED, "needs \"solver\": \"sarsa\"");
    return (!sarsa.value || read_sarsa(sarsa, &request->sarsa)) &&
           read_bool(member(root, "background"), &request->background) &&
           read_text(member(root, "arm"), NAME_BYTES, &request->loaded.name) &&
           load_name_read(member(root, "load"), &request->loaded.load);
}

static bool read_bare_arm(const struct field *root, const struct joint_list *joints,
                          struct md_arm *arm)
{
    struct field limits = member(root, "limits"), continuous = member(root, "continuous");
    struct joint_list turning;
    bare_arm_of(joints, arm);
    if (!joint_names_read(continuous, &turning))
        return false;
    for (size_t i = 0; i < turning.count; i++) {
        int joint = find_word(turning.names[i], joints->names);
        if (joint < 0)
            return field_fail(continuous, MD_IMPOSSIBLE, "has %s, which is not among the joints",
                              turning.names[i]);
        arm->joints[joint].continuous = true;
    }
    if (!require(limits) || !limits_read(limits, false, arm))
        return false;
    return (arm->joints[0].velocity > 0 || require(member(&limits, "velocity"))) &&
           (md_arm_limits_torque(arm) || md_arm_limits_acceleration(arm) ||
            require(member(&limits, "acceleration")));
}

static bool is_wider(double asked, double own)
{
    return own > 0 && asked > own * (1 + 1e-9);
}

/* The kind of limit that is wider than the arm's own in that direction, or NULL. */
static const char *loosened_limit(const struct md_joint *asked, const struct md_joint *own,
                                  double direction)
{
    if (asked->lower < own->lower - 1e-6 || asked->upper > own->upper + 1e-6)
        return "position";
    for (enum md_limit kind = 0; (int)kind < MD_JOINT_KINDS; kind++)
        if (is_wider(md_joint_limit(asked, kind, direction), md_joint_limit(own, kind, direction)))
            return md_limit_name(kind);
    const struct md_torque_curve *const curves[] = {&asked->curve, &own->curve};
    for (size_t k = 0; k < MD_COUNT(curves) && own->torque > 0; k++)
        for (size_t i = 0; i < curves[k]->count; i++) {
            double speed = md_min(curves[k]->speed[i], asked->velocity);
            if (md_torque_limit(asked, speed, direction) >
                md_torque_limit(own, speed, direction) * (1 + 1e-9))
                return "torque_curve";
        }
    return NULL;
}

static bool narrow_arm(const struct field *root, const struct md_arm *own, struct md_arm *arm)
{
    struct field limits = member(root, "limits");
    *arm = *own;
    if (member(root, "continuous").value)
        return field_fail(member(root, "continuous"), MD_MALFORMED,
                          "is for a plan with no arm; an arm's joints have types");
    if (!limits_read(limits, md_arm_limits_torque(own), arm))
        return false;
    for (size_t j = 0; j < arm->joint_count; j++) {
        const char *loosened = loosened_limit(&arm->joints[j], &own->joints[j], 1);
        loosened = loosened ? loosened : loosened_limit(&arm->joints[j], &own->joints[j], -1);
        if (loosened)
            return field_fail(
                member(&limits, loosened), MD_IMPOSSIBLE,
                "is wider than the arm's for joint %s; a plan may only narrow a limit",
                arm->joints[j].name);
    }
    return true;
}

static bool scale_limits(const struct field *root, struct md_arm *arm)
{
    for (enum md_limit kind = MD_VELOCITY; kind <= MD_ACCELERATION; kind++) {
        struct field field = member(root, WORDS(SCALING_KEYS)[kind]);
        double factor = 1;
        if (!read_number(field, least_limit, 1, &factor))
            return false;
        if (factor < 1 && arm->joints[0].limits[kind] == 0)
            return field_fail(field, MD_IMPOSSIBLE, "has nothing to scale; give limits.%s",
                              md_limit_name(kind));
        for (size_t j = 0; factor < 1 && j < arm->joint_count; j++) {
            double *limit = &arm->joints[j].limits[kind], *lesser = &arm->joints[j].lesser[kind];
            *limit = *limit < no_limit ? md_max(*limit * factor, least_limit) : no_limit;
            *lesser =
                *lesser == 0 ? 0 : copysign(md_max(fabs(*lesser) * factor, least_limit), *lesser);
        }
    }
    return true;
}

static bool read_joints(struct field field, const struct arm_doc *arm, struct joint_list *joints)
{
    if (!joint_names_read(field, joints))
        return false;
    for (size_t j = 0; arm && j < arm->arm.joint_count; j++) {
        const char *own = arm->arm.joints[j].name;
        if (field.value &&
            (joints->count != arm->arm.joint_count || strcmp(joints->names[j], own) != 0))
            return field_fail(field, MD_IMPOSSIBLE,
                              "must be the arm's %zu joints in order, with %s at index %zu",
                              arm->arm.joint_count, own, j);
        joints->names[j] = own;
    }
    joints->count = arm ? arm->arm.joint_count : joints->count;
    return true;
}

/* Joints with no acceleration limit may come along, but one that has a limit must set the pace. */
static bool check_bounded(const struct md_arm *arm, const struct md_path *path,
                          struct md_error *error)
{
    for (size_t i = 1; i < path->waypoint_count && !md_arm_limits_torque(arm); i++) {
        const char *unbounded = NULL;
        bool bounded = false;
        for (size_t j = 0; j < arm->joint_count; j++) {
            bool moves = md_waypoint(path, i)[j] != md_waypoint(path, i - 1)[j];
            bounded = bounded || (moves && arm->joints[j].acceleration < no_limit);
            unbounded = moves && !unbounded ? arm->joints[j].name : unbounded;
        }
        if (unbounded && !bounded)
            return md_fail(
                error, MD_IMPOSSIBLE,
                "joint %s has no acceleration limit, and no joint that has one moves between "
                "waypoints %zu and %zu; give it one",
                unbounded, i - 1, i);
    }
    return true;
}

static bool name_plan(struct plan_request *request, struct md_arena *arena)
{
    const struct md_path *path = &request->path;
    const char *demands = demands_text(&path->demands, &request->arm, arena);
    if (!demands)
        return false;
    const double fit[] = {path->fit, path->tolerance, path->parameter, request->loaded.learns};
    struct digest digest = digest_begin();
    digest_text(&digest, request->loaded.name ? request->loaded.name : "");
    digest_text(&digest, request->loaded.mechanics.text);
    limits_digest(&digest, &request->arm);
    digest_text(&digest, demands);
    digest_numbers(&digest, fit, MD_COUNT(fit));
    digest_numbers(&digest, path->knots, path->knots ? path->waypoint_count : 0);
    digest_numbers(&digest, path->waypoints, path->waypoint_count * path->joint_count);
    snprintf(request->id, sizeof request->id, "%.*s", PLAN_ID_BYTES, digest_end(&digest).text);
    return true;
}

bool plan_request_finish(const struct field *root, const struct arm_doc *arm,
                         struct plan_request *request)
{
    struct joint_list joints;
    struct loaded_arm *loaded = &request->loaded;
    if (!arm && member(root, "load").value)
        return field_fail(member(root, "load"), MD_IMPOSSIBLE, "needs an arm");
    if ((arm &&
         !arm_with_load(arm, loaded->name, loaded->load, root->arena, loaded, root->error)) ||
        !read_joints(member(root, "joint_names"), arm, &joints) ||
        !path_read(member(root, "path"), &joints, &request->path) ||
        !(arm ? narrow_arm(root, &request->loaded.model, &request->arm)
              : read_bare_arm(root, &joints, &request->arm)))
        return false;
    if (md_arm_limits_torque(&request->arm) && !(arm && md_arm_limits_torque(&arm->arm)))
        return md_fail(root->error, MD_IMPOSSIBLE,
                       "limits.torque needs an arm whose dynamics are \"exact\" or \"learn\"");
    if (request->path.parameter == MD_BY_TOOL && !arm)
        return md_fail(root->error, MD_IMPOSSIBLE, "path.parameter \"tool\" needs an arm");
    struct md_path *path = &request->path;
    return scale_limits(root, &request->arm) &&
           demands_read(root, &request->arm, path->waypoint_count, &path->demands) &&
           (request->solver != SOLVER_SARSA ||
            md_check_learnable(&request->arm, &path->demands, root->error)) &&
           check_bounded(&request->arm, path, root->error) &&
           output_read(root, &request->arm, &request->output) &&
           (name_plan(request, root->arena) || md_fail_memory(root->error));
}
