#include "doc/trajectory.h"

#include "arm/dynamics.h"
#include "arm/kinematics.h"
#include "timing/sample.h"
#include "util/number.h"
#include "json/write.h"

#include <csv.h>

static const double least_period = 1e-6, most_period = 3600, most_pulses = 1e9;

static const char *const format_names[] = {[FORMAT_JSON] = "json",
                                           [FORMAT_CSV] = "csv",
                                           [FORMAT_ROS2] = "ros2",
                                           [FORMAT_FLOAT64] = "float64",
                                           NULL};

enum series { POSITION, VELOCITY, ACCELERATION, TORQUE, PULSES, TOOL, SERIES_COUNT };

static const char *const series_names[SERIES_COUNT] = {"position", "velocity", "acceleration",
                                                       "torque",   "pulses",   "tool"};

struct writing {
    struct buffer *out;
    struct trajectory motion;
    const struct output *output;
    size_t count;                    /* of samples */
    size_t widths[SERIES_COUNT];     /* 0 for one that is not asked for */
    size_t starts[SERIES_COUNT + 1]; /* in a row */
};

enum { LONGEST_ROW = 1 + SERIES_COUNT * MD_MAX_JOINTS };

static bool read_pulses(struct field field, size_t joints, struct output *output)
{
    output->pulses = field.value;
    if (json_is_array(field.value))
        return read_numbers(field, joints, most_pulses, output->pulses_per_unit);
    for (size_t j = 0; j < joints; j++)
        if (!read_number(field, -most_pulses, most_pulses, &output->pulses_per_unit[j]))
            return false;
    return true;
}

bool output_read(const struct field *root, const struct md_arm *arm, struct output *output)
{
    int format = FORMAT_JSON;
    *output = (struct output){.period = output->period, .samples = true};
    if (!read_number(member(root, "period"), least_period, most_period, &output->period) ||
        !read_choice(member(root, "format"), format_names, &format) ||
        !read_bool(member(root, "samples"), &output->samples) ||
        !read_bool(member(root, "torque"), &output->torque) ||
        !read_bool(member(root, "tool"), &output->tool) ||
        !read_pulses(member(root, "pulses"), arm->joint_count, output))
        return false;
    output->format = format;
    if (!output->samples && format != FORMAT_JSON)
        return field_fail(member(root, "format"), MD_IMPOSSIBLE,
                          "holds nothing but samples, so they cannot be left out");
    if (format == FORMAT_ROS2 && (output->tool || output->pulses))
        return field_fail(member(root, "format"), MD_IMPOSSIBLE,
                          "ros2 has no place for tool or pulses");
    if (output->torque && !md_arm_has_mass(arm))
        return field_fail(member(root, "torque"), MD_IMPOSSIBLE, "needs an arm with masses");
    return !output->tool || arm->body_count ||
           field_fail(member(root, "tool"), MD_IMPOSSIBLE, "needs an arm");
}

const char *output_media_type(const struct output *output)
{
    return output->format == FORMAT_CSV       ? "text/csv; charset=utf-8"
           : output->format == FORMAT_FLOAT64 ? "application/octet-stream"
                                              : "application/json";
}

/*
 * A row is the time, and then each series that is asked for. Unless `only` is SERIES_COUNT, no
 * other than that one need be right. Each count of pulses is rounded from the position itself, so
 * that their steps add up with no drift.
 */
static void find_row(const struct writing *w, struct md_sampler *sampler, size_t index,
                     enum series only, double *row)
{
    const struct md_arm *arm = w->motion.arm;
    const size_t *starts = w->starts;
    double *position = &row[starts[POSITION]], *velocity = &row[starts[VELOCITY]],
           *acceleration = &row[starts[ACCELERATION]];
    row[0] = (double)index * w->output->period;
    md_sample_into(sampler, row[0], position, velocity, acceleration);
    bool all = only == SERIES_COUNT;
    if (w->widths[TORQUE] && (all || only == TORQUE))
        md_dynamics_predict(arm, position, velocity, acceleration, &row[starts[TORQUE]]);
    for (size_t j = 0; j < w->widths[PULSES]; j++)
        row[starts[PULSES] + j] = round(position[j] * w->output->pulses_per_unit[j]) + 0.0;
    if (w->widths[TOOL] && (all || only == TOOL))
        memcpy(&row[starts[TOOL]], md_tool_frame(arm, position).position, 3 * sizeof *row);
}

static struct md_sampler sampler_of(const struct writing *w)
{
    return (struct md_sampler){.curve = w->motion.curve, .profile = w->motion.profile};
}

static void write_json(const struct writing *w)
{
    put_open(w->out, "trajectory", '{');
    joint_names_write(w->out, "joint_names", w->motion.arm);
    put_open(w->out, "time", '[');
    for (size_t i = 0; i < w->count; i++)
        put_fixed(w->out, NULL, (double)i * w->output->period);
    put_close(w->out, ']');
    for (enum series series = 0; series < SERIES_COUNT; series++) {
        if (!w->widths[series])
            continue;
        struct md_sampler sampler = sampler_of(w);
        put_open(w->out, series_names[series], '[');
        for (size_t i = 0; i < w->count; i++) {
            double row[LONGEST_ROW];
            find_row(w, &sampler, i, series, row);
            put_fixed_array(w->out, NULL, &row[w->starts[series]], w->widths[series]);
        }
        put_close(w->out, ']');
    }
    put_close(w->out, '}');
}

static void write_ros2(const struct writing *w)
{
    static const char *const keys[] = {"positions", "velocities", "accelerations", "effort"};
    const int64_t billion = 1000000000;
    struct md_sampler sampler = sampler_of(w);
    put_open(w->out, NULL, '{');
    put_raw(w->out, "header", "{\"stamp\":{\"sec\":0,\"nanosec\":0},\"frame_id\":\"\"}");
    joint_names_write(w->out, "joint_names", w->motion.arm);
    put_open(w->out, "points", '[');
    for (size_t i = 0; i < w->count; i++) {
        double row[LONGEST_ROW];
        find_row(w, &sampler, i, SERIES_COUNT, row);
        double time = row[0];
        int64_t nanoseconds = llround((time - floor(time)) * (double)billion);
        put_open(w->out, NULL, '{');
        for (enum series series = 0; series <= TORQUE; series++)
            put_real_array(w->out, keys[series], &row[w->starts[series]], w->widths[series]);
        put_open(w->out, "time_from_start", '{');
        put_whole(w->out, "sec", (int64_t)time + nanoseconds / billion);
        put_whole(w->out, "nanosec", nanoseconds % billion);
        put_close(w->out, '}');
        put_close(w->out, '}');
    }
    put_close(w->out, ']');
    put_close(w->out, '}');
}

/*
 * Each title starts with our own word, so that a spreadsheet never takes a joint's name for a
 * formula.
 */
static void write_csv_header(const struct writing *w)
{
    buffer_printf(w->out, "time");
    for (enum series series = 0; series < SERIES_COUNT; series++)
        for (size_t i = 0; i < w->widths[series]; i++) {
            char title[256], quoted[2 * sizeof title + 3] = "";
            snprintf(title, sizeof title, "%s_%s", series_names[series],
                     series == TOOL ? WORDS("x", "y", "z")[i] : w->motion.arm->joints[i].name);
            csv_write(quoted, sizeof quoted, title, strlen(title));
            buffer_printf(w->out, ",%s", strpbrk(title, ",;\"\t\r\n") ? quoted : title);
        }
    buffer_printf(w->out, "\n");
}

/* The buffer is empty, so its memory is aligned for doubles. */
static void write_float64(const struct writing *w)
{
    struct md_sampler sampler = sampler_of(w);
    size_t width = w->starts[SERIES_COUNT], size = w->count * width * sizeof(double);
    double *rows = (double *)buffer_reserve(w->out, size);
    for (size_t i = 0; rows && i < w->count; i++)
        find_row(w, &sampler, i, SERIES_COUNT, &rows[i * width]);
    w->out->size += rows ? size : 0;
}

static void write_csv(const struct writing *w)
{
    struct md_sampler sampler = sampler_of(w);
    size_t width = w->starts[SERIES_COUNT];
    write_csv_header(w);
    for (size_t i = 0; i < w->count; i++) {
        double row[LONGEST_ROW];
        find_row(w, &sampler, i, SERIES_COUNT, row);
        char *at = buffer_reserve(w->out, width * NUMBER_BYTES);
        if (!at)
            return;
        at = format_fixed_list(at, row, width);
        *at++ = '\n';
        w->out->size = (size_t)(at - w->out->data);
    }
}

bool trajectory_write(struct buffer *out, struct trajectory motion, const struct output *output,
                      struct md_error *error)
{
    size_t joints = motion.arm->joint_count;
    struct writing w = {out,
                        motion,
                        output,
                        0,
                        {joints, joints, joints, output->torque * joints, output->pulses * joints,
                         output->tool ? 3 : 0},
                        {1}};
    for (enum series series = 0; series < SERIES_COUNT; series++)
        w.starts[series + 1] = w.starts[series] + w.widths[series];
    size_t width = w.starts[SERIES_COUNT];
    double count = md_sample_count(motion.profile, output->period);
    if (count * (double)width > MAX_TRAJECTORY_NUMBERS)
        return md_fail(
            error, MD_TOO_LARGE,
            "the motion takes %.6g s, which is %.0f samples at a period of %g, and at most "
            "%zu are sent; use a longer period, or \"samples\": false",
            md_profile_duration(motion.profile), count, output->period,
            MAX_TRAJECTORY_NUMBERS / width);
    w.count = (size_t)count;
    static void (*const writers[])(const struct writing *) = {[FORMAT_JSON] = write_json,
                                                              [FORMAT_CSV] = write_csv,
                                                              [FORMAT_ROS2] = write_ros2,
                                                              [FORMAT_FLOAT64] = write_float64};
    writers[output->format](&w);
    return true;
}
