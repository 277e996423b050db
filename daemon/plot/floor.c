#include "plot/floor.h"

#include "plot/pen.h"

enum { MOST_LABELS = 48, MOST_DRAWN_SINGLY = 1000 /* robots in view */ };

static const double least_robot = 3.5; /* px of radius */
static const struct stroke route_stroke = {GREY, 1, .dashed = true},
                           blocked_ring = {RED, .width = 2.5}, shield_ring = {INK, .width = 1.2},
                           silent_ring = {GREY, 1.5, .dashed = true};

static void include(struct view *view, struct md_vec2 point, double radius)
{
    view->x = range_with(range_with(view->x, point.x - radius), point.x + radius);
    view->y = range_with(range_with(view->y, point.y - radius), point.y + radius);
}

static void include_objects(struct view *view, struct md_objects objects)
{
    for (size_t i = 0; i < objects.count; i++) {
        include(view, objects.items[i].from, objects.items[i].radius + 0.5);
        include(view, objects.items[i].to, objects.items[i].radius + 0.5);
    }
}

static void include_line(struct view *view, struct polyline line, double radius)
{
    for (size_t i = 0; i < line.count; i++)
        include(view, line.points[i], radius);
}

static void fit(struct view *view, const struct scene *scene)
{
    double room = scene->radius + 1.5;
    for (size_t i = 0; i < scene->route_count; i++)
        include_line(view, scene->routes[i], room);
    for (size_t i = 0; i < scene->trail_count; i++)
        for (size_t k = 0; k < scene->trails[i].count; k++)
            include(view, scene->trails[i].moments[k].position, room);
    if (scene->trail_count)
        return;
    include_objects(view, scene->walls);
    include_objects(view, scene->obstacles);
    for (size_t i = 0; i < scene->robot_count; i++) {
        include(view, scene->robots[i].position, room);
        if (scene->routes_ahead)
            include_line(view, scene->routes_ahead[i], room);
    }
    if (view->x.low > view->x.high)
        include(view, (struct md_vec2){0}, 5);
}

static struct range about(struct range range, double span)
{
    double middle = (range.low + range.high) / 2;
    return (struct range){middle - span / 2, middle + span / 2};
}

/* A metre is as long up as across. */
static struct chart frame(struct figure *figure, struct view view)
{
    double width = chart_width(figure, 1), across = view.x.high - view.x.low,
           up = view.y.high - view.y.low;
    double height = round(md_min(width * md_max(up / across, 0.6), view.most_height));
    double scale = md_min(width / across, height / up);
    return (struct chart){figure, "floor", .x = about(view.x, width / scale),
                          .y = about(view.y, height / scale), .height = height};
}

static double px_of(const struct chart *chart, double metres)
{
    return metres * chart->width / (chart->x.high - chart->x.low);
}

static bool is_in_view(const struct chart *chart, struct md_vec2 point, double radius)
{
    return point.x + radius >= chart->x.low && point.x - radius <= chart->x.high &&
           point.y + radius >= chart->y.low && point.y - radius <= chart->y.high;
}

static void draw_discs(const struct chart *chart, struct md_objects discs, const char *color)
{
    buffer_printf(&chart->figure->body, "<g opacity=\".55\">");
    for (size_t i = 0; i < discs.count; i++)
        if (is_in_view(chart, discs.items[i].to, discs.items[i].radius))
            chart_dot(chart, discs.items[i].to, md_max(px_of(chart, discs.items[i].radius), 2),
                      color);
    buffer_printf(&chart->figure->body, "</g>\n");
}

static void draw_segments(const struct chart *chart, struct md_objects objects,
                          struct stroke stroke)
{
    struct pen pen = pen_begin(chart, stroke);
    for (size_t i = 0; i < objects.count; i++) {
        pen_move(&pen, objects.items[i].from);
        pen_line(&pen, objects.items[i].to);
    }
    pen_end(&pen);
}

/* With a round pen, a line of no length is a dot. */
static void put_dot(struct pen *pen, struct md_vec2 point)
{
    pen_move(pen, point);
    pen_line(pen, point);
}

/* Each ends in a dot. */
static void draw_routes(const struct chart *chart, const struct polyline *routes, size_t count,
                        struct stroke stroke)
{
    struct pen pen = pen_begin(chart, stroke);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < routes[i].count; k++)
            (k ? pen_line : pen_move)(&pen, routes[i].points[k]);
    pen_end(&pen);
    pen = pen_begin(chart, (struct stroke){stroke.color, .width = 5});
    for (size_t i = 0; i < count; i++)
        if (routes[i].count)
            put_dot(&pen, routes[i].points[routes[i].count - 1]);
    pen_end(&pen);
}

static void draw_trails(const struct chart *chart, const struct scene *scene,
                        struct behavior_set *used)
{
    for (size_t i = 0; i < scene->trail_count; i++)
        for (size_t k = 0; k < scene->trails[i].count; k++)
            behavior_set_add(used, scene->trails[i].moments[k].behavior);
    for (size_t b = 0; b < used->count; b++) {
        struct pen pen =
            pen_begin(chart, (struct stroke){behavior_color(used->members[b]),
                                             .width = scene->trail_count > 8 ? 1.5 : 3});
        for (size_t i = 0; i < scene->trail_count; i++) {
            const struct moment *moments = scene->trails[i].moments;
            for (size_t k = 1; k < scene->trails[i].count; k++) {
                if (moments[k - 1].behavior != used->members[b])
                    continue;
                pen_move(&pen, moments[k - 1].position);
                pen_line(&pen, moments[k].position);
            }
        }
        pen_end(&pen);
    }
}

static void draw_ring(struct figure *figure, double radius, struct stroke stroke)
{
    buffer_printf(&figure->body, "<circle r=\"%.1f\"", radius);
    figure_stroke(figure, stroke);
    buffer_printf(&figure->body, "/>");
}

static void draw_sighting(const struct chart *chart, const struct floor_robot *robot)
{
    const char *color = robot->blocked ? RED : GREY;
    struct pen pen = pen_begin(chart, (struct stroke){color, .width = 1.5});
    pen_move(&pen, robot->position);
    pen_line(&pen, robot->sighting);
    pen_end(&pen);
    if (is_in_view(chart, robot->sighting, 0))
        chart_dot(chart, robot->sighting, 3, color);
}

static void draw_robot(const struct chart *chart, const struct floor_robot *robot, double radius)
{
    struct figure *figure = chart->figure;
    struct md_vec2 place = chart_place(chart, robot->position);
    struct md_vec2 nose = md_scale2(md_unit2(robot->facing), 0.8 * radius);
    buffer_printf(&figure->body, "<g transform=\"translate(%.1f %.1f)\" data-robot=\"", place.x,
                  place.y);
    figure_escape(figure, robot->name);
    buffer_printf(&figure->body, "\">");
    if (robot->chosen)
        buffer_printf(&figure->body, "<circle r=\"%.1f\" opacity=\".12\"/>", radius + 10);
    buffer_printf(&figure->body, "<circle r=\"%.1f\" fill=\"%s\"%s/>", radius,
                  robot->silent ? GREY : behavior_color(robot->behavior),
                  robot->silent ? " fill-opacity=\".2\"" : "");
    if (robot->silent)
        draw_ring(figure, radius, silent_ring);
    else if (robot->blocked || robot->shielded)
        draw_ring(figure, radius + 2.5, robot->blocked ? blocked_ring : shield_ring);
    if (!robot->silent && radius > 5 && md_norm2(nose) > 0)
        buffer_printf(&figure->body,
                      "<path stroke=\"#fff\" stroke-width=\"2\" stroke-linecap=\"round\" "
                      "d=\"M0 0L%.1f %.1f\"/>",
                      nose.x, -nose.y);
    buffer_printf(&figure->body, "</g>\n");
}

/* A browser is slow with many elements, so the robots of each colour are one path of dots. */
static void draw_crowd(const struct chart *chart, const struct scene *scene,
                       struct behavior_set used)
{
    for (size_t b = 0; b <= used.count; b++) {
        bool blocked = b == used.count;
        struct pen pen =
            pen_begin(chart, (struct stroke){blocked ? RED : behavior_color(used.members[b]),
                                             .width = least_robot});
        for (size_t i = 0; i < scene->robot_count; i++) {
            const struct floor_robot *robot = &scene->robots[i];
            md_behavior behavior = robot->silent ? MD_STOP : robot->behavior;
            if (blocked ? robot->blocked && !robot->silent : behavior == used.members[b])
                put_dot(&pen, robot->position);
        }
        pen_end(&pen);
    }
}

/* Above a robot, unless another or the chart's edge is there. */
static void draw_name(const struct chart *chart, const struct scene *scene, size_t index,
                      double radius)
{
    const struct floor_robot *robot = &scene->robots[index];
    struct md_vec2 place = chart_place(chart, robot->position);
    bool below = place.y < radius + 20;
    for (size_t i = 0; i < scene->robot_count; i++) {
        struct md_vec2 apart = md_sub2(place, chart_place(chart, scene->robots[i].position));
        below = below || (fabs(apart.x) < 50 && apart.y < radius + 24 &&
                          (apart.y > 0 || (apart.y == 0 && i < index)));
    }
    figure_text(chart->figure, place.x, below ? place.y + radius + 16 : place.y - radius - 7,
                CENTRED | HALOED | (robot->chosen ? BOLD : PLAIN), "%s", robot->name);
}

static void draw_robots(const struct chart *chart, const struct scene *scene,
                        struct behavior_set used)
{
    double radius = md_max(px_of(chart, scene->radius), least_robot);
    size_t shown = 0;
    for (size_t i = 0; i < scene->robot_count; i++)
        shown += is_in_view(chart, scene->robots[i].position, scene->radius);
    buffer_printf(&chart->figure->body, "<g class=\"robots\" data-unseen=\"%zu\">\n",
                  scene->robot_count - shown);
    if (shown > MOST_DRAWN_SINGLY)
        draw_crowd(chart, scene, used);
    else if (scene->routes_ahead)
        draw_routes(chart, scene->routes_ahead, scene->robot_count, route_stroke);
    for (size_t i = 0; i < scene->robot_count; i++) {
        const struct floor_robot *robot = &scene->robots[i];
        if (robot->chosen && scene->routes_ahead)
            draw_routes(chart, &scene->routes_ahead[i], 1,
                        (struct stroke){INK, 1.2, .dashed = true});
        if (!is_in_view(chart, robot->position, scene->radius) ||
            (shown > MOST_DRAWN_SINGLY && !robot->chosen))
            continue;
        if (robot->has_sighting)
            draw_sighting(chart, robot);
        draw_robot(chart, robot, radius);
    }
    for (size_t i = 0; i < scene->robot_count; i++)
        if ((shown <= MOST_LABELS || scene->robots[i].chosen) &&
            is_in_view(chart, scene->robots[i].position, 0))
            draw_name(chart, scene, i, radius);
    buffer_printf(&chart->figure->body, "</g>\n");
}

static void add_behaviors(struct behavior_set *used, const struct scene *scene)
{
    for (size_t i = 0; i < scene->robot_count; i++)
        behavior_set_add(used, scene->robots[i].silent ? MD_STOP : scene->robots[i].behavior);
    /* All of the warehouse's or none, so that a live legend holds still. */
    if (used->count && used->members[used->count - 1] < MD_WAREHOUSE_BEHAVIORS)
        for (md_behavior behavior = 0; behavior < MD_WAREHOUSE_BEHAVIORS; behavior++)
            behavior_set_add(used, behavior);
}

static void draw_legend(struct figure *figure, const struct scene *scene, struct behavior_set used)
{
    double x = 0;
    for (size_t i = 0; i < used.count; i++) {
        struct md_name name = md_behavior_name(used.members[i]);
        figure_key(figure, &x,
                   (struct key){name.text, KEY_DOT, {.color = behavior_color(used.members[i])}});
    }
    figure_key(figure, &x, (struct key){"route", KEY_LINE, route_stroke});
    figure_key(figure, &x, (struct key){"blocked", KEY_RING, blocked_ring});
    figure_key(figure, &x, (struct key){"shielded", KEY_RING, shield_ring});
    if (scene->movers.count)
        figure_key(figure, &x,
                   (struct key){"moving obstacle", KEY_LINE, {RED, 1.2, .faint = true}});
    else
        figure_key(figure, &x, (struct key){"silent", KEY_RING, silent_ring});
}

void plot_floor(struct figure *figure, const struct scene *scene, struct view view)
{
    struct behavior_set used = {0};
    if (view.x.low > view.x.high) {
        fit(&view, scene);
        view.x = about(view.x, 1.04 * (view.x.high - view.x.low));
        view.y = about(view.y, 1.04 * (view.y.high - view.y.low));
    }
    struct chart chart = frame(figure, view);
    chart_begin(&chart);
    buffer_printf(&figure->body, "<g class=\"map\">\n");
    draw_discs(&chart, scene->obstacles, GREY);
    draw_segments(&chart, scene->walls,
                  (struct stroke){INK, .width = md_clamp(px_of(&chart, 0.08), 0.8, 2.5)});
    draw_routes(&chart, scene->routes, scene->route_count, route_stroke);
    draw_trails(&chart, scene, &used);
    buffer_printf(&figure->body, "</g>\n");
    draw_segments(&chart, scene->movers, (struct stroke){RED, 1.2, .faint = true});
    draw_discs(&chart, scene->movers, RED);
    add_behaviors(&used, scene);
    draw_robots(&chart, scene, used);
    chart_end(&chart);
    draw_legend(figure, scene, used);
}
