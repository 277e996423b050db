/* What SARSA has learned of one lattice. Most states are never visited, so it is sparse. */
#pragma once

#include "timing/lattice.h"

/* The value of stepping from a level of one stage to the level `action` of the next. */
struct md_q_entry {
    uint32_t stage, level, action;
    float value;
};

/*
 * Levels of a stage, both included, from which no allowed action is left. Their values are dropped.
 */
struct md_dead_ends {
    uint32_t stage, from, to;
};

/* The form in which a table is kept. The first four members give its lattice, with its problem. */
struct md_q_table {
    uint32_t stages, levels;
    double margin;   /* the share of each limit that its plane kept back */
    double *spacing; /* [stages + 1], as in its lattice; 0 past the last node of its grid */
    size_t entry_count, dead_count;
    struct md_q_entry *entries;
    struct md_dead_ends *dead_ends;
};

/*
 * The form in which it is learned. Values are named by index, since their array moves as it grows.
 */
struct md_q_values {
    const struct md_lattice *lattice;
    struct md_arena arena;
    uint32_t *cells; /* [stages + 1][levels + 1]: 0, MD_DEAD_END, or the state's first node */
    struct md_q_node {
        uint32_t next, branches[2];
        union {
            struct md_actions untried; /* of a first node: those not known to be barred */
            struct {
                uint32_t action;
                float value;
            };
        };
    } * nodes;
    uint32_t node_count, free_nodes;
    bool full; /* memory ran out, or the bound on nodes was met; the table is then of no use */
};

#define MD_DEAD_END UINT32_MAX
enum { MD_MAX_Q_NODES = 1 << 20 };

/* Starts from `prior`, or empty if that is NULL. Call md_q_close even if it fails. */
bool md_q_open(struct md_q_values *q, const struct md_lattice *lattice,
               const struct md_q_table *prior, struct md_error *error);
void md_q_close(struct md_q_values *q);

/*
 * An action is allowed while its value is not negative, and it leads to no known dead end. This
 * gives the node of the fastest, or, with `chance` from 0 to 1, of the one that far along their
 * range if that is allowed. 0 if there is none.
 */
uint32_t md_q_choose(struct md_q_values *q, size_t stage, uint32_t level, double chance);
#define MD_FASTEST 1.0

void md_q_mark_dead_end(struct md_q_values *q, size_t stage, uint32_t level);

/* Fills in the table's arrays, in `arena`. */
bool md_q_save(const struct md_q_values *q, struct md_arena *arena, struct md_q_table *table,
               struct md_error *error);
