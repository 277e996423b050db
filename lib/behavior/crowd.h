/* Where a fleet's robots last were, in a hashed grid. One thread uses a crowd at a time. */
#pragma once

#include "behavior/rules.h"
#include "behavior/surroundings.h"

#include <stdint.h>

enum { MD_CROWD_BUCKETS = 4096 };

/* The caller owns members, and zeroes each before its first use. */
struct md_member {
    struct md_vec2 position, velocity; /* as its last command begins to act */
    struct md_vec2 stop;  /* it has claimed the straight way from its position to here */
    struct md_vec2 error; /* from where its task would have it be */
    double time;          /* s, on the fleet's clock */
    bool parked;          /* it is going nowhere, and will not make way */
    uint64_t rank;        /* of two robots that block each other, the higher gives way */
    int64_t cell[2];
    struct md_member *next, **link; /* `link` points at this member, or is NULL outside a crowd */
};

/* Starts zeroed. */
struct md_crowd {
    double cell_size;
    uint64_t last_rank;
    struct md_member *buckets[MD_CROWD_BUCKETS];
};

/* Call this first, and whenever the rules change. Members stay. */
void md_crowd_set_rules(struct md_crowd *crowd, const struct md_rules *rules);

/* Adds the member, or moves it to where it now says that it is, within 1e9 m of the origin. */
void md_crowd_place(struct md_crowd *crowd, struct md_member *member);

void md_crowd_remove(struct md_member *member);

static inline bool md_is_silent(const struct md_rules *rules, const struct md_member *member,
                                double now)
{
    return !(fabs(now - member->time) <= md_valid_for(rules));
}

/* Offers the other robots, as they are at `self`'s time. */
void md_crowd_gather(const struct md_crowd *crowd, const struct md_rules *rules,
                     const struct md_member *self, struct md_surroundings *around);
