/* The regions of a phase plane that are ruled out: everything above a ceiling on x = (ds/dt)^2. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* From one s to a greater one, x may not pass the straight line between two heights. */
struct md_span {
    double from, to, x_from, x_to;
};

/* Spans ascend and do not overlap. Between them nothing is ruled out. */
struct md_ceiling {
    size_t count;
    struct md_span *spans;
};

static inline double md_span_height(const struct md_span *span, double s)
{
    double share = (s - span->from) / (span->to - span->from);
    share = share < 0 ? 0 : share > 1 ? 1 : share;
    return (1 - share) * span->x_from + share * span->x_to;
}

/* The span that holds `s`, or NULL. `s` never falls; `cursor` keeps the place between calls. */
static inline const struct md_span *md_ceiling_at(const struct md_ceiling *ceiling, double s,
                                                  size_t *cursor)
{
    while (*cursor < ceiling->count && ceiling->spans[*cursor].to <= s)
        ++*cursor;
    return *cursor < ceiling->count && ceiling->spans[*cursor].from <= s ? &ceiling->spans[*cursor]
                                                                         : NULL;
}

/*
 * A straight line from `from` to `to` that lies under the ceiling. False if nothing is ruled out
 * between them. `from` never falls; `cursor` keeps the place between calls.
 */
bool md_ceiling_chord(const struct md_ceiling *ceiling, double from, double to, size_t *cursor,
                      struct md_span *chord);

/* Rules out what either of the two does. `merged` lives in `arena`. */
bool md_ceiling_merge(const struct md_ceiling *a, const struct md_ceiling *b,
                      struct md_arena *arena, struct md_ceiling *merged, struct md_error *error);
