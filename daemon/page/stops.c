#include "page/stops.h"

static const double resting_speed = 0.05; /* m/s */
static const double least_pause = 0.3;    /* s; a robot that sets off is slow for less */

static bool rests(const struct recording *recording, size_t at)
{
    return recording->stamps[at].held ||
           (recording->trace.moments[at].speed < resting_speed && !recording->stamps[at].turning);
}

/* Grows the stop over the moments at rest that follow its first, and returns the last of them. */
static size_t measure_rest(const struct recording *recording, struct stop *stop)
{
    const struct moment *moments = recording->trace.moments;
    size_t last = stop->first, end = last;
    while (end == last && last + 1 < recording->trace.count && !moments[last].last_before_silence)
        last += rests(recording, ++end);
    stop->duration = moments[end].seconds - moments[stop->first].seconds;
    stop->telling = (stop->first + last) / 2;
    for (size_t at = last + 1; at-- > stop->first;)
        stop->telling = recording->stamps[at].held ? at : stop->telling;
    return last;
}

/* The cursor counts halves: a moment, and then the silence that may follow it. */
bool stops_next(const struct recording *recording, size_t *cursor, struct stop *stop)
{
    const struct moment *moments = recording->trace.moments;
    while (*cursor < 2 * recording->trace.count) {
        size_t at = *cursor / 2;
        *stop = (struct stop){at, at, .silent = (*cursor)++ % 2};
        if (stop->silent && moments[at].last_before_silence) {
            stop->duration = at + 1 < recording->trace.count
                                 ? moments[at + 1].seconds - moments[at].seconds
                                 : recording->last_silence;
            return true;
        }
        if (!stop->silent && rests(recording, at)) {
            *cursor = 2 * measure_rest(recording, stop) + 1;
            if (recording->stamps[stop->telling].held || stop->duration >= least_pause)
                return true;
        }
    }
    return false;
}
