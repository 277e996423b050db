#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { AWAIT_TRIES = 2000, AWAIT_MICROSECONDS = 5000 };

/* The daemon locks a byte from here for each change to come. SQLite's bytes are at 1 GiB. */
static const off_t first_change = (off_t)1 << 40;

static bool give_to_owner_of_folder(int file, const char *path)
{
    char copy[PATH_MAX];
    struct stat folder;
    snprintf(copy, sizeof copy, "%s", path);
    return stat(dirname(copy), &folder) == 0 && fchown(file, folder.st_uid, folder.st_gid) == 0;
}

bool lock_open(const char *database, bool create, int *lock, struct md_error *error)
{
    *lock = -1;
    if (strcmp(database, ":memory:") == 0 || strncmp(database, "file:", strlen("file:")) == 0)
        return md_fail(error, MD_MALFORMED, "give the path of a file");
    *lock = open(database, O_RDWR | O_CLOEXEC);
    bool opened = *lock >= 0;
    if (!opened && errno == ENOENT && create) {
        *lock = open(database, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0640);
        opened = *lock >= 0;
        if (opened && geteuid() == 0) /* where root may not give files away, it stays root's */
            give_to_owner_of_folder(*lock, database);
    }
    return opened || md_fail(error, MD_IMPOSSIBLE, "%s", strerror(errno));
}

void lock_close(int lock)
{
    if (lock >= 0)
        close(lock);
}

bool lock_claim(int lock, struct md_error *error)
{
    return flock(lock, LOCK_EX | LOCK_NB) == 0 ||
           md_fail(error, MD_IMPOSSIBLE, "%s",
                   errno == EWOULDBLOCK ? "another motiond is serving it; stop that first"
                                        : strerror(errno));
}

void lock_announce_tokens(int lock, int64_t changes)
{
    if (changes == 0)
        fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = first_change});
    else
        fcntl(lock, F_OFD_SETLK,
              &(struct flock){.l_type = F_UNLCK, .l_start = first_change, .l_len = changes});
}

bool lock_await_tokens(int lock, int64_t changes, struct md_error *error)
{
    for (int i = 0; i < AWAIT_TRIES; i++, usleep(AWAIT_MICROSECONDS)) {
        struct flock held = {.l_type = F_WRLCK, .l_start = first_change, .l_len = changes};
        if (fcntl(lock, F_OFD_GETLK, &held) == 0 && held.l_type == F_UNLCK)
            return true;
    }
    return md_fail(error, MD_BUSY,
                   "the change is stored, but the daemon has not taken it in; see its log");
}
