/* What all handlers of the REST API share. */
#pragma once

#include "http/call.h"
#include "http/keyring.h"
#include "jobs/runner.h"
#include "live/live.h"

/* What handlers reach beyond their call. */
struct service {
    struct live live; /* the loop's */
    struct runners runners;
    struct keyring keyring;
    const struct server *server; /* the loop's; for metrics */
};

enum { KIB = 1 << 10, MIB = 1 << 20, NO_BODY = KIB /* some clients send "{}" */ };
#define PAGED "after", "limit"

extern const struct route *const api_routes[];

/* Writes the job's document as the reply. */
bool write_job(struct call *call, int64_t id);
