/* A mass that an arm carries. */
#pragma once

#include "arm/arm.h"
#include "util/buffer.h"
#include "util/digest.h"
#include "json/read.h"

#define MASS_KEYS "mass", "center", "inertia"

static const double most_length = 1e3; /* m */

/* Reads those members of an object. */
bool mass_read(const struct field *field, struct md_urdf_link *link);

struct payload {
    size_t link; /* among the arm's */
    struct md_urdf_link mass;
};

/* An absent one has no mass. */
bool payload_read(struct field field, const struct md_arm *arm, struct payload *payload);
void payload_write(struct buffer *out, const char *key, const struct md_arm *arm,
                   const struct payload *payload);
void payload_digest(struct digest *digest, const struct payload *payload);

/* A link that moves, by its name; by default the tool. */
bool link_read(struct field field, const struct md_arm *arm, size_t *index);
