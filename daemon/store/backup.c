#include "store/backup.h"

#include "store/lock.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct path {
    char text[PATH_MAX];
};

/* A name that is too long stays so, and is refused by the system. */
static struct path with_suffix(const char *path, const char *suffix)
{
    struct path joined;
    snprintf(joined.text, sizeof joined.text, "%s%s", path, suffix);
    return joined;
}

static bool fail_on(const char *path, struct md_error *error)
{
    return md_fail(error, MD_NOT_STORED, "cannot write %.400s: %s", path, strerror(errno));
}

static bool sync_path(const char *path, struct md_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool synced = (file >= 0 && fsync(file) == 0) || fail_on(path, error);
    if (file >= 0)
        close(file);
    return synced;
}

static bool sync_folder_of(const char *path, struct md_error *error)
{
    struct path copy = with_suffix(path, "");
    return sync_path(dirname(copy.text), error);
}

static bool check_integrity(const char *path, struct md_error *error)
{
    struct md_arena arena = {0};
    const struct cell *row;
    struct db *db = db_open(path, false, error);
    bool sound = db && db_find(db, SQL("PRAGMA integrity_check(1)"), &arena, &row, error) &&
                 (strcmp(row->text, "ok") == 0 ||
                  md_fail(error, MD_INTERNAL, "it is damaged: %s", row->text));
    md_arena_free(&arena);
    db_close(db);
    return sound;
}

static bool copy_into(const char *source, const char *draft, struct md_error *error)
{
    size_t version;
    struct db *db = db_open(source, false, error);
    bool copied = db && schema_version(db, &version, error) &&
                  (version || md_fail(error, MD_IMPOSSIBLE, "it is empty")) &&
                  db_run(db, SQL("VACUUM INTO ?", db_text(draft)), error) &&
                  check_integrity(draft, error);
    db_close(db);
    return copied ? sync_path(draft, error) : md_fail_in(error, "cannot copy %s", source);
}

/* Leaves a copy in a new file beside `goal`, with the owner and mode of `like` if that is given. */
static bool make_draft(const char *source, const char *goal, const struct stat *like,
                       struct path *draft, struct md_error *error)
{
    *draft = with_suffix(goal, ".partial-XXXXXX");
    int file = mkstemp(draft->text);
    if (file < 0)
        return fail_on(goal, error);
    bool made = (!like || (fchown(file, like->st_uid, like->st_gid) == 0 &&
                           fchmod(file, like->st_mode & ACCESSPERMS) == 0)) ||
                fail_on(goal, error);
    close(file);
    made = made && copy_into(source, draft->text, error);
    if (!made)
        unlink(draft->text);
    return made;
}

bool backup_make(const char *database, const char *copy, struct md_error *error)
{
    struct path draft;
    if (access(copy, F_OK) == 0)
        return md_fail(error, MD_CONFLICT, "%s exists; choose a new name, or remove it", copy);
    if (!make_draft(database, copy, NULL, &draft, error))
        return false;
    bool named = rename(draft.text, copy) == 0 || fail_on(copy, error);
    if (!named)
        unlink(draft.text);
    return named && sync_folder_of(copy, error);
}

/* A WAL that stayed would be played into the restored database. */
static bool set_aside(const char *database, char former[PATH_MAX], struct md_error *error)
{
    static const char *const suffixes[] = {"-shm", "-wal", "", NULL};
    snprintf(former, PATH_MAX, "%s.replaced-%lld", database, (long long)time(NULL));
    for (const char *const *suffix = suffixes; *suffix; suffix++)
        if (renameat2(AT_FDCWD, with_suffix(database, *suffix).text, AT_FDCWD,
                      with_suffix(former, *suffix).text, RENAME_NOREPLACE) != 0 &&
            errno != ENOENT)
            return fail_on(former, error);
    return true;
}

bool backup_restore(const char *copy, const char *database, char former[PATH_MAX],
                    struct md_error *error)
{
    struct path draft;
    struct stat present;
    int lock;
    bool existed = access(database, F_OK) == 0;
    bool claimed = (lock_open(database, true, &lock, error) && lock_claim(lock, error)) ||
                   md_fail_in(error, "cannot replace %s", database);
    bool drafted = claimed && (fstat(lock, &present) == 0 || fail_on(database, error)) &&
                   make_draft(copy, database, &present, &draft, error);
    if (claimed && !existed)
        unlink(database);
    bool restored = drafted && set_aside(database, former, error) &&
                    (rename(draft.text, database) == 0 || fail_on(database, error)) &&
                    sync_folder_of(database, error);
    if (drafted && !restored)
        unlink(draft.text);
    if (!existed)
        *former = '\0';
    lock_close(lock);
    return restored;
}
