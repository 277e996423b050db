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
    size_t count;                /* of samples */
    size_t widths[SERIES_COUNT]; /* 0 for one that is not asked for */
};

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

/* Each count of pulses is rounded from the position itself, so that their steps add up with no
 * drift. */
static void find_values(const struct writing *w, enum series series, const struct md_sample *sample,
                        double *values)
{
    const struct md_arm *arm = w->motion.arm;
    const double *plain[] = {sample->position, sample->velocity, sample->acceleration};
    if (series <= ACCELERATION)
        memcpy(values, plain[series], arm->joint_count * sizeof *values);
    else if (series == TORQUE)
        md_dynamics_predict(arm, sample->position, sample->velocity, sample->acceleration, values);
    else if (series == TOOL)
        memcpy(values, md_tool_frame(arm, sample->position).position, 3 * sizeof *values);
    for (size_t j = 0; series == PULSES && j < arm->joint_count; j++)
        values[j] = round(sample->position[j] * w->output->pulses_per_unit[j]) + 0.0;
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
            struct md_sample sample;
            double values[MD_MAX_JOINTS];
            md_sample_at(&sampler, (double)i * w->output->period, &sample);
            find_values(w, series, &sample, values);
            put_fixed_array(w->out, NULL, values, w->widths[series]);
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
        struct md_sample sample;
        double values[MD_MAX_JOINTS], time = (double)i * w->output->period;
        int64_t nanoseconds = llround((time - floor(time)) * (double)billion);
        md_sample_at(&sampler, time, &sample);
        put_open(w->out, NULL, '{');
        for (enum series series = 0; series <= TORQUE; series++) {
            if (w->widths[series])
                find_values(w, series, &sample, values);
            put_real_array(w->out, keys[series], values, w->widths[series]);
        }
        put_open(w->out, "time_from_start", '{');
        put_whole(w->out, "sec", (int64_t)time + nanoseconds / billion);
        put_whole(w->out, "nanosec", nanoseconds % billion);
        put_close(w->out, '}');
        put_close(w->out, '}');
    }
    put_close(w->out, ']');
    put_close(w->out, '}');
}

/* Each title starts with our own word, so that a spreadsheet never takes a joint's name for a
 * formula. */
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

static void write_table(const struct writing *w)
{
    struct md_sampler sampler = sampler_of(w);
    for (size_t i = 0; i < w->count; i++) {
        struct md_sample sample;
        double row[1 + SERIES_COUNT * MD_MAX_JOINTS];
        size_t width = 1;
        row[0] = (double)i * w->output->period;
        md_sample_at(&sampler, row[0], &sample);
        for (enum series series = 0; series < SERIES_COUNT; width += w->widths[series++])
            if (w->widths[series])
                find_values(w, series, &sample, &row[width]);
        if (w->output->format == FORMAT_FLOAT64) {
            buffer_append(w->out, row, width * sizeof *row);
            continue;
        }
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
    size_t joints = motion.arm->joint_count, width = 1;
    struct writing w = {out,
                        motion,
                        output,
                        0,
                        {joints, joints, joints, output->torque * joints, output->pulses * joints,
                         output->tool ? 3 : 0}};
    for (enum series series = 0; series < SERIES_COUNT; series++)
        width += w.widths[series];
    double count = md_sample_count(motion.profile, output->period);
    if (count * (double)width > MAX_TRAJECTORY_NUMBERS)
        return md_fail(
            error, MD_TOO_LARGE,
            "the motion takes %.6g s, which is %.0f samples at a period of %g, and at most "
            "%zu are sent; use a longer period, or \"samples\": false",
            md_profile_duration(motion.profile), count, output->period,
            MAX_TRAJECTORY_NUMBERS / width);
    w.count = (size_t)count;
    if (output->format == FORMAT_CSV)
        write_csv_header(&w);
    (output->format == FORMAT_JSON   ? write_json
     : output->format == FORMAT_ROS2 ? write_ros2
                                     : write_table)(&w);
    return true;
}
