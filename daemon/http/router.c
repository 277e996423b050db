#include "http/router.h"

#include "doc/names.h"

#include <microhttpd.h>

struct segment {
    const char *text;
    size_t length;
    bool checked;
};

/* The path is split before it is decoded, so that %2F stays within its segment. */
static bool fits(const char *pattern, const char *path, struct segment segments[MAX_PATH_NAMES])
{
    for (size_t count = 0; *pattern;) {
        if (*pattern == '{' && *path && *path != '/') {
            segments[count++] = (struct segment){path, strcspn(path, "/"), pattern[1] == 'n'};
            path += strcspn(path, "/");
            pattern += strcspn(pattern, "/");
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return !*path;
}

static bool decode(struct call *call, const char *text, size_t length, const char **decoded)
{
    char *copy = MD_NEW(&call->arena, char, length + 1);
    if (!copy)
        return md_fail_memory(&call->error);
    *decoded = memcpy(copy, text, length);
    length = MHD_http_unescape(copy);
    return length == strlen(copy) ||
           md_fail(&call->error, MD_MALFORMED, "the URL may not hold %%00");
}

static bool take_names(struct call *call, const struct segment segments[MAX_PATH_NAMES])
{
    for (size_t i = 0; i < MAX_PATH_NAMES && segments[i].text; i++) {
        if (!decode(call, segments[i].text, segments[i].length, &call->names[i]))
            return false;
        if (segments[i].checked && !is_name(call->names[i]))
            return md_fail(
                &call->error, MD_MALFORMED,
                "the name \"%.80s\" must be at most %d letters, digits, '.', '_' and '-'",
                call->names[i], NAME_BYTES);
    }
    return true;
}

bool router_match(const struct route *const *routes, const char *method, const char *path,
                  struct call *call)
{
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (const struct route *const *table = routes; *table; table++)
        for (const struct route *route = *table; route->method; route++) {
            struct segment segments[MAX_PATH_NAMES] = {0};
            if (strcmp(route->method, wanted) == 0 && fits(route->pattern, path, segments)) {
                call->route = route;
                return take_names(call, segments);
            }
        }
    struct joined_words methods = router_methods(routes, path);
    if (*methods.text)
        return md_fail(&call->error, MD_WRONG_METHOD, "%.120s takes %s, and not %.20s", path,
                       methods.text, method);
    return md_fail(&call->error, MD_UNKNOWN, "there is nothing at %.120s", path);
}

bool router_add_parameter(struct call *call, const char *key, const char *value)
{
    const char *const *known = call->route->parameters;
    int index = find_word(key, known);
    if (index < 0)
        return md_fail(&call->error, MD_MALFORMED,
                       "%.60s is an unknown parameter; this call takes %s", key,
                       *known ? join_words(known).text : "none");
    if (call->parameters[index] || !value)
        return md_fail(&call->error, MD_MALFORMED, "the parameter %s must have one value", key);
    return decode(call, value, strlen(value), &call->parameters[index]);
}

struct joined_words router_methods(const struct route *const *routes, const char *path)
{
    const char *methods[8] = {0};
    struct segment segments[MAX_PATH_NAMES];
    size_t count = 0;
    for (; *routes; routes++)
        for (const struct route *route = *routes; route->method; route++)
            if (count + 1 < MD_COUNT(methods) && fits(route->pattern, path, segments))
                methods[count++] = route->method;
    return join_words(methods);
}
