#include "http/lanes.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    MOST_WAITING = 1024,
    MOST_HELD = 512 << 20,
    LEAST_THREADS = 2,
    MOST_THREADS = 8,
    PLANNER_NICENESS = 5
};

struct worker {
    struct lanes *lanes;
    struct pool *pool;
    pthread_t thread;
    struct db *db;
    struct arm_cache arms;
};

static bool is_robots(const struct call *call)
{
    return call->route && call->route->audience == FOR_ROBOT;
}

void lanes_count_memory(struct lanes *lanes, struct call *call)
{
    size_t bytes = call->body.size + call->reply.size + call->arena.held;
    lanes->held_bytes[is_robots(call)] += bytes - call->counted_bytes;
    call->counted_bytes = bytes;
}

bool lanes_check_memory(const struct lanes *lanes, struct call *call)
{
    return lanes->held_bytes[is_robots(call)] - call->counted_bytes < MOST_HELD || call->vital ||
           md_fail(&call->error, MD_BUSY,
                   "too many large requests and replies are under way; try again later");
}

static void run_step(struct call *call, struct db *db, struct arm_cache *arms)
{
    call->db = db;
    call->arms = arms;
    call->next = call->next.step(call);
}

bool lanes_run_here(struct call *call)
{
    while (call->next.step && call->next.lane == ON_LOOP)
        run_step(call, NULL, NULL);
    return !call->next.step;
}

static bool apply_write(struct write *write, struct db *db)
{
    struct call *call = OWNER(write, struct call, write);
    run_step(call, db, NULL);
    return call->error.status == MD_OK;
}

static void finish_write(struct write *write)
{
    struct call *call = OWNER(write, struct call, write);
    call->lanes->writing--;
    if (call->error.status != MD_OK)
        call->next = refuse();
    lanes_send(call->lanes, call);
}

/* The memory of a large call takes long to free, so that is done here where it can be. */
static void send_to_loop(struct lanes *lanes, struct call *call)
{
    if (!call->next.step && !call->release)
        call_release(call);
    queue_push(&lanes->returned, &call->link);
    uv_async_send(lanes->wake);
}

static bool admit(struct call *call, atomic_size_t *waiting)
{
    if (*waiting < MOST_WAITING || call->vital) {
        ++*waiting;
        return true;
    }
    call->next = refuse();
    return md_fail(&call->error, MD_BUSY, "%d requests are waiting; try again later", MOST_WAITING);
}

static void send_to_pool(struct lanes *lanes, struct pool *pool, struct call *call)
{
    if (admit(call, &pool->waiting))
        queue_push(&pool->queue, &call->link);
    else
        send_to_loop(lanes, call);
}

static void send_on(struct lanes *lanes, struct call *call, bool may_wait)
{
    enum lane lane = call->next.step ? call->next.lane : ON_LOOP;
    call->lanes = lanes;
    if (lane == ON_WORKER) {
        send_to_pool(lanes, is_robots(call) ? &lanes->robots : &lanes->workers, call);
    } else if (lane == ON_PLANNER) {
        send_to_pool(lanes, &lanes->planners, call);
    } else if (lane == ON_LOOP || !admit(call, &lanes->writing)) {
        send_to_loop(lanes, call);
    } else {
        call->vital = true; /* a refusal changes nothing, so none may follow a write */
        call->write = (struct write){.durable = lane == ON_DURABLE_WRITER,
                                     .apply = apply_write,
                                     .finish = finish_write,
                                     .error = &call->error};
        (may_wait && lane == ON_WRITER ? writer_submit_or_write : writer_submit)(lanes->writer,
                                                                                 &call->write);
    }
}

void lanes_send(struct lanes *lanes, struct call *call)
{
    send_on(lanes, call, false);
}

struct link *lanes_returned(struct lanes *lanes)
{
    return queue_drain(&lanes->returned);
}

static void *work(void *context)
{
    struct worker *worker = context;
    setpriority(PRIO_PROCESS, 0,
                getpriority(PRIO_PROCESS, 0) +
                    worker->pool->niceness); /* on Linux, this is the thread's alone */
    for (struct link *link; (link = queue_pop(&worker->pool->queue));) {
        struct call *call = OWNER(link, struct call, link);
        worker->pool->waiting--;
        if (lanes_check_memory(worker->lanes, call)) /* a small request can have a large reply */
            run_step(call, worker->db, &worker->arms);
        else
            call->next = refuse();
        lanes_count_memory(worker->lanes, call);
        send_on(worker->lanes, call, worker->pool == &worker->lanes->planners);
    }
    return NULL;
}

static bool start_pool(struct lanes *lanes, struct pool *pool, size_t threads, const char *database,
                       struct md_error *error)
{
    pool->workers = calloc(threads, sizeof *pool->workers);
    if (!pool->workers)
        return md_fail_memory(error);
    for (; pool->count < threads; pool->count++) {
        struct worker *worker = &pool->workers[pool->count];
        worker->lanes = lanes;
        worker->pool = pool;
        worker->db = db_open(database, false, error);
        if (!worker->db)
            return false;
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
            db_close(worker->db);
            return md_fail(error, MD_INTERNAL, "cannot start a thread");
        }
    }
    return true;
}

bool lanes_start(struct lanes *lanes, const char *database, struct writer *writer, uv_async_t *wake,
                 struct md_error *error)
{
    *lanes = (struct lanes){.writer = writer,
                            .robots.queue = QUEUE_EMPTY,
                            .workers.queue = QUEUE_EMPTY,
                            .planners = {.queue = QUEUE_EMPTY, .niceness = PLANNER_NICENESS},
                            .returned = QUEUE_EMPTY,
                            .wake = wake};
    size_t planners = (size_t)md_clamp(uv_available_parallelism(), LEAST_THREADS, MOST_THREADS);
    return start_pool(lanes, &lanes->robots, LEAST_THREADS, database, error) &&
           start_pool(lanes, &lanes->workers, LEAST_THREADS, database, error) &&
           start_pool(lanes, &lanes->planners, planners, database, error);
}

static void stop_pool(struct pool *pool)
{
    queue_close(&pool->queue);
    for (size_t i = 0; i < pool->count; i++) {
        pthread_join(pool->workers[i].thread, NULL);
        db_close(pool->workers[i].db);
        arm_cache_free(&pool->workers[i].arms);
    }
    free(pool->workers);
}

void lanes_stop(struct lanes *lanes)
{
    stop_pool(&lanes->robots);
    stop_pool(&lanes->workers);
    stop_pool(&lanes->planners);
}
