/* A certificate with its key. Each connection holds the one that it began with, across reloads. */
#pragma once

#include "base/error.h"

#include <gnutls/gnutls.h>

#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

/* One thread at a time counts its references. */
struct identity {
    int references;
    gnutls_certificate_credentials_t credentials;
};

/* From PEM files, whose key must be the certificate's. NULL on failure. */
struct identity *identity_load(const char *certificate, const char *key, struct md_error *error);

/* Makes the session present it, and returns a new reference. */
struct identity *identity_present(struct identity *identity, gnutls_session_t session);

void identity_release(struct identity *identity);
