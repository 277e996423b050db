/*
 * The rows of a smooth grid. A joint's jerk is ds/dt (q''' x + 3 q'' s'' + q' ds''/ds), and what is
 * in brackets is a parabola in s, so its control values bound it as they do the other limits.
 */
#include "timing/forms.h"
#include "timing/rows.h"

/* Where no joint moves, nothing else bounds x. */
static const double most_over_guess = 100;

MD_INLINE void take_control_values(struct md_row *rows)
{
    struct md_row *middle = &rows[MIDDLE];
    middle->form = plus(times(md_splat(2), middle->form), md_splat(-0.5),
                        plus(rows[START].form, md_splat(1), rows[END].form));
    middle->low = control_value(rows[START].low, middle->low, rows[END].low);
    middle->high = control_value(rows[START].high, middle->high, rows[END].high);
}

MD_KERNEL void md_add_smooth_limit(struct block *block, const md_lanes *a, const md_lanes *b,
                                   const md_lanes *c, const md_lanes sides[2])
{
    md_lanes low = md_lanes_max(sides[0], md_splat(-unbounded));
    for (int p = START; p <= END; p++)
        block->rows[p] = (struct md_row){plus(times(a[p], block->push[p]), b[p], block->x[p]),
                                         low - c[p], sides[1] - c[p]};
    take_control_values(block->rows);
    block->rows += MD_ROWS_PER_LIMIT;
}

MD_INLINE struct md_form choose(md_mask first, struct md_form a, struct md_form b)
{
    return (struct md_form){md_select(first, a.x, b.x), md_select(first, a.push, b.push),
                            md_select(first, a.control, b.control)};
}

/*
 * On a ramp next to rest, all follows from the x at its other end. At a share r of its length from
 * rest, the jerk is that of the same formula with x r^2, s'' 2 x r / 3 length, and that end's
 * ds/dt. Returns the form of ds''/ds.
 */
MD_INLINE struct md_form find_forms(const struct md_profile *grid, size_t index,
                                    struct md_form *squared_speeds, struct block *block)
{
    const md_lanes zero = md_splat(0), one = md_splat(1), length = block->to - block->from;
    md_mask leaves = md_block_load(grid, index, grid->x) == 0;
    md_mask is_ramp = leaves | (md_block_load(grid, index, grid->x + 1) == 0);
    struct md_form top =
        choose(leaves, (struct md_form){zero, zero, one}, (struct md_form){one, zero, zero});
    for (int p = START; p <= END; p++) {
        double share = 0.5 * p;
        md_lanes from_rest = md_select(leaves, md_splat(share), md_splat(1 - share));
        struct md_form x = {one, 2 * share * length, share * share * length};
        squared_speeds[p] = choose(is_ramp, top, x);
        block->x[p] = choose(is_ramp, times(from_rest * from_rest, top), x);
        block->push[p] =
            choose(is_ramp, times(md_select(leaves, from_rest, -from_rest) / (1.5 * length), top),
                   (struct md_form){zero, one, md_splat(share)});
    }
    return choose(is_ramp, times(1 / (4.5 * length * length), top),
                  (struct md_form){zero, zero, 1 / length});
}

MD_KERNEL void md_add_jerk_rows(const struct md_problem *problem, const struct md_profile *grid,
                                size_t index, const struct md_curve_lanes *cubics,
                                struct md_plane *plane, struct block *block)
{
    const struct md_arm *arm = problem->arm;
    struct md_form rise =
        find_forms(grid, index, &plane->squared_speeds[index * MD_ROWS_PER_LIMIT], block);
    block->rows = &plane->rows[index * plane->row_count];
    for (size_t j = 0; j < arm->joint_count; j++, block->rows += MD_ROWS_PER_LIMIT) {
        md_lanes low = md_splat(md_joint_limit(&arm->joints[j], MD_JERK, -1) * (block->margin - 1));
        md_lanes high = md_splat(md_joint_limit(&arm->joints[j], MD_JERK, 1) * (1 - block->margin));
        for (int p = START; p <= END; p++)
            block->rows[p] = (struct md_row){plus(plus(times(6 * cubics->c[j][3], block->x[p]),
                                                       3 * block->at[p].bend[j], block->push[p]),
                                                  block->at[p].slope[j], rise),
                                             low, high};
        take_control_values(block->rows);
    }
}

MD_KERNEL void md_add_cap_rows(const struct md_profile *grid, struct md_plane *plane)
{
    for (size_t index = 0; index < md_profile_blocks(grid); index++) {
        struct md_row *rows = &plane->rows[(index + 1) * plane->row_count - MD_ROWS_PER_LIMIT];
        md_lanes x_from = md_block_load(grid, index, grid->x),
                 x_to = md_block_load(grid, index, grid->x + 1);
        md_lanes from = md_block_load(grid, index, plane->cap),
                 to = md_block_load(grid, index, plane->cap + 1);
        md_lanes most = most_over_guess * md_lanes_max(x_from, x_to);
        from = md_lanes_min(md_select(x_from == 0, to, from), most);
        to = md_lanes_min(md_select(x_to == 0, from, to), most);
        for (int p = START; p <= END; p++)
            rows[p] = (struct md_row){plane->squared_speeds[index * MD_ROWS_PER_LIMIT + (size_t)p],
                                      md_splat(0), (1 - 0.5 * p) * from + 0.5 * p * to};
        take_control_values(rows);
    }
}
