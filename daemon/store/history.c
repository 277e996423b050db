#include "store/history.h"

#include "util/log.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 256 << 10,
    CHUNKS_AT_ONCE = 16, /* so that other writes never wait long */
    MOST_WAITING_BYTES = 64 << 20,
};

struct entry {
    struct entry *next;
    bool is_run;
    union {
        struct decision_record decision;
        struct run_record run;
    };
};

struct history_chunk {
    struct link link;
    struct md_arena arena;
    struct entry *first, **end;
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
        for (const struct entry *entry = chunk_of(link)->first; entry; entry = entry->next)
            if (!(entry->is_run ? record_run(db, &entry->run, write->error)
                                : record_decision(db, &entry->decision, write->error)))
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

/* An entry in the open chunk, not yet listed; or NULL. */
static struct entry *new_entry(struct history *history, size_t most_waiting)
{
    if (history->open && history->open->arena.held > CHUNK_BYTES) {
        close_chunk(history);
        submit(history);
    }
    if (!history->open && history->waiting_bytes < most_waiting) {
        history->open = calloc(1, sizeof *history->open);
        if (history->open)
            history->open->end = &history->open->first;
    }
    return history->open ? MD_NEW(&history->open->arena, struct entry, 1) : NULL;
}

static bool copy_text(struct history *history, const char **text)
{
    *text = md_arena_text(&history->open->arena, *text);
    return *text;
}

static void list_entry(struct history *history, struct entry *entry)
{
    *history->open->end = entry;
    history->open->end = &entry->next;
}

void history_add_decision(struct history *history, const struct decision_record *record)
{
    struct entry *entry =
        history->waiting_bytes < MOST_WAITING_BYTES ? new_entry(history, MOST_WAITING_BYTES) : NULL;
    if (entry)
        entry->decision = *record;
    if (entry && copy_text(history, &entry->decision.fleet) &&
        copy_text(history, &entry->decision.robot) && copy_text(history, &entry->decision.policy))
        list_entry(history, entry);
    else
        history->dropped++;
}

/* Runs get room after decisions have none, since a robot goes on with its run after a restart. */
void history_add_run(struct history *history, const struct run_record *record)
{
    struct entry *entry = new_entry(history, 2 * (size_t)MOST_WAITING_BYTES);
    if (entry) {
        size_t points = record->event == RUN_STARTED ? record->route.count : 0;
        entry->is_run = true;
        entry->run = *record;
        entry->run.route.points = md_arena_copy(&history->open->arena, record->route.points,
                                                points * sizeof *record->route.points);
    }
    if (entry && entry->run.route.points && copy_text(history, &entry->run.fleet) &&
        copy_text(history, &entry->run.robot))
        list_entry(history, entry);
    else
        history->dropped++;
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
