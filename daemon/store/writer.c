#include "store/writer.h"

#include <semaphore.h>

static struct write *write_of(struct link *link)
{
    return OWNER(link, struct write, link);
}

/* A write that is refused is undone alone. False if the whole transaction is lost. */
static bool apply_one(struct db *db, struct write *write, struct md_error *error)
{
    if (!db_run(db, SQL("SAVEPOINT one"), error))
        return false;
    if (!write->apply(write, db)) {
        *error = *write->error;
        if (!db_in_transaction(db) || !db_run(db, SQL("ROLLBACK TO one"), error))
            return false;
    }
    return db_run(db, SQL("RELEASE one"), error);
}

static bool commit_group(struct writer *writer, struct link *group, struct md_error *error)
{
    struct db *db = writer->db;
    bool durable = false;
    for (struct link *link = group; link; link = link->next)
        durable = durable || write_of(link)->durable;
    if (durable != writer->syncs &&
        !db_script(db, durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL",
                   error))
        return false;
    writer->syncs = durable;
    bool done = db_run(db, SQL("BEGIN IMMEDIATE"), error);
    for (struct link *link = group; done && link; link = link->next)
        done = apply_one(db, write_of(link), error);
    done = done && db_run(db, SQL("COMMIT"), error);
    if (db_in_transaction(db))
        db_run(db, SQL("ROLLBACK"), &(struct md_error){0});
    return done;
}

/* Takes the writes of one transaction off the front of the list. */
static struct link *take_group(struct link **list)
{
    struct link *group = *list, *last = group;
    while (last->next && !write_of(last)->alone && !write_of(last->next)->alone)
        last = last->next;
    *list = last->next;
    last->next = NULL;
    return group;
}

static void write_all(struct writer *writer, struct link *list, bool checkpoints)
{
    struct md_error error;
    for (bool locked_out = false; list;) { /* the wait for another program's lock is made once */
        struct link *group = take_group(&list);
        bool committed = !locked_out && commit_group(writer, group, &error);
        locked_out = !committed && error.status == MD_BUSY;
        writer->commits += committed;
        while (group) {
            struct write *write = write_of(group);
            group = group->next;
            if (!committed) /* even a refusal may rest on a change that is now undone */
                *write->error = error;
            writer->waiting--;
            write->finish(write);
        }
        if (checkpoints)
            db_checkpoint(writer->db);
    }
}

static void *run(void *context)
{
    struct writer *writer = context;
    for (struct link *list; (list = queue_pop(&writer->queue));) {
        list->next = queue_drain(&writer->queue);
        pthread_mutex_lock(&writer->lock);
        write_all(writer, list, true);
        pthread_mutex_unlock(&writer->lock);
    }
    return NULL;
}

bool writer_start(struct writer *writer, struct db *db, struct md_error *error)
{
    *writer = (struct writer){
        .db = db, .queue = QUEUE_EMPTY, .lock = PTHREAD_MUTEX_INITIALIZER, .syncs = true};
    writer->running = pthread_create(&writer->thread, NULL, run, writer) == 0;
    return writer->running || md_fail(error, MD_INTERNAL, "cannot start a thread");
}

void writer_submit(struct writer *writer, struct write *write)
{
    write->error->status = MD_OK;
    writer->waiting++;
    queue_push(&writer->queue, &write->link);
}

/* Waking a thread costs as much as a small commit. A checkpoint takes long, so it is left to that
 * one. */
void writer_submit_or_write(struct writer *writer, struct write *write)
{
    if (pthread_mutex_trylock(&writer->lock) == 0) {
        bool here = !writer->waiting && !db_needs_checkpoint(writer->db);
        write->error->status = MD_OK;
        write->link.next = NULL;
        writer->waiting += here;
        if (here)
            write_all(writer, &write->link, false);
        pthread_mutex_unlock(&writer->lock);
        if (here)
            return;
    }
    writer_submit(writer, write);
}

struct awaited_write {
    struct write write;
    bool (*apply)(void *context, struct db *db);
    void *context;
    sem_t finished;
};

static bool apply_awaited(struct write *write, struct db *db)
{
    struct awaited_write *awaited = OWNER(write, struct awaited_write, write);
    return awaited->apply(awaited->context, db);
}

static void finish_awaited(struct write *write)
{
    sem_post(&OWNER(write, struct awaited_write, write)->finished);
}

bool writer_call(struct writer *writer, bool durable, bool (*apply)(void *context, struct db *db),
                 void *context, struct md_error *error)
{
    struct awaited_write awaited = {.write = {.durable = durable,
                                              .apply = apply_awaited,
                                              .finish = finish_awaited,
                                              .error = error},
                                    .apply = apply,
                                    .context = context};
    sem_init(&awaited.finished, 0, 0);
    writer_submit(writer, &awaited.write);
    while (sem_wait(&awaited.finished) != 0)
        continue; /* a signal came */
    sem_destroy(&awaited.finished);
    return error->status == MD_OK;
}

void writer_stop(struct writer *writer)
{
    if (!writer->running)
        return;
    writer->stopping = true;
    queue_close(&writer->queue);
    pthread_join(writer->thread, NULL);
    writer->running = false;
}
