#include "plot/pen.h"
#include "plot/plan.h"

#include <string.h>

static const struct stroke limit_stroke = {INK, .width = 1.5}, other_stroke = {GREY, .width = 1.4};

/* ds/dt is no straight line within a stage, so a long one is drawn in steps. */
static void add_stages(struct graph *graph, const struct md_profile *profile, size_t first,
                       size_t end)
{
    for (size_t stage = first; stage < end; stage++) {
        double start = profile->s[stage], length = profile->s[stage + 1] - start;
        size_t steps = (size_t)(length * graph->pen.chart->width) + 1;
        graph_add(graph, (struct md_vec2){start, sqrt(profile->x[stage])});
        for (size_t k = 1; k < steps; k++) {
            double s = start + length * (double)k / (double)steps;
            graph_add(graph, (struct md_vec2){s, sqrt(md_profile_x_at(profile, s))});
        }
    }
    graph_add(graph, (struct md_vec2){profile->s[end], sqrt(profile->x[end])});
}

static double top_speed(const struct md_profile *profile)
{
    double most = 0;
    for (size_t node = 0; node <= profile->stages; node++)
        most = md_max(most, profile->x[node]);
    return sqrt(most);
}

/* The limit curve may be infinite, so only its lowest point is sure to be in the chart. */
static double choose_top(const struct plan_story *story, struct series limit)
{
    double top = top_speed(&story->answer.plan.profile) / story->answer.pace;
    for (size_t i = 0; i < story->revision_count; i++)
        top = md_max(top, top_speed(&story->revisions[i].profile));
    return 1.3 * range_with((struct range){0, top}, range_with_series(NO_RANGE, limit).low).high;
}

static void draw_ruled_out(const struct chart *chart, struct md_ceiling ceiling)
{
    struct buffer *out = &chart->figure->body;
    buffer_printf(out, "<path class=\"ruled-out\" fill=\"" RED "\" fill-opacity=\".25\" d=\"");
    for (size_t i = 0; i < ceiling.count; i++) {
        const struct md_span *span = &ceiling.spans[i];
        struct md_vec2 from = chart_place(chart, (struct md_vec2){span->from, sqrt(span->x_from)});
        struct md_vec2 to = chart_place(chart, (struct md_vec2){span->to, sqrt(span->x_to)});
        path_put(out, 'M', (struct md_vec2){from.x, 0});
        path_put(out, 'L', from);
        path_put(out, 'L', to);
        path_put(out, 'L', (struct md_vec2){to.x, 0});
    }
    buffer_printf(out, "\"/>\n");
}

/* Where the two differ most in that part of the path. */
static double find_contrast(const struct md_profile *a, const struct md_profile *b, size_t part,
                            size_t parts)
{
    double best = 0, most = -1;
    for (int k = 2; k <= 8; k++) {
        double s = ((double)part + k / 10.0) / (double)parts;
        double difference = fabs(md_profile_x_at(a, s) - md_profile_x_at(b, s));
        best = difference > most ? s : best;
        most = md_max(difference, most);
    }
    return best;
}

/* Each is labelled in a part of its own, since revisions often lie on one another. */
static void draw_other_revisions(const struct chart *chart, const struct plan_story *story)
{
    const struct md_profile *profile = &story->answer.plan.profile;
    size_t parts = 0;
    for (size_t i = 0; i < story->revision_count; i++)
        parts += story->revisions[i].revision != story->answer.revision;
    for (size_t i = 0, part = 0; i < story->revision_count; i++) {
        const struct story_revision *other = &story->revisions[i];
        if (other->revision == story->answer.revision || !other->profile.stages || !profile->stages)
            continue;
        struct graph graph = graph_begin(chart, other_stroke);
        add_stages(&graph, &other->profile, 0, other->profile.stages);
        graph_end(&graph);
        double s = find_contrast(&other->profile, profile, part++, parts);
        bool slower = md_profile_x_at(&other->profile, s) < md_profile_x_at(profile, s);
        struct md_vec2 point = {s, sqrt(md_profile_x_at(&other->profile, s))};
        struct md_vec2 place = chart_place(chart, point);
        chart_dot(chart, point, 3, GREY);
        figure_text(chart->figure, place.x, place.y + (slower ? 16 : -7), CENTRED | MUTED,
                    "rev. %lld", (long long)other->revision);
    }
}

static bool are_of_a_kind(const struct md_binding *a, const struct md_binding *b)
{
    return strcmp(binding_name(a), binding_name(b)) == 0;
}

static struct stroke stroke_of(const struct md_binding *kind)
{
    return (struct stroke){binding_color(kind), .width = 2.5};
}

static void draw_where_bound(const struct chart *chart, const struct plan_story *story,
                             const struct md_binding *kind)
{
    struct graph graph = graph_begin(chart, stroke_of(kind));
    for (size_t i = 0; i < story->explanation.count; i++) {
        const struct md_binding *stretch = &story->explanation.stretches[i];
        if (are_of_a_kind(stretch, kind))
            add_stages(&graph, &story->answer.plan.profile, stretch->first, stretch->end);
        else
            graph_add(&graph, (struct md_vec2){NAN, NAN});
    }
    graph_end(&graph);
}

/* One cause of each kind. */
static size_t list_kinds(const struct plan_story *story,
                         const struct md_binding *kinds[MD_LIMIT_KINDS + 1])
{
    size_t count = 0;
    for (size_t i = 0; i < story->total_count; i++) {
        size_t k = 0;
        while (k < count && !are_of_a_kind(kinds[k], &story->totals[i].cause))
            k++;
        kinds[k] = &story->totals[i].cause;
        count += k == count;
    }
    return count;
}

void plot_phase_plane(struct figure *figure, const struct plan_story *story)
{
    const struct md_profile *profile = &story->answer.plan.profile;
    const struct md_binding *kinds[MD_LIMIT_KINDS + 1];
    size_t kind_count = list_kinds(story, kinds);
    struct series limit = {profile->stages + 1, profile->s, story->explanation.limit_curve,
                           sizeof(double), sizeof(double)};
    struct chart chart = {figure,
                          "phase-plane",
                          "Path speed ds/dt, 1/s",
                          "share of the path, s",
                          {0, 1},
                          {0, choose_top(story, limit)},
                          .height = 240};
    chart_begin(&chart);
    chart_tint_above(&chart, limit, GREY);
    draw_ruled_out(&chart, story->answer.lessons.ruled_out);
    chart_line(&chart, limit, limit_stroke);
    draw_other_revisions(&chart, story);
    for (size_t k = 0; k < kind_count; k++)
        draw_where_bound(&chart, story, kinds[k]);
    chart_end(&chart);

    double x = 0;
    for (size_t k = 0; k < kind_count; k++) {
        char label[64];
        snprintf(label, sizeof label, "bound by %s",
                 kinds[k]->is_ruled_out ? "what is ruled out" : binding_name(kinds[k]));
        figure_key(figure, &x, (struct key){label, KEY_LINE, stroke_of(kinds[k])});
    }
    figure_key(figure, &x, (struct key){"limit curve", KEY_LINE, limit_stroke});
    if (story->revision_count > 1)
        figure_key(figure, &x, (struct key){"other revisions", KEY_LINE, other_stroke});
    if (story->answer.lessons.ruled_out.count)
        figure_key(figure, &x,
                   (struct key){"ruled out by feedback", KEY_PATCH, {RED, .faint = true}});
}
