#include "commands/administer.h"
#include "commands/config.h"
#include "commands/options.h"
#include "store/lock.h"
#include "store/schema.h"
#include "store/tokens.h"
#include "util/words.h"

#include <errno.h>
#include <stdlib.h>

const char token_usage[] =
    "usage: motiond token create NAME --role ROLE [--config FILE] [--db FILE]\n"
    "       motiond token revoke NAME [--config FILE] [--db FILE]\n"
    "       motiond token list [--config FILE] [--db FILE]\n"
    "\n"
    "Manages bearer tokens. A running daemon has taken in a change when the command returns.\n"
    "A new token is printed once, and cannot be shown again.\n"
    "\n"
    "  --role ROLE    robot (decisions), planner (plans and feedback), reader or admin\n" //
    DATABASE_OPTIONS;

enum action { CREATE, REVOKE, LIST };

/* A daemon under full load leaves the write lock free only for moments. */
enum { LOCK_TRIES = 5 };

struct command {
    struct config config;
    int action, role, lock;
    const char *name;
    struct db *db;
    struct md_error error;
};

static bool read_options(int count, char **arguments, struct command *c)
{
    enum { CONFIG, DB, ROLE };
    const char *values[ROLE + 1] = {0};
    c->action = find_word(arguments[1], WORDS("create", "revoke", "list"));
    if (c->action < 0)
        return md_fail(&c->error, MD_MALFORMED,
                       "say create, revoke or list; see motiond token --help");
    arguments[1] = arguments[0];
    if (!options_read(count - 1, arguments + 1,
                      WORDS("config=", "db=", c->action == CREATE ? "role=" : NULL), values,
                      c->action == LIST ? NULL : &c->name, &c->error))
        return false;
    c->role = find_word(values[ROLE], role_names);
    if (c->action == CREATE && c->role < 0)
        return md_fail(&c->error, MD_MALFORMED, "--role must be one of %s",
                       join_words(role_names).text);
    return (c->name || c->action == LIST ||
            md_fail(&c->error, MD_MALFORMED, "name the token; see motiond token --help")) &&
           config_find_database(&c->config, values[CONFIG], values[DB], &c->error);
}

static bool list(struct command *c)
{
    struct md_arena arena = {0};
    struct rows rows;
    size_t version;
    c->db = db_open(c->config.database, false, &c->error);
    bool listed = c->db && schema_version(c->db, &version, &c->error) &&
                  db_query(c->db,
                           SQL("SELECT name, role, strftime('%Y-%m-%dT%H:%M:%SZ', created, "
                               "'unixepoch') FROM tokens ORDER BY name"),
                           &arena, &rows, &c->error);
    for (size_t i = 0; listed && i < rows.count; i++) {
        const struct cell *row = row_at(&rows, i);
        printf("%s\t%s\t%s\n", row[0].text, row[1].text, row[2].text);
    }
    md_arena_free(&arena);
    return listed;
}

/* It never migrates under a daemon. Nor does it checkpoint, which is the daemon's writer's alone.
 */
static bool begin(struct command *c)
{
    size_t version;
    if (!lock_open(c->config.database, c->action == CREATE, &c->lock, &c->error) ||
        !(c->db = db_open(c->config.database, true, &c->error)) ||
        !schema_version(c->db, &version, &c->error) ||
        !(schema_is_current(version) || lock_claim(c->lock, &c->error)) ||
        !schema_prepare(c->db, &c->error))
        return false;
    for (int tries = 1; !db_run(c->db, SQL("BEGIN IMMEDIATE"), &c->error); tries++)
        if (tries == LOCK_TRIES || c->error.status != MD_BUSY)
            return false;
    return true;
}

static bool change(struct command *c)
{
    struct token token;
    int64_t changes;
    if (!begin(c) ||
        !(c->action == CREATE ? tokens_create(c->db, c->name, (enum role)c->role, &token, &c->error)
                              : tokens_revoke(c->db, c->name, &c->error)) ||
        !tokens_count_changes(c->db, &changes, &c->error) ||
        !db_run(c->db, SQL("COMMIT"), &c->error))
        return false;
    bool taken = lock_await_tokens(c->lock, changes, &c->error);
    if (c->action == CREATE && (puts(token.text) < 0 || fflush(stdout) != 0))
        return md_fail(&c->error, MD_NOT_STORED, "cannot print the token: %s; revoke it",
                       strerror(errno));
    return taken;
}

int command_token(int count, char **arguments)
{
    struct command c = {.lock = -1};
    if (!read_options(count, arguments, &c))
        return exit_with(EXIT_USAGE, &c.error);
    bool done =
        (c.action == LIST ? list(&c) : change(&c)) || md_fail_in(&c.error, "%s", c.config.database);
    db_close(c.db);
    lock_close(c.lock);
    return done ? EXIT_SUCCESS : exit_with(EXIT_FAILURE, &c.error);
}
