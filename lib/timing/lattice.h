/* A phase plane cut into states: at each node, evenly spaced levels of ds/dt from rest to a top. */
#pragma once

#include "timing/plane.h"

struct md_lattice {
    const struct md_plane *plane;
    uint32_t levels; /* the highest level; level 0 is rest */
    double *spacing; /* [stages + 1]: ds/dt from one level to the next; 0 where the arm must stop */
};

/*
 * A node's top is the highest speed that the limits allow there, and that the arm can gain from
 * rest. It knows nothing of what lies ahead, so most of the fast states lead to dead ends. This
 * fills in the spacing.
 */
void md_lattice_space(struct md_lattice *lattice);

static inline double md_lattice_speed(const struct md_lattice *lattice, size_t node, uint32_t level)
{
    return lattice->spacing[node] * level;
}

/* Levels of the next node. Empty if low > high. */
struct md_actions {
    int32_t low, high;
};

/* The steps from a state that hold every limit. None comes to rest where the arm need not. */
struct md_actions md_lattice_actions(const struct md_lattice *lattice, size_t stage,
                                     uint32_t level);
