/* The document that describes an arm. */
#pragma once

#include "doc/joints.h"
#include "doc/names.h"
#include "doc/payload.h"

enum dynamics { DYNAMICS_LEARN, DYNAMICS_EXACT, DYNAMICS_NONE };

enum { MAX_LOADS = 256 };

struct named_load {
    char name[NAME_BYTES + 1];
    struct payload payload;
};

struct arm_doc {
    struct md_arm arm; /* with `payload` on it */
    enum dynamics dynamics;
    const char *urdf, *dh; /* one of the two: the URDF's text, or the table as JSON */
    struct payload payload;
    size_t load_count;
    struct named_load *loads;
    /* However they were spelt: of all that its torque depends on but a load, and of everything. */
    struct digest_hex mechanics, digest;
};

/*
 * The arm lives in `arena`, apart from the document. `name` is the one that it is stored by, or
 * NULL.
 */
bool arm_read(const struct field *root, const char *name, struct md_arena *arena,
              struct arm_doc *doc);

/* A copy that lives in `arena`, or NULL. */
const struct arm_doc *arm_copy(const struct arm_doc *doc, struct md_arena *arena);

/* With every limit spelt out, in a form that arm_read takes. */
void arm_write(struct buffer *out, const char *name, const struct arm_doc *doc, bool with_model);

/* An arm with one of its loads. */
struct loaded_arm {
    const char *name, *load;
    bool learns;
    struct md_arm model;
    double known_mass;           /* kg: the arm's payload, and the load's */
    struct digest_hex mechanics; /* what is learned holds for as long as this is the same */
};

extern const char default_load[];

/* A load's name is like an arm's. It stays as it is if the field is absent. */
bool load_name_read(struct field field, const char **name);

/* It points into `doc` and at the two names, and lives in `arena`. */
bool arm_with_load(const struct arm_doc *doc, const char *name, const char *load,
                   struct md_arena *arena, struct loaded_arm *loaded, struct md_error *error);
