/* Bearer tokens. One is 256 random bits, so its SHA-256 is all that need be stored. */
#pragma once

#include "store/db.h"
#include "util/digest.h"

enum role { ROLE_ROBOT, ROLE_PLANNER, ROLE_READER, ROLE_ADMIN };

/* Ends with NULL. */
extern const char *const role_names[];

enum { MAX_TOKENS = 20000 };

struct token {
    char text[80];
};

struct digest_hex token_digest(const char *text);

/* These two run in a transaction. */
bool tokens_create(struct db *db, const char *name, enum role role, struct token *token,
                   struct md_error *error);
bool tokens_revoke(struct db *db, const char *name, struct md_error *error);

/* Its name, role and time of creation, as one row. */
bool tokens_find(struct db *db, const char *name, struct md_arena *arena, struct rows *rows,
                 struct md_error *error);

/* How many creations and revocations there have ever been. */
bool tokens_count_changes(struct db *db, int64_t *changes, struct md_error *error);

/* In the form that reply_with_page takes. */
extern const char tokens_page_sql[];
