#include "behavior/rules.h"

#define NUMBER(name) #name, offsetof(struct md_rules, name)

const struct md_rule_range md_rule_ranges[] = {{NUMBER(radius), 0, 1e3, true},
                                               {NUMBER(max_speed), 1e-3, 1e4, true},
                                               {NUMBER(max_accel), 1e-3, 1e9, true},
                                               {NUMBER(max_turn_rate), 1e-3, 1e9, true},
                                               {NUMBER(period), 1e-4, 10, false},
                                               {NUMBER(safe_distance), 0, 1e3, false},
                                               {NUMBER(sensing_range), 1e-2, 1e4, false},
                                               {NUMBER(latency), 0, 10, false},
                                               {NUMBER(position_noise), 0, 10, false},
                                               {0}};

const struct md_rules md_default_rules = {.period = 0.05,
                                          .radius = NAN,
                                          .max_speed = NAN,
                                          .max_accel = NAN,
                                          .max_turn_rate = 2,
                                          .safe_distance = 0.15,
                                          .sensing_range = 5,
                                          .shield = true};

bool md_rules_check(const struct md_rules *rules, struct md_error *error)
{
    for (const struct md_rule_range *range = md_rule_ranges; range->name; range++) {
        double value = *(const double *)((const char *)rules + range->offset);
        if (!(value >= range->least && value <= range->most))
            return md_fail(error, MD_MALFORMED, "%s is %.9g, and must be from %g to %g",
                           range->name, value, range->least, range->most);
    }
    if (rules->latency > (MD_MOST_IN_FLIGHT + 1e-9) * rules->period)
        return md_fail(error, MD_IMPOSSIBLE, "latency may be at most %d periods, %g s",
                       MD_MOST_IN_FLIGHT, MD_MOST_IN_FLIGHT * rules->period);
    return rules->sensing_range >= md_kept_distance(rules) ||
           md_fail(
               error, MD_IMPOSSIBLE,
               "sensing_range must be at least safe_distance plus three times position_noise, %g m",
               md_kept_distance(rules));
}
