#include "store/retention.h"

#include "base/scalar.h"
#include "util/clock.h"
#include "util/log.h"

enum {
    ROWS_AT_ONCE = 2048,
    ROUNDS_AT_ONCE = 16, /* so that other writes never wait long */
    IDLE_SECONDS = 60,
    DAY = 86400,
    LEAST_STEP_SECONDS = 5,
    MOST_HEADROOM = 32 << 20, /* half for the WAL, and half for what comes between two runs */
    /* However large all else grows, about a tenth of the size is left to history. */
    BYTES_PER_KEPT_DECISION = 1280,
    KEPT_RUNS = 1000,
    KEPT_LOGS = 1000,
};

#define DELETE_RUNS(condition)                                                                     \
    "DELETE FROM run_log WHERE id IN (SELECT id FROM run_log WHERE " condition                     \
    " AND id NOT IN (SELECT run FROM current_runs) LIMIT ?2)"

/* Rows go in the order they came, so that only the oldest need be looked at. */
#define DELETE_DECISIONS(condition)                                                                \
    "DELETE FROM decision_log WHERE id < (SELECT min(id) FROM decision_log) + ?2 AND " condition

/* Of torque logs that can no longer be rolled back, only the report is left. What they taught
 * stays. */
#define OLDEST_LOGS(column, condition)                                                             \
    "(SELECT " column " FROM (SELECT id, job, received FROM torque_logs WHERE id NOT IN "          \
    "(SELECT log FROM log_samples) ORDER BY id LIMIT ?2) WHERE " condition ")"
#define DELETE_LOGS(condition)                                                                     \
    "DELETE FROM job_log WHERE id IN " OLDEST_LOGS("job", condition),                              \
        "DELETE FROM torque_logs WHERE id IN " OLDEST_LOGS("id", condition)

/* Runs the statement unless something has been deleted already. */
static bool try_deleting(struct db *db, const char *sql, struct cell bound, bool *deleted,
                         struct md_error *error)
{
    if (*deleted)
        return true;
    bool done = db_run(db, SQL(sql, bound, db_integer(ROWS_AT_ONCE)), error);
    *deleted = done && db_changes(db);
    return done;
}

static bool try_deleting_logs(struct db *db, const char *jobs, const char *logs, struct cell bound,
                              bool *deleted, struct md_error *error)
{
    return try_deleting(db, jobs, bound, &(bool){*deleted}, error) &&
           try_deleting(db, logs, bound, deleted, error);
}

/* Finding the oldest log takes a look at each that has its samples, so that is done seldom. */
static bool delete_old_logs(struct expiry *expiry, struct db *db, bool *deleted)
{
    if (fabs(expiry->cutoff - expiry->logs_cutoff) < IDLE_SECONDS)
        return true;
    bool done = try_deleting_logs(db, DELETE_LOGS("received < ?1"), db_real(expiry->cutoff),
                                  deleted, &expiry->error);
    if (done && !*deleted)
        expiry->logs_cutoff = expiry->cutoff;
    return done;
}

static bool delete_old(struct expiry *expiry, struct db *db, bool *deleted)
{
    struct cell cutoff = db_real(expiry->cutoff);
    return try_deleting(db, DELETE_RUNS("ended < ?1"), cutoff, deleted, &expiry->error) &&
           try_deleting(db, DELETE_DECISIONS("received < ?1"), cutoff, deleted, &expiry->error) &&
           delete_old_logs(expiry, db, deleted);
}

static bool delete_surplus(struct expiry *expiry, struct db *db, bool *deleted)
{
    struct md_error *error = &expiry->error;
    struct cell kept = db_integer(expiry->most_bytes / BYTES_PER_KEPT_DECISION);
    return db_run(
               db,
               SQL(DELETE_RUNS("ended < (SELECT received FROM decision_log ORDER BY id LIMIT ?1)"),
                   db_integer(1), db_integer(ROWS_AT_ONCE)),
               error) &&
           try_deleting(db, DELETE_DECISIONS("id <= (SELECT max(id) FROM decision_log) - ?1"), kept,
                        deleted, error) &&
           try_deleting(db, DELETE_RUNS("id <= (SELECT max(id) FROM run_log) - ?1"),
                        db_integer(KEPT_RUNS), deleted, error) &&
           try_deleting_logs(db, DELETE_LOGS("id <= (SELECT max(id) FROM torque_logs) - ?1"),
                             db_integer(KEPT_LOGS), deleted, error);
}

/* Free pages are used again, so the file need shrink only after the limit was lowered. */
static bool shrink(struct expiry *expiry, struct db *db, int64_t most_bytes)
{
    int64_t surplus_pages;
    if (!db_number(db,
                   SQL("SELECT min(page_count - ? / page_size, freelist_count) "
                       "FROM pragma_page_count, pragma_page_size, pragma_freelist_count",
                       db_integer(most_bytes)),
                   &surplus_pages, &expiry->error))
        return false;
    expiry->unfinished = expiry->unfinished || surplus_pages > 0;
    return surplus_pages <= 0 || db_script(db, "PRAGMA incremental_vacuum(512)", &expiry->error);
}

static bool apply(struct write *write, struct db *db)
{
    struct expiry *expiry = OWNER(write, struct expiry, write);
    int64_t headroom = (int64_t)md_min((double)expiry->most_bytes / 2, MOST_HEADROOM), used = 0;
    bool deleted = true;
    for (int round = 0; deleted && round < ROUNDS_AT_ONCE; round++) {
        deleted = false;
        if (!db_number(db,
                       SQL("SELECT (page_count - freelist_count) * page_size "
                           "FROM pragma_page_count, pragma_page_size, pragma_freelist_count"),
                       &used, &expiry->error) ||
            !delete_old(expiry, db, &deleted) ||
            (!deleted && used > expiry->most_bytes - headroom &&
             !delete_surplus(expiry, db, &deleted)))
            return false;
    }
    expiry->unfinished = deleted;
    bool crowded = used > expiry->most_bytes - headroom / 2;
    if (crowded && !deleted && !expiry->crowded)
        log_line(
            "plans, policies and learning leave history no room within history_megabytes; delete "
            "some, or raise it");
    expiry->crowded = crowded && (!deleted || expiry->crowded);
    return shrink(expiry, db, expiry->most_bytes - headroom / 2);
}

static void finish(struct write *write)
{
    struct expiry *expiry = OWNER(write, struct expiry, write);
    bool failed = expiry->error.status != MD_OK;
    if (failed && !expiry->failing && expiry->error.status != MD_BUSY)
        log_line("old history cannot be deleted: %s", expiry->error.detail);
    expiry->failing = failed;
    expiry->commits_seen = expiry->writer->commits;
    if (expiry->unfinished && !failed && !expiry->writer->stopping)
        writer_submit(expiry->writer, write);
    else
        expiry->submitted = false;
}

void expiry_init(struct expiry *expiry, struct writer *writer)
{
    double offset = unix_time() - clock_seconds(CLOCK_BOOTTIME);
    *expiry = (struct expiry){
        .writer = writer,
        .write = {.alone = true, .apply = apply, .finish = finish, .error = &expiry->error},
        .offset = offset,
        .believed_offset = offset};
}

/* A clock that jumps ahead must not age history away, so a step is believed only after a day. */
static double believed_time(struct expiry *expiry, double since_boot)
{
    double offset = unix_time() - since_boot;
    if (fabs(offset - expiry->offset) > LEAST_STEP_SECONDS) {
        log_at(LOG_WARNING, "the clock stepped by %+.0f s, and so do the times in history",
               offset - expiry->offset);
        expiry->last_step = since_boot;
    }
    expiry->offset = offset;
    if (!expiry->last_step || since_boot > expiry->last_step + DAY)
        expiry->believed_offset = offset;
    return since_boot + md_min(offset, expiry->believed_offset);
}

void expiry_tick(struct expiry *expiry, struct retention_limits limits)
{
    double since_boot = clock_seconds(CLOCK_BOOTTIME);
    double cutoff = believed_time(expiry, since_boot) - (double)limits.days * DAY;
    int64_t most_bytes = limits.megabytes << 20;
    if (expiry->submitted)
        return;
    bool same_limits = most_bytes == expiry->most_bytes && cutoff < expiry->cutoff + IDLE_SECONDS;
    if (same_limits && expiry->commits_seen == expiry->writer->commits)
        return;
    expiry->cutoff = cutoff;
    expiry->most_bytes = most_bytes;
    expiry->submitted = true;
    writer_submit(expiry->writer, &expiry->write);
}
