/* The document that describes a fleet. Scenarios and trainings share its parts. */
#pragma once

#include "doc/objects.h"
#include "util/buffer.h"

enum clock_kind { CLOCK_KIND_ARRIVAL, CLOCK_KIND_SHARED };

/* It points into the document that it was read from. */
struct fleet_doc {
    const char *policy;
    enum clock_kind clock;
    struct md_rules rules;
    struct md_objects walls, obstacles;
};

bool fleet_read(const struct field *root, const char *name, struct fleet_doc *doc);

/* With every default spelt out, in a form that fleet_read takes. `name` may be NULL. */
void fleet_write(struct buffer *out, const char *name, const struct fleet_doc *doc);

/* The members that these two read and write, beside the period. */
#define RULES_KEYS "robot", "shield", "safe_distance", "sensing_range", "latency", "position_noise"
bool rules_read(const struct field *owner, const char *period_key, struct md_rules *rules);
void rules_write(struct buffer *out, const struct md_rules *rules);

/* Those that `walls` lists, and then those of `map`. */
bool all_walls_read(const struct field *owner, struct md_objects *walls);
