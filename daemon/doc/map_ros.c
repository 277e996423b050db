/*
 * The maps of ROS's map_server. The PGM is read here, since libnetpbm reports a bad file through a
 * jump buffer that the whole process shares.
 */
#include "doc/map.h"

#include <ctype.h>
#include <stdlib.h>

enum { TRINARY, SCALE, RAW };

/*
 * map_saver writes unknown cells as the shade 205, and ROS 2 then saves a free_thresh of 0.25,
 * which would make them free.
 */
static const double unknown_occupancy = 0.196;

struct pgm {
    const char *next, *end;
    bool plain;
    size_t width, height, most;
};

/* A decimal number, after any spaces and comments. */
static bool read_decimal(struct pgm *pgm, size_t *number)
{
    const char *at = pgm->next;
    while (isspace((unsigned char)*at) || *at == '#')
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    size_t digits = strspn(at, "0123456789");
    *number = digits ? strtoul(at, NULL, 10) : 0;
    pgm->next = at + digits;
    return digits;
}

static size_t sample_bytes(const struct pgm *pgm)
{
    return pgm->most > UINT8_MAX && !pgm->plain ? 2 : 1;
}

static bool read_header(struct pgm *pgm, struct md_error *error)
{
    pgm->plain = strncmp(pgm->next, "P2", 2) == 0;
    if (!pgm->plain && strncmp(pgm->next, "P5", 2) != 0)
        return md_fail(
            error, MD_MALFORMED,
            "the image is not a grey PGM (P5 or P2); convert it, as with pngtopnm and ppmtopgm");
    pgm->next += 2;
    if (!read_decimal(pgm, &pgm->width) || !read_decimal(pgm, &pgm->height) ||
        !read_decimal(pgm, &pgm->most) || !pgm->width || !pgm->height || !pgm->most ||
        pgm->most > UINT16_MAX || !isspace((unsigned char)*pgm->next))
        return md_fail(error, MD_MALFORMED,
                       "the image's header must have its width, height and greatest shade");
    size_t samples = (size_t)(pgm->end - ++pgm->next) / sample_bytes(pgm);
    if (pgm->width > samples / pgm->height)
        return md_fail(error, MD_MALFORMED, "the image is cut short of %zu by %zu pixels",
                       pgm->width, pgm->height);
    /* A header with CRLF would otherwise shift every pixel by one. */
    pgm->next += !pgm->plain && strncmp(pgm->next - 1, "\r\n", 2) == 0 &&
                 (size_t)(pgm->end - pgm->next) > pgm->width * pgm->height * sample_bytes(pgm);
    return true;
}

static bool read_sample(struct pgm *pgm, size_t *sample)
{
    if (pgm->plain)
        return read_decimal(pgm, sample) && *sample <= pgm->most;
    *sample = 0;
    for (size_t i = sample_bytes(pgm); i > 0; i--)
        *sample = *sample << 8 | (unsigned char)*pgm->next++;
    return *sample <= pgm->most;
}

/* ROS 1 writes 0 or 1, and ROS 2 also takes false or true. */
static bool read_negate(struct field field, bool *negate)
{
    int64_t number = 0;
    if (json_is_boolean(field.value))
        return read_bool(field, negate);
    bool read = require(field) && read_whole(field, 0, 1, &number);
    *negate = number;
    return read;
}

bool ros_map_read(const struct field *yaml, const char *image, size_t size, struct md_grid *grid)
{
    struct pgm pgm = {.next = image, .end = image + size};
    double free_below, occupied_above = 1;
    bool negate;
    int mode = TRINARY;
    if (!require(member(yaml, "resolution")) || !require(member(yaml, "origin")) ||
        !read_required(member(yaml, "free_thresh"), 0, 1, &free_below) ||
        !read_number(member(yaml, "occupied_thresh"), 0, 1, &occupied_above) ||
        !read_negate(member(yaml, "negate"), &negate) ||
        !read_choice(member(yaml, "mode"), WORDS("trinary", "scale", "raw"), &mode) ||
        !read_header(&pgm, yaml->error))
        return false;
    bool *cells = grid_create(pgm.width, pgm.height, yaml->arena, grid, yaml->error);
    free_below = md_min(md_min(free_below, occupied_above), unknown_occupancy);
    for (size_t i = 0, sample; cells && i < pgm.width * pgm.height; i++) {
        if (!read_sample(&pgm, &sample))
            return md_fail(yaml->error, MD_MALFORMED,
                           "pixel %zu of the image's row %zu is missing, or is no shade up to %zu",
                           i % pgm.width + 1, i / pgm.width + 1, pgm.most);
        double shade = (double)sample / (double)pgm.most;
        cells[i] = (mode == RAW ? 2.55 * shade : negate ? shade : 1 - shade) < free_below;
    }
    return cells && grid_place(member(yaml, "resolution"), member(yaml, "origin"), grid);
}
