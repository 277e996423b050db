/* The OpenAPI document, from its parts in etc/openapi. */
#include "api/service_routes.h"
#include "json/write.h"
#include "json/yaml.h"

/* An anchor must come before its uses. */
static const char parts[] = {
#include "etc/openapi/common.yaml.inc"

#include "etc/openapi/fleets.yaml.inc"
#include "etc/openapi/history.yaml.inc"
#include "etc/openapi/policies.yaml.inc"

#include "etc/openapi/arms.yaml.inc"
#include "etc/openapi/plans.yaml.inc"

#include "etc/openapi/page.yaml.inc"
#include "etc/openapi/service.yaml.inc"
    '\0'};

/* json_dumps would give a count as 2.0, which typed readers refuse. */
static void put_value(struct buffer *out, const char *key, json_t *value) // NOLINT(*-no-recursion)
{
    const char *name;
    size_t index;
    json_t *inner;
    if (json_is_object(value)) {
        put_open(out, key, '{');
        json_object_foreach(value, name, inner) put_value(out, name, inner);
        put_close(out, '}');
    } else if (json_is_array(value)) {
        put_open(out, key, '[');
        json_array_foreach(value, index, inner) put_value(out, NULL, inner);
        put_close(out, ']');
    } else if (json_is_number(value)) {
        put_number(out, key, json_number_value(value));
    } else if (json_is_boolean(value)) {
        put_bool(out, key, json_is_true(value));
    } else {
        put_text(out, key, json_string_value(value));
    }
}

struct next api_openapi(struct call *call)
{
    struct field root;
    const char *name;
    json_t *part;
    if (!json_or_yaml_parse(parts, &call->arena, &call->error, &root))
        return refuse();
    json_begin_values(&call->arena, sizeof parts);
    json_t *document = json_object();
    json_object_del(root.value, "anchors");
    json_object_foreach(root.value, name, part) json_object_update_recursive(document, part);
    json_object_set_new(json_object_get(document, "info"), "version", json_string(PACKAGE_VERSION));
    if (!json_end_values(&call->error))
        return refuse();
    put_value(&call->reply, NULL, document);
    return reply(call, 200);
}
