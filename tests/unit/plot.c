/* Plots, read back by an XML parser. */
#include "plot/floor.h"
#include "plot/pen.h"
#include "support/check.h"

#include <expat.h>

static void gather_text(void *buffer, const char *text, int size)
{
    buffer_append(buffer, text, (size_t)size);
}

struct drawing {
    const char *source, *text;
};

/* Fails the test unless it is well-formed, with no number that is not finite. */
static struct drawing finish(struct figure *figure)
{
    struct buffer out = {0}, text = {0};
    figure_finish(figure, "a \"title\"", &out);
    struct drawing drawing = {.source = buffer_keep(&out, &arena)};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &text);
    XML_SetCharacterDataHandler(parser, gather_text);
    enum XML_Status status = XML_Parse(parser, drawing.source, (int)strlen(drawing.source), true);
    XML_ParserFree(parser);
    drawing.text = buffer_keep(&text, &arena);
    check(status == XML_STATUS_OK && !strstr(drawing.source, "nan") &&
          !strstr(drawing.source, "inf") && !strstr(drawing.source, "null"));
    return drawing;
}

/* 100 px each way. */
static struct chart unit_chart(struct figure *figure)
{
    *figure = (struct figure){.width = 1};
    figure->width += 100 - chart_width(figure, 1);
    struct chart chart = {figure, "unit", .x = {0, 1}, .y = {0, 1}, .height = 100};
    chart_begin(&chart);
    return chart;
}

static const struct stroke plain = {BLUE, .width = 1};

SCENARIO(plot_text_stays_text_whatever_its_bytes)
{
    struct figure figure = {.width = FILE_WIDTH};
    figure_heading(&figure, "%s",
                   "<b>&amp;\"]]> \xC3\xA4\xF0\x9F\xA4\x96 \x01\xFF\xEF\xBF\xBF\xC3");
    assert_contains(finish(&figure).text, "<b>&amp;\"]]> \xC3\xA4\xF0\x9F\xA4\x96 ????");
}

SCENARIO(plot_lines_keep_their_slope_at_the_edge_and_their_gaps)
{
    const struct md_vec2 points[] = {
        {0, 0}, {0.2, 0.5}, {0.3, NAN}, {0.5, 0.5}, {1e6 + 0.5, 5e5 + 0.5}};
    struct figure figure;
    struct chart chart = unit_chart(&figure);
    chart_line(&chart, SERIES_OF(points, MD_COUNT(points), x, y), plain);
    chart_end(&chart);
    assert_contains(finish(&figure).source, "d=\"M0 100L20 50M50 50L108 21\"");
}

SCENARIO(plot_of_a_long_series_is_short_and_keeps_a_lone_peak)
{
    enum { COUNT = 200000 };
    struct md_vec2 *points = allocate(COUNT, sizeof *points);
    seed_random(1);
    for (size_t i = 0; i < COUNT; i++)
        points[i] = (struct md_vec2){(double)i / COUNT, i == 140123 ? 0.9 : uniform(0.2, 0.4)};
    struct figure figure;
    struct chart chart = unit_chart(&figure);
    chart_line(&chart, SERIES_OF(points, COUNT, x, y), plain);
    chart_end(&chart);
    const char *source = finish(&figure).source;
    assert_contains(source, "L70.1 10L");
    check(strlen(source) < 12000);
}

SCENARIO(plot_marks_merge_and_never_vanish)
{
    struct figure figure;
    struct chart chart = unit_chart(&figure);
    struct marks marks = marks_begin_tint(&chart, RED);
    marks_add(&marks, 0.1, 0.2);
    marks_add(&marks, 0.2, 0.3);
    marks_add(&marks, 1, 1);
    marks_end(&marks);
    chart_end(&chart);
    assert_contains(finish(&figure).source,
                    "d=\"M10.0 0.0H30.0V100.0H10.0zM99.0 0.0H100.0V100.0H99.0z\"");
}

SCENARIO(plot_axes_take_any_range)
{
    const struct range ranges[] = {NO_RANGE,          {0, 0},       {-3, -3}, {0, 1e-9},
                                   {1e9, 1e9 + 1e-7}, {-1e15, 1e15}};
    for (size_t i = 0; i < MD_COUNT(ranges); i++) {
        struct figure figure = {.width = 200};
        struct chart chart = {&figure, "any", .x = ranges[i], .y = range_padded(ranges[i]),
                              .height = 60};
        chart_begin(&chart);
        chart_end(&chart);
        check(strlen(finish(&figure).source) < 4000);
    }
}

SCENARIO(plot_numbers_fit_beside_their_axes)
{
    struct figure figure = {.width = 400};
    struct chart chart = {&figure, "any", .x = {0, 4e-5}, .y = {5400000, 5400004}, .height = 60};
    chart_begin(&chart);
    chart_end(&chart);
    assert_contains(finish(&figure).text, "0\n1e-05\n2e-05\n3e-05\n4e-05\n…00000\n…00001\n");
}

SCENARIO(plot_of_a_floor_has_one_scale_with_north_up)
{
    const struct md_object wall = {.from = {0, 0}, .to = {10, 5}};
    const struct floor_robot robots[] = {{"in", .position = {10, 5}}, {"out", .position = {99, 0}}};
    const struct scene scene = {{1, &wall}, .radius = 0.5, .robot_count = 2, .robots = robots};
    struct figure figure = {.width = 1};
    figure.width += 800 - chart_width(&figure, 1);
    plot_floor(&figure, &scene, (struct view){{0, 20}, {0, 10}, 400});
    const char *source = finish(&figure).source;
    assert_contains(source, "d=\"M0 400L400 200\"");
    assert_contains(source, "translate(400.0 200.0)\" data-robot=\"in\"><circle r=\"20.0\"");
    assert_contains(source, "data-unseen=\"1\"");
}

SCENARIO(plot_of_a_crowd_draws_dots_and_only_the_chosen_robot_in_full)
{
    enum { COUNT = 2000 };
    struct floor_robot *robots = allocate(COUNT, sizeof *robots);
    for (size_t i = 0; i < COUNT; i++)
        robots[i] =
            (struct floor_robot){"r", {(double)i / 100, 0}, .blocked = i == 1000, .chosen = !i};
    struct figure figure = {.width = 1};
    figure.width += 800 - chart_width(&figure, 1);
    plot_floor(&figure, &(struct scene){.robot_count = COUNT, .robots = robots},
               (struct view){{0, 20}, {-5, 5}, 400});
    const char *source = finish(&figure).source, *chosen = strstr(source, "data-robot");
    assert_contains(source, "d=\"M400 200L400 200\"");
    check(chosen && !strstr(chosen + 1, "data-robot"));
}
