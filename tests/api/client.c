#include "api/client.h"

#include "support/arms.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>

FILE *journal;
static CURL *connection;

void disconnect(void)
{
    curl_easy_cleanup(connection);
    connection = NULL;
}

struct bytes with_double_quotes(const char *text)
{
    char *copy = text ? md_arena_text(&arena, text) : NULL;
    for (char *c = copy; c && (c = strchr(c, '\''));)
        *c = '"';
    return (struct bytes){copy, copy ? strlen(copy) : 0};
}

void prepare_request(CURL *curl, const char *method, const char *path, struct bytes body)
{
    curl_easy_reset(curl);
    curl_easy_setopt(
        curl, CURLOPT_URL,
        text_of("http%s://127.0.0.1:%u%s", motiond.trusted ? "s" : "", motiond.port, path));
    curl_easy_setopt(curl, CURLOPT_CAINFO, motiond.trusted);
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, motiond.token);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)PATIENT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    if (body.data) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)body.size);
    }
}

/* A body that is not JSON is true, and so is one too long to be worth checking. */
static json_t *journal_entry_of(struct bytes body)
{
    json_t *json =
        body.size && body.size < 100000 ? json_loadb(body.data, body.size, 0, NULL) : NULL;
    return json ? json : json_boolean(body.size);
}

/* tests/api/openapi.py checks these lines. A call that is repeated adds little to them. */
static void add_to_journal(const char *method, const char *path, struct bytes body,
                           const struct reply *reply)
{
    static char last[256];
    static int repeats;
    const char *call = text_of("%ld %s %.200s", reply->status, method, path);
    repeats = strcmp(call, last) == 0 ? repeats + 1 : 0;
    snprintf(last, sizeof last, "%s", call);
    if (!journal || (repeats > 8 && repeats % 64))
        return;
    json_t *entry = json_pack("{sssssisssoso}", "method", method, "path", path, "status",
                              (int)reply->status, "type", reply->type, "request",
                              journal_entry_of(body), "reply", journal_entry_of(reply->body));
    json_dumpf(entry, journal, JSON_COMPACT);
    fputc('\n', journal);
    fflush(journal);
    json_decref(entry);
}

struct reply send_bytes(const char *method, const char *path, struct bytes body, const char *header)
{
    struct reply reply = {0};
    char *received, *type = NULL;
    connection = connection ? connection : curl_easy_init();
    prepare_request(connection, method, path, body);
    FILE *sink = open_memstream(&received, &reply.body.size);
    struct curl_slist *headers = header ? curl_slist_append(NULL, header) : NULL;
    curl_easy_setopt(connection, CURLOPT_WRITEDATA, sink);
    curl_easy_setopt(connection, CURLOPT_HTTPHEADER, headers);
    CURLcode code = curl_easy_perform(connection);
    curl_slist_free_all(headers);
    fclose(sink);
    reply.body.data = md_arena_copy(&arena, received, reply.body.size + 1);
    free(received);
    if (code != CURLE_OK)
        fail_with("%s %s: %s\n%s\n", method, path, curl_easy_strerror(code), daemon_log());
    curl_easy_getinfo(connection, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_getinfo(connection, CURLINFO_CONTENT_TYPE, &type);
    reply.type = text_of("%s", type ? type : "");
    if (strstr(reply.type, "json"))
        reply.json = keep(json_loads(reply.body.data, JSON_REJECT_DUPLICATES, NULL));
    add_to_journal(method, path, body, &reply);
    return reply;
}

struct reply send_text(const char *method, const char *path, const char *body)
{
    return send_bytes(method, path, with_double_quotes(body), NULL);
}

struct reply send_json(const char *method, const char *path, const json_t *body)
{
    size_t size = json_dumpb(body, NULL, 0, JSON_COMPACT);
    char *text = allocate(size, 1);
    return send_bytes(method, path,
                      (struct bytes){text, json_dumpb(body, text, size, JSON_COMPACT)}, NULL);
}

json_t *expect_status(struct reply reply, long status, const char *file, int line)
{
    if (reply.status != status) {
        print_error("the status is %ld, and not %ld: %.600s\n", reply.status, status,
                    reply.body.data);
        _fail(file, line);
    }
    return reply.json;
}

void expect_problem(struct reply reply, long status, const char *part, const char *file, int line)
{
    expect_status(reply, status, file, line);
    check_contains(reply.type, "application/problem+json", file, line);
    check_contains(text_at(reply.json, "detail"), part, file, line);
    check(number_at(reply.json, "status") == (double)status);
}

json_t *at(const json_t *json, const char *place)
{
    for (const char *rest = place; json && *rest; rest += *rest == '.') {
        size_t length = strcspn(rest, ".");
        json = json_is_array(json) ? json_array_get(json, strtoul(rest, NULL, 10))
                                   : json_object_getn(json, rest, length);
        rest += length;
    }
    if (!json)
        fail_with("the reply has no %s\n", place);
    return (json_t *)json;
}

double number_at(const json_t *json, const char *place)
{
    check(json_is_number(at(json, place)));
    return json_number_value(at(json, place));
}

const char *text_at(const json_t *json, const char *place)
{
    check(json_is_string(at(json, place)));
    return json_string_value(at(json, place));
}

static size_t discard(char *bytes, size_t size, size_t count, void *context)
{
    (void)bytes, (void)context;
    return size * count;
}

struct volley volley_begin(size_t count, const char *path, const char *body)
{
    struct volley volley = {curl_multi_init(), count, allocate(count, sizeof(CURL *))};
    for (size_t i = 0; i < count; i++) {
        volley.requests[i] = curl_easy_init();
        prepare_request(volley.requests[i], "POST", path, with_double_quotes(body));
        curl_easy_setopt(volley.requests[i], CURLOPT_WRITEFUNCTION, discard);
        curl_multi_add_handle(volley.multi, volley.requests[i]);
    }
    for (int turn = 0; turn < 3; turn++) /* connect, and send */
        curl_multi_perform(volley.multi, &(int){0});
    return volley;
}

size_t volley_end(struct volley volley)
{
    size_t answered = 0;
    for (int running = 1; curl_multi_perform(volley.multi, &running) == CURLM_OK && running;)
        curl_multi_poll(volley.multi, NULL, 0, 100, NULL);
    for (size_t i = 0; i < volley.count; i++) {
        long status;
        curl_easy_getinfo(volley.requests[i], CURLINFO_RESPONSE_CODE, &status);
        answered += status / 100 == 2;
        curl_multi_remove_handle(volley.multi, volley.requests[i]);
        curl_easy_cleanup(volley.requests[i]);
    }
    curl_multi_cleanup(volley.multi);
    return answered;
}

int raw_open(const char *text)
{
    struct sockaddr_in address = {
        AF_INET, htons((in_port_t)motiond.port), {htonl(INADDR_LOOPBACK)}, {0}};
    int link = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENT_SECONDS},
               sizeof(struct timeval));
    setsockopt(link, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    check(connect(link, (struct sockaddr *)&address, sizeof address) == 0);
    raw_send(link, text);
    return link;
}

void raw_send(int link, const char *text)
{
    check(send(link, text, strlen(text), MSG_NOSIGNAL) == (ssize_t)strlen(text));
}

const char *raw_finish(int link)
{
    char reply[4096] = "";
    check(recv(link, reply, sizeof reply - 1, MSG_WAITALL) >= 0);
    close(link);
    return text_of("%s", reply);
}

const char *send_raw(const char *request)
{
    return raw_finish(raw_open(request));
}

const char *raw_post(const char *path, const char *body)
{
    return text_of(
        "POST %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
        path, strlen(body), with_double_quotes(body).data);
}

struct reply put_example_arm(const char *name, const char *settings)
{
    json_t *arm = keep(json_loads(with_double_quotes(settings).data, 0, NULL));
    json_object_set_new(arm, "urdf", json_string(read_file(EXAMPLE_URDF).data));
    return send_json("PUT", text_of("/v1/arms/%s", name), arm);
}
