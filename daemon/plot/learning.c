#include "plot/learning.h"

#include "plot/chart.h"

void plot_learning(struct figure *figure, const struct learning_point *points, size_t count,
                   double decisions)
{
    const struct {
        const char *name, *title, *color;
        struct series series;
    } charts[] = {
        {"score", "Validation score", BLUE, SERIES_OF(points, count, decisions, score)},
        {"reward", "Mean reward", GREEN, SERIES_OF(points, count, decisions, reward)},
        {"loss", "Mean loss", ORANGE, SERIES_OF(points, count, decisions, loss)},
    };
    size_t columns = figure->width >= 720 ? MD_COUNT(charts) : 1, best = 0;
    for (size_t i = 0; i < count; i++) {
        best = points[i].score > points[best].score ? i : best;
        decisions = md_max(decisions, points[i].decisions);
    }
    for (size_t i = 0; i < MD_COUNT(charts); i++) {
        struct chart chart = {figure,
                              charts[i].name,
                              charts[i].title,
                              "decisions",
                              range_padded((struct range){0, decisions}),
                              range_padded(range_with_series(NO_RANGE, charts[i].series)),
                              .height = 150,
                              .column = i % columns,
                              .columns = columns};
        chart_begin(&chart);
        chart_line(&chart, charts[i].series, (struct stroke){charts[i].color, .width = 2});
        for (size_t k = 0; k < count; k++)
            chart_dot(&chart, series_at(charts[i].series, k), k == best ? 5 : 2.5,
                      k == best ? INK : charts[i].color);
        chart_end(&chart);
    }
    double x = 0;
    figure_key(figure, &x,
               (struct key){"the best score: the network that is kept", KEY_DOT, {.color = INK}});
}
