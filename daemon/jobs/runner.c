#include "jobs/runner.h"

#include "jobs/training.h"
#include "store/jobs.h"
#include "util/clock.h"
#include "util/log.h"

#include <sys/resource.h>
#include <unistd.h>

static const double report_seconds = 0.1;

struct attempt {
    struct runner *runner;
    struct job job;
    double progress, next_report;
    bool running;      /* false once it is known to be cancelled */
    const char *cause; /* of its failure, or NULL */
    bool stored;       /* its result is in the transaction that ends it */
    struct write end;
    sem_t ended;
};

static bool store_progress(void *context, struct db *db)
{
    struct attempt *attempt = context;
    struct job *job = &attempt->job;
    return jobs_advance(db, job->id, attempt->progress, &attempt->running, &job->error) &&
           (!attempt->running || !job->report || job->report(job, db));
}

static bool carry_on(void *context, double progress)
{
    struct attempt *attempt = context;
    double now = clock_seconds(CLOCK_MONOTONIC);
    attempt->progress = md_max(attempt->progress, progress);
    if (now >= attempt->next_report) {
        attempt->next_report = now + report_seconds;
        if (!writer_call(attempt->runner->writer, false, store_progress, attempt,
                         &attempt->job.error))
            attempt->running = true; /* the work is worth more than its report */
        attempt->job.error.status = MD_OK;
    }
    return attempt->running && !attempt->runner->stopping;
}

static bool store_end(struct write *write, struct db *db)
{
    struct attempt *attempt = OWNER(write, struct attempt, end);
    struct job *job = &attempt->job;
    bool ended;
    if (attempt->cause)
        return jobs_end(db, job->id, "failed", NULL, attempt->cause, &ended, &job->error);
    if (!jobs_advance(db, job->id, 1, &attempt->stored, &job->error))
        return false;
    return !attempt->stored ||
           (attempt->runner->kind->store(job, db) &&
            jobs_end(db, job->id, "done", job->result, NULL, &ended, &job->error));
}

static void release(struct attempt *attempt, bool stored)
{
    if (attempt->job.release)
        attempt->job.release(&attempt->job, stored, attempt->runner->news);
    attempt->job.release = NULL;
}

/* Here, the job's news is ahead of every write that could depend on it. */
static void finish_end(struct write *write)
{
    struct attempt *attempt = OWNER(write, struct attempt, end);
    release(attempt, attempt->stored && attempt->job.error.status == MD_OK);
    sem_post(&attempt->ended);
}

static bool end_job(struct attempt *attempt)
{
    attempt->end = (struct write){
        .durable = true, .apply = store_end, .finish = finish_end, .error = &attempt->job.error};
    sem_init(&attempt->ended, 0, 0);
    writer_submit(attempt->runner->writer, &attempt->end);
    while (sem_wait(&attempt->ended) != 0)
        continue; /* a signal came */
    sem_destroy(&attempt->ended);
    return attempt->job.error.status == MD_OK;
}

/* False if the job is still to be done, for a cause that may pass. */
static bool run_job(struct attempt *attempt)
{
    struct runner *runner = attempt->runner;
    struct job *job = &attempt->job;
    job->watcher = (struct md_watcher){carry_on, attempt};
    if (!writer_call(runner->writer, false, store_progress, attempt, &job->error))
        return false;
    bool worked = runner->kind->work(job, runner->db, &runner->arms);
    if (worked && end_job(attempt))
        return true;
    if (job->error.status == (worked ? MD_CONFLICT : MD_STOPPED))
        return true;
    if (job->error.status == MD_BUSY || job->error.status == MD_NO_MEMORY ||
        (worked && job->error.status != MD_TOO_LARGE) ||
        !(attempt->cause = md_arena_text(&job->arena, job->error.detail)))
        return false;
    log_line("job %lld failed: %s", (long long)job->id, attempt->cause);
    return end_job(attempt);
}

static void *run(void *context)
{
    struct runner *runner = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), 19); /* on Linux, this is the thread's alone */
    for (bool was_stuck = false; !runner->stopping;) {
        struct attempt attempt = {.runner = runner};
        struct job *job = &attempt.job;
        bool stuck =
            !jobs_next(runner->db, runner->kind->name, &job->arena, &job->id, &job->error) ||
            (job->id && !run_job(&attempt));
        release(&attempt, false);
        md_arena_free(&job->arena);
        if (stuck && !was_stuck)
            log_line("jobs must wait: %s", job->error.detail);
        was_stuck = stuck;
        if (stuck)
            sleep(1);
        else if (!job->id)
            sem_wait(&runner->wake);
    }
    return NULL;
}

static bool runner_start(struct runner *runner, const struct job_kind *kind, const char *database,
                         struct writer *writer, struct md_error *error)
{
    runner->kind = kind;
    runner->writer = writer;
    runner->db = db_open(database, false, error);
    if (!runner->db)
        return false;
    sem_init(&runner->wake, 0, 0);
    runner->running = pthread_create(&runner->thread, NULL, run, runner) == 0;
    return runner->running || md_fail(error, MD_INTERNAL, "cannot start a thread");
}

bool runners_start(struct runners *runners, const char *database, struct writer *writer,
                   struct md_error *error)
{
    static const struct job_kind *const kinds[] = {JOB_KINDS};
    runners->news.activations = QUEUE_EMPTY;
    for (size_t i = 0; i < MD_COUNT(kinds); i++) {
        runners->of_kind[i].news = &runners->news;
        if (!runner_start(&runners->of_kind[i], kinds[i], database, writer, error))
            return false;
    }
    return true;
}

void runners_wake(struct runners *runners, const struct job_kind *kind)
{
    for (size_t i = 0; i < MD_COUNT(runners->of_kind); i++)
        if (runners->of_kind[i].kind == kind)
            sem_post(&runners->of_kind[i].wake);
}

void runners_stop(struct runners *runners)
{
    for (size_t i = 0; i < MD_COUNT(runners->of_kind); i++) {
        struct runner *runner = &runners->of_kind[i];
        if (runner->running) {
            runner->stopping = true;
            sem_post(&runner->wake);
            pthread_join(runner->thread, NULL);
        }
        db_close(runner->db);
        arm_cache_free(&runner->arms);
    }
    training_swap_in(&runners->news, NULL);
}
