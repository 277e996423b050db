#include "api/workload.h"

#include "api/api.h"

#include <signal.h>

static const struct bytes none;

SCENARIO(web_pages_cannot_reach_a_daemon_with_no_token)
{
    const char *headers[][2] = {{"Origin: http://page.example", "Origin"},
                                {"Origin: null", "Origin"},
                                {"Origin: http://127.0.0.1:1", "Origin"},
                                {"Host: 127.0.0.1.page.example", "Host"},
                                {"Sec-Fetch-Site: cross-site", "another site"}};
    for (size_t i = 0; i < MD_COUNT(headers); i++) {
        expect_refusal(403, headers[i][1], send_bytes("GET", "/v1/fleets", none, headers[i][0]));
        expect_refusal(403, headers[i][1],
                       send_bytes("DELETE", "/v1/fleets/default", none, headers[i][0]));
    }
    expect(200, send_bytes("GET", "/v1/fleets/default", none,
                           text_of("Origin: http://127.0.0.1:%u", motiond.port)));
    expect(200, send_bytes("GET", "/v1/fleets/default", none, "Host: [::1]:8470"));
    expect(200, send_bytes("GET", "/v1/fleets/default", none, "Sec-Fetch-Site: same-origin"));
}

SCENARIO(a_token_holds_from_its_creation_to_its_revocation)
{
    decide(1);
    const char *first = new_token("first", "robot");
    expect_refusal(401, "Bearer", send_text("POST", DECISIONS, STATE));
    assert_contains(send_raw(raw_post(DECISIONS, STATE)), "WWW-Authenticate: Bearer");
    expect_refusal(401, "Bearer", send_text("GET", "/v1/nothing", NULL));
    GET("/healthz");
    motiond.token = text_of("%sx", first);
    expect_refusal(401, "unknown", send_text("POST", DECISIONS, STATE));
    motiond.token = first;
    decide(1);
    expect(200, send_bytes("POST", DECISIONS, with_double_quotes(STATE), "Host: robots.example"));
    RUN(1, "there is a token named first", "token", "create", "first", "--role", "admin",
        OWN_DATABASE);
    RUN(2, "robot, planner, reader, admin", "token", "create", "x", "--role", "root", OWN_DATABASE);
    RUN(0, "first\trobot\t2", "token", "list", OWN_DATABASE);
    RUN(0, "", "token", "revoke", "first", OWN_DATABASE);
    RUN(1, "no token named first", "token", "revoke", "first", OWN_DATABASE);
    for (int start = 0; start < 2; start++, daemon_crash()) {
        motiond.token = first;
        expect_refusal(401, "revoked", send_text("POST", DECISIONS, STATE));
        motiond.token = NULL;
        expect_refusal(401, "Bearer", send_text("POST", DECISIONS, STATE));
    }
}

SCENARIO(an_admin_manages_tokens_over_rest_and_none_is_stored)
{
    const char *admin = motiond.token = new_token("admin", "admin"),
               *body = "{'name': 'r1', 'role': 'robot'}";
    const char *robot = text_at(expect(201, send_text("POST", "/v1/tokens", body)), "token");
    expect_refusal(409, "r1", send_text("POST", "/v1/tokens", body));
    expect_refusal(400, "letters",
                   send_text("POST", "/v1/tokens", "{'name': 'a b', 'role': 'robot'}"));
    assert_string_equal(text_at(GET("/v1/tokens"), "tokens.1.role"), "robot");
    assert_int_equal(json_object_size(GET("/v1/tokens/r1")), 3);
    motiond.token = robot;
    decide(1);
    motiond.token = admin;
    expect(204, send_text("DELETE", "/v1/tokens/r1", NULL));
    motiond.token = robot;
    expect_refusal(401, "revoked", send_text("POST", DECISIONS, STATE));
    const char *files[] = {"motiond.db", "motiond.db-wal", "log"};
    for (size_t i = 0; i < MD_COUNT(files); i++) {
        struct bytes file = read_file(in_folder(files[i]));
        check(!memmem(file.data, file.size, admin, strlen(admin)));
        check(!memmem(file.data, file.size, robot, strlen(robot)));
    }
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The rule as the manual gives it, apart from the routes' own marks. */
static bool may_call(const char *role, const char *method, const char *path)
{
    bool reads = strcmp(method, "GET") == 0, posts = strcmp(method, "POST") == 0;
    bool public = !starts_with(path, "/v1/") && strcmp(path, "/metrics") != 0;
    if (public || !role || strstr(path, "/openapi"))
        return public || role;
    if (strcmp(role, "robot") == 0)
        return !reads && (strstr(path, "/decisions") || strstr(path, "/robots/"));
    if (strcmp(role, "planner") == 0)
        return (posts && (starts_with(path, "/v1/plans") || strstr(path, "/feedback"))) ||
               (reads && (starts_with(path, "/v1/plans") || starts_with(path, "/v1/arms") ||
                          starts_with(path, "/v1/q-tables") || starts_with(path, "/v1/jobs/")));
    if (strcmp(role, "reader") == 0)
        return (reads || strstr(path, "/evaluate")) && !starts_with(path, "/v1/tokens");
    return true;
}

static const char *path_like(const char *path)
{
    for (const char *open; (open = strchr(path, '{'));)
        path = text_of("%.*s1%s", (int)(open - path), path, strchr(open, '}') + 1);
    return path;
}

SCENARIO(each_role_reaches_its_routes_and_no_others)
{
    const char *roles[] = {"robot", "planner", "reader", "admin", NULL};
    for (size_t i = 0; i < MD_COUNT(roles); i++) {
        motiond.token = roles[i] ? new_token(roles[i], roles[i]) : NULL;
        for (const struct route *const *table = api_routes; *table; table++)
            for (const struct route *route = *table; route->method; route++) {
                const char *path = path_like(route->pattern);
                long status = send_text(route->method, path, NULL).status;
                if (may_call(roles[i], route->method, path) ? status == 401 || status == 403
                                                            : status != (roles[i] ? 403 : 401))
                    fail_with("%s %s gives role %zu %ld\n", route->method, path, i, status);
            }
    }
}

SCENARIO(beyond_loopback_needs_a_token_and_tls_or_consent)
{
    RUN(2, "plain_http = yes", "serve", "--db", "other.db", "--listen", "0.0.0.0:0");
    RUN(1, "there is no token", "serve", "--db", "other.db", "--listen", "0.0.0.0:0",
        "--plain-http");
    assert_int_equal(daemon_stop(SIGTERM), 0);
    motiond.listener = listen_on(INADDR_ANY);
    RUN(1, "plain_http = yes", "serve", OWN_DATABASE);
    RUN(1, "there is no token", "serve", OWN_DATABASE, "--plain-http");
    motiond.token = new_token("robot", "robot");
    RUN(1, "plain_http = yes", "serve", OWN_DATABASE);
    write_file(motiond.config = in_folder("test.conf"), "plain_http = yes\n");
    daemon_start();
    decide(1);
    assert_contains(daemon_log(), "http://0.0.0.0:");
}
