#include "store/trainings.h"

bool trainings_add(struct db *db, int64_t job, const char *policy, const char *recipe,
                   struct md_error *error)
{
    return db_run(db,
                  SQL("INSERT INTO trainings (job, policy, recipe) VALUES (?, ?, ?)",
                      db_integer(job), db_text(policy), db_text(recipe)),
                  error);
}

bool trainings_set_curve(struct db *db, int64_t job, const char *curve, struct md_error *error)
{
    return db_run(
        db, SQL("UPDATE trainings SET curve = ? WHERE job = ?", db_text(curve), db_integer(job)),
        error);
}

bool trainings_sign(struct db *db, int64_t job, int64_t version, double score,
                    struct md_error *error)
{
    return db_run(db,
                  SQL("UPDATE policy_versions SET training = job, recipe = t.recipe, score = ? "
                      "FROM trainings AS t "
                      "WHERE job = ? AND policy_versions.policy = t.policy AND version = ?",
                      db_real(score), db_integer(job), db_integer(version)),
                  error);
}
