#include "doc/map.h"

#include "json/yaml.h"

#include <sodium.h>

bool *grid_create(size_t columns, size_t rows, struct md_arena *arena, struct md_grid *grid,
                  struct md_error *error)
{
    bool *cells = NULL;
    if (!columns || !rows)
        md_error_set(error, MD_MALFORMED, "the map has no cells");
    else if (columns > MAX_MAP_CELLS / rows)
        md_error_set(error, MD_TOO_LARGE, "the map has more than %d cells; crop it", MAX_MAP_CELLS);
    else if (!(cells = MD_NEW(arena, bool, columns *rows)))
        md_error_set(error, MD_NO_MEMORY, "out of memory");
    *grid = (struct md_grid){.columns = columns, .rows = rows, .free = cells};
    return cells;
}

bool grid_place(struct field cell, struct field origin, struct md_grid *grid)
{
    double place[3] = {0};
    if (!read_required(cell, 1e-4, 1e3, &grid->cell) ||
        (origin.value && !read_numbers(origin, json_array_size(origin.value) == 2 ? 2 : 3,
                                       MD_MOST_COORDINATE / 2, place)))
        return false;
    grid->origin = (struct md_vec2){place[0], place[1]};
    grid->yaw = place[2];
    return grid->cell * (double)(grid->columns + grid->rows) < MD_MOST_COORDINATE / 2 ||
           field_fail(cell, MD_IMPOSSIBLE, "makes the map more than %g m across",
                      MD_MOST_COORDINATE / 2);
}

static bool read_ros(const struct field *map, struct md_grid *grid)
{
    struct field yaml = member(map, "yaml"), image = member(map, "image"), settings;
    const char *text, *base64;
    if (!read_object(map, WORDS("yaml", "image")) || !require(yaml) || !require(image) ||
        !read_text(yaml, 1 << 16, &text) || !read_text(image, SIZE_MAX, &base64))
        return false;
    size_t length = strlen(base64), size;
    unsigned char *bytes = MD_NEW(map->arena, unsigned char, length + 1);
    if (!bytes)
        return md_fail_memory(map->error);
    if (sodium_base642bin(bytes, length, base64, length, " \r\n", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) != 0)
        return field_fail(image, MD_MALFORMED, "must be the PGM file in base64");
    return (json_or_yaml_parse(text, map->arena, map->error, &settings) &&
            ros_map_read(&settings, (const char *)bytes, size, grid)) ||
           md_fail_in(map->error, "map");
}

static bool read_moving_ai(const struct field *map, struct md_grid *grid)
{
    const char *text;
    return read_object(map, WORDS("moving_ai", "cell", "origin")) &&
           read_text(member(map, "moving_ai"), SIZE_MAX, &text) &&
           (moving_ai_read(text, map->arena, grid, map->error) || md_fail_in(map->error, "map")) &&
           grid_place(member(map, "cell"), member(map, "origin"), grid);
}

bool map_read(const struct field *map, size_t most_walls, struct md_objects *walls)
{
    struct md_grid grid;
    return read_object(map, WORDS("yaml", "image", "moving_ai", "cell", "origin")) &&
           (member(map, "moving_ai").value ? read_moving_ai : read_ros)(map, &grid) &&
           md_grid_walls(&grid, most_walls, map->arena, walls, map->error);
}
