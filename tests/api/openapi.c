/* The OpenAPI document against the table of routes. openapi.py holds the replies to it. */
#include "api/workload.h"

#include "api/api.h"
#include "support/models.h"

#include <ctype.h>

/* The same for a route and for its operation: "get /v1/plans/{}". */
static const char *key_of(const char *method, const char *path)
{
    char *key = (char *)text_of("%s %s", method, path), *end = key;
    for (const char *c = key; *c; c += *c == '{' ? strcspn(c, "}") : 1)
        *end++ = (char)tolower(*c);
    *end = '\0';
    return key;
}

static json_t *operations_of(const json_t *document)
{
    json_t *operations = keep(json_object()), *item, *operation;
    const char *path, *method;
    json_object_foreach(at(document, "paths"), path, item)
    {
        json_object_foreach(item, method, operation)
        {
            if (strcmp(method, "parameters") != 0)
                json_object_set(operations, key_of(method, path), operation);
        }
    }
    return operations;
}

static void expect_same_parameters(const struct route *route, const json_t *listed)
{
    size_t count = 0;
    while (route->parameters[count])
        count++;
    for (size_t i = 0; i < json_array_size(listed); i++, count--)
        if (find_word(text_at(json_array_get(listed, i), "name"), route->parameters) < 0)
            fail_with("%s takes no %s\n", route->pattern,
                      text_at(json_array_get(listed, i), "name"));
    if (count)
        fail_with("etc/openapi lacks a parameter of %s %s\n", route->method, route->pattern);
}

static void expect_same_roles(const struct route *route, const json_t *security)
{
    int listed = json_array_size(security) ? FOR_ADMIN : FOR_ANYONE;
    for (size_t i = 0; i < json_array_size(security); i++) {
        int role = find_word(text_at(json_array_get(security, i), "bearer.0"), role_names);
        check(role >= 0);
        listed |= role == ROLE_ADMIN ? 0 : 1 << role;
    }
    if (listed != route->audience)
        fail_with("etc/openapi has other roles for %s %s\n", route->method, route->pattern);
}

SCENARIO(openapi_has_every_route_with_its_parameters_and_roles)
{
    struct reply served = send_text("GET", "/v1/openapi.json", NULL);
    json_t *operations = operations_of(expect(200, served));
    write_file(BUILD_DIR "/tests/api/openapi.json", served.body.data);
    assert_string_equal(text_at(served.json, "info.version"), text_at(GET("/healthz"), "version"));
    for (const struct route *const *table = api_routes; *table; table++)
        for (const struct route *route = *table; route->method; route++) {
            const char *key = key_of(route->method, route->pattern);
            json_t *operation = json_object_get(operations, key);
            if (!operation)
                fail_with("etc/openapi lacks %s %s\n", route->method, route->pattern);
            expect_same_parameters(route, json_object_get(operation, "parameters"));
            expect_same_roles(route, at(operation, "security"));
            json_object_del(operations, key);
        }
    if (json_object_size(operations))
        fail_with("there is no route %s\n", json_object_iter_key(json_object_iter(operations)));
}

/* Every other route is called by the test of its feature. */
SCENARIO(a_policy_version_is_the_same_by_each_of_its_routes)
{
    json_t *stored = expect(
        201, send_bytes("POST", "/v1/policies/p/versions", onnx_fixture("dueling_a2"), NULL));
    check(json_equal(GET("/v1/policies/p/active"), stored));
    check(json_equal(GET("/v1/policies/p/versions/1"), stored));
}

SCENARIO(openapi_examples_are_accepted)
{
    json_t *operations = operations_of(GET("/v1/openapi.json"));
    const char *calls[][3] = {{"PUT", "/v1/fleets/{}", "/v1/fleets/hall"},
                              {"POST", "/v1/fleets/{}/decisions", "/v1/fleets/hall/decisions"},
                              {"PUT", "/v1/arms/{}", "/v1/arms/lever"},
                              {"POST", "/v1/plans", "/v1/plans"},
                              {"POST", "/v1/trainings", "/v1/trainings"},
                              {"POST", "/v1/tokens", "/v1/tokens"}};
    for (size_t i = 0; i < MD_COUNT(calls); i++) {
        json_t *operation = json_object_get(operations, key_of(calls[i][0], calls[i][1]));
        struct reply reply =
            send_json(calls[i][0], calls[i][2],
                      at(operation, "requestBody.content.application/json.example"));
        expect(reply.status / 100 == 2 ? reply.status : 200, reply);
    }
}
