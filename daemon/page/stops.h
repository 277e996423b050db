/* Where a recorded robot stood still. */
#pragma once

#include "page/recording.h"

struct stop {
    size_t first, telling; /* the moment at which it began, and the one that best says why */
    double duration;       /* s */
    bool silent;           /* it sent no state, and so had to stop */
};

/* The next stop, or false if there is none. `*cursor` starts at 0. */
bool stops_next(const struct recording *recording, size_t *cursor, struct stop *stop);
