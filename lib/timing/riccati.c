#include "timing/riccati.h"

/* The control that ends the stage with s'' = ratio * x. */
static void bind(struct md_riccati_stage *stage, double ratio)
{
    double per_control = 1 / (stage->by_control[1] - ratio * stage->by_control[0]);
    stage->is_bound = true;
    stage->gain[0] = ratio * per_control;
    stage->gain[1] = (2 * stage->length * ratio - 1) * per_control;
}

bool md_riccati_begin(const struct md_plane *plane, const struct md_profile *grid,
                      struct md_arena *arena, struct md_riccati *riccati)
{
    double moves = grid->x[0] > 0;
    *riccati = (struct md_riccati){grid->stages,
                                   MD_NEW(arena, struct md_riccati_stage, grid->stages),
                                   {moves, moves * plane->push_per_x[MD_START]},
                                   0};
    for (size_t i = 0; riccati->of && i < grid->stages; i++) {
        struct md_riccati_stage *stage = &riccati->of[i];
        double length = grid->s[i + 1] - grid->s[i];
        if (grid->x[i] == 0) {
            *stage = (struct md_riccati_stage){.by_control = {1, 1 / (1.5 * length)}};
        } else if (grid->x[i + 1] == 0) {
            stage->is_bound = true;
            if (i > 0)
                bind(stage - 1, -1 / (1.5 * length));
        } else {
            *stage =
                (struct md_riccati_stage){.keeps = 1, .length = length, .by_control = {length, 1}};
            if (i + 1 == grid->stages)
                bind(stage, plane->push_per_x[MD_END]);
        }
    }
    return riccati->of;
}

void md_riccati_factor(struct md_riccati *riccati, const struct md_curvature *curvatures)
{
    double xx = 0, xp = 0, pp = 0; /* of the least cost from the next node on */
    for (size_t i = riccati->stages; i-- > 0;) {
        struct md_riccati_stage *stage = &riccati->of[i];
        const struct md_curvature *own = &curvatures[i / MD_LANES];
        const double *b = stage->by_control, keeps = stage->keeps, reach = 2 * stage->length;
        size_t lane = i % MD_LANES;
        double by_x = xx * b[0] + xp * b[1], by_push = xp * b[0] + pp * b[1];
        double cc = own->cc[lane] + b[0] * by_x + b[1] * by_push;
        double xc = own->xc[lane] + keeps * by_x,
               pc = own->pc[lane] + keeps * (reach * by_x + by_push);
        pp = own->pp[lane] + keeps * (pp + reach * (2 * xp + reach * xx));
        xp = own->xp[lane] + keeps * (xp + reach * xx);
        xx = own->xx[lane] + keeps * xx;
        double *gain = stage->gain;
        if (stage->is_bound) {
            xx += gain[0] * (2 * xc + gain[0] * cc);
            xp += gain[0] * (pc + gain[1] * cc) + gain[1] * xc;
            pp += gain[1] * (2 * pc + gain[1] * cc);
            continue;
        }
        stage->per_curvature = 1 / cc;
        gain[0] = -xc * stage->per_curvature;
        gain[1] = -pc * stage->per_curvature;
        xx += gain[0] * xc;
        xp += gain[0] * pc;
        pp += gain[1] * pc;
    }
    const double *start = riccati->start;
    riccati->start_per_curvature =
        start[0] > 0 ? 1 / (xx + start[1] * (2 * xp + start[1] * pp)) : 0;
}

void md_riccati_solve(struct md_riccati *riccati, const struct md_form *pulls,
                      struct md_form *steps)
{
    double by_x = 0, by_push = 0; /* the pull on the next node */
    for (size_t i = riccati->stages; i-- > 0;) {
        struct md_riccati_stage *stage = &riccati->of[i];
        const struct md_form *own = &pulls[i / MD_LANES];
        size_t lane = i % MD_LANES;
        double by_control =
            own->control[lane] + stage->by_control[0] * by_x + stage->by_control[1] * by_push;
        stage->offset = by_control * stage->per_curvature;
        by_push = own->push[lane] + stage->keeps * (2 * stage->length * by_x + by_push) +
                  stage->gain[1] * by_control;
        by_x = own->x[lane] + stage->keeps * by_x + stage->gain[0] * by_control;
    }
    double x = (by_x + riccati->start[1] * by_push) * riccati->start_per_curvature,
           push = x * riccati->start[1];
    for (size_t i = 0; i < riccati->stages; i++) {
        const struct md_riccati_stage *stage = &riccati->of[i];
        struct md_form *step = &steps[i / MD_LANES];
        double control = stage->offset + stage->gain[0] * x + stage->gain[1] * push;
        for (size_t lane = i % MD_LANES, end = i + 1 < riccati->stages ? lane + 1 : MD_LANES;
             lane < end; lane++) {
            step->x[lane] = x;
            step->push[lane] = push;
            step->control[lane] = control;
        }
        x = stage->keeps * (x + 2 * stage->length * push) + stage->by_control[0] * control;
        push = stage->keeps * push + stage->by_control[1] * control;
    }
}
