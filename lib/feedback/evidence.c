/*
 * Each joint's residual is eliminated first, and what is left of its equations joins the arm's. So
 * the work does not grow with the number of earlier logs or paths.
 */
#include "feedback/evidence.h"

#include "base/dense.h"

#include <math.h>
#include <string.h>

/*
 * A path's memory fades once it is this many times surer than its prior, so that it can still
 * follow.
 */
static const double surest = 30;

bool md_evidence_begin(const struct md_arm *model, struct md_arena *arena,
                       struct md_evidence *evidence, struct md_error *error)
{
    evidence->model = model;
    if (!md_rows_of(model, arena, &evidence->rows, error))
        return false;
    for (size_t j = 0; j < model->joint_count; j++)
        if (!(evidence->normal[j] =
                  MD_NEW(arena, double, md_packed(md_evidence_size(&evidence->rows, j)))))
            return md_fail_memory(error);
    return true;
}

struct solver {
    const struct md_evidence *evidence;
    size_t size;         /* the count of parameters */
    double *normal;      /* of the arm, with the torque as its last row */
    double *local;       /* room for any joint's, or for the covariance */
    double *information; /* the prior's */
    double *scratch;
    struct md_posterior *posterior;
};

static double quadratic(const double *matrix, const double *v, size_t size, double *product)
{
    for (size_t i = 0; i < size; i++) {
        product[i] = 0;
        for (size_t k = 0; k < size; k++)
            product[i] += matrix[md_packed_at(i, k)] * v[k];
    }
    return md_dot(product, v, size);
}

static bool add_prior(struct solver *solver, const struct md_belief *prior)
{
    size_t size = solver->size, bytes = md_packed(size) * sizeof(double);
    if (!md_factor(memcpy(solver->local, prior->covariance, bytes), size, size))
        return false;
    solver->posterior->cost += md_log_determinant(solver->local, size);
    md_invert(solver->local, size, solver->scratch, solver->information);
    memcpy(solver->normal, solver->information, bytes);
    double *last = &solver->normal[md_packed(size)];
    last[size] = quadratic(solver->information, prior->mean, size, last);
    return true;
}

/* As a memory fades, the prior takes its place. */
static bool add_memory(struct solver *solver, size_t j, const double *factors, size_t size)
{
    const struct md_joint *joint = &solver->evidence->model->joints[j];
    double sureness = 0, prior[MD_BASES * (MD_BASES + 1) / 2] = {0};
    for (size_t k = 0; factors && k < MD_BELLS; k++)
        sureness += factors[k * MD_BASES + k] * md_basis_deviation(joint, k) / MD_BELLS;
    double kept = factors ? md_min(pow(surest / sureness, 2), 1) : 0;
    for (size_t k = 0; k < MD_BASES; k++) {
        double fresh = (1 - kept) / pow(md_basis_deviation(joint, k), 2);
        solver->local[md_packed_at(k, k)] += fresh;
        prior[md_packed_at(k, k)] += fresh;
        if (!factors)
            continue;
        for (size_t i = 0; i < size; i++)
            solver->scratch[i] = factors[i * MD_BASES + k];
        md_add_outer(solver->local, solver->scratch, size, kept);
        md_add_outer(prior, solver->scratch, MD_BASES, kept);
    }
    bool sound = md_factor(prior, MD_BASES, MD_BASES);
    solver->posterior->cost -= md_log_determinant(prior, MD_BASES);
    return sound;
}

static bool add_joint(struct solver *solver, size_t j, struct md_path_memory memory)
{
    const struct md_rows *rows = &solver->evidence->rows;
    const size_t *parameters = &rows->parameter[rows->start[j]];
    size_t size = md_evidence_size(rows, j), start = md_memory_start(rows, j);
    double *local =
        memcpy(solver->local, solver->evidence->normal[j], md_packed(size) * sizeof *local);
    if (!add_memory(solver, j, memory.factors ? &memory.factors[start] : NULL, size) ||
        !md_factor(local, size, MD_BASES))
        return false;
    solver->posterior->cost += md_log_determinant(local, MD_BASES);
    for (size_t i = 0; i < size; i++) {
        const double *row = &local[md_packed(i)];
        memcpy(&solver->posterior->memory.factors[start + i * MD_BASES], row,
               (i < MD_BASES ? i + 1 : MD_BASES) * sizeof *row);
        if (i < MD_BASES)
            continue;
        double *into =
            &solver->normal[md_packed(i + 1 < size ? parameters[i - MD_BASES] : solver->size)];
        for (size_t k = MD_BASES; k <= i; k++)
            into[k + 1 < size ? parameters[k - MD_BASES] : solver->size] += row[k];
    }
    return true;
}

static bool solve(struct solver *solver, const struct md_belief *prior,
                  struct md_path_memory memory)
{
    struct md_posterior *posterior = solver->posterior;
    size_t size = solver->size, joints = solver->evidence->model->joint_count;
    bool sound = add_prior(solver, prior);
    for (size_t j = 0; sound && j < joints; j++)
        sound = add_joint(solver, j, memory);
    if (!sound || !md_factor(solver->normal, size + 1, size))
        return false;
    const double *last = &solver->normal[md_packed(size)];
    posterior->cost += md_log_determinant(solver->normal, size) + last[size];
    md_solve_transposed(solver->normal, size,
                        memcpy(posterior->belief.mean, last, size * sizeof *last));
    md_invert(solver->normal, size, solver->scratch, posterior->belief.covariance);
    for (size_t j = 0; j < joints; j++)
        md_residual_weights(posterior->memory, &solver->evidence->rows, j, posterior->belief.mean,
                            posterior->weights[j]);
    for (size_t i = 0; i < size; i++)
        solver->scratch[i] = posterior->belief.mean[i] - prior->mean[i];
    posterior->strain = quadratic(solver->information, solver->scratch, size, solver->local);
    return isfinite(posterior->cost + posterior->strain);
}

bool md_evidence_apply(const struct md_evidence *evidence, const struct md_belief *prior,
                       struct md_path_memory memory, struct md_arena *arena,
                       struct md_posterior *posterior, struct md_error *error)
{
    size_t size = md_parameter_count(evidence->model), room = MD_BASES + size + 1;
    struct md_arena work = {0};
    struct solver solver = {evidence,
                            size,
                            MD_NEW(&work, double, md_packed(size + 1)),
                            MD_NEW(&work, double, md_packed(room)),
                            MD_NEW(&work, double, md_packed(size)),
                            MD_NEW(&work, double, room),
                            posterior};
    *posterior = (struct md_posterior){
        .belief = {MD_NEW(arena, double, size), MD_NEW(arena, double, md_packed(size)),
                   prior->misfit},
        .memory = {
            MD_NEW(arena, double, md_memory_start(&evidence->rows, evidence->model->joint_count))}};
    bool solved = solver.normal && solver.local && solver.information && solver.scratch &&
                          posterior->belief.mean && posterior->belief.covariance &&
                          posterior->memory.factors
                      ? solve(&solver, prior, memory) ||
                            md_fail(error, MD_IMPOSSIBLE,
                                    "its numbers are too far from the arm's to be fitted; check "
                                    "their units, and the arm's torque limits")
                      : md_fail_memory(error);
    md_arena_free(&work);
    return solved;
}
