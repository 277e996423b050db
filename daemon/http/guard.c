#include "http/guard.h"

#include "http/address.h"

#include <strings.h>

static bool is_visible(const char *text)
{
    while (*text > ' ' && *text < 0x7F)
        text++;
    return !*text;
}

enum MHD_Result guard_note_header(void *context, enum MHD_ValueKind kind, const char *key,
                                  const char *value)
{
    (void)kind;
    struct headers *headers = context;
    const struct {
        const char *name, **value;
        bool frames;
    } wanted[] = {{MHD_HTTP_HEADER_HOST, &headers->host, false},
                  {MHD_HTTP_HEADER_CONTENT_LENGTH, &headers->length, true},
                  {MHD_HTTP_HEADER_AUTHORIZATION, &headers->authorization, false},
                  {MHD_HTTP_HEADER_TRANSFER_ENCODING, &headers->encoding, true},
                  {MHD_HTTP_HEADER_ORIGIN, &headers->origin, false},
                  {"Sec-Fetch-Site", &headers->site, false}};
    if (!*key || !is_visible(key) || strchr(value, '\r'))
        headers->garbled = true;
    for (size_t i = 0; i < MD_COUNT(wanted); i++) {
        size_t length = strlen(wanted[i].name);
        if ((*key | ' ') != (*wanted[i].name | ' ') ||
            strncasecmp(key, wanted[i].name, length) != 0)
            continue;
        /* libmicrohttpd adds a folded line to the name. */
        if (key[length] ? wanted[i].frames : *wanted[i].value != NULL)
            headers->garbled = true;
        if (!key[length])
            *wanted[i].value = value;
    }
    return MHD_YES;
}

bool guard_check_framing(const struct headers *headers, const char *version, struct md_error *error)
{
    bool ambiguous =
        headers->encoding && (headers->length || strcasecmp(headers->encoding, "chunked") != 0 ||
                              strcmp(version, MHD_HTTP_VERSION_1_0) == 0);
    return !(ambiguous || headers->garbled) ||
           md_fail(error, MD_MALFORMED,
                   "the headers are ambiguous; send one Content-Length or \"Transfer-Encoding: "
                   "chunked\", and each header once, on one line");
}

static bool is_own_origin(const struct headers *headers, bool tls)
{
    const char *scheme = tls ? "https://" : "http://";
    return headers->host && strncmp(headers->origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(headers->origin + strlen(scheme), headers->host) == 0;
}

/* A page can also embed a URL, and then sends no Origin. A link to what is public does no harm. */
static bool check_not_a_page(const struct headers *headers, bool tls, enum audience audience,
                             struct md_error *error)
{
    struct sockaddr_storage address;
    if (headers->host && !(address_parse(headers->host, &address) && address_is_loopback(&address)))
        return md_fail(error, MD_FORBIDDEN,
                       "the Host is %.80s, but with no token only localhost and loopback addresses "
                       "are served",
                       headers->host);
    if (headers->origin && !is_own_origin(headers, tls))
        return md_fail(error, MD_FORBIDDEN, "requests from the Origin %.80s are not served",
                       headers->origin);
    return !headers->site || audience == FOR_ANYONE ||
           find_word(headers->site, WORDS("same-origin", "none")) >= 0 ||
           md_fail(error, MD_FORBIDDEN, "requests from another site are not served");
}

bool guard_check_caller(const struct headers *headers, struct keyring *keyring, bool tls,
                        enum audience audience, struct md_error *error)
{
    static const char scheme[] = "Bearer ";
    enum role role;
    if (!keyring_is_required(keyring))
        return check_not_a_page(headers, tls, audience, error);
    if (audience == FOR_ANYONE)
        return true;
    const char *token = headers->authorization;
    if (!token || strncasecmp(token, scheme, strlen(scheme)) != 0)
        return md_fail(error, MD_UNAUTHORIZED,
                       "send \"Authorization: Bearer TOKEN\"; `motiond token create` makes one");
    token += strlen(scheme);
    if (!keyring_find(keyring, token + strspn(token, " "), &role))
        return md_fail(error, MD_UNAUTHORIZED, "the token is unknown, or was revoked");
    return role == ROLE_ADMIN || (audience & (1U << role)) ||
           md_fail(error, MD_FORBIDDEN, "a token of the role %s may not make this call",
                   role_names[role]);
}
