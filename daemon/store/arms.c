#include "store/arms.h"

#include "store/lessons.h"
#include "util/clock.h"

void arm_cache_free(struct arm_cache *cache)
{
    for (size_t i = 0; i < MD_COUNT(cache->slots); i++)
        md_arena_free(&cache->slots[i].arena);
}

static bool fail_unknown(const char *name, struct md_error *error)
{
    return md_fail(error, MD_UNKNOWN, "there is no arm named %s; PUT it to /v1/arms first", name);
}

static const struct arm_doc *find_cached(struct db *db, struct arm_cache *cache, const char *model,
                                         struct md_arena *scratch, struct md_error *error)
{
    for (size_t i = 0; i < MD_COUNT(cache->slots); i++)
        if (cache->slots[i].model && strcmp(cache->slots[i].model, model) == 0)
            return &cache->slots[i].doc;
    const struct cell *row;
    struct field root;
    if (!db_find(db, SQL("SELECT document FROM arm_models WHERE digest = ?", db_text(model)),
                 scratch, &row, error))
        return NULL;
    if (!row) {
        md_error_set(error, MD_CONFLICT, "the arm was replaced meanwhile; send the request again");
        return NULL;
    }
    size_t slot = cache->next++ % MD_COUNT(cache->slots);
    struct md_arena *arena = &cache->slots[slot].arena;
    struct arm_doc *doc = &cache->slots[slot].doc;
    md_arena_free(arena);
    cache->slots[slot].model = NULL;
    if (!json_parse(row->text, row->size, scratch, error, &root) ||
        !arm_read(&root, NULL, arena, doc))
        return NULL;
    cache->slots[slot].model = md_arena_text(arena, model);
    return doc;
}

const struct arm_doc *arms_find_model(struct db *db, struct arm_cache *cache, const char *model,
                                      struct md_arena *arena, struct md_error *error)
{
    const struct arm_doc *cached = find_cached(db, cache, model, arena, error);
    const struct arm_doc *copy = cached ? arm_copy(cached, arena) : NULL;
    if (cached && !copy)
        (void)md_fail_memory(error);
    return copy;
}

const struct arm_doc *arms_find(struct db *db, struct arm_cache *cache, const char *name,
                                struct md_arena *arena, struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db, SQL("SELECT model FROM arms WHERE name = ?", db_text(name)), arena, &row,
                 error) ||
        !(row || fail_unknown(name, error)))
        return NULL;
    return arms_find_model(db, cache, row->text, arena, error);
}

bool arms_put(struct db *db, const char *name, const struct arm_doc *doc, const char *document,
              bool *created, struct md_error *error)
{
    if (!db_run(db, SQL("DELETE FROM arms WHERE name = ?", db_text(name)), error))
        return false;
    *created = !db_changes(db);
    return db_run(db,
                  SQL("INSERT OR IGNORE INTO arm_models VALUES (?, ?)", db_text(doc->digest.text),
                      db_text(document)),
                  error) &&
           db_run(db,
                  SQL("INSERT INTO arms VALUES (?, ?, ?)", db_text(name), db_text(doc->digest.text),
                      db_real(unix_time())),
                  error) &&
           arms_sweep(db, error);
}

bool arms_delete(struct db *db, const char *name, struct md_error *error)
{
    return db_run(db, SQL("DELETE FROM arms WHERE name = ?", db_text(name)), error) &&
           (db_changes(db) || fail_unknown(name, error)) && lessons_delete_arm(db, name, error) &&
           arms_sweep(db, error);
}

bool arms_sweep(struct db *db, struct md_error *error)
{
    return db_run(db,
                  SQL("DELETE FROM arm_models WHERE digest NOT IN (SELECT model FROM arms) "
                      "AND NOT EXISTS (SELECT 1 FROM plan_paths WHERE model = digest)"),
                  error);
}
