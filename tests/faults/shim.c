/*
 * Preloaded into the daemon under test, to fail as a machine does. Each fault is a symbolic link in
 * the working folder, whose target is a number: an errno, or the seconds by which the clock is off.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long fault(const char *name)
{
    char text[32] = "";
    int before = errno;
    long value = syscall(SYS_readlinkat, AT_FDCWD, name, text, sizeof text - 1) > 0
                     ? strtol(text, NULL, 10)
                     : 0;
    errno = before;
    return value;
}

static bool fails(const char *name)
{
    int code = (int)fault(name);
    errno = code ? code : errno;
    return code;
}

/* SQLite regrows its index of the WAL by single bytes, into space that it has just freed. */
ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    return size > 1 && fails("fault-write") ? -1 : syscall(SYS_pwrite64, file, bytes, size, offset);
}

int fdatasync(int file)
{
    while (fault("fault-hang"))
        usleep(1000);
    return fails("fault-sync") ? -1 : (int)syscall(SYS_fdatasync, file);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME)
        now->tv_sec += fault("fault-clock");
    return result;
}
