#include "timing/ceiling.h"

#include "base/scalar.h"

#include <math.h>

bool md_ceiling_chord(const struct md_ceiling *ceiling, double from, double to, size_t *cursor,
                      struct md_span *chord)
{
    md_ceiling_at(ceiling, from, cursor);
    size_t end = *cursor;
    while (end < ceiling->count && ceiling->spans[end].from < to)
        end++;
    if (end == *cursor)
        return false;
    *chord = (struct md_span){from, to, md_span_height(&ceiling->spans[*cursor], from),
                              md_span_height(&ceiling->spans[end - 1], to)};
    double share = 1;
    for (const struct md_span *span = &ceiling->spans[*cursor]; span < &ceiling->spans[end];
         span++) {
        if (span->from > from)
            share = md_min(span->x_from / md_span_height(chord, span->from), share);
        if (span->to < to)
            share = md_min(span->x_to / md_span_height(chord, span->to), share);
    }
    chord->x_from *= share;
    chord->x_to *= share;
    return true;
}

/* Ends `piece` where the ceiling next changes, and returns the span over it, or NULL. */
static const struct md_span *cut_at_next_edge(const struct md_ceiling *ceiling, size_t *cursor,
                                              struct md_span *piece)
{
    const struct md_span *over = md_ceiling_at(ceiling, piece->from, cursor);
    if (*cursor < ceiling->count)
        piece->to = md_min(piece->to, over ? over->to : ceiling->spans[*cursor].from);
    return over;
}

bool md_ceiling_merge(const struct md_ceiling *a, const struct md_ceiling *b,
                      struct md_arena *arena, struct md_ceiling *merged, struct md_error *error)
{
    struct md_span *spans = MD_NEW(arena, struct md_span, 2 * (a->count + b->count));
    if (!spans)
        return md_fail_memory(error);
    size_t count = 0, cursors[2] = {0};
    for (double s = 0; isfinite(s);) {
        struct md_span piece = {s, INFINITY, INFINITY, INFINITY};
        const struct md_span *over[2];
        over[0] = cut_at_next_edge(a, &cursors[0], &piece);
        over[1] = cut_at_next_edge(b, &cursors[1], &piece);
        for (int i = 0; i < 2; i++)
            if (over[i]) {
                piece.x_from = md_min(piece.x_from, md_span_height(over[i], piece.from));
                piece.x_to = md_min(piece.x_to, md_span_height(over[i], piece.to));
            }
        if (over[0] || over[1])
            spans[count++] = piece;
        s = piece.to;
    }
    *merged = (struct md_ceiling){count, spans};
    return true;
}
