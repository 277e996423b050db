#include "util/turns.h"

#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SHORTEST_NANOSECONDS = 100000 };

/* glibc has no wrapper for these calls, and its <sched.h> clashes with the kernel's header. */
void take_short_turns(void)
{
    struct sched_attr attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.sched_runtime = SHORTEST_NANOSECONDS;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}
