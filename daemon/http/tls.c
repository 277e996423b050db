#include "http/tls.h"

#include <stdlib.h>

struct identity *identity_load(const char *certificate, const char *key, struct md_error *error)
{
    struct identity *identity = calloc(1, sizeof *identity);
    if (!identity || gnutls_certificate_allocate_credentials(&identity->credentials) < 0) {
        free(identity);
        (void)md_fail_memory(error);
        return NULL;
    }
    identity->references = 1;
    int code = gnutls_certificate_set_x509_key_file(identity->credentials, certificate, key,
                                                    GNUTLS_X509_FMT_PEM);
    if (code >= 0)
        return identity;
    md_error_set(error, MD_MALFORMED,
                 "%.150s and %.150s must be a certificate and its key, in PEM with no password: %s",
                 certificate, key, gnutls_strerror(code));
    identity_release(identity);
    return NULL;
}

struct identity *identity_present(struct identity *identity, gnutls_session_t session)
{
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, identity->credentials);
    identity->references++;
    return identity;
}

void identity_release(struct identity *identity)
{
    if (!identity || --identity->references)
        return;
    gnutls_certificate_free_credentials(identity->credentials);
    free(identity);
}
