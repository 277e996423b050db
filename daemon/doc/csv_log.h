/* A torque log in a logger's own table. */
#pragma once

#include "doc/log_columns.h"

enum { MAX_LOG_SAMPLES = 500000 };

/* Samples in the log's own units. */
struct raw_log {
    size_t count;
    double *time, *torque, *position; /* as in struct md_torque_log */
    double time_scale;                /* these three as in struct log_columns */
    const char *other_unit, *in_degrees;
};

/* Rows that lack a value are gaps. The log lives in the options' arena. */
bool csv_log_read(const char *text, const struct field *options, const struct md_arm *arm,
                  bool currents, struct raw_log *log);
