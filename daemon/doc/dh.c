#include "doc/dh.h"

#include "doc/names.h"
#include "doc/payload.h"

static const double most_angle = 2 * M_PI + 1e-3;

static bool read_row(const struct field *field, struct md_dh_row *row)
{
    static const char *const types[] = {[MD_FIXED] = "fixed",
                                        [MD_REVOLUTE] = "revolute",
                                        [MD_CONTINUOUS] = "continuous",
                                        [MD_PRISMATIC] = "prismatic",
                                        NULL};
    int type = MD_REVOLUTE;
    bool read = read_object(field, WORDS("name", "type", "a", "alpha", "d", "theta", MASS_KEYS)) &&
                require(member(field, "name")) &&
                read_text(member(field, "name"), LABEL_BYTES, &row->name) &&
                read_choice(member(field, "type"), types, &type) &&
                read_number(member(field, "a"), -most_length, most_length, &row->a) &&
                read_number(member(field, "d"), -most_length, most_length, &row->d) &&
                read_number(member(field, "alpha"), -most_angle, most_angle, &row->alpha) &&
                read_number(member(field, "theta"), -most_angle, most_angle, &row->theta);
    row->type = type;
    return read && mass_read(field, &row->link);
}

bool dh_read(struct field field, struct md_urdf *urdf)
{
    struct field convention = member(&field, "convention"), joints = member(&field, "joints");
    struct md_dh_row rows[MD_MAX_BODIES] = {0};
    int modified = 0;
    size_t count;
    if (!read_object(&field, WORDS("convention", "joints")) || !require(convention) ||
        !read_choice(convention, WORDS("standard", "modified"), &modified) || !require(joints) ||
        !read_array(joints, 1, MD_COUNT(rows), &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct field row = element(&joints, i);
        if (!read_row(&row, &rows[i]))
            return false;
    }
    return md_dh_describe(rows, count, modified, field.arena, urdf, field.error);
}
