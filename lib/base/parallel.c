#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_THREADS = 8, WATCH_NANOSECONDS = 50000000, SECOND = 1000000000 };

struct team {
    struct md_tasks tasks;
    atomic_size_t next;
    atomic_bool failed;
    struct md_error cause; /* is set by whoever first sets `failed` */
    pthread_mutex_t lock;
    pthread_cond_t left;
    size_t working;
};

static void give_up(struct team *team, const struct md_error *cause)
{
    if (!atomic_exchange(&team->failed, true))
        team->cause = *cause;
}

static bool is_wanted(void *team, double progress)
{
    (void)progress;
    return !((struct team *)team)->failed;
}

static void *work(void *context)
{
    struct team *team = context;
    struct md_error error;
    for (size_t index; !team->failed && (index = team->next++) < team->tasks.count;)
        if (!team->tasks.run(team->tasks.context, index, (struct md_watcher){is_wanted, team},
                             &error))
            give_up(team, &error);
    pthread_mutex_lock(&team->lock);
    if (!--team->working)
        pthread_cond_signal(&team->left);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static size_t count_threads(size_t tasks)
{
    cpu_set_t cores;
    size_t count = sched_getaffinity(0, sizeof cores, &cores) ? MOST_THREADS : CPU_COUNT(&cores);
    count = count < MOST_THREADS ? count : MOST_THREADS;
    return count < tasks ? count : tasks;
}

/* True if some thread is still at work after a while. */
static bool wait_a_while(struct team *team)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + WATCH_NANOSECONDS) / SECOND;
    until.tv_nsec = (until.tv_nsec + WATCH_NANOSECONDS) % SECOND;
    pthread_mutex_lock(&team->lock);
    if (team->working)
        pthread_cond_clockwait(&team->left, &team->lock, CLOCK_MONOTONIC, &until);
    bool working = team->working;
    pthread_mutex_unlock(&team->lock);
    return working;
}

bool md_run_tasks(struct md_tasks tasks, struct md_watcher watcher, struct md_error *error)
{
    struct team team = {
        .tasks = tasks, .lock = PTHREAD_MUTEX_INITIALIZER, .left = PTHREAD_COND_INITIALIZER};
    pthread_t threads[MOST_THREADS];
    size_t started = 0, wanted = count_threads(tasks.count);
    pthread_mutex_lock(&team.lock);
    while (started < wanted && pthread_create(&threads[started], NULL, work, &team) == 0)
        started++;
    team.working = started;
    pthread_mutex_unlock(&team.lock);
    if (wanted && !started)
        return md_fail(error, MD_NO_MEMORY, "cannot start a thread");
    for (bool working = true; working;) {
        working = wait_a_while(&team);
        struct md_error stop;
        if (!md_carry_on(watcher, 0, &stop))
            give_up(&team, &stop);
    }
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (team.failed) /* only now, since the watcher may use the same error */
        *error = team.cause;
    return !team.failed;
}
