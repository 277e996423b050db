#include "arm/dynamics.h"
#include "plot/plan.h"
#include "timing/sample.h"

#include <stdlib.h>

/* The first three are those of enum md_limit. A motor's torque limit varies with its speed. */
enum { MOST_TORQUE = MD_TORQUE + 1, LEAST_TORQUE, CURVES };

enum { BINS = 1500, LEAST_COLUMN = 250 /* px */ };

static const struct stroke limit_stroke = {RED, 1.2, .dashed = true},
                           measured_stroke = {INK, .width = 1};

/* For each bin of time, a curve's least and greatest point. So memory does not grow with the plan.
 */
typedef struct md_vec2 extremes[BINS][2];

static void take_sample(const struct md_arm *arm, const struct md_sample *sample, double time,
                        size_t bin, bool opens_bin, extremes (*curves)[CURVES])
{
    double torque[MD_MAX_JOINTS] = {0};
    if (md_arm_has_mass(arm))
        md_dynamics_predict(arm, sample->position, sample->velocity, sample->acceleration, torque);
    for (size_t j = 0; j < arm->joint_count; j++) {
        double speed = fabs(sample->velocity[j]);
        double values[CURVES] = {sample->velocity[j], sample->acceleration[j], torque[j],
                                 md_torque_limit(&arm->joints[j], speed, 1),
                                 -md_torque_limit(&arm->joints[j], speed, -1)};
        for (size_t c = 0; c < CURVES; c++) {
            struct md_vec2 *pair = curves[j][c][bin], point = {time, values[c]};
            pair[0] = opens_bin || point.y < pair[0].y ? point : pair[0];
            pair[1] = opens_bin || point.y > pair[1].y ? point : pair[1];
        }
    }
}

/* At both ends of each stage, since acceleration steps between them, and twice in each bin. */
static void sample_all(const struct plan_answer *answer, extremes (*curves)[CURVES])
{
    const struct md_profile *profile = &answer->plan.profile;
    struct md_sampler sampler = {.curve = &answer->curve, .profile = profile};
    double bin_time = md_profile_duration(profile) / BINS;
    size_t last_bin = BINS;
    for (size_t stage = 0; stage < profile->stages; stage++) {
        double start = profile->time[stage], span = (profile->time[stage + 1] - start) * (1 - 1e-6);
        for (size_t k = 0, steps = (size_t)(2 * span / bin_time) + 1; k <= steps; k++) {
            struct md_sample sample;
            double time = start + span * (double)k / (double)steps;
            size_t bin = (size_t)md_min(time / bin_time, BINS - 1);
            md_sample_at(&sampler, time, &sample);
            take_sample(&answer->arm, &sample, time, bin, bin != last_bin, curves);
            last_bin = bin;
        }
    }
}

static struct series in_order(extremes curve)
{
    for (size_t bin = 0; bin < BINS; bin++) {
        struct md_vec2 low = curve[bin][0], high = curve[bin][1];
        curve[bin][0] = low.x < high.x ? low : high;
        curve[bin][1] = low.x < high.x ? high : low;
    }
    return SERIES_OF(curve[0], 2UL * BINS, x, y);
}

/* The part of the log that lies in the motion. Its times are on the log's own clock. */
static struct series measured_torque(const struct plan_story *story, size_t joint, double start)
{
    const struct md_torque_log *log = &story->measured;
    size_t joints = story->answer.arm.joint_count;
    size_t first = md_log_find(log, start);
    size_t end = md_log_find(log, start + md_profile_duration(&story->answer.plan.profile));
    return (struct series){end - first, log->time + first, log->torque + first * joints + joint,
                           sizeof(double), joints * sizeof(double)};
}

static void draw_quantity(struct chart chart, const struct plan_story *story, size_t index,
                          enum md_limit kind, extremes curves[CURVES])
{
    static const char *const titles[][2] = {{"Velocity, rad/s", "Velocity, m/s"},
                                            {"Acceleration, rad/s²", "Acceleration, m/s²"},
                                            {"Torque, N m", "Force, N"}};
    const struct md_joint *joint = &story->answer.arm.joints[index];
    const struct md_binding cause = {.limit = {.kind = kind, .joint = index}};
    double start = isfinite(story->delay) ? story->delay : 0;
    double most = md_joint_limit(joint, kind, 1), least = -md_joint_limit(joint, kind, -1);
    struct series planned = in_order(curves[kind]);
    struct series measured =
        kind == MD_TORQUE && story->log ? measured_torque(story, index, start) : (struct series){0};
    chart.name = md_limit_name(kind);
    chart.title = titles[kind][joint->prismatic];
    chart.y = range_padded(
        range_with_series(range_with_series((struct range){least, most}, planned), measured));
    chart_begin(&chart);
    mark_binding(marks_begin_tint(&chart, binding_color(&cause)), story, &cause);
    for (int side = 0; side < 2 && most > 0; side++) {
        if (kind == MD_TORQUE)
            chart_line(&chart, in_order(curves[MOST_TORQUE + side]), limit_stroke);
        else
            chart_level(&chart, side ? least : most, limit_stroke);
    }
    chart_line(&chart, planned, (struct stroke){binding_color(&cause), .width = 2.2});
    struct chart on_log_clock = chart;
    on_log_clock.x = (struct range){start + chart.x.low, start + chart.x.high};
    if (measured.count)
        chart_line(&on_log_clock, measured, measured_stroke);
    chart_end(&chart);
}

void plot_joints(struct figure *figure, const struct plan_story *story)
{
    const struct md_arm *arm = &story->answer.arm;
    extremes(*curves)[CURVES] = calloc(arm->joint_count, sizeof *curves);
    if (!curves) {
        figure->body.failed = true;
        return;
    }
    sample_all(&story->answer, curves);
    size_t kinds = md_arm_has_mass(arm) ? MD_TORQUE + 1 : MD_TORQUE;
    struct chart chart = {figure, .x = {0, md_profile_duration(&story->answer.plan.profile)},
                          .height = 100,
                          .columns = figure->width >= (double)kinds * LEAST_COLUMN ? kinds : 1};
    for (size_t j = 0; j < arm->joint_count; j++) {
        figure_heading(figure, "%s", arm->joints[j].name);
        chart.x_label = j + 1 == arm->joint_count ? "seconds" : NULL;
        for (enum md_limit kind = 0; kind < kinds; kind++) {
            chart.column = kind % chart.columns;
            draw_quantity(chart, story, j, kind, curves[j]);
        }
    }
    free(curves);
    double x = 0;
    figure_key(figure, &x, (struct key){"limit", KEY_LINE, limit_stroke});
    figure_key(figure, &x,
               (struct key){"tinted: where it binds", KEY_PATCH, {BLUE, .faint = true}});
    if (story->log)
        figure_key(figure, &x, (struct key){"measured torque", KEY_LINE, measured_stroke});
}
