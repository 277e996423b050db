/*
 * Arrays of numbers as the database holds them: little-endian, after a format version, a
 * checksum and their sizes. What is unpacked points into the cell.
 */
#pragma once

#include "feedback/overload.h"
#include "feedback/study.h"
#include "store/db.h"
#include "timing/q_table.h"

/* Writes the format version and the checksum into a blob that is otherwise whole. */
void blob_seal(void *blob, size_t size);

/* The cell's bytes live in `arena`. */
bool curve_pack(const struct md_curve *curve, struct md_arena *arena, struct cell *cell,
                struct md_error *error);
bool profile_pack(const struct md_profile *profile, struct md_arena *arena, struct cell *cell,
                  struct md_error *error);
bool ceiling_pack(const struct md_ceiling *ceiling, struct md_arena *arena, struct cell *cell,
                  struct md_error *error);
bool torque_log_pack(const struct md_torque_log *log, size_t joint_count, struct md_arena *arena,
                     struct cell *cell, struct md_error *error);
bool q_table_pack(const struct md_q_table *table, struct md_arena *arena, struct cell *cell,
                  struct md_error *error);

bool belief_pack(const struct md_belief *belief, const struct md_arm *model, struct md_arena *arena,
                 struct cell *cell, struct md_error *error);
bool memory_pack(struct md_path_memory memory, const struct md_arm *model, struct md_arena *arena,
                 struct cell *cell, struct md_error *error);

bool belief_unpack(const struct cell *cell, const struct md_arm *model, struct md_belief *belief,
                   struct md_error *error);

/* A NULL cell is no memory. */
bool memory_unpack(const struct cell *cell, const struct md_arm *model, struct md_arena *scratch,
                   struct md_path_memory *memory, struct md_error *error);

/* Fills in only the arrays of a table that has its count of stages. */
bool q_table_unpack(const struct cell *cell, struct md_q_table *table, struct md_error *error);
bool curve_unpack(const struct cell *cell, struct md_curve *curve, struct md_error *error);
bool profile_unpack(const struct cell *cell, struct md_arena *arena, struct md_profile *profile,
                    struct md_error *error);

/* A NULL cell rules nothing out. */
bool ceiling_unpack(const struct cell *cell, struct md_ceiling *ceiling, struct md_error *error);
bool torque_log_unpack(const struct cell *cell, size_t joint_count, struct md_torque_log *log,
                       struct md_error *error);
