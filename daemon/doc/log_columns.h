/* Which columns of a logger's table hold the time, the torques and the positions. */
#pragma once

#include "doc/csv_table.h"
#include "doc/joints.h"

#define LOG_COLUMN_KEYS "time_column", "torque_columns", "position_columns"

struct log_columns {
    size_t time, torque[MD_MAX_JOINTS], position[MD_MAX_JOINTS];
    bool has_position;
    bool has_names; /* each row names its joints, as ROS does, in these columns */
    size_t name[MD_MAX_JOINTS];
    double time_scale;      /* seconds for each unit of its time, or 0 if the titles do not say */
    const char *other_unit; /* a torque's title, if it speaks of another unit than N m; or NULL */
    const char *in_degrees; /* likewise, a position's */
};

/*
 * `options` has the keys above, and what they leave out is found by the titles. `header` may be
 * empty. `first` is a row of numbers. The result points into `header`.
 */
bool log_columns_find(const struct field *options, const struct md_arm *arm, bool currents,
                      const struct csv_row *header, const struct csv_row *first,
                      struct log_columns *columns);

/* Seconds for each of s, ms, us and ns, which are `time_units`. */
extern const char *const time_units[];
extern const double time_scales[];
