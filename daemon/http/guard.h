/* What a request's headers must say before anything else is read. */
#pragma once

#include "http/call.h"
#include "http/keyring.h"

#include <microhttpd.h>

/* Starts zeroed. It points into the request. */
struct headers {
    const char *host, *origin, *site, *authorization, *length, *encoding;
    bool garbled; /* one of those is repeated or folded, or a name or a value is not well-formed */
};

/* An MHD_KeyValueIterator, whose context is the headers. */
enum MHD_Result guard_note_header(void *headers, enum MHD_ValueKind kind, const char *key,
                                  const char *value);

/* Refuses a request whose end a proxy could see elsewhere. Its connection must then be closed. */
bool guard_check_framing(const struct headers *headers, const char *version,
                         struct md_error *error);

/*
 * Refuses a caller who is not of the audience. While no token is required, that is a web page: a
 * request from another origin, or to a name of the page's own that it has pointed at this machine.
 */
bool guard_check_caller(const struct headers *headers, struct keyring *keyring, bool tls,
                        enum audience audience, struct md_error *error);
