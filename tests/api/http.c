#include "api/workload.h"

SCENARIO(the_examples_are_answered)
{
    GET("/healthz");
    GET("/readyz");
    json_t *decision =
        expect(200, send_bytes("POST", DECISIONS,
                               read_file(SOURCE_DIR "/etc/examples/decision.json"), NULL));
    assert_string_equal(text_at(decision, "status"), "moving");
    json_t *plan = expect(201, send_bytes("POST", "/v1/plans",
                                          read_file(SOURCE_DIR "/etc/examples/plan.json"), NULL));
    check(number_at(plan, "duration") > 1);
}

SCENARIO(wrong_urls_are_refused)
{
    expect_refusal(404, "/v1/nothing", send_text("GET", "/v1/nothing", NULL));
    expect_refusal(405, "GET, PUT, DELETE", send_text("POST", "/v1/fleets/default", "{}"));
    expect_refusal(400, "%00", send_text("GET", "/v1/fleets/default%00x", NULL));
    expect_refusal(400, "default/decisions",
                   send_text("GET", "/v1/fleets/default%2Fdecisions", NULL));
    expect_refusal(400, "letters", send_text("GET", "/v1/arms/%FF%0A", NULL));
    expect_refusal(400, "limt is an unknown parameter", send_text("GET", "/v1/arms?limt=1", NULL));
    expect_refusal(400, "limit is 0", send_text("GET", "/v1/arms?limit=0", NULL));
    expect_refusal(404, "numbered 1x", send_text("GET", "/v1/jobs/1x", NULL));
}

SCENARIO(bad_json_is_refused)
{
    expect_refusal(400, "empty", send_text("POST", DECISIONS, ""));
    expect_refusal(400, "line 2", send_text("POST", DECISIONS, "{\n'robot': NaN}"));
    expect_refusal(400, "duplicate", send_text("POST", DECISIONS, "{'robot': 'a', 'robot': 'b'}"));
    expect_refusal(400, "the body must be an object", send_text("POST", DECISIONS, "[]"));
    expect_refusal(413, "nests", send_text("POST", DECISIONS, repeated('[', 5000)));
    char *objects = allocate(3000002, 1);
    for (size_t i = 0; i < 3000000; i++)
        objects[i + 1] = "{},"[i % 3];
    *objects = '[';
    expect_refusal(413, "too many values", send_text("POST", DECISIONS, objects));
    expect(200, send_text("POST", DECISIONS, "\xEF\xBB\xBF\r\n" STATE "\r\n"));
}

SCENARIO(large_bodies_are_taken_up_to_the_limit)
{
    const char *large =
        text_of("%s{\"robot\": \"r\", \"position\": [0, 0]}", repeated(' ', 7 << 20));
    struct bytes allowed = {large, strlen(large)}, over = {repeated(' ', 9 << 20), 9 << 20};
    const char *ways[] = {NULL, "Expect:", "Transfer-Encoding: chunked"};
    for (size_t i = 0; i < MD_COUNT(ways); i++) {
        expect(200, send_bytes("POST", DECISIONS, allowed, ways[i]));
        expect_refusal(413, "at most 8388608 bytes", send_bytes("POST", DECISIONS, over, ways[i]));
    }
    /* One client waits to be told, and another sends all before it reads. */
    const char *head =
        "POST " DECISIONS " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9437184\r\n\r\n";
    assert_contains(send_raw(head), "HTTP/1.1 413");
    assert_contains(send_raw(text_of("%s%s", head, over.data)), "HTTP/1.1 413");
}

SCENARIO(ambiguous_framing_is_refused)
{
    const char *heads[] = {
        "1.1\r\nContent-Length: 5\r\nContent-Length: 6",
        "1.1\r\nContent-Length: 5\r\nTransfer-Encoding: chunked",
        "1.1\r\nTransfer-Encoding: chunked\r\ntransfer-encoding: chunked",
        "1.1\r\nTransfer-Encoding: gzip, chunked",
        "1.1\r\nTransfer-Encoding : chunked",
        "1.1\r\nTransfer-Encoding:\r\n chunked",
        "1.1\r\nAccept: a\rContent-Length: 5",
        "1.1\r\nContent-Length: +5",
        "1.1\r\nContent-Length: 5, 5",
        "1.1\r\nHost: 127.0.0.1",
        "1.0\r\nConnection: keep-alive\r\nTransfer-Encoding: chunked",
    };
    for (size_t i = 0; i < MD_COUNT(heads); i++) {
        const char *reply =
            send_raw(text_of("GET /healthz HTTP/%s\r\nHost: localhost\r\n\r\n0\r\n\r\n"
                             "DELETE /v1/fleets/default HTTP/1.1\r\nHost: localhost\r\n\r\n",
                             heads[i]));
        assert_contains(reply, "HTTP/1.1 400");
    }
    GET("/v1/fleets/default");
}

SCENARIO(collections_come_in_pages)
{
    for (int i = 0; i < 4; i++)
        expect(201, send_text("PUT", text_of("/v1/fleets/f%d", i),
                              "{'robot': {'radius': 1, 'max_speed': 1, 'max_accel': 1}}"));
    json_t *page = GET("/v1/fleets?limit=3");
    assert_int_equal(json_array_size(at(page, "fleets")), 3);
    assert_string_equal(text_at(page, "fleets.0.name"), "default");
    page = GET(text_of("/v1/fleets?limit=2&after=%s", text_at(page, "next")));
    assert_string_equal(text_at(page, "fleets.1.name"), "f3");
    check(!json_object_get(page, "next"));
}
