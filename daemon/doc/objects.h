/* Walls and obstacles, as fleets and robots' states both list them. */
#pragma once

#include "behavior/decide.h"
#include "behavior/limits.h"
#include "json/read.h"
#include "json/write.h"

/* To nine decimals. */
static inline void put_vec2(struct buffer *out, const char *key, struct md_vec2 vector)
{
    put_fixed_array(out, key, (double[]){vector.x, vector.y}, 2);
}

bool read_required(struct field field, double least, double most, double *value);

/* Only sensed obstacles may have a velocity. The objects live in the document's arena. */
bool obstacles_read(struct field field, bool sensed, size_t most, struct md_objects *objects);
bool walls_read(struct field field, size_t most, struct md_objects *objects);
void walls_write(struct buffer *out, struct md_objects walls);

bool objects_append(struct md_objects *objects, struct md_objects more, struct md_arena *arena,
                    struct md_error *error);
