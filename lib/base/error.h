/* How a call says why it failed: a kind, and a sentence that names the cause and the remedy. */
#pragma once

#include <stdbool.h>

enum md_status {
    MD_OK,
    MD_MALFORMED,  /* the input has the wrong syntax, shape or range */
    MD_IMPOSSIBLE, /* the input is well-formed, but cannot be done */
    MD_TOO_LARGE,  /* the input is over a stated limit */
    MD_NO_MEMORY,
    MD_STOPPED, /* the caller asked for that */
    MD_INTERNAL,
    /* The library never returns the rest. They let its callers keep to one error type. */
    MD_UNKNOWN,
    MD_CONFLICT,
    MD_UNAUTHORIZED,
    MD_FORBIDDEN,
    MD_WRONG_METHOD,
    MD_BUSY,
    MD_NOT_STORED,
};

struct md_error {
    enum md_status status;
    char detail[512];
};

void md_error_set(struct md_error *error, enum md_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the detail. */
void md_error_prefix(struct md_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These set the error and are false, for `return md_fail(...)`. */
#define md_fail(...) (md_error_set(__VA_ARGS__), false)
#define md_fail_in(...) (md_error_prefix(__VA_ARGS__), false)
#define md_fail_memory(error) md_fail(error, MD_NO_MEMORY, "out of memory")
