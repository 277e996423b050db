/* Arithmetic on the forms of a smooth stage's variables. */
#pragma once

#include "timing/plane.h"

MD_INLINE md_lanes dot(struct md_form a, struct md_form b)
{
    return a.x * b.x + a.push * b.push + a.control * b.control;
}

/* a + factor * b */
MD_INLINE struct md_form plus(struct md_form a, md_lanes factor, struct md_form b)
{
    return (struct md_form){a.x + factor * b.x, a.push + factor * b.push,
                            a.control + factor * b.control};
}

MD_INLINE struct md_form times(md_lanes factor, struct md_form a)
{
    return (struct md_form){factor * a.x, factor * a.push, factor * a.control};
}
