/* What all the robots of a fleet have in common. Units are m, s and rad. */
#pragma once

#include "base/error.h"

#include <math.h>
#include <stddef.h>

enum md_drive { MD_HOLONOMIC, MD_DIFFERENTIAL };

enum { MD_MOST_IN_FLIGHT = 30 }; /* periods of latency */

struct md_rules {
    double period; /* between one robot's requests */
    double radius, max_speed, max_accel;
    enum md_drive drive;
    double max_turn_rate;                /* of a differential drive */
    double safe_distance, sensing_range; /* surface to surface */
    double latency;                      /* from measuring a state until its command acts */
    double position_noise;               /* standard deviation */
    bool shield;
};

/* One of the rules' numbers. */
struct md_rule_range {
    const char *name;
    size_t offset;
    double least, most;
    bool of_robot;
};

/* It ends with a NULL name. */
extern const struct md_rule_range md_rule_ranges[];

/* The robot's radius, speed and acceleration are NaN, since they have no default. */
extern const struct md_rules md_default_rules;

/* Each number must be in its range, and they must suit each other. */
bool md_rules_check(const struct md_rules *rules, struct md_error *error);

/* How long a robot may follow one command. After that it must stop. */
static inline double md_valid_for(const struct md_rules *rules)
{
    return 3 * rules->period;
}

/* The time between two states, as it counts. After a gap, or with NaN, that is one period. */
static inline double md_elapsed(const struct md_rules *rules, double seconds)
{
    return seconds >= 0 && seconds <= md_valid_for(rules) ? seconds : rules->period;
}

/* The distance that the shield keeps. */
static inline double md_kept_distance(const struct md_rules *rules)
{
    return rules->safe_distance + 3 * rules->position_noise;
}

/* Braking is planned at less than the limit, which leaves some for steering and surprises. */
static inline double md_gentle_braking(const struct md_rules *rules)
{
    return 0.6 * rules->max_accel;
}

/* Times a velocity, this is the way to a stop of a robot whose next command never comes. */
static inline double md_stopping_time(const struct md_rules *rules, double speed)
{
    return md_valid_for(rules) + speed / (2 * 0.9 * rules->max_accel);
}

/* The greatest speed to command from which gentle braking stops within `distance`. */
static inline double md_stoppable_speed(const struct md_rules *rules, double distance)
{
    double seconds = rules->period;
    if (distance <= 0)
        return 0;
    return 2 * distance /
           (seconds + sqrt(seconds * seconds + 2 * distance / md_gentle_braking(rules)));
}

/* No robot that is farther from another's centre than this can bear on its decision. */
static inline double md_reach_of(const struct md_rules *rules)
{
    double stop = rules->max_speed * md_stopping_time(rules, rules->max_speed);
    return rules->radius + fmax(rules->sensing_range, md_kept_distance(rules) + 2 * stop);
}
