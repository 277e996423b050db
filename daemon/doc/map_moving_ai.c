/* The grids of the Moving AI benchmarks: a header of words, and then a line for each row. */
#include "doc/map.h"
#include "json/yaml.h"

#include <stdlib.h>
#include <strings.h>

static const char spaces[] = " \t\r\n";

static bool starts_with(const char *line, const char *word)
{
    return strncasecmp(line, word, strlen(word)) == 0 && strchr(spaces, line[strlen(word)]);
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, spaces);
}

bool moving_ai_read(const char *text, struct md_arena *arena, struct md_grid *grid,
                    struct md_error *error)
{
    size_t height = 0, width = 0;
    const char *line = skip_preamble(text);
    for (; *line && !(height && width && starts_with(line, "map")); line = next_line(line)) {
        if (starts_with(line, "height"))
            height = strtoul(line + strlen("height"), NULL, 10);
        if (starts_with(line, "width"))
            width = strtoul(line + strlen("width"), NULL, 10);
    }
    if (!*line)
        return md_fail(
            error, MD_MALFORMED,
            "a Moving AI map starts with the lines \"height H\", \"width W\" and \"map\"");
    if (width > strlen(line) / height)
        return md_fail(error, MD_MALFORMED, "the text is too short for %zu rows of %zu cells",
                       height, width);
    bool *cells = grid_create(width, height, arena, grid, error);
    for (size_t row = 0; cells && row < height; row++) {
        line = next_line(line);
        size_t known = strspn(line, ".GS@OTWgsotw");
        if (!strchr(spaces, line[known]))
            return md_fail(error, MD_MALFORMED, "cell %zu of row %zu is none of . G S @ O T W",
                           known + 1, row + 1);
        if (known != width || !strchr("\r\n", line[known + strspn(line + known, " \t")]))
            return md_fail(error, MD_MALFORMED, "row %zu has %zu cells, and the width is %zu",
                           row + 1, known, width);
        for (size_t column = 0; column < width; column++)
            cells[row * width + column] = strchr(".GSgs", line[column]);
    }
    return cells &&
           (!*next_line(line) ||
            md_fail(error, MD_MALFORMED, "the map has more rows than its height, %zu", height));
}
