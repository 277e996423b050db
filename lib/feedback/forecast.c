#include "feedback/forecast.h"

#include "base/dense.h"
#include "timing/grid.h"

#include <math.h>
#include <string.h>

static const double deviations = 3, reserve = 0.01;
enum { MOST_BYTES = 128 << 20 };

/* The planner takes friction to resist. An estimate below zero goes into the residual. */
bool md_arm_believe(struct md_arm *arm, const struct md_belief *belief, struct md_arena *arena,
                    struct md_error *error)
{
    if (!md_set_parameters(arm, belief->mean, arena, error))
        return false;
    for (size_t j = 0; j < arm->joint_count; j++)
        arm->joints[j].coulomb = md_max(arm->joints[j].coulomb, 0);
    return true;
}

/* The bases' weights, given the parameters, have a mean that is linear in them. */
struct joint_forecast {
    double *root;             /* the Cholesky factor of the covariance of its row's parameters */
    double weights[MD_BASES]; /* at the belief's mean */
    double covariance[MD_BASES * (MD_BASES + 1) / 2];
    double *owed; /* [MD_BASES][its row's size]: how a weight falls with each parameter; or NULL */
};

struct forecast {
    const struct md_arm *model;
    const struct md_knowledge *knowledge;
    struct md_rows rows;
    struct joint_forecast *joints;
    md_lanes *terms[MD_TERMS]; /* the regressor's elements for each term */
};

static bool recall_residual(const struct forecast *f, size_t j, struct md_arena *arena)
{
    struct joint_forecast *joint = &f->joints[j];
    struct md_path_memory memory = f->knowledge->memory;
    size_t size = md_row_size(&f->rows, j);
    md_residual_weights(memory, &f->rows, j, f->knowledge->belief.mean, joint->weights);
    for (size_t k = 0; k < MD_BASES; k++)
        joint->covariance[md_packed_at(k, k)] = pow(md_basis_deviation(&f->model->joints[j], k), 2);
    if (!memory.factors)
        return true;
    const double *factors = &memory.factors[md_memory_start(&f->rows, j)];
    double factor[MD_COUNT(joint->covariance)], column[MD_BASES];
    for (size_t k = 0; k < MD_BASES; k++)
        memcpy(&factor[md_packed(k)], &factors[k * MD_BASES], (k + 1) * sizeof *factor);
    md_invert(factor, MD_BASES, column, joint->covariance);
    joint->owed = MD_NEW(arena, double, MD_BASES *size);
    for (size_t i = 0; joint->owed && i < size; i++) {
        md_solve_transposed(factor, MD_BASES,
                            memcpy(column, &factors[(MD_BASES + i) * MD_BASES], sizeof column));
        for (size_t k = 0; k < MD_BASES; k++)
            joint->owed[k * size + i] = column[k];
    }
    return joint->owed;
}

static bool prepare(struct forecast *f, struct md_arena *arena, struct md_error *error)
{
    if (!md_rows_of(f->model, arena, &f->rows, error))
        return false;
    f->joints = MD_NEW(arena, struct joint_forecast, f->model->joint_count);
    for (int term = 0; term < MD_TERMS; term++)
        if (!f->joints ||
            !(f->terms[term] = MD_NEW(arena, md_lanes, f->rows.start[f->model->joint_count])))
            return md_fail_memory(error);
    for (size_t j = 0; j < f->model->joint_count; j++) {
        const size_t *parameters = &f->rows.parameter[f->rows.start[j]];
        size_t size = md_row_size(&f->rows, j);
        double *root = f->joints[j].root = MD_NEW(arena, double, md_packed(size));
        if (!root || !recall_residual(f, j, arena))
            return md_fail_memory(error);
        for (size_t i = 0; i < size; i++)
            for (size_t k = 0; k <= i; k++)
                *root++ =
                    f->knowledge->belief.covariance[md_packed_at(parameters[i], parameters[k])];
        if (!md_factor(f->joints[j].root, size, size))
            return md_fail(error, MD_INTERNAL, "what the arm learned is damaged; reset it");
    }
    return true;
}

/*
 * Starts a node with the residual's mean, and its variance for given parameters. What it owes to
 * them is taken from their elements, since on a known path the two err in opposite ways.
 */
MD_INLINE void add_residual(const struct forecast *f, size_t j, const struct md_bells *bells,
                            double sign, int lane, struct md_doubt_node *node)
{
    enum { AT_ONCE = 2 * MD_BELLS_AT_ONCE };
    const struct joint_forecast *joint = &f->joints[j];
    double coulomb = f->knowledge->belief.mean[md_joint_parameter(f->model, j, MD_COULOMB)] +
                     md_bells_sum(bells, &joint->weights[MD_BELLS]);
    *node = (struct md_doubt_node){.residual = md_bells_sum(bells, joint->weights) +
                                               sign * md_min(coulomb, 0),
                                   .coulomb = md_max(coulomb, 0)};
    double values[AT_ONCE], variance = f->knowledge->belief.misfit[j];
    size_t bases[AT_ONCE], size = md_row_size(&f->rows, j);
    for (size_t k = 0; k < AT_ONCE; k++) {
        bases[k] = bells->first + k % MD_BELLS_AT_ONCE + k / MD_BELLS_AT_ONCE * MD_BELLS;
        values[k] = bells->values[k % MD_BELLS_AT_ONCE] * (k < MD_BELLS_AT_ONCE ? 1 : sign);
        for (size_t other = 0; other <= k; other++)
            variance += (other < k ? 2 : 1) * values[k] * values[other] *
                        joint->covariance[md_packed(bases[k]) + bases[other]];
    }
    node->covariance[MD_TERM_PAIRS - 1] = variance;
    for (size_t i = 0; joint->owed && i < size; i++) {
        double owed = 0;
        for (size_t k = 0; k < AT_ONCE; k++)
            owed += values[k] * joint->owed[bases[k] * size + i];
        f->terms[MD_BY_ONE][f->rows.start[j] + i][lane] -= owed;
    }
}

/* Only one element, the joint's viscous friction, goes by the speed. */
MD_INLINE void find_covariance(const struct forecast *f, size_t j, md_lanes slope,
                               md_lanes *covariance)
{
    size_t size = md_row_size(&f->rows, j), start = f->rows.start[j];
    size_t viscous = md_row_own(&f->rows, j, MD_VISCOUS) - start;
    const double *root = f->joints[j].root;
    const md_lanes *by_push = &f->terms[MD_BY_PUSH][start], *by_x = &f->terms[MD_BY_X][start],
                   *by_one = &f->terms[MD_BY_ONE][start];
    for (size_t k = 0; k < size; k++) {
        md_lanes push = md_splat(0), x = push, one = push;
        for (size_t i = k, at = md_packed_at(k, k); i < size; at += ++i) {
            push += root[at] * by_push[i];
            x += root[at] * by_x[i];
            one += root[at] * by_one[i];
        }
        const md_lanes white[MD_TERMS] = {
            push, x, slope * (k <= viscous ? root[md_packed_at(viscous, k)] : 0), one};
#pragma GCC unroll 4
        for (size_t row = 0; row < MD_TERMS; row++)
#pragma GCC unroll 4
            for (size_t column = 0; column <= row; column++)
                covariance[md_packed(row) + column] += white[row] * white[column];
    }
}

/* `inside` is an s within the piece that each lane is to use. */
MD_KERNEL static void fill_nodes(const struct forecast *f, const struct md_curve *curve,
                                 const double *inside, struct md_doubt *doubt)
{
    const struct md_arm *model = f->model;
    const md_lanes zeros[MD_MAX_JOINTS] = {0};
    const struct md_profile nodes = {.stages = doubt->count};
    struct md_curve_lanes cubics = {0};
    for (size_t block = 0; block < md_profile_blocks(&nodes); block++) {
        struct md_curve_point at;
        md_lanes s = md_block_load(&nodes, block, doubt->s);
        md_curve_load(curve, md_block_load(&nodes, block, inside), &cubics);
        md_curve_evaluate(&cubics, model->joint_count, s, zeros[0], &at);
        md_regressor(model, &f->rows, at.q, zeros, at.slope, false, f->terms[MD_BY_PUSH]);
        md_regressor(model, &f->rows, at.q, at.slope, at.bend, false, f->terms[MD_BY_X]);
        md_regressor(model, &f->rows, at.q, zeros, zeros, true, f->terms[MD_BY_ONE]);
        struct md_bells bells[MD_LANES];
        struct md_doubt_node *of_lane[MD_LANES];
        for (int lane = 0; lane < MD_LANES; lane++) {
            bells[lane] = md_bells_at(s[lane]);
            of_lane[lane] = &doubt->nodes[(block * MD_LANES + (size_t)lane) * model->joint_count];
        }
        for (size_t j = 0; j < model->joint_count; j++) {
            md_lanes sign = md_select(at.slope[j] < 0, md_splat(-1), md_splat(1)),
                     covariance[MD_TERM_PAIRS] = {0};
            f->terms[MD_BY_ONE][md_row_own(&f->rows, j, MD_COULOMB)] = sign;
            for (int lane = 0; lane < MD_LANES; lane++)
                add_residual(f, j, &bells[lane], sign[lane], lane, &of_lane[lane][j]);
            find_covariance(f, j, at.slope[j], covariance);
            for (int lane = 0; lane < MD_LANES; lane++)
                for (int k = 0; k < MD_TERM_PAIRS; k++)
                    of_lane[lane][j].covariance[k] += covariance[k][lane];
        }
    }
}

static bool lay_nodes(const struct forecast *f, const struct md_problem *problem,
                      struct md_arena *scratch, struct md_arena *arena, struct md_doubt *doubt,
                      struct md_error *error)
{
    const struct md_curve *curve = problem->curve;
    struct md_profile grid;
    if (!md_grid_first(problem, MOST_BYTES / (curve->joint_count * sizeof *doubt->nodes), scratch,
                       &grid, error))
        return false;
    size_t count = grid.stages + curve->piece_count;
    *doubt = (struct md_doubt){
        0, MD_NEW(arena, double, count),
        MD_NEW(arena, struct md_doubt_node, (count + MD_LANES) * curve->joint_count), deviations,
        reserve};
    double *inside = MD_NEW(scratch, double, count);
    if (!doubt->s || !doubt->nodes || !inside)
        return md_fail_memory(error);
    for (size_t piece = 0, node = 0; piece < curve->piece_count; piece++, node--)
        for (; node <= grid.stages && grid.s[node] <= curve->breaks[piece + 1]; node++) {
            inside[doubt->count] = curve->breaks[piece];
            doubt->s[doubt->count++] = grid.s[node];
        }
    fill_nodes(f, curve, inside, doubt);
    return true;
}

bool md_forecast(const struct md_problem *problem, const struct md_arm *model,
                 const struct md_knowledge *knowledge, struct md_arena *arena,
                 struct md_doubt *doubt, struct md_error *error)
{
    struct forecast forecast = {.model = model, .knowledge = knowledge};
    struct md_arena scratch = {0};
    bool made = prepare(&forecast, &scratch, error) &&
                lay_nodes(&forecast, problem, &scratch, arena, doubt, error);
    md_arena_free(&scratch);
    return made;
}
