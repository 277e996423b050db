#include "train/draft.h"

#include "base/random.h"

double md_draw(struct md_draft *draft, double low, double high)
{
    return md_random_between(&draft->random, low, high);
}

int md_draw_whole(struct md_draft *draft, int least, int most)
{
    return least + (int)md_random_below(&draft->random, (size_t)most - (size_t)least + 1);
}

struct md_vec2 md_draw_point(struct md_draft *draft, struct md_vec2 centre, double width,
                             double height)
{
    centre.x += md_draw(draft, -width / 2, width / 2);
    centre.y += md_draw(draft, -height / 2, height / 2);
    return centre;
}

static struct md_rules draw_rules(struct md_draft *draft)
{
    struct md_rules rules = md_default_rules;
    rules.radius = md_draw(draft, 0.2, 0.4);
    rules.max_speed = md_draw(draft, 1.3, 2.1);
    rules.max_accel = md_draw(draft, 0.9, 2.1);
    rules.safe_distance = md_draw(draft, 0.1, 0.28);
    rules.drive = md_draw(draft, 0, 1) < 0.25 ? MD_DIFFERENTIAL : MD_HOLONOMIC;
    if (md_draw(draft, 0, 1) < 0.2) {
        rules.latency = rules.period * md_draw_whole(draft, 1, 3);
        rules.position_noise = md_draw(draft, 0, 0.025);
    }
    return rules;
}

struct md_draft *md_draft_begin(const struct md_rules *rules, uint64_t seed, struct md_arena *arena,
                                struct md_error *error)
{
    struct md_draft *draft = MD_NEW(arena, struct md_draft, 1);
    if (!draft) {
        md_error_set(error, MD_NO_MEMORY, "out of memory");
        return NULL;
    }
    struct md_scenario *scenario = &draft->scenario;
    draft->random = seed;
    *scenario = (struct md_scenario){.rules = rules ? *rules : draw_rules(draft),
                                     .walls.items = draft->walls,
                                     .obstacles.items = draft->obstacles,
                                     .movers.items = draft->movers,
                                     .errands = draft->errands};
    draft->speed = scenario->rules.max_speed * md_draw(draft, 0.5, 0.82);
    draft->lane = 2 * scenario->rules.radius + md_kept_distance(&scenario->rules);
    return draft;
}

double md_draft_width(const struct md_draft *draft, double robots)
{
    return robots * draft->lane + md_kept_distance(&draft->scenario.rules);
}

static void add_object(struct md_objects *list, struct md_object *items, struct md_object object)
{
    if (list->count < MD_DRAFT_OBJECTS)
        items[list->count++] = object;
}

void md_draft_walls(struct md_draft *draft, const struct md_vec2 *corners, size_t count)
{
    for (size_t i = 1; i < count; i++)
        add_object(&draft->scenario.walls, draft->walls,
                   (struct md_object){.from = corners[i - 1], .to = corners[i]});
}

void md_draft_box(struct md_draft *draft, struct md_vec2 low, struct md_vec2 high)
{
    md_draft_walls(draft, (struct md_vec2[]){low, {high.x, low.y}, high, {low.x, high.y}, low}, 5);
}

static bool crowds(const struct md_draft *draft, const struct md_object *starts,
                   const struct md_object *goals)
{
    for (size_t i = 0; i < draft->scenario.robot_count; i++) {
        const struct md_errand *errand = &draft->errands[i];
        if (md_distance_to(starts, errand->points[0]) < draft->lane ||
            md_distance_to(goals, errand->points[errand->count - 1]) < draft->lane)
            return true;
    }
    return false;
}

void md_draft_robot(struct md_draft *draft, const struct md_vec2 *points, size_t count)
{
    struct md_scenario *scenario = &draft->scenario;
    struct md_object start = md_disc(points[0], scenario->rules.radius);
    struct md_object goal = md_disc(points[count - 1], scenario->rules.radius);
    if (scenario->robot_count == MD_DRAFT_ROBOTS || count < 2 || count > MD_DRAFT_POINTS)
        return;
    if (crowds(draft, &start, &goal))
        return;
    double length = 0;
    struct md_vec2 *own = draft->points[scenario->robot_count];
    for (size_t i = 0; i < count; i++) {
        own[i] = points[i];
        length += i ? md_distance2(points[i], points[i - 1]) : 0;
    }
    draft->errands[scenario->robot_count++] =
        (struct md_errand){.count = count, .points = own, .speed = draft->speed};
    scenario->horizon = md_max(scenario->horizon, md_min(1.5 * length / draft->speed + 25, 300));
}

void md_draft_disc(struct md_draft *draft, struct md_vec2 centre, double radius)
{
    struct md_object disc = md_disc(centre, radius);
    if (!crowds(draft, &disc, &disc))
        add_object(&draft->scenario.obstacles, draft->obstacles, disc);
}

void md_draft_walker(struct md_draft *draft)
{
    const double head_start = 2.5; /* s in which no one walks into a robot that is still at rest */
    const struct md_errand *errand =
        &draft->errands[md_random_below(&draft->random, draft->scenario.robot_count)];
    struct md_vec2 leg = md_sub2(errand->points[1], errand->points[0]);
    double share = md_draw(draft, 0.15, 0.95), angle = md_draw(draft, -M_PI, M_PI);
    struct md_vec2 velocity =
        md_scale2(md_draw(draft, 0, 1) < 0.25 ? md_scale2(md_unit2(leg), -1) : md_direction2(angle),
                  md_draw(draft, 0.4, 1.5));
    struct md_vec2 meeting = md_draw_point(draft, md_step2(errand->points[0], leg, share), 1, 1);
    struct md_vec2 start = md_step2(meeting, velocity, -share * md_norm2(leg) / errand->speed);
    struct md_object walk = {start, md_step2(start, velocity, head_start), 0.25, velocity};
    if (crowds(draft, &walk, &(struct md_object){.radius = -INFINITY}))
        return;
    walk.to = walk.from;
    add_object(&draft->scenario.movers, draft->movers, walk);
}
