/* The document that reports the torques of one run. */
#pragma once

#include "doc/csv_log.h"
#include "feedback/log.h"

/* These may be members of the document, or parameters of the request. */
#define LOG_OPTION_KEYS "unit", "gains", "time_unit", "position_gains", LOG_COLUMN_KEYS

struct log_doc {
    struct field root; /* with the query's parameters as members */
    const char *csv;   /* the table, or NULL */
};

/*
 * First: takes a body of JSON or CSV, and checks its keys and its unit. `subject` is the one other
 * key that is allowed, for the caller to read.
 */
bool torque_log_begin(const char *body, size_t size, const struct field *query, const char *subject,
                      struct log_doc *doc);

/* In SI units, and in the arm's order of joints. The log lives in the document's arena. */
bool torque_log_finish(const struct log_doc *doc, const struct md_arm *arm,
                       struct md_torque_log *log);
