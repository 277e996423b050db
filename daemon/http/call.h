/*
 * One request, as its handler sees it. A handler is a chain of steps, and each step says on which
 * lane the next one runs. Only one thread has a call at a time.
 */
#pragma once

#include "store/arms.h"
#include "store/tokens.h"
#include "store/writer.h"
#include "util/buffer.h"
#include "json/read.h"

enum lane {
    ON_LOOP,    /* may use `service->live`, and never waits */
    ON_WORKER,  /* may read `db` */
    ON_PLANNER, /* likewise, for work that may take seconds */
    ON_WRITER,  /* writes `db`, and is committed before the next step; a refusal undoes it */
    ON_DURABLE_WRITER,
};

struct call;
struct next;
typedef struct next step_function(struct call *call);

/* With no step, the call is over. */
struct next {
    enum lane lane;
    step_function *step;
};

enum { MAX_PATH_NAMES = 2, MAX_PARAMETERS = 16 };

/* The roles that may make a call, beside admin. A robot's calls have threads and memory apart. */
enum audience {
    FOR_ADMIN = 0,
    FOR_ROBOT = 1 << ROLE_ROBOT,
    FOR_PLANNER = 1 << ROLE_PLANNER,
    FOR_READER = 1 << ROLE_READER,
    FOR_PLANNER_OR_READER = FOR_PLANNER | FOR_READER,
    FOR_ANY_ROLE = FOR_ROBOT | FOR_PLANNER_OR_READER,
    FOR_ANYONE = -1, /* with no token */
};

struct route {
    const char *method, *pattern; /* "{name}" is a checked name, and "{text}" any text */
    enum audience audience;
    struct next first;
    size_t most_body;
    const char *parameters[MAX_PARAMETERS + 1]; /* the query's keys */
};

struct call {
    struct service *service;
    const struct route *route;
    const char *names[MAX_PATH_NAMES];      /* from the path, decoded */
    const char *parameters[MAX_PARAMETERS]; /* in the route's order; NULL if not given */
    struct buffer body;                     /* followed by a NUL */
    struct md_arena arena;

    struct db *db; /* these two are the current thread's */
    struct arm_cache *arms;

    void *state;                  /* the handler's, from step to step */
    void (*release)(void *state); /* runs on the loop when the call is over; or NULL */

    bool vital; /* it is not turned away, however much is under way */

    struct md_error error; /* if it is set at the end, it is the answer */
    unsigned status;
    struct buffer reply;
    const char *reply_type;           /* NULL for JSON */
    const char *const *reply_headers; /* more names and values in turn, up to a NULL; or NULL */
    char location[96];                /* of what the reply gives, or empty */

    struct next next; /* the rest is for the lanes */
    struct lanes *lanes;
    size_t counted_bytes;
    struct link link;
    struct write write;
};

static inline struct next then(enum lane lane, step_function *step)
{
    return (struct next){lane, step};
}

/* Ends the call, with `call->reply` as the body. */
static inline struct next reply(struct call *call, unsigned status)
{
    call->status = status;
    return (struct next){0};
}

/* Ends the call, whose error is set. */
static inline struct next refuse(void)
{
    return (struct next){0};
}

/* Makes `call->state` a zeroed object, and returns it; or NULL, with the error set. */
void *call_new_state(struct call *call, size_t size);

bool call_parse_body(struct call *call, struct field *root);

/* Or NULL. */
const char *call_parameter(const struct call *call, const char *key);

/* The query as an object, for the readers of json/read.h. */
bool call_parse_query(struct call *call, struct field *query);

/* The whole number, from 1 up, that the path has as its name of that index. */
bool call_number(struct call *call, size_t index, int64_t *number);

/* Frees all but the reply. It may be called twice. */
void call_release(struct call *call);
