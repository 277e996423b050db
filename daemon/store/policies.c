#include "store/policies.h"

#include "live/policy.h"
#include "util/clock.h"

#define UNLABELLED "has no behaviors and observation, and cannot drive a fleet; upload it with both"

bool policies_fail_unknown(const char *name, int64_t version, struct md_error *error)
{
    if (md_built_in_find(name))
        return md_fail(error, MD_CONFLICT,
                       "policy %s is built in, and has no stored versions; use another name", name);
    if (version)
        return md_fail(error, MD_UNKNOWN, "there is no version %lld of a policy named %s",
                       (long long)version, name);
    return md_fail(error, MD_UNKNOWN, "there is no policy named %s; upload a version of it first",
                   name);
}

const struct cell *policies_find_file(struct db *db, const char *name, int64_t version,
                                      struct md_arena *arena, struct md_error *error)
{
    const struct cell *row;
    if (db_find(db,
                SQL("SELECT onnx, behaviors, observation, sha256 FROM policy_versions "
                    "WHERE policy = ? AND version = ?",
                    db_text(name), db_integer(version)),
                arena, &row, error) &&
        !row)
        policies_fail_unknown(name, version, error);
    return row;
}

struct model *policies_load(struct db *db, const char *name, int64_t version,
                            struct md_arena *scratch, struct md_error *error)
{
    const struct cell *row = policies_find_file(db, name, version, scratch, error);
    struct model *model = row ? model_load(row[0].text, row[0].size,
                                           (struct md_labels){row[1].text, row[2].text}, error)
                              : NULL;
    if (model && strcmp(model->sha256.text, row[3].text) != 0) {
        md_error_set(error, MD_INTERNAL, "the stored file of version %lld is damaged",
                     (long long)version);
        model_release(model);
        return NULL;
    }
    if (model)
        model->version = version;
    return model;
}

bool policies_insert(struct db *db, const char *name, struct model *model, struct cell onnx,
                     struct md_arena *scratch, struct md_error *error)
{
    const struct cell *row;
    if (md_built_in_find(name))
        return policies_fail_unknown(name, 0, error);
    if (!db_run(db, SQL("INSERT OR IGNORE INTO policy_names VALUES (?, 1)", db_text(name)),
                error) ||
        !db_find(
            db,
            SQL("SELECT max(version), (SELECT count(*) FROM policy_names) FROM policy_versions "
                "WHERE policy = ?",
                db_text(name)),
            scratch, &row, error))
        return false;
    if (row[1].integer > MAX_POLICIES)
        return md_fail(error, MD_TOO_LARGE, "at most %d policies are kept; delete one",
                       MAX_POLICIES);
    model->version = row[0].integer + 1;
    return db_run(
        db,
        SQL("INSERT INTO policy_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL, ?)",
            db_text(name), db_integer(model->version), db_real(unix_time()),
            db_integer((int64_t)model->supervisor.net.inputs),
            db_integer((int64_t)model->supervisor.net.outputs),
            db_text(model->supervisor.labels.behaviors),
            db_text(model->supervisor.labels.observation), db_text(model->sha256.text), onnx),
        error);
}

enum { FLEET, OBSERVATION, INPUTS };

/* A fleet that uses the policy, if any, and what its active version takes. */
static const struct cell *find_active(struct db *db, const char *name, struct md_arena *scratch,
                                      struct md_error *error)
{
    const struct cell *row;
    if (db_find(db,
                SQL("SELECT (SELECT min(name) FROM fleets WHERE policy = ?1), observation, inputs "
                    "FROM policies WHERE name = ?1 AND active",
                    db_text(name)),
                scratch, &row, error) &&
        !row)
        policies_fail_unknown(name, 0, error);
    return row;
}

/* Robots go on sending what they sent, so a new version must be able to answer that. */
static bool check_successor(const struct cell *active, const struct model *model,
                            struct md_error *error)
{
    if (!model->supervisor.labels.observation)
        return md_fail(error, MD_CONFLICT,
                       "fleet %s uses this policy, but version %lld " UNLABELLED,
                       active[FLEET].text, (long long)model->version);
    bool same = strcmp(active[OBSERVATION].text, model->supervisor.labels.observation) == 0 &&
                active[INPUTS].integer == (int64_t)model->supervisor.net.inputs;
    return same || !model_needs_client(model) ||
           md_fail(
               error, MD_CONFLICT,
               "version %lld needs an observation of %zu numbers, which the robots of fleet %s do "
               "not send; upload it under another name, and give the fleet that",
               (long long)model->version, model->supervisor.net.inputs, active[FLEET].text);
}

bool policies_activate(struct db *db, const char *name, const struct model *model,
                       struct md_arena *scratch, struct md_error *error)
{
    const struct cell *active = find_active(db, name, scratch, error);
    if (!active || (active[FLEET].text && !check_successor(active, model, error)))
        return false;
    return db_run(db,
                  SQL("UPDATE policy_names SET active_version = ?2 WHERE name = ?1 AND EXISTS "
                      "(SELECT 1 FROM policy_versions WHERE policy = ?1 AND version = ?2 AND "
                      "sha256 = ?3 "
                      "AND behaviors IS ?4 AND observation IS ?5)",
                      db_text(name), db_integer(model->version), db_text(model->sha256.text),
                      db_text(model->supervisor.labels.behaviors),
                      db_text(model->supervisor.labels.observation)),
                  error) &&
           (db_changes(db) || md_fail(error, MD_CONFLICT, "policy %s was deleted meanwhile", name));
}

bool policies_find_active(struct db *db, const char *name, struct md_arena *scratch,
                          int64_t *version, struct md_error *error)
{
    const struct cell *row;
    bool read =
        db_find(db, SQL("SELECT active_version FROM policy_names WHERE name = ?", db_text(name)),
                scratch, &row, error);
    *version = read && row ? row->integer : 0;
    return read;
}

bool policies_delete(struct db *db, const char *name, struct md_arena *scratch,
                     struct md_error *error)
{
    const struct cell *active = find_active(db, name, scratch, error);
    if (active && active[FLEET].text)
        return md_fail(error, MD_CONFLICT, "fleet %s uses policy %s; give it another first",
                       active[FLEET].text, name);
    return active &&
           db_run(db, SQL("DELETE FROM policy_names WHERE name = ?", db_text(name)), error);
}

bool policies_check_usable(struct db *db, const char *name, struct md_arena *scratch,
                           struct md_error *error)
{
    if (md_built_in_find(name))
        return true;
    const struct cell *active = find_active(db, name, scratch, error);
    return active && (active[OBSERVATION].text ||
                      md_fail(error, MD_IMPOSSIBLE, "policy %s " UNLABELLED, name));
}
