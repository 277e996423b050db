#include "feedback/belief.h"

#include "base/dense.h"
#include "base/scalar.h"

#include <math.h>

/*
 * Standard deviations before any log. All but the first are shares of what a torque limit allows.
 */
static const double link_doubt = 0.1; /* of a link's own mass */
static const double payload_share = 0.5, unknown_link_share = 1;
static const double viscous_share = 0.15, coulomb_share = 0.08, offset_share = 0.02;
/*
 * The mean of a link where no mass is given at all. It serves only to align and screen the first
 * log.
 */
static const double usual_link_share = 0.2;

/* The mean and the doubt of the time in which the limit would take a bare rotor to full speed. */
static const double usual_rotor_seconds = 0.015, rotor_seconds = 0.02;

/* Of each of those, for each log: it keeps the belief from becoming certain. */
static const double drift = 1e-4;
static const double standard_gravity = 9.81, least_length = 0.02;
static const double unlimited = 1e8; /* a limit this great stands for none */

static double norm(const double *v)
{
    return hypot(v[0], hypot(v[1], v[2]));
}

struct sizes {
    double own[MD_MAX_BODIES];   /* m: how far a body's mass may lie from its joint */
    double reach[MD_MAX_BODIES]; /* likewise, for all that it carries */
};

static struct sizes measure(const struct md_arm *arm)
{
    struct sizes sizes = {0};
    double whole = 0;
    sizes.own[arm->tool->body] = sizes.reach[arm->tool->body] = norm(arm->tool->frame.position);
    for (size_t i = arm->body_count; i-- > 0;) {
        const struct md_body *body = &arm->bodies[i];
        const struct md_joint *joint = &arm->joints[body->joint];
        const struct md_mat3 *inertia = &body->inertia;
        double spread = (inertia->m[0][0] + inertia->m[1][1] + inertia->m[2][2]) / 2;
        double stroke = body->prismatic ? md_min(md_max(-joint->lower, joint->upper), 1) : 0;
        double length = norm(body->origin.position) + stroke;
        if (body->mass > 0 && spread > 0)
            sizes.own[i] = md_max(sizes.own[i], sqrt(spread / body->mass));
        sizes.reach[i] = md_max(sizes.reach[i], sizes.own[i]);
        whole = md_max(whole, sizes.reach[i]);
        if (body->parent >= 0) {
            sizes.own[body->parent] = md_max(sizes.own[body->parent], length);
            sizes.reach[body->parent] = md_max(sizes.reach[body->parent], length + sizes.reach[i]);
        }
    }
    double beyond = md_max(0.15 * whole, least_length); /* as a gripper reaches past the flange */
    for (size_t i = 0; i < arm->body_count; i++) {
        sizes.own[i] = md_max(sizes.own[i], beyond);
        sizes.reach[i] += beyond;
    }
    return sizes;
}

/* The mass that the weakest joint under a body could hold at full reach. */
static double capacity(const struct md_arm *arm, const struct sizes *sizes, int body)
{
    const double most = 1e4; /* kg, where limits are given as none */
    double mass = most;
    for (; body >= 0; body = arm->bodies[body].parent) {
        double lever = arm->bodies[body].prismatic ? 1 : sizes->reach[body];
        mass =
            md_min(mass, arm->joints[arm->bodies[body].joint].torque / (standard_gravity * lever));
    }
    return mass;
}

static void add_variance(struct md_belief *belief, size_t parameter, double deviation)
{
    belief->covariance[md_packed_at(parameter, parameter)] += deviation * deviation;
}

static void doubt_body(struct md_belief *belief, size_t body, double mass, double length)
{
    for (size_t k = 0; k < MD_BODY_PARAMETERS; k++)
        add_variance(belief, MD_BODY_PARAMETERS * body + k,
                     k == MD_MASS     ? mass
                     : k < MD_INERTIA ? mass * length
                                      : mass * length * length);
}

/* Shares of each of the prior's doubts. */
struct shares {
    double links, unknown_links, payload, friction, rotors;
};

static void add_doubt(const struct md_arm *arm, struct shares shares, struct md_belief *belief)
{
    struct sizes sizes = measure(arm);
    for (size_t i = 0; i < arm->body_count; i++) {
        double mass = arm->bodies[i].mass, held = capacity(arm, &sizes, (int)i);
        doubt_body(belief, i,
                   mass > 0 ? shares.links * link_doubt * mass
                            : shares.unknown_links * unknown_link_share * held,
                   sizes.own[i]);
        if ((int)i == arm->tool->body)
            doubt_body(belief, i, shares.payload * payload_share * held, sizes.own[i]);
    }
    for (size_t j = 0; j < arm->joint_count; j++) {
        double limit = arm->joints[j].torque, per_speed = limit / arm->joints[j].velocity;
        add_variance(belief, md_joint_parameter(arm, j, MD_ROTOR),
                     shares.rotors * rotor_seconds * per_speed);
        add_variance(belief, md_joint_parameter(arm, j, MD_VISCOUS),
                     shares.friction * viscous_share * per_speed);
        add_variance(belief, md_joint_parameter(arm, j, MD_COULOMB),
                     shares.friction * coulomb_share * limit);
        add_variance(belief, md_joint_parameter(arm, j, MD_OFFSET),
                     shares.friction * offset_share * limit);
    }
}

bool md_belief_prior(const struct md_arm *model, struct md_arena *arena, struct md_belief *belief,
                     struct md_error *error)
{
    size_t size = md_parameter_count(model);
    *belief =
        (struct md_belief){MD_NEW(arena, double, size), MD_NEW(arena, double, md_packed(size)),
                           MD_NEW(arena, double, model->joint_count)};
    if (!belief->mean || !belief->covariance || !belief->misfit)
        return md_fail_memory(error);
    md_get_parameters(model, belief->mean);
    struct sizes sizes = measure(model);
    for (size_t i = 0; i < model->body_count && !md_arm_has_mass(model); i++)
        belief->mean[MD_BODY_PARAMETERS * i + MD_MASS] =
            usual_link_share * capacity(model, &sizes, (int)i);
    for (size_t j = 0; j < model->joint_count; j++)
        if (model->joints[j].rotor == 0 && model->joints[j].torque < unlimited)
            belief->mean[md_joint_parameter(model, j, MD_ROTOR)] =
                usual_rotor_seconds * model->joints[j].torque / model->joints[j].velocity;
    add_doubt(model, (struct shares){1, 1, 1, 1, 1}, belief);
    return true;
}

bool md_belief_widen(const struct md_belief *belief, const struct md_arm *model,
                     enum md_change change, struct md_arena *arena, struct md_belief *wider,
                     struct md_error *error)
{
    const struct shares shares[MD_CHANGES] = {[MD_UNCHANGED] = {drift, drift, drift, drift, drift},
                                              [MD_NEW_LOAD] = {drift, drift, 1, drift, drift},
                                              [MD_NEW_FRICTION] = {drift, drift, drift, 1, drift},
                                              [MD_NEW_ARM] = {1, link_doubt / 2, 1, 1, 1}};
    *wider = *belief;
    wider->covariance = md_arena_copy(arena, belief->covariance,
                                      md_packed(md_parameter_count(model)) * sizeof(double));
    if (!wider->covariance)
        return md_fail_memory(error);
    add_doubt(model, shares[change], wider);
    return true;
}

double md_belief_deviation(const struct md_belief *belief, size_t parameter)
{
    return sqrt(belief->covariance[md_packed_at(parameter, parameter)]);
}

struct md_payload_estimate md_belief_payload(const struct md_belief *belief,
                                             const struct md_arm *model)
{
    const struct md_body *body = &model->bodies[model->tool->body];
    const struct md_frame *tool = &model->tool->frame;
    size_t first = MD_BODY_PARAMETERS * (size_t)model->tool->body;
    struct md_payload_estimate payload = {.mass = belief->mean[first + MD_MASS] - body->mass,
                                          .deviation =
                                              md_belief_deviation(belief, first + MD_MASS)};
    for (int row = 0; row < 3; row++) {
        double moment = belief->mean[first + MD_FIRST_MOMENT + row] - body->first_moment[row];
        for (int column = 0; column < 3; column++)
            payload.centre[column] +=
                tool->rotation.m[row][column] * (moment / payload.mass - tool->position[row]);
    }
    return payload;
}
