#include "http/problem.h"

#include "json/write.h"

static const struct {
    unsigned status;
    const char *code, *title;
} problems[] = {
    [MD_MALFORMED] = {400, "malformed", "Bad Request"},
    [MD_UNAUTHORIZED] = {401, "unauthorized", "Unauthorized"},
    [MD_FORBIDDEN] = {403, "forbidden", "Forbidden"},
    [MD_UNKNOWN] = {404, "unknown", "Not Found"},
    [MD_WRONG_METHOD] = {405, "wrong_method", "Method Not Allowed"},
    [MD_CONFLICT] = {409, "conflict", "Conflict"},
    [MD_TOO_LARGE] = {413, "too_large", "Content Too Large"},
    [MD_IMPOSSIBLE] = {422, "impossible", "Unprocessable Content"},
    [MD_INTERNAL] = {500, "internal", "Internal Server Error"},
    [MD_NO_MEMORY] = {503, "no_memory", "Service Unavailable"},
    [MD_BUSY] = {503, "busy", "Service Unavailable"},
    [MD_STOPPED] = {503, "stopped", "Service Unavailable"},
    [MD_NOT_STORED] = {507, "not_stored", "Insufficient Storage"},
};

unsigned problem_write(struct buffer *out, const struct md_error *error)
{
    put_open(out, NULL, '{');
    put_text(out, "type", "about:blank");
    put_text(out, "title", problems[error->status].title);
    put_whole(out, "status", problems[error->status].status);
    put_text(out, "code", problems[error->status].code);
    put_text(out, "detail", error->detail);
    put_close(out, '}');
    return problems[error->status].status;
}
