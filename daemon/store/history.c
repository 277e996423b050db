#include "store/history.h"

#include "util/log.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 256 << 10,
    CHUNKS_AT_ONCE = 16, /* so that other writes never wait long */
    MOST_WAITING_BYTES = 64 << 20,
};

struct history_chunk {
    struct link link;
    struct md_arena arena;
    struct decision_record *decisions, **decisions_end;
    struct run_record *runs, **runs_end;
};

static struct history_chunk *chunk_of(struct link *link)
{
    return OWNER(link, struct history_chunk, link);
}

static void free_oldest(struct history *history)
{
    struct history_chunk *chunk = chunk_of(history->taken);
    history->taken = chunk->link.next;
    history->waiting_bytes -= chunk->arena.held;
    md_arena_free(&chunk->arena);
    free(chunk);
}

static void take_closed(struct history *history)
{
    struct link **end = &history->taken;
    while (*end)
        end = &(*end)->next;
    *end = queue_drain(&history->closed);
}

static bool apply(struct write *write, struct db *db)
{
    struct history *history = OWNER(write, struct history, write);
    if (db_pinned_bytes(db) > history->most_pinned_bytes)
        return md_fail(write->error, MD_BUSY,
                       "another program holds a read transaction, and the WAL has grown as far as "
                       "it may; end that transaction");
    take_closed(history);
    struct link *link = history->taken;
    for (int i = 0; link && i < CHUNKS_AT_ONCE; i++, link = link->next)
        if (!record_runs(db, chunk_of(link)->runs, write->error) ||
            !record_decisions(db, chunk_of(link)->decisions, write->error))
            return false;
    return true;
}

static void submit(struct history *history)
{
    if (history->waiting_bytes && !atomic_exchange(&history->submitted, true))
        writer_submit(history->writer, &history->write);
}

static void finish(struct write *write)
{
    struct history *history = OWNER(write, struct history, write);
    bool failed = history->error.status != MD_OK;
    if (failed && history->error.status != history->trouble.status)
        log_line("history cannot be written, and waits in memory: %s", history->error.detail);
    if (!failed && history->trouble.status != MD_OK)
        log_at(LOG_NOTICE, "history is being written again");
    pthread_mutex_lock(&history->trouble_lock);
    history->trouble = history->error;
    pthread_mutex_unlock(&history->trouble_lock);
    history->failed_writes += failed;
    for (int i = 0; !failed && history->taken && i < CHUNKS_AT_ONCE; i++)
        free_oldest(history);
    history->submitted = false;
    if (!failed)
        submit(history);
}

void history_init(struct history *history, struct writer *writer)
{
    *history = (struct history){
        .writer = writer,
        .closed = QUEUE_EMPTY,
        .trouble_lock = PTHREAD_MUTEX_INITIALIZER,
        .write = {.alone = true, .apply = apply, .finish = finish, .error = &history->error}};
}

static void close_chunk(struct history *history)
{
    if (!history->open)
        return;
    history->waiting_bytes += history->open->arena.held;
    queue_push(&history->closed, &history->open->link);
    history->open = NULL;
}

/* A copy of the record in the open chunk, not yet listed; or NULL. */
static void *copy_record(struct history *history, const void *record, size_t size,
                         size_t most_waiting)
{
    struct history_chunk *chunk = history->open;
    if (chunk && chunk->arena.held > CHUNK_BYTES) {
        close_chunk(history);
        submit(history);
    }
    if (history->waiting_bytes >= most_waiting)
        return NULL;
    if (!history->open && (history->open = chunk = calloc(1, sizeof *chunk)))
        *chunk =
            (struct history_chunk){.decisions_end = &chunk->decisions, .runs_end = &chunk->runs};
    return chunk ? md_arena_copy(&chunk->arena, record, size) : NULL;
}

static bool copy_text(struct history *history, const char **text)
{
    return !*text || (*text = md_arena_text(&history->open->arena, *text));
}

void history_add_decision(struct history *history, const struct decision_record *record)
{
    struct decision_record *copy = copy_record(history, record, sizeof *record, MOST_WAITING_BYTES);
    if (!copy || !copy_text(history, &copy->fleet) || !copy_text(history, &copy->robot) ||
        !copy_text(history, &copy->policy) || !copy_text(history, &copy->nearest) ||
        !copy_text(history, &copy->blocker)) {
        history->dropped++;
        return;
    }
    *history->open->decisions_end = copy;
    history->open->decisions_end = &copy->next;
}

/* Runs get room after decisions have none, since a robot goes on with its run after a restart. */
void history_add_run(struct history *history, const struct run_record *record)
{
    size_t points = record->event == RUN_STARTED ? record->route.count : 0;
    struct run_record *copy =
        copy_record(history, record, sizeof *record, 2 * (size_t)MOST_WAITING_BYTES);
    if (!copy || !copy_text(history, &copy->fleet) || !copy_text(history, &copy->robot) ||
        !copy_text(history, &copy->policy) ||
        !(copy->route.points = md_arena_copy(&history->open->arena, record->route.points,
                                             points * sizeof *record->route.points))) {
        history->dropped++;
        return;
    }
    *history->open->runs_end = copy;
    history->open->runs_end = &copy->next;
}

void history_flush(struct history *history)
{
    close_chunk(history);
    submit(history);
    uint64_t dropped = history->dropped;
    if (dropped > 2 * history->dropped_logged) { /* ever more rarely */
        log_line("%" PRIu64 " records of history have been dropped", dropped);
        history->dropped_logged = dropped;
    }
}

struct md_error history_trouble(struct history *history)
{
    pthread_mutex_lock(&history->trouble_lock);
    struct md_error trouble = history->trouble;
    pthread_mutex_unlock(&history->trouble_lock);
    return trouble;
}

void history_free(struct history *history)
{
    close_chunk(history);
    take_closed(history);
    if (history->taken)
        log_line("%zu bytes of history could not be written", (size_t)history->waiting_bytes);
    while (history->taken)
        free_oldest(history);
}
