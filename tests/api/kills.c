/* Kills at random moments, while clients of every kind are at work. */
#include "api/workload.h"

#include "support/models.h"
#include "util/clock.h"

#include <signal.h>

enum kind { DECISION, PLAN, ARM, FLEET_CHANGE, POLICY, TOKEN, FEEDBACK, KINDS };

/* Seconds from a client's reply to its next request. */
static const double rests[KINDS] = {0.001, 0.01, 0.03, 0.02, 0.05, 0.05, 0.25};

struct client {
    CURL *curl;
    bool busy;
    double next;
    size_t number, acknowledged; /* of its last request; and how many got a 2xx */
    char reply[512];             /* the start of it */
};

/* What must be in the database after an acknowledgement. */
struct promise {
    const char *condition; /* in SQL */
    enum kind kind;
    double time;
};

struct trial {
    CURLM *multi;
    struct client clients[KINDS];
    const char *feedback;
    struct bytes arm, model;
    size_t count;
    struct promise *promises;
    double worst_loss; /* s, from the oldest decision that was lost to its kill */
};

static size_t keep_start(char *bytes, size_t size, size_t count, void *reply)
{
    size_t room = sizeof((struct client *)0)->reply - 1 - strlen(reply);
    strncat(reply, bytes, size * count < room ? size * count : room);
    return size * count;
}

static void prepare(const struct trial *trial, enum kind kind, CURL *curl, size_t n)
{
    const char *path = "/v1/plans", *body = NULL;
    if (kind == DECISION) {
        path = DECISIONS;
        body = text_of("{'robot': 'r', 'time': %zu, 'position': [0, 0], 'goal': [%zu, 1]}", n,
                       n / 100);
    } else if (kind == PLAN) {
        body = plan_body(n, "");
    } else if (kind == ARM) {
        path = text_of("/v1/arms/a%zu", n);
    } else if (kind == FLEET_CHANGE) {
        path = "/v1/fleets/f";
        body = text_of("{'walls': [[[0, 0], [%zu, 0]]], %s", n, &FLEET[1]);
    } else if (kind == POLICY) {
        path = "/v1/policies/p/versions";
    } else if (kind == TOKEN) {
        path = "/v1/tokens";
        body = text_of("{'name': 't%zu', 'role': 'robot'}", n);
    } else {
        path = trial->feedback;
        body = log_body(n);
    }
    prepare_request(curl, kind == ARM || kind == FLEET_CHANGE ? "PUT" : "POST", path,
                    body          ? with_double_quotes(body)
                    : kind == ARM ? trial->arm
                                  : trial->model);
}

static const char *after(const char *reply, const char *key)
{
    assert_contains(reply, key);
    return strstr(reply, key) + strlen(key);
}

static const char *condition_of(enum kind kind, size_t n, const char *reply)
{
    switch (kind) {
    case DECISION:
        return text_of("decisions WHERE id = (SELECT max(id) FROM decisions) AND time >= %zu", n);
    case PLAN:
        return text_of("plans WHERE id = '%.16s'", after(reply, "\"id\":\""));
    case ARM:
        return text_of("arms WHERE name = 'a%zu'", n);
    case FLEET_CHANGE:
        return text_of("fleets WHERE name = 'f' AND document ->> '$.walls[0][1][0]' >= %zu", n);
    case POLICY:
        return text_of("policies WHERE name = 'p' AND version = %ld",
                       strtol(after(reply, "\"version\":"), NULL, 10));
    case TOKEN:
        return text_of("tokens WHERE name = 't%zu'", n);
    default:
        return text_of("feedback WHERE job = %ld", strtol(after(reply, "\"id\":"), NULL, 10));
    }
}

static void take_reply(struct trial *trial, const CURLMsg *message, bool alive)
{
    enum kind kind = DECISION;
    while (trial->clients[kind].curl != message->easy_handle)
        kind++;
    struct client *client = &trial->clients[kind];
    long status = 0;
    double now = clock_seconds(CLOCK_MONOTONIC);
    if (message->data.result == CURLE_OK)
        curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_multi_remove_handle(trial->multi, client->curl);
    client->busy = false;
    client->next = now + rests[kind];
    if (status / 100 != 2) {
        if (alive || status)
            fail_with("client %d got %ld: %s\n", kind, status, client->reply);
        return;
    }
    client->acknowledged++;
    trial->promises =
        md_arena_extend(&arena, trial->promises, trial->count, sizeof *trial->promises);
    check(trial->promises);
    trial->promises[trial->count++] =
        (struct promise){condition_of(kind, client->number, client->reply), kind, now};
}

/* Returns whether any request is still under way. */
static bool turn(struct trial *trial, bool alive)
{
    int running;
    for (enum kind kind = 0; alive && kind < KINDS; kind++) {
        struct client *client = &trial->clients[kind];
        if (client->busy || clock_seconds(CLOCK_MONOTONIC) < client->next)
            continue;
        prepare(trial, kind, client->curl, ++client->number);
        curl_easy_setopt(client->curl, CURLOPT_WRITEFUNCTION, keep_start);
        curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, client->reply);
        *client->reply = '\0';
        client->busy = curl_multi_add_handle(trial->multi, client->curl) == CURLM_OK;
    }
    curl_multi_poll(trial->multi, NULL, 0, 1, NULL);
    curl_multi_perform(trial->multi, &running);
    for (CURLMsg *message; (message = curl_multi_info_read(trial->multi, &(int){0}));)
        take_reply(trial, message, alive);
    return running;
}

static int count_row(void *rows, int columns, char **values, char **names)
{
    (void)columns, (void)values, (void)names;
    ++*(int *)rows;
    return 0;
}

static void check_promises(struct trial *trial, double killed)
{
    sqlite3 *db = open_database();
    for (const struct promise *promise = trial->promises; promise < trial->promises + trial->count;
         promise++) {
        int rows = 0;
        check(sqlite3_exec(db, text_of("SELECT 1 FROM %s", promise->condition), count_row, &rows,
                           NULL) == SQLITE_OK);
        if (!rows && promise->kind != DECISION)
            fail_with("lost: %s\n", promise->condition);
        if (!rows)
            trial->worst_loss = md_max(trial->worst_loss, killed - promise->time);
    }
    sqlite3_close(db);
    assert_string_equal(query("PRAGMA integrity_check; PRAGMA foreign_key_check"), "ok");
}

static void run_until_killed(struct trial *trial)
{
    double seconds = uniform(0, 1.5), end = clock_seconds(CLOCK_MONOTONIC) + seconds * seconds;
    size_t first = trial->clients[DECISION].number + 1;
    while (clock_seconds(CLOCK_MONOTONIC) < end)
        turn(trial, true);
    double killed = clock_seconds(CLOCK_MONOTONIC);
    daemon_stop(SIGKILL);
    while (turn(trial, false))
        continue;
    daemon_start();
    check_promises(trial, killed);
    trial->count = 0;
    assert_string_equal(
        query(text_of(
            "SELECT count(*) = coalesce(max(time) - %zu + 1, 0) FROM decisions WHERE time >= %zu",
            first, first)),
        "1");
}

/* The bound on lost decisions is one of time, so it is held only in a run that was asked for. */
SCENARIO(kills_under_mixed_load_lose_nothing_that_was_promised)
{
    const char *asked = getenv("MOTIOND_TEST_KILLS");
    struct trial trial = {.multi = curl_multi_init(),
                          .feedback = plan_for_feedback(),
                          .arm = read_file(SOURCE_DIR "/etc/examples/ur5_dh.json"),
                          .model = onnx_fixture("dueling_a2")};
    long kills = 0, wanted = asked ? strtol(asked, NULL, 10) : 6;
    motiond.token = new_token("admin", "admin");
    seed_random(1);
    for (enum kind kind = 0; kind < KINDS; kind++)
        trial.clients[kind].curl = curl_easy_init();
    for (enum kind kind = 0; kind < KINDS; kind++)
        for (; kills < wanted || !trial.clients[kind].acknowledged; kills++)
            run_until_killed(&trial);
    await_query("SELECT count(*) FROM feedback WHERE state IS NOT 'done'", "0");
    size_t others = 0;
    for (enum kind kind = 0; kind < KINDS; kind++) {
        others += kind == DECISION ? 0 : trial.clients[kind].acknowledged;
        curl_easy_cleanup(trial.clients[kind].curl);
    }
    curl_multi_cleanup(trial.multi);
    print_message("%ld kills; %zu decisions, of which those lost were at most %.2f s old; %zu "
                  "other writes, all kept\n",
                  kills, trial.clients[DECISION].acknowledged, trial.worst_loss, others);
    if (asked)
        assert_between(trial.worst_loss, 0, 1);
}
