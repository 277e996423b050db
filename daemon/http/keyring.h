/* The tokens in memory. A thread keeps them as the database has them, whoever writes there. */
#pragma once

#include "store/tokens.h"

#include <uv.h>

struct keyring {
    uv_mutex_t mutex; /* for the next four members */
    int64_t changes;
    size_t count;
    struct key *keys; /* in order of their digests */
    bool stopping;

    uv_cond_t stop;
    uv_thread_t thread;
    struct db *db;
    int lock;
    bool running;
};

/* `lock` is from store/lock.h. Call keyring_stop even if this fails. */
bool keyring_start(struct keyring *keyring, const char *database, int lock, struct md_error *error);
void keyring_stop(struct keyring *keyring);

/* Takes in what `db` has now, with no wait for the thread. From any thread but the loop. */
bool keyring_refresh(struct keyring *keyring, struct db *db, struct md_error *error);

bool keyring_is_empty(struct keyring *keyring);

/* True once a token has been created. Revoking the last one does not open the daemon again. */
bool keyring_is_required(struct keyring *keyring);

/* False if it is no token of the keyring's. */
bool keyring_find(struct keyring *keyring, const char *token, enum role *role);
