/* The library's own errors, as its public ones. */
#pragma once

#include "base/error.h"
#include "public/motiond.h"

#include <stdio.h>

/* Returns false. */
static inline bool md_publish_error(const struct md_error *own, struct motiond_error *error)
{
    static const enum motiond_cause causes[] = {[MD_MALFORMED] = MOTIOND_MALFORMED,
                                                [MD_IMPOSSIBLE] = MOTIOND_IMPOSSIBLE,
                                                [MD_TOO_LARGE] = MOTIOND_TOO_LARGE,
                                                [MD_NO_MEMORY] = MOTIOND_NO_MEMORY};
    error->cause = own->status <= MD_NO_MEMORY ? causes[own->status] : MOTIOND_INTERNAL;
    snprintf(error->detail, sizeof error->detail, "%s", own->detail);
    return false;
}
