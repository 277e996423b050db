#include "base/parallel.h"
#include "support/check.h"

#include <sched.h>
#include <stdatomic.h>

enum { TASKS = 100, FAILING = 0 };

static bool count_run(void *runs, size_t index, struct md_watcher watcher, struct md_error *failure)
{
    ((int *)runs)[index]++;
    return md_carry_on(watcher, 0, failure);
}

SCENARIO(each_task_runs_once)
{
    int runs[TASKS] = {0};
    assert_ok(
        md_run_tasks((struct md_tasks){TASKS, count_run, runs}, (struct md_watcher){0}, &error));
    for (size_t i = 0; i < TASKS; i++)
        assert_int_equal(runs[i], 1);
}

/* It goes on until it is told to stop. With a context, the first task fails at once. */
static bool run_for_ever(void *context, size_t index, struct md_watcher watcher,
                         struct md_error *failure)
{
    if (context && index == FAILING)
        return md_fail(failure, MD_IMPOSSIBLE, "%s", (const char *)context);
    while (md_carry_on(watcher, 0, failure))
        sched_yield();
    return false;
}

/* Like a job's, it uses the caller's error for work of its own. */
static bool refuse(void *calls, double progress)
{
    (void)progress;
    error.status = MD_OK;
    ++*(atomic_int *)calls;
    return false;
}

static bool run_until_asked_twice(void *calls, size_t index, struct md_watcher watcher,
                                  struct md_error *failure)
{
    while (*(atomic_int *)calls < 2)
        sched_yield();
    return run_for_ever(NULL, index, watcher, failure);
}

SCENARIO(a_failure_or_the_watcher_ends_all_tasks)
{
    atomic_int calls = 0;
    assert_fails(md_run_tasks((struct md_tasks){TASKS, run_for_ever, "the first"},
                              (struct md_watcher){0}, &error),
                 MD_IMPOSSIBLE, "the first");
    assert_fails(md_run_tasks((struct md_tasks){TASKS, run_until_asked_twice, &calls},
                              (struct md_watcher){refuse, &calls}, &error),
                 MD_STOPPED, "stopped");
}
