#include "doc/map.h"
#include "support/fleets.h"
#include "json/yaml.h"

#define YAML                                                                                       \
    "image: m.pgm\nresolution: 0.5\norigin: [1, 2, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.25\n"

static const char *cells_of(const struct md_grid *grid)
{
    char *text = allocate(grid->rows * grid->columns + 1, 1);
    for (size_t i = 0; i < grid->rows * grid->columns; i++)
        text[i] = grid->free[i] ? '.' : '#';
    return text;
}

static bool read_ros(const char *yaml, const char *image, size_t size, struct md_grid *grid)
{
    struct field root;
    json_setup();
    bool read =
        json_or_yaml_parse(yaml, &arena, &error, &root) && ros_map_read(&root, image, size, grid);
    json_set_alloc_funcs(malloc, free);
    return read;
}
#define READ_ROS(yaml, image) read_ros(yaml, image, sizeof(image) - 1, &grid)

SCENARIO(only_the_cells_that_a_ros_map_knows_to_be_free_are_free)
{
    struct md_grid grid;
#define EXPECT(cells, yaml, image)                                                                 \
    (assert_ok(READ_ROS(yaml, image)), assert_string_equal(cells_of(&grid), cells))
    EXPECT(".##.", YAML "negate: 0", "P5\n# CREATOR: map_saver\n2 2\n255\n\xFE\xCD\x00\xFF");
    assert_vec2(md_grid_point(&grid, 0, 0), 1, 3);
    EXPECT(".##.", YAML "negate: false", "P5\r\n2 2\r\n255\r\n\xFE\xCD\x00\xFF");
    EXPECT("##.#", YAML "negate: 1", "P2 2 2 255\r\n254 205\r\n0 255");
    EXPECT(".#", YAML "negate: 0", "P5 2 1 65535\n\xFF\x00\x00\xFF");
    EXPECT(".##", YAML "negate: 0\nmode: raw", "P2 3 1 255 0 100 255");
    assert_fails(READ_ROS(YAML "negate: 0", "P5 2 2 255\n\xFE\xFE\xFE"), MD_MALFORMED, "cut short");
    assert_fails(READ_ROS(YAML "negate: 0", "P2 2 1 9 1 10"), MD_MALFORMED, "pixel 2 of");
    assert_fails(READ_ROS(YAML "negate: 0", "\x89PNG"), MD_MALFORMED, "not a grey PGM");
    assert_fails(READ_ROS(YAML, "P2 1 1 9 9"), MD_MALFORMED, "negate is required");
}

SCENARIO(a_moving_ai_map_is_read_however_it_was_saved)
{
    static const char *const texts[] = {
        "type octile\nheight 2\nwidth 3\nmap\n.T@\nGW.\n",
        "\xEF\xBB\xBFMy map\r\nTYPE octile\r\nWidth 3\r\nHeight\t2\r\nMAP\r\n\r\n.t@ \r\nGW."};
    struct md_grid grid;
    for (size_t i = 0; i < MD_COUNT(texts); i++) {
        assert_ok(moving_ai_read(texts[i], &arena, &grid, &error));
        assert_string_equal(cells_of(&grid), ".##.#.");
    }
    static const char *const faults[][2] = {
        {"height 2\nwidth 2\nmap\n..\n.\n", "row 2 has 1 cells"},
        {"height 1\nwidth 2\nmap\n.?\n", "cell 2 of row 1"},
        {"height 1\nwidth 1\nmap\n.\n.\n", "more rows"},
        {"height 9999\nwidth 9999\nmap\n.", "too short"},
        {"..\n..\n", "starts with"}};
    for (size_t i = 0; i < MD_COUNT(faults); i++)
        assert_fails(moving_ai_read(faults[i][0], &arena, &grid, &error), MD_MALFORMED,
                     faults[i][1]);
}

static double distance_to_walls(struct md_objects walls, struct md_object object)
{
    double least = INFINITY;
    for (size_t i = 0; i < walls.count; i++)
        least = md_min(least, md_gap_between(&walls.items[i], &object));
    return least;
}

/* Smoothing may take 8 cm of free space, and never gives any. */
SCENARIO(traced_walls_are_never_farther_than_the_cells_that_they_stand_for)
{
    enum { SIDE = 14, CELLS = SIDE * SIDE };
    for (seed_under_test = 1; seed_under_test <= 30; seed_under_test++) {
        bool free[CELLS];
        struct md_objects walls, exact;
        seed_random(seed_under_test);
        double share = 0.01 * (double)seed_under_test;
        for (size_t i = 0; i < CELLS; i++)
            free[i] = uniform(0, 1) > share;
        struct md_grid coarse = {SIDE, SIDE, free, 1, {0, 0}, 0}, fine = coarse;
        fine.cell = 0.05;
        assert_ok(md_grid_walls(&coarse, 999, &arena, &exact, &error) &&
                  md_grid_walls(&fine, 999, &arena, &walls, &error));
        check(walls.count < exact.count || exact.count == 4);
        for (size_t i = 0; i < CELLS; i++) {
            size_t row = i / SIDE;
            struct md_vec2 centre =
                md_grid_point(&coarse, (double)(i % SIDE) + 0.5, (double)row + 0.5);
            bool borders = free[i] != ((i + 1) % SIDE && free[i + 1]);
            struct md_object across = {.from = centre, .to = {centre.x + 1, centre.y}};
            check((distance_to_walls(exact, across) == 0) == borders);
            double wanted = 0.05 * distance_to_walls(exact, md_disc(centre, 0));
            if (free[i] && wanted > 0.08)
                assert_between(distance_to_walls(walls, md_disc(md_scale2(centre, 0.05), 0)),
                               wanted - 0.081, wanted + 1e-6);
        }
    }
    seed_under_test = 0;
}
