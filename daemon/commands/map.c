#include "commands/map.h"

#include "commands/documents.h"
#include "doc/fleet.h"
#include "doc/map.h"
#include "json/yaml.h"

const char map_usage[] =
    "usage: motiond map MAP [OPTION]...\n"
    "\n"
    "Prints the walls of a ROS map's YAML file, or of a Moving AI map. A cell is free only if the\n"
    "map says so.\n"
    "\n"
    "  --cell METRES  the size of a Moving AI map's cells, which such a map needs\n"
    "  --origin X,Y   its bottom left corner (default 0,0)\n"
    "  --fleet FILE   print this fleet's document with the walls added, ready to PUT\n"
    "  --output FILE  where to write (default: standard output)\n";

enum { CELL, ORIGIN, FLEET, OUTPUT };

static bool load_moving_ai(struct invocation *call, const char *text, struct md_grid *grid)
{
    struct field place = json_empty_root(&call->arena, &call->error);
    return moving_ai_read(text, &call->arena, grid, &call->error) &&
           (call->options[CELL] || md_fail(&call->error, MD_MALFORMED,
                                           "a Moving AI map has no scale; give --cell METRES")) &&
           document_set(&place, "cell", call->options[CELL]) &&
           document_set(&place, "origin", call->options[ORIGIN]) &&
           grid_place(member(&place, "cell"), member(&place, "origin"), grid);
}

/* The image's path is from the YAML file's folder, unless it is absolute. */
static bool load_ros(struct invocation *call, const char *text, struct md_grid *grid)
{
    const char *path = call->files[0], *slash = strrchr(path, '/'), *name, *image;
    struct field yaml;
    size_t size;
    if (call->options[CELL] || call->options[ORIGIN])
        return md_fail(&call->error, MD_MALFORMED, "a ROS map has its own scale and origin");
    if (!json_or_yaml_parse(text, &call->arena, &call->error, &yaml) ||
        !require(member(&yaml, "image")) || !read_text(member(&yaml, "image"), 4096, &name))
        return false;
    struct buffer joined = {0};
    buffer_printf(&joined, "%.*s%s", slash && *name != '/' ? (int)(slash + 1 - path) : 0, path,
                  name);
    name = buffer_keep(&joined, &call->arena);
    return (name || md_fail_memory(&call->error)) &&
           file_read_bytes(name, &call->arena, &image, &size, &call->error) &&
           ros_map_read(&yaml, image, size, grid);
}

static bool convert(struct invocation *call)
{
    struct md_error *error = &call->error;
    const char *path = call->files[0], *text, *fleet_path = call->options[FLEET];
    struct fleet_doc fleet = {0};
    struct field root;
    struct md_grid grid;
    struct md_objects walls;
    if (fleet_path && !(document_read(fleet_path, &call->arena, error, &root) &&
                        (fleet_read(&root, NULL, &fleet) || md_fail_in(error, "%s", fleet_path))))
        return false;
    if (!file_read(path, &call->arena, &text, error))
        return false;
    bool is_ros = strcasestr(text, "resolution") || strcasestr(text, "image");
    if (!(is_ros ? load_ros : load_moving_ai)(call, text, &grid) ||
        !md_grid_walls(&grid, MD_MOST_WALLS - fleet.walls.count, &call->arena, &walls, error))
        return md_fail_in(error, "%s", path);
    if (!objects_append(&fleet.walls, walls, &call->arena, error))
        return false;
    struct buffer out = {0};
    if (fleet_path) {
        fleet_write(&out, NULL, &fleet);
    } else {
        put_open(&out, NULL, '{');
        walls_write(&out, walls);
        put_close(&out, '}');
    }
    buffer_append(&out, "\n", 1);
    return document_write(call->options[OUTPUT], &out, error);
}

int command_map(int count, char **arguments)
{
    return invoke(count, arguments, WORDS("cell=", "origin=", "fleet=", "output="), 1, 1, convert);
}
