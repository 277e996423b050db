/* The page itself. It holds no data, so it is served with no token. */
#include "page/plots.h"
#include "page/routes.h"

/* make/page.am writes this from the files of web/. */
static const struct {
    const char *name, *text;
} files[] = {
#include "page_files.inc"
};

const char *const page_headers[] = {
    "Content-Security-Policy",
    ("default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"),
    "X-Content-Type-Options",
    "nosniff",
    "Cache-Control",
    "no-store",
    NULL};

static struct next reply_with_file(struct call *call, const char *name)
{
    static const char *const types[] = {"text/html; charset=utf-8", "text/css; charset=utf-8",
                                        "text/javascript; charset=utf-8", SVG_TYPE};
    int type = find_word(strrchr(name, '.'), WORDS(".html", ".css", ".js", ".svg"));
    for (size_t i = 0; type >= 0 && i < MD_COUNT(files); i++) {
        if (strcmp(name, files[i].name) != 0)
            continue;
        buffer_append(&call->reply, files[i].text, strlen(files[i].text));
        call->reply_type = types[type];
        call->reply_headers = page_headers;
        return reply(call, 200);
    }
    md_error_set(&call->error, MD_UNKNOWN, "the page has no file %.80s", name);
    return refuse();
}

struct next page_index(struct call *call)
{
    return reply_with_file(call, "index.html");
}

struct next page_file(struct call *call)
{
    return reply_with_file(call, call->names[0]);
}
