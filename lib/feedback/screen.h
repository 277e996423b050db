/* Whether a log can be of this arm on this course, and if not, the likeliest slip. */
#pragma once

#include "feedback/weigh.h"

struct md_screening {
    const struct md_weighing *weighing; /* against the fit */
    const struct md_posterior *fit;     /* from the widest prior */
    const double *expected;             /* the torque on the course, by the belief before the log */
    bool is_guess;                      /* that belief rests on neither masses nor logs */
};

/* Fails as MD_IMPOSSIBLE. */
bool md_screen(const struct md_screening *screening, struct md_error *error);
