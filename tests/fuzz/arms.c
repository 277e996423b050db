/* Torque logs and stored blobs, of an arm with two joints. */
#include "fuzz/target.h"

#include "doc/arm.h"
#include "doc/torque_log.h"
#include "store/blob.h"

static const struct md_arm *two_joints(void)
{
    static const char text[] =
        "{\"limits\": {\"velocity\": 3, \"torque\": 50}, \"dh\": {\"convention\": \"modified\", "
        "\"joints\": [{\"name\": \"shoulder_pan_joint\", \"mass\": 3, \"center\": [0.1, 0, 0]}, "
        "{\"name\": \"elbow_joint\", \"alpha\": 1.57, \"mass\": 1, \"center\": [0.3, 0, 0]}]}}";
    static struct md_arena arena;
    static struct arm_doc doc;
    struct md_error error;
    struct field root;
    insist(doc.dh || (json_parse(text, strlen(text), &arena, &error, &root) &&
                      arm_read(&root, NULL, &arena, &doc)),
           error.detail);
    return &doc.arm;
}

static void insist_finite(const double *values, size_t count, const char *text)
{
    for (size_t i = 0; values && i < count; i++)
        insist(isfinite(values[i]), text);
}

/* A log in CSV or JSON. One that has positions is also learned from. */
TARGET(logs)
{
    struct field query = json_empty_root(&input->arena, &input->error);
    struct md_run run = {.model = two_joints()};
    struct log_doc doc;
    struct md_lesson lesson;
    if (!strchr(input->data, '{'))
        json_set(query.value, "unit", json_from_word("Nm", false, &input->arena), &input->arena,
                 &input->error);
    if (!torque_log_begin(input->data, input->size, &query, "load", &doc) ||
        !torque_log_finish(&doc, run.model, &run.log))
        return false;
    insist_finite(run.log.time, run.log.count, "a time is not finite");
    insist_finite(run.log.torque, 2 * run.log.count, "a torque is not finite");
    insist_finite(run.log.position, 2 * run.log.count, "a position is not finite");
    for (size_t i = 1; i < run.log.count; i++)
        insist(run.log.time[i] >= run.log.time[i - 1], "time falls");
    if (!run.log.position)
        return true;
    if (!md_study(&run, &(struct md_knowledge){0}, &input->arena, &lesson, &input->error))
        return false;
    insist_finite(lesson.after.belief.mean, md_parameter_count(run.model),
                  "a belief is not finite");
    return true;
}

static void insist_within(const struct cell *cell, const void *array, size_t count, size_t size)
{
    size_t start = (size_t)((const char *)array - cell->text);
    insist(!count || (start <= cell->size && count <= (cell->size - start) / size),
           "an array reaches beyond its blob");
    insist(!count || start % (size % sizeof(double) ? size % sizeof(double) : sizeof(double)) == 0,
           "an array is not aligned");
}
#define INSIST_WITHIN(cell, array, count) insist_within(cell, array, count, sizeof *(array))

static void try_motion(const struct cell *cell, struct input *input)
{
    struct md_curve curve;
    struct md_profile profile;
    struct md_ceiling ceiling;
    if (curve_unpack(cell, &curve, &input->error)) {
        insist(curve.joint_count && curve.joint_count <= MD_MAX_JOINTS, "a curve's joints");
        INSIST_WITHIN(cell, curve.breaks, curve.piece_count + 1);
        INSIST_WITHIN(cell, curve.stops, curve.piece_count + 1);
        INSIST_WITHIN(cell, curve.cubics, curve.piece_count * curve.joint_count);
        INSIST_WITHIN(cell, curve.waypoint_s, curve.waypoint_count);
    }
    if (profile_unpack(cell, &input->arena, &profile, &input->error)) {
        INSIST_WITHIN(cell, profile.s, profile.stages + 1);
        INSIST_WITHIN(cell, profile.x, profile.stages + 1);
        INSIST_WITHIN(cell, profile.push, profile.push ? profile.stages + 1 : 0);
        md_profile_time_at(&profile, 0.5);
    }
    if (ceiling_unpack(cell, &ceiling, &input->error))
        INSIST_WITHIN(cell, ceiling.spans, ceiling.count);
}

static void try_learned(const struct cell *cell, struct input *input)
{
    const struct md_arm *arm = two_joints();
    struct md_torque_log log;
    struct md_q_table table = {.stages = 1};
    struct md_belief belief;
    struct md_path_memory memory;
    if (torque_log_unpack(cell, 2, &log, &input->error)) {
        INSIST_WITHIN(cell, log.time, log.count);
        INSIST_WITHIN(cell, log.torque, 2 * log.count);
        INSIST_WITHIN(cell, log.position, log.position ? 2 * log.count : 0);
    }
    if (q_table_unpack(cell, &table, &input->error)) {
        INSIST_WITHIN(cell, table.spacing, table.stages + 1);
        INSIST_WITHIN(cell, table.entries, table.entry_count);
        INSIST_WITHIN(cell, table.dead_ends, table.dead_count);
    }
    if (belief_unpack(cell, arm, &belief, &input->error)) {
        INSIST_WITHIN(cell, belief.mean, md_parameter_count(arm));
        INSIST_WITHIN(cell, belief.misfit, arm->joint_count);
        md_belief_payload(&belief, arm);
    }
    if (memory_unpack(cell, arm, &input->arena, &memory, &input->error))
        INSIST_WITHIN(cell, memory.factors, (size_t)MD_BASES * MD_BASES);
}

/* Each kind's decoder gets the bytes, with a right checksum, so that they reach past it. */
TARGET(blobs)
{
    enum { HEADER_BYTES = 48 };
    struct cell cell = db_blob(input->data, input->size);
    if (input->size >= HEADER_BYTES)
        blob_seal((void *)input->data, input->size);
    try_motion(&cell, input);
    try_learned(&cell, input);
    return true;
}
