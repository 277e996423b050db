/* Requests to the daemon under test. In a body given as text, each ' is sent as ". */
#pragma once

#include "api/daemon.h"

#include <curl/curl.h>

struct reply {
    long status;
    const char *type;
    struct bytes body;
    json_t *json; /* or NULL */
};

/* Where each of these three notes its request and reply, as a line of JSON; or NULL. */
extern FILE *journal;

/* `header` is one more, or NULL. A body of NULL data is none. */
struct reply send_bytes(const char *method, const char *path, struct bytes body,
                        const char *header);
struct reply send_text(const char *method, const char *path, const char *body);
struct reply send_json(const char *method, const char *path, const json_t *body);

/* Fails the test unless the status is that. */
json_t *expect_status(struct reply reply, long status, const char *file, int line);
#define expect(status, reply) expect_status(reply, status, __FILE__, __LINE__)
#define GET(path) expect(200, send_text("GET", path, NULL))

/* A problem document with that status, whose detail has that part. */
void expect_problem(struct reply reply, long status, const char *part, const char *file, int line);
#define expect_refusal(status, part, reply) expect_problem(reply, status, part, __FILE__, __LINE__)

/* A place is keys and indexes with dots between, such as "decisions.0.velocity". It must exist. */
json_t *at(const json_t *json, const char *place);
double number_at(const json_t *json, const char *place);
const char *text_at(const json_t *json, const char *place);

/* Sends one request on each of `count` connections at once. */
struct volley {
    CURLM *multi;
    size_t count;
    CURL **requests;
};
struct volley volley_begin(size_t count, const char *path, const char *body);

/* Returns how many got a 2xx. */
size_t volley_end(struct volley volley);

/* Sends the bytes as they are, and returns all that comes back until the daemon closes. */
const char *send_raw(const char *request);

/* The same in parts: a new connection that has sent the text; more; and the rest, as it closes. */
int raw_open(const char *text);
void raw_send(int link, const char *text);
const char *raw_finish(int link);

/* The text of a request, after which the daemon is to close. */
const char *raw_post(const char *path, const char *body);

/* For tests that run requests themselves. */
void prepare_request(CURL *curl, const char *method, const char *path, struct bytes body);
struct bytes with_double_quotes(const char *text);

void disconnect(void);

/* The example arm, under that name. `settings` are more members of its document, as an object. */
struct reply put_example_arm(const char *name, const char *settings);
