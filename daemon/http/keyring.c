#include "http/keyring.h"

#include "store/lock.h"
#include "util/log.h"
#include "util/words.h"

#include <stdlib.h>

static const uint64_t poll_nanoseconds = 100000000;

struct key {
    struct digest_hex digest;
    enum role role;
};

static int compare_digests(const void *digest, const void *key)
{
    return strcmp(digest, ((const struct key *)key)->digest.text);
}

/* Another thread may have taken in later changes meanwhile. */
static void install(struct keyring *keyring, int64_t changes, struct key *keys, size_t count)
{
    uv_mutex_lock(&keyring->mutex);
    struct key *unused = keys;
    if (changes > keyring->changes) {
        unused = keyring->keys;
        keyring->changes = changes;
        keyring->keys = keys;
        keyring->count = count;
    }
    uv_mutex_unlock(&keyring->mutex);
    free(unused);
    lock_announce_tokens(keyring->lock, changes);
}

static bool load(struct keyring *keyring, struct db *db, int64_t changes, struct md_error *error)
{
    struct md_arena arena = {0};
    struct rows rows;
    struct key *keys = NULL;
    size_t count = 0;
    bool loaded = db_query(db, SQL("SELECT sha256, role FROM tokens ORDER BY sha256"), &arena,
                           &rows, error) &&
                  ((keys = calloc(rows.count + 1, sizeof *keys)) || md_fail_memory(error));
    for (size_t i = 0; loaded && i < rows.count; i++) {
        const struct cell *row = row_at(&rows, i);
        int role = find_word(row[1].text, role_names);
        if (role < 0 || row[0].size != sizeof keys->digest.text - 1)
            continue; /* a damaged row admits nobody */
        memcpy(keys[count].digest.text, row[0].text, row[0].size);
        keys[count++].role = (enum role)role;
    }
    if (loaded)
        install(keyring, changes, keys, count);
    md_arena_free(&arena);
    return loaded;
}

static int64_t changes_taken(struct keyring *keyring)
{
    uv_mutex_lock(&keyring->mutex);
    int64_t changes = keyring->changes;
    uv_mutex_unlock(&keyring->mutex);
    return changes;
}

/* The count is read first, so the tokens are at least as new as it says. */
bool keyring_refresh(struct keyring *keyring, struct db *db, struct md_error *error)
{
    int64_t changes;
    return tokens_count_changes(db, &changes, error) &&
           (changes <= changes_taken(keyring) || load(keyring, db, changes, error));
}

static bool rest(struct keyring *keyring)
{
    uv_mutex_lock(&keyring->mutex);
    if (!keyring->stopping)
        uv_cond_timedwait(&keyring->stop, &keyring->mutex, poll_nanoseconds);
    bool goes_on = !keyring->stopping;
    uv_mutex_unlock(&keyring->mutex);
    return goes_on;
}

static void watch(void *context)
{
    struct keyring *keyring = context;
    for (bool was_read = true; rest(keyring);) {
        struct md_error error;
        bool read = keyring_refresh(keyring, keyring->db, &error);
        if (was_read && !read)
            log_line("tokens cannot be read, and stay as they were: %s", error.detail);
        was_read = read;
    }
}

bool keyring_start(struct keyring *keyring, const char *database, int lock, struct md_error *error)
{
    *keyring = (struct keyring){.lock = lock};
    if (uv_mutex_init(&keyring->mutex) != 0 || uv_cond_init(&keyring->stop) != 0)
        return md_fail_memory(error);
    lock_announce_tokens(lock, 0);
    keyring->db = db_open(database, false, error);
    if (!keyring->db || !keyring_refresh(keyring, keyring->db, error))
        return false;
    keyring->running = uv_thread_create(&keyring->thread, watch, keyring) == 0;
    return keyring->running || md_fail(error, MD_INTERNAL, "cannot start a thread");
}

void keyring_stop(struct keyring *keyring)
{
    if (keyring->running) {
        uv_mutex_lock(&keyring->mutex);
        keyring->stopping = true;
        uv_cond_signal(&keyring->stop);
        uv_mutex_unlock(&keyring->mutex);
        uv_thread_join(&keyring->thread);
    }
    db_close(keyring->db);
    free(keyring->keys);
}

bool keyring_is_empty(struct keyring *keyring)
{
    uv_mutex_lock(&keyring->mutex);
    bool empty = !keyring->count;
    uv_mutex_unlock(&keyring->mutex);
    return empty;
}

bool keyring_is_required(struct keyring *keyring)
{
    return changes_taken(keyring) > 0;
}

/* How long a search among digests takes tells nothing of a token. */
bool keyring_find(struct keyring *keyring, const char *token, enum role *role)
{
    struct digest_hex digest = token_digest(token);
    uv_mutex_lock(&keyring->mutex);
    const struct key *key = keyring->count ? bsearch(digest.text, keyring->keys, keyring->count,
                                                     sizeof *key, compare_digests)
                                           : NULL;
    if (key)
        *role = key->role;
    uv_mutex_unlock(&keyring->mutex);
    return key;
}
