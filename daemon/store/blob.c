#include "store/blob.h"

#include "base/dense.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blobs are little-endian");

enum { FORMAT = 1, MOST_PARTS = 4 };

/* A blob is this header, and then its parts with no padding. Doubles come before bytes. */
struct header {
    uint64_t format, check;
    uint64_t sizes[MOST_PARTS];
};

struct part {
    void *bytes;
    size_t size;
};

/* SQLite does not notice a damaged page of a blob, and a machine would move by it. */
static uint64_t checksum(const struct header *header, size_t size)
{
    const char *bytes = (const char *)header;
    uint64_t sum = 0;
    for (size_t at = offsetof(struct header, sizes); at < size; at += sizeof sum) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, bytes + at, sizeof word);
        else
            memcpy(&word, bytes + at, size - at);
        sum = ((sum << 29 | sum >> 35) ^ word) * 0x9E3779B97F4A7C15;
    }
    return sum;
}

void blob_seal(void *blob, size_t size)
{
    struct header *header = blob;
    header->format = FORMAT;
    header->check = checksum(header, size);
}

static bool pack(const struct part parts[MOST_PARTS], struct md_arena *arena, struct cell *cell,
                 struct md_error *error)
{
    size_t size = sizeof(struct header);
    for (int i = 0; i < MOST_PARTS; i++)
        size += parts[i].size;
    struct header *header = md_arena_take(arena, size);
    if (!header)
        return md_fail_memory(error);
    char *at = (char *)(header + 1);
    for (int i = 0; i < MOST_PARTS; i++) {
        header->sizes[i] = parts[i].size;
        at = parts[i].size ? mempcpy(at, parts[i].bytes, parts[i].size) : at;
    }
    blob_seal(header, size);
    *cell = db_blob(header, size);
    return true;
}

static bool sound(bool condition, const char *what, struct md_error *error)
{
    return condition || md_fail(error, MD_INTERNAL,
                                "a stored %s is damaged, or in a newer format; delete the plan or "
                                "reset the arm's learning",
                                what);
}

static bool unpack(const struct cell *cell, struct part parts[MOST_PARTS])
{
    const struct header *header = (const struct header *)cell->text;
    if (cell->size < sizeof *header || header->format != FORMAT ||
        header->check != checksum(header, cell->size))
        return false;
    size_t at = sizeof *header;
    for (int i = 0; i < MOST_PARTS; at += parts[i++].size) {
        bool is_aligned =
            !header->sizes[i] || at % (i < 2 ? sizeof(double) : sizeof(uint32_t)) == 0;
        if (header->sizes[i] > cell->size - at || !is_aligned)
            return false;
        parts[i] = (struct part){(char *)cell->text + at, header->sizes[i]};
    }
    return true;
}

bool curve_pack(const struct md_curve *curve, struct md_arena *arena, struct cell *cell,
                struct md_error *error)
{
    size_t pieces = curve->piece_count;
    const struct part parts[MOST_PARTS] = {
        {curve->breaks, (pieces + 1) * sizeof(double)},
        {curve->cubics, pieces * curve->joint_count * sizeof(struct md_cubic)},
        {curve->waypoint_s, curve->waypoint_count * sizeof(double)},
        {curve->stops, (pieces + 1) * sizeof(bool)}};
    return pack(parts, arena, cell, error);
}

bool curve_unpack(const struct cell *cell, struct md_curve *curve, struct md_error *error)
{
    struct part parts[MOST_PARTS];
    if (!sound(unpack(cell, parts) && parts[3].size > 1, "curve", error))
        return false;
    size_t pieces = parts[3].size - 1;
    *curve = (struct md_curve){.joint_count = parts[1].size / sizeof(struct md_cubic) / pieces,
                               .piece_count = pieces,
                               .waypoint_count = parts[2].size / sizeof(double),
                               .breaks = parts[0].bytes,
                               .cubics = parts[1].bytes,
                               .waypoint_s = parts[2].bytes,
                               .stops = parts[3].bytes};
    return sound(parts[0].size == (pieces + 1) * sizeof(double) && curve->joint_count >= 1 &&
                     curve->joint_count <= MD_MAX_JOINTS &&
                     parts[1].size == pieces * curve->joint_count * sizeof(struct md_cubic) &&
                     curve->waypoint_count,
                 "curve", error);
}

bool profile_pack(const struct md_profile *profile, struct md_arena *arena, struct cell *cell,
                  struct md_error *error)
{
    size_t size = (profile->stages + 1) * sizeof(double);
    return pack((struct part[MOST_PARTS]){{profile->s, size},
                                          {profile->x, size},
                                          {profile->push, profile->push ? size : 0}},
                arena, cell, error);
}

bool profile_unpack(const struct cell *cell, struct md_arena *arena, struct md_profile *profile,
                    struct md_error *error)
{
    struct part parts[MOST_PARTS];
    if (!sound(unpack(cell, parts) && parts[0].size >= sizeof(double) &&
                   parts[1].size == parts[0].size &&
                   (!parts[2].size || parts[2].size == parts[0].size),
               "profile", error))
        return false;
    size_t nodes = parts[0].size / sizeof(double);
    *profile =
        (struct md_profile){nodes - 1, parts[0].bytes, parts[1].bytes, MD_NEW(arena, double, nodes),
                            parts[2].size ? parts[2].bytes : NULL};
    return profile->time ? sound(md_profile_integrate(profile), "profile", error)
                         : md_fail_memory(error);
}

bool ceiling_pack(const struct md_ceiling *ceiling, struct md_arena *arena, struct cell *cell,
                  struct md_error *error)
{
    return pack(
        (struct part[MOST_PARTS]){{ceiling->spans, ceiling->count * sizeof(struct md_span)}}, arena,
        cell, error);
}

bool ceiling_unpack(const struct cell *cell, struct md_ceiling *ceiling, struct md_error *error)
{
    struct part parts[MOST_PARTS] = {0};
    if (!sound(cell->type == SQLITE_NULL || unpack(cell, parts), "phase plane", error))
        return false;
    *ceiling = (struct md_ceiling){parts[0].size / sizeof(struct md_span), parts[0].bytes};
    return true;
}

bool torque_log_pack(const struct md_torque_log *log, size_t joint_count, struct md_arena *arena,
                     struct cell *cell, struct md_error *error)
{
    size_t size = log->count * sizeof(double);
    const struct part parts[MOST_PARTS] = {
        {(void *)log->time, size},
        {(void *)log->torque, size * joint_count},
        {(void *)log->position, log->position ? size * joint_count : 0}};
    return pack(parts, arena, cell, error);
}

bool torque_log_unpack(const struct cell *cell, size_t joint_count, struct md_torque_log *log,
                       struct md_error *error)
{
    struct part parts[MOST_PARTS];
    if (!sound(unpack(cell, parts) && parts[0].size >= sizeof(double) &&
                   parts[1].size == parts[0].size * joint_count &&
                   (!parts[2].size || parts[2].size == parts[1].size),
               "torque log", error))
        return false;
    *log = (struct md_torque_log){parts[0].size / sizeof(double), parts[0].bytes, parts[1].bytes,
                                  parts[2].size ? parts[2].bytes : NULL};
    return true;
}

bool q_table_pack(const struct md_q_table *table, struct md_arena *arena, struct cell *cell,
                  struct md_error *error)
{
    const struct part parts[MOST_PARTS] = {
        {table->spacing, (table->stages + 1) * sizeof(double)},
        {table->entries, table->entry_count * sizeof *table->entries},
        {table->dead_ends, table->dead_count * sizeof *table->dead_ends}};
    return pack(parts, arena, cell, error);
}

bool q_table_unpack(const struct cell *cell, struct md_q_table *table, struct md_error *error)
{
    struct part parts[MOST_PARTS];
    if (!sound(unpack(cell, parts) && parts[0].size == (table->stages + 1) * sizeof(double),
               "Q-table", error))
        return false;
    table->spacing = parts[0].bytes;
    table->entries = parts[1].bytes;
    table->entry_count = parts[1].size / sizeof *table->entries;
    table->dead_ends = parts[2].bytes;
    table->dead_count = parts[2].size / sizeof *table->dead_ends;
    return true;
}

static void belief_parts(const struct md_belief *belief, const struct md_arm *model,
                         struct part parts[MOST_PARTS])
{
    size_t size = md_parameter_count(model);
    parts[0] = (struct part){belief->mean, size * sizeof(double)};
    parts[1] = (struct part){belief->covariance, md_packed(size) * sizeof(double)};
    parts[2] = (struct part){belief->misfit, model->joint_count * sizeof(double)};
}

bool belief_pack(const struct md_belief *belief, const struct md_arm *model, struct md_arena *arena,
                 struct cell *cell, struct md_error *error)
{
    struct part parts[MOST_PARTS] = {0};
    belief_parts(belief, model, parts);
    return pack(parts, arena, cell, error);
}

bool belief_unpack(const struct cell *cell, const struct md_arm *model, struct md_belief *belief,
                   struct md_error *error)
{
    struct part parts[MOST_PARTS], wanted[MOST_PARTS] = {0};
    belief_parts(&(struct md_belief){0}, model, wanted);
    bool whole = unpack(cell, parts);
    for (int i = 0; whole && i < MOST_PARTS; i++)
        whole = parts[i].size == wanted[i].size;
    if (!sound(whole, "belief", error))
        return false;
    *belief = (struct md_belief){parts[0].bytes, parts[1].bytes, parts[2].bytes};
    return true;
}

static bool memory_size(const struct md_arm *model, struct md_arena *scratch, size_t *size,
                        struct md_error *error)
{
    struct md_rows rows;
    bool found = md_rows_of(model, scratch, &rows, error);
    *size = md_memory_start(&rows, model->joint_count) * sizeof(double);
    return found;
}

bool memory_pack(struct md_path_memory memory, const struct md_arm *model, struct md_arena *arena,
                 struct cell *cell, struct md_error *error)
{
    struct part parts[MOST_PARTS] = {{memory.factors, 0}};
    *cell = db_text(NULL);
    return !memory.factors ||
           (memory_size(model, arena, &parts[0].size, error) && pack(parts, arena, cell, error));
}

bool memory_unpack(const struct cell *cell, const struct md_arm *model, struct md_arena *scratch,
                   struct md_path_memory *memory, struct md_error *error)
{
    struct part parts[MOST_PARTS] = {0};
    size_t size;
    bool read = cell->type == SQLITE_NULL ||
                (memory_size(model, scratch, &size, error) &&
                 sound(unpack(cell, parts) && parts[0].size == size, "residual", error));
    memory->factors = parts[0].bytes;
    return read;
}
