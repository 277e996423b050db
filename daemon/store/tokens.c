#include "store/tokens.h"

#include "doc/names.h"
#include "util/clock.h"

/* The prefix lets people and scanners recognise a token that has strayed. */
#define PREFIX "motiond_"

const char *const role_names[] = {"robot", "planner", "reader", "admin", NULL};

const char tokens_page_sql[] =
    "SELECT name, role, created FROM tokens WHERE name > coalesce(?1, '') ORDER BY name LIMIT ?2";

struct digest_hex token_digest(const char *text)
{
    struct digest digest = digest_begin();
    digest_bytes(&digest, text, strlen(text));
    return digest_end(&digest);
}

/* It is short enough for one block of SHA-256, which each request pays for. */
static struct token random_token(void)
{
    unsigned char bits[32];
    struct token token = {PREFIX};
    randombytes_buf(bits, sizeof bits);
    sodium_bin2base64(token.text + strlen(PREFIX), sizeof token.text - strlen(PREFIX), bits,
                      sizeof bits, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    return token;
}

bool tokens_create(struct db *db, const char *name, enum role role, struct token *token,
                   struct md_error *error)
{
    int64_t count;
    if (!is_name(name))
        return md_fail(error, MD_MALFORMED,
                       "a token's name must be at most %d letters, digits, '.', '_' and '-'",
                       NAME_BYTES);
    if (!db_number(db, SQL("SELECT count(*) FROM tokens"), &count, error))
        return false;
    if (count >= MAX_TOKENS)
        return md_fail(error, MD_TOO_LARGE, "there may be at most %d tokens; revoke some",
                       MAX_TOKENS);
    *token = random_token();
    struct digest_hex digest = token_digest(token->text);
    return db_run(db,
                  SQL("INSERT INTO tokens VALUES (?, ?, ?, ?) ON CONFLICT (name) DO NOTHING",
                      db_text(name), db_text(role_names[role]), db_real(unix_time()),
                      db_text(digest.text)),
                  error) &&
           (db_changes(db) ||
            md_fail(error, MD_CONFLICT,
                    "there is a token named %s; revoke it, or choose another name", name));
}

static bool fail_unknown(const char *name, struct md_error *error)
{
    return md_fail(error, MD_UNKNOWN, "there is no token named %.80s", name);
}

bool tokens_find(struct db *db, const char *name, struct md_arena *arena, struct rows *rows,
                 struct md_error *error)
{
    return db_query(db, SQL("SELECT name, role, created FROM tokens WHERE name = ?", db_text(name)),
                    arena, rows, error) &&
           (rows->count || fail_unknown(name, error));
}

bool tokens_revoke(struct db *db, const char *name, struct md_error *error)
{
    return db_run(db, SQL("DELETE FROM tokens WHERE name = ?", db_text(name)), error) &&
           (db_changes(db) || fail_unknown(name, error));
}

bool tokens_count_changes(struct db *db, int64_t *changes, struct md_error *error)
{
    return db_number(db, SQL("SELECT count FROM token_changes"), changes, error);
}
