#include "store/stories.h"

#include "store/blob.h"
#include "store/plans.h"

static bool load_revisions(struct db *db, struct md_arena *arena, struct plan_story *story,
                           struct md_error *error)
{
    struct rows rows;
    bool loaded = db_query(db,
                           SQL("SELECT revision, profile FROM plan_revisions WHERE plan = ? "
                               "ORDER BY revision DESC LIMIT ?",
                               db_text(story->answer.id), db_integer(STORY_REVISIONS)),
                           arena, &rows, error);
    for (; loaded && story->revision_count < rows.count; story->revision_count++) {
        const struct cell *row = row_at(&rows, rows.count - 1 - story->revision_count);
        story->revisions[story->revision_count].revision = row[0].integer;
        loaded =
            profile_unpack(&row[1], arena, &story->revisions[story->revision_count].profile, error);
    }
    return loaded;
}

static bool load_log(struct db *db, struct md_arena *arena, struct plan_story *story,
                     struct md_error *error)
{
    const struct cell *row;
    if (!db_find(db,
                 SQL("SELECT id, CAST(result ->> 'delay' AS REAL), contents FROM torque_logs "
                     "JOIN log_samples ON log = id WHERE plan = ? AND revision = ? "
                     "AND outcome = 'done' ORDER BY id DESC LIMIT 1",
                     db_text(story->answer.id), db_integer(story->answer.revision)),
                 arena, &row, error))
        return false;
    if (!row)
        return true;
    story->log = row[0].integer;
    story->delay = row[1].real;
    return torque_log_unpack(&row[2], story->answer.arm.joint_count, &story->measured, error);
}

/*
 * The doubt that an earlier revision was planned in is gone, so it is explained by the mean alone.
 */
bool stories_load(struct db *db, struct arm_cache *arms, const char *id, int64_t revision,
                  struct md_arena *arena, struct plan_story *story, struct md_error *error)
{
    struct stored_plan plan;
    if (!plans_load(db, arms, id, revision, arena, &plan, error))
        return false;
    *story = (struct plan_story){.answer = plan.answer};
    bool in_doubt = plan.answer.lessons.logs && plan.answer.pace == 1 &&
                    plan.answer.revision == plan.newest_revision &&
                    plan.planned_on == lessons_stamp(&plan.answer.lessons);
    return (!in_doubt || plan_answer_forecast(&story->answer, arena, error)) &&
           plan_story_explain(story, arena, error) && load_revisions(db, arena, story, error) &&
           load_log(db, arena, story, error);
}
