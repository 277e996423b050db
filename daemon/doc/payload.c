#include "doc/payload.h"

#include "doc/names.h"
#include "json/write.h"

static const double most_mass = 1e6;

/* The inertia is about the centre, as ixx, ixy, ixz, iyy, iyz and izz. */
bool mass_read(const struct field *field, struct md_urdf_link *link)
{
    struct field centre = member(field, "center"), inertia = member(field, "inertia");
    double i[6] = {0};
    link->centre = md_frame_identity;
    if (!read_number(member(field, "mass"), 0, most_mass, &link->mass) ||
        (centre.value && !read_numbers(centre, 3, most_length, link->centre.position)) ||
        (inertia.value && !read_numbers(inertia, 6, most_mass, i)))
        return false;
    link->inertia = (struct md_mat3){{{i[0], i[1], i[2]}, {i[1], i[3], i[4]}, {i[2], i[4], i[5]}}};
    return (i[0] >= 0 && i[3] >= 0 && i[5] >= 0) ||
           field_fail(inertia, MD_MALFORMED,
                      "is ixx, ixy, ixz, iyy, iyz, izz, and ixx, iyy and izz are not negative");
}

bool link_read(struct field field, const struct md_arm *arm, size_t *index)
{
    const char *name = arm->tool->name;
    if (!read_text(field, LABEL_BYTES, &name))
        return false;
    const struct md_link *link = md_arm_find_link(arm, name);
    if (!link || link->body < 0)
        return field_fail(field, MD_IMPOSSIBLE, "is %s, and must be a link that moves, such as %s",
                          name, arm->tool->name);
    *index = (size_t)(link - arm->links);
    return true;
}

bool payload_read(struct field field, const struct md_arm *arm, struct payload *payload)
{
    *payload = (struct payload){0};
    return (!field.value ||
            (read_object(&field, WORDS("link", MASS_KEYS)) && require(member(&field, "mass")))) &&
           link_read(member(&field, "link"), arm, &payload->link) &&
           mass_read(&field, &payload->mass);
}

void payload_write(struct buffer *out, const char *key, const struct md_arm *arm,
                   const struct payload *payload)
{
    const double(*i)[3] = payload->mass.inertia.m;
    put_open(out, key, '{');
    put_text(out, "link", arm->links[payload->link].name);
    put_number(out, "mass", payload->mass.mass);
    put_number_array(out, "center", payload->mass.centre.position, 3);
    put_number_array(out, "inertia",
                     (double[]){i[0][0], i[0][1], i[0][2], i[1][1], i[1][2], i[2][2]}, 6);
    put_close(out, '}');
}

void payload_digest(struct digest *digest, const struct payload *payload)
{
    digest_numbers(digest, (double[]){(double)payload->link, payload->mass.mass}, 2);
    digest_numbers(digest, payload->mass.centre.position, 3);
    for (int row = 0; row < 3; row++)
        digest_numbers(digest, payload->mass.inertia.m[row], 3);
}
