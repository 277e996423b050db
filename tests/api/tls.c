#include "api/workload.h"

#include <gnutls/x509.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#define TLS_SETTINGS "tls_certificate = own.pem\ntls_key = own.key\n"

static void write_pem(const char *name, gnutls_datum_t pem)
{
    write_file(in_folder(name), (const char *)pem.data);
    gnutls_free(pem.data);
}

/* Signed by itself, for 127.0.0.1. */
static void make_identity(const char *certificate_name, const char *key_name)
{
    gnutls_x509_privkey_t key;
    gnutls_x509_crt_t certificate;
    gnutls_datum_t pem;
    check(!gnutls_x509_privkey_init(&key) && !gnutls_x509_crt_init(&certificate));
    check(!gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, 256, 0));
    gnutls_x509_crt_set_version(certificate, 3);
    gnutls_x509_crt_set_serial(certificate, "\1", 1);
    gnutls_x509_crt_set_dn(certificate, "CN=motiond", NULL);
    gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_IPADDRESS, "\x7F\0\0\1", 4,
                                         GNUTLS_FSAN_SET);
    gnutls_x509_crt_set_activation_time(certificate, time(NULL) - 3600);
    gnutls_x509_crt_set_expiration_time(certificate, time(NULL) + 3600);
    gnutls_x509_crt_set_key(certificate, key);
    check(!gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0));
    check(!gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &pem));
    write_pem(certificate_name, pem);
    check(!gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &pem));
    write_pem(key_name, pem);
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
}

static void restart_with_tls(void)
{
    make_identity("own.pem", "own.key");
    write_file(motiond.trusted = in_folder("first.pem"), read_file(in_folder("own.pem")).data);
    restart_with(TLS_SETTINGS);
}

SCENARIO(https_carries_small_and_large_calls)
{
    restart_with_tls();
    motiond.token = new_token("admin", "admin");
    decide(3);
    expect(200, send_text("POST", DECISIONS, text_of("%s" STATE, repeated(' ', 3 << 20))));
    expect_refusal(413, "at most", send_text("POST", DECISIONS, repeated(' ', 9 << 20)));
    json_t *plan = expect(201, send_text("POST", "/v1/plans", plan_body(9000, "")));
    plan = GET(text_of("/v1/plans/%s?period=0.00002", text_at(plan, "id")));
    check(json_array_size(at(plan, "trajectory.time")) > 30000);
    assert_int_equal(volley_end(volley_begin(40, DECISIONS, STATE)), 40);
    check(!strstr(send_raw("GET /healthz HTTP/1.1\r\n\r\n"), "HTTP"));
}

SCENARIO(a_reload_renews_the_certificate_and_keeps_connections)
{
    restart_with_tls();
    decide(1);
    make_identity("own.pem", "next.key");
    RUN(2, "test.conf:1: ", "check-config", motiond.config);
    kill(motiond.pid, SIGHUP);
    await_log("do not match");
    assert_int_equal(volley_end(volley_begin(1, DECISIONS, STATE)), 1);
    check(rename(in_folder("next.key"), in_folder("own.key")) == 0);
    kill(motiond.pid, SIGHUP);
    await_log("reloaded");
    decide(1);
    assert_int_equal(volley_end(volley_begin(1, DECISIONS, STATE)), 0);
    motiond.trusted = in_folder("own.pem");
    assert_int_equal(volley_end(volley_begin(1, DECISIONS, STATE)), 1);
}
