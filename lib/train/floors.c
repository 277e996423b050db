#include "train/floors.h"

#include "train/grid_maps.h"

static void add_straight_robot(struct md_draft *draft, struct md_vec2 from, struct md_vec2 to)
{
    md_draft_robot(draft, (struct md_vec2[]){from, to}, 2);
}

static void add_walkers(struct md_draft *draft, int count)
{
    for (int i = 0; i < count; i++)
        md_draft_walker(draft);
}

static void make_clutter(struct md_draft *draft)
{
    double length = md_draw(draft, 14, 28);
    for (int lane = 0; lane < 3; lane++)
        add_straight_robot(draft, (struct md_vec2){lane == 1 ? length : 0, 7.0 * lane},
                           (struct md_vec2){lane == 1 ? 0 : length, 7.0 * lane});
    for (int i = md_draw_whole(draft, 12, 40); i > 0; i--) {
        struct md_vec2 middle = {length / 2, 7.0 * (i % 3)};
        struct md_vec2 at = md_draw_point(draft, middle, length - 8, i % 2 ? 1.5 : 7);
        if (i % 11 == 0)
            md_draft_walls(draft, (struct md_vec2[]){at, md_draw_point(draft, at, 2, 5)}, 2);
        else
            md_draft_disc(draft, at, md_draw(draft, 0.2, 0.9));
    }
}

/* A cup of walls, perhaps with lips, or an arc of discs. It opens toward -x. */
static void add_pocket(struct md_draft *draft, struct md_vec2 mouth)
{
    double depth = md_draw(draft, 1, 6), half = md_draw(draft, 1, 2.7), form = md_draw(draft, 0, 1);
    double lip = form < 0.3 ? 0.35 * half : 0;
    struct md_vec2 tilt = md_direction2(md_draw(draft, -0.2, 0.2));
    struct md_vec2 corners[] = {{0, half - lip}, {0, half},  {depth, half},
                                {depth, -half},  {0, -half}, {0, lip - half}};
    for (size_t i = 0; i < MD_COUNT(corners); i++)
        corners[i] = md_add2(mouth, md_turn2(corners[i], tilt));
    if (form < 0.7)
        md_draft_walls(draft, corners + (lip == 0), lip == 0 ? 4 : 6);
    for (int i = 0; form >= 0.7 && i <= 12; i++)
        md_draft_disc(draft, md_step2(mouth, md_direction2(M_PI * (i - 6) / 12), half), 0.4);
}

static void make_pockets(struct md_draft *draft)
{
    for (int lane = 0; lane < 3; lane++) {
        struct md_vec2 start = {0, 20.0 * lane};
        add_straight_robot(draft, start, (struct md_vec2){md_draw(draft, 17, 26), start.y});
        add_pocket(draft, md_draw_point(draft, (struct md_vec2){6, start.y}, 4, 2));
    }
}

static void make_people(struct md_draft *draft)
{
    double length = md_draw(draft, 14, 26), apart = md_draw(draft, 2.5, 7);
    for (int lane = 0; lane < 3; lane++)
        add_straight_robot(draft, (struct md_vec2){0, apart * lane},
                           (struct md_vec2){length, apart * lane});
    add_walkers(draft, md_draw_whole(draft, 8, 28));
    draft->scenario.turn_rate = md_draw(draft, 0, 1) < 0.3 ? 0.15 : 0;
}

/* It stands against one side of an aisle along x, and leaves a way past. */
static void add_pallet(struct md_draft *draft, struct md_vec2 middle, double width)
{
    double room = width - md_draft_width(draft, 1) - 0.15, side = md_draw_whole(draft, 0, 1) - 0.5;
    double radius = md_min(md_draw(draft, 0.3, 0.65), room / 2);
    double inset = md_draw(draft, radius, room - radius);
    if (radius > 0.1)
        md_draft_disc(draft, (struct md_vec2){middle.x, middle.y + side * (width - 2 * inset)},
                      radius);
}

static void make_pallets(struct md_draft *draft)
{
    for (int floor = 0; floor < 3; floor++) {
        double width = md_draft_width(draft, 1) + md_draw(draft, 1.2, 2.4), y = 30.0 * floor;
        double length = md_draw(draft, 10, 18), back = y + width + md_draw(draft, 0.6, 2);
        double turn = length + width / 2;
        md_draft_box(draft, (struct md_vec2){-width, y - width / 2},
                     (struct md_vec2){length + width, back + width / 2});
        md_draft_box(draft, (struct md_vec2){-width, y + width / 2},
                     (struct md_vec2){length, back - width / 2});
        md_draft_robot(draft, (struct md_vec2[]){{0, y}, {turn, y}, {turn, back}, {0, back}}, 4);
        for (int i = 0; i < 4; i++)
            add_pallet(draft,
                       md_draw_point(
                           draft, (struct md_vec2){length * (i % 2 ? 0.3 : 0.75), i < 2 ? y : back},
                           0.15 * length, 0),
                       width);
    }
}

/* Queues from both ends meet within `half` of the origin, and fan out beyond it. */
static void add_queues(struct md_draft *draft, double half, int most)
{
    double spacing = draft->lane + md_draw(draft, 0.8, 1.8);
    for (int side = -1; side <= 1; side += 2)
        for (int i = 0, count = md_draw_whole(draft, most / 2, most); i < count; i++) {
            struct md_vec2 start = {side * (half + 2 + spacing * i), 0};
            struct md_vec2 goal = {-side * (half + 9 - spacing * (i >> 1)),
                                   (i % 2 - 0.5) * 3 * spacing};
            md_draft_robot(draft,
                           (struct md_vec2[]){md_draw_point(draft, start, 0.4, 0),
                                              {-side * (half + 1.5), 0},
                                              goal},
                           3);
        }
}

static void make_head_on(struct md_draft *draft)
{
    double half = md_draw(draft, 3, 8),
           edge = (md_draft_width(draft, 2) + md_draw(draft, 0.3, 1.3)) / 2;
    double thickness = md_draw(draft, 1, 4);
    md_draft_box(draft, (struct md_vec2){-half, edge}, (struct md_vec2){half, edge + thickness});
    md_draft_box(draft, (struct md_vec2){-half, -edge - thickness}, (struct md_vec2){half, -edge});
    add_queues(draft, half, 7);
}

static void make_doors(struct md_draft *draft)
{
    double edge = (md_draft_width(draft, 1) + md_draw(draft, 0.3, 1.8)) / 2;
    double half = md_draw(draft, 0.05, 0.6);
    md_draft_box(draft, (struct md_vec2){-half, edge}, (struct md_vec2){half, 30});
    md_draft_box(draft, (struct md_vec2){-half, -30}, (struct md_vec2){half, -edge});
    add_queues(draft, half + 2, 2);
}

static void make_crossing(struct md_draft *draft)
{
    int lanes = md_draw_whole(draft, 1, 4), depth = md_draw_whole(draft, 1, 4);
    double spacing = draft->lane + md_draw(draft, 0.7, 1.6), reach = md_draw(draft, 7, 11);
    struct md_vec2 turn = md_direction2(md_draw_whole(draft, -1, 1) * md_draw(draft, 1, 2) + 0.0);
    turn = turn.y == 0 ? (struct md_vec2){0, 1} : turn;
    for (int lane = 0; lane < lanes; lane++)
        for (int i = 0; i < 2 * depth; i++) {
            struct md_vec2 frame = i % 2 ? turn : (struct md_vec2){1, 0};
            struct md_vec2 start = {-reach - spacing * (i >> 1),
                                    spacing * (lane - (lanes - 1) / 2.0)};
            start = md_draw_point(draft, start, 0.3, 0);
            add_straight_robot(
                draft, md_turn2(start, frame),
                md_turn2((struct md_vec2){start.x + 2 * reach + spacing * depth, start.y}, frame));
        }
}

/* Across a circle, exactly or roughly; or between random places. */
static void make_swap(struct md_draft *draft)
{
    int count = md_draw_whole(draft, 2, 34);
    double radius =
        md_max(md_draw(draft, 5, 9), count * (draft->lane + md_draw(draft, 0.7, 1.4)) / (2 * M_PI));
    double form = md_draw(draft, 0, 1), scatter = form < 0.45 ? 0 : form < 0.8 ? 0.5 : radius;
    for (int i = 0; i < count; i++) {
        struct md_vec2 place = md_scale2(md_direction2(2 * M_PI * i / count), radius);
        struct md_vec2 start = md_draw_point(draft, place, scatter, scatter);
        add_straight_robot(draft, start,
                           md_draw_point(draft, md_scale2(place, -1), scatter, scatter));
    }
}

/* Routes run along the middle of the aisles, and end there, so robots park in the way of others. */
static void make_racks(struct md_draft *draft)
{
    enum { COLUMNS = 2, ROWS = 3 };
    double aisle = md_draft_width(draft, 3) + md_draw(draft, 0.1, 1);
    struct md_vec2 pitch = {aisle + md_draw(draft, 6, 16), aisle};
    pitch.y += md_draw(draft, 1, 5);
    md_draft_box(draft, (struct md_vec2){-aisle / 2, -aisle / 2},
                 (struct md_vec2){COLUMNS * pitch.x + aisle / 2, ROWS * pitch.y + aisle / 2});
    for (int x = 0; x < COLUMNS; x++)
        for (int y = 0; y < ROWS; y++)
            md_draft_box(
                draft, (struct md_vec2){x * pitch.x + aisle / 2, y * pitch.y + aisle / 2},
                (struct md_vec2){(x + 1) * pitch.x - aisle / 2, (y + 1) * pitch.y - aisle / 2});
    for (int i = md_draw_whole(draft, 4, 14); i > 0; i--) {
        struct md_vec2 ends[2];
        for (int end = 0; end < 2; end++) {
            ends[end].x = (md_draw_whole(draft, 0, COLUMNS - 1) + 0.25) * pitch.x;
            ends[end].x += 0.25 * md_draw_whole(draft, 0, 2) * pitch.x;
            ends[end].y = md_draw_whole(draft, 0, ROWS) * pitch.y;
        }
        double cross = round((ends[0].x + ends[1].x) / 2 / pitch.x) * pitch.x;
        if (ends[0].y != ends[1].y)
            md_draft_robot(
                draft, (struct md_vec2[]){ends[0], {cross, ends[0].y}, {cross, ends[1].y}, ends[1]},
                4);
        else if (ends[0].x != ends[1].x)
            md_draft_robot(draft, ends, 2);
    }
}

const struct md_scenario *md_generate(enum md_floor_kind kind, const struct md_rules *rules,
                                      uint64_t seed, struct md_arena *arena, struct md_error *error)
{
    static void (*const makers[MD_TRAINING_KINDS])(struct md_draft *) = {
        [MD_CLUTTER] = make_clutter, [MD_POCKETS] = make_pockets, [MD_PEOPLE] = make_people,
        [MD_PALLETS] = make_pallets, [MD_HEAD_ON] = make_head_on, [MD_CROSSING] = make_crossing,
        [MD_SWAP] = make_swap,       [MD_DOORS] = make_doors,     [MD_RACKS] = make_racks};
    struct md_draft *draft = md_draft_begin(rules, seed, arena, error);
    if (!draft)
        return NULL;
    while (!draft->scenario.robot_count) {
        draft->scenario.walls.count = 0;
        if (kind != MD_GRID_MAP)
            makers[kind](draft);
        else if (!md_make_grid_map(draft, arena, error))
            return NULL;
    }
    return &draft->scenario;
}
