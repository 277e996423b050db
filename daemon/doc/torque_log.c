#include "doc/torque_log.h"

#include "json/yaml.h"

static const double most_value = 1e12, most_time = 1e19, most_gain = 1e6;

static bool is_current(const struct field *root)
{
    return find_word(json_string_value(member(root, "unit").value), WORDS("A")) == 0;
}

static bool check_unit(const struct field *root)
{
    struct field unit = member(root, "unit");
    const char *given = NULL;
    if (!read_text(unit, 32, &given))
        return false;
    if (!given)
        return field_fail(unit, MD_MALFORMED,
                          "is required, since many logs hold amperes; give \"Nm\", or \"A\" with "
                          "gains (for CSV, as ?unit=Nm)");
    if (find_word(given, WORDS("Nm", "A")) < 0)
        return field_fail(
            unit, MD_IMPOSSIBLE,
            "is \"%s\"; give \"Nm\" or \"A\", with gains that turn the values into newton-metres",
            given);
    return true;
}

static bool add_parameters(const struct field *query, const struct field *root)
{
    const char *key;
    json_t *value;
    json_object_foreach(query->value, key, value)
    {
        if (json_is_null(value))
            continue;
        if (member(root, key).value)
            return field_fail(member(root, key), MD_MALFORMED,
                              "is both in the body and in the query; give it once");
        if (!json_set(root->value, key, json_incref(value), root->arena, root->error))
            return false;
    }
    return true;
}

bool torque_log_begin(const char *body, size_t size, const struct field *query, const char *subject,
                      struct log_doc *doc)
{
    struct field *root = &doc->root;
    bool is_table = size && *skip_preamble(body) != '{';
    *doc = (struct log_doc){json_empty_root(query->arena, query->error), is_table ? body : NULL};
    if (is_table && strlen(body) != size)
        return md_fail(query->error, MD_MALFORMED,
                       "the body is not text; send JSON or CSV, in UTF-8");
    if (!(is_table || json_parse(body, size, query->arena, query->error, root)) ||
        !add_parameters(query, root) ||
        !read_object(root, WORDS(subject, "time", "torque", "position", "joint_names", "csv",
                                 LOG_OPTION_KEYS)) ||
        !read_text(member(root, "csv"), SIZE_MAX, &doc->csv))
        return false;
    for (const char *const *key = doc->csv ? WORDS("time", "torque", "position", "joint_names")
                                           : WORDS(LOG_COLUMN_KEYS);
         *key; key++)
        if (member(root, *key).value)
            return field_fail(member(root, *key), MD_MALFORMED, "is %s a CSV log",
                              doc->csv ? "not for" : "only for");
    return check_unit(root);
}

/* Takes the arm's joints from rows that have those of `listed`, or else just the arm's. */
static bool read_samples(struct field field, const struct joint_list *listed,
                         const struct md_arm *arm, size_t count, double **values)
{
    size_t rows, width = listed->count ? listed->count : arm->joint_count;
    if (!read_rows(field, width, MAX_LOG_SAMPLES, most_value, &rows, values))
        return false;
    if (rows != count)
        return field_fail(field, MD_MALFORMED,
                          "has %zu rows, and must have one for each of the %zu in time", rows,
                          count);
    int places[MD_MAX_JOINTS];
    for (size_t j = 0; listed->count && j < arm->joint_count; j++)
        if ((places[j] = find_word(arm->joints[j].name, listed->names)) < 0)
            return md_fail(field.error, MD_IMPOSSIBLE, "joint_names lacks joint %s",
                           arm->joints[j].name);
    for (size_t i = 0; listed->count && i < count; i++) {
        double row[MD_MAX_JOINTS];
        memcpy(row, &(*values)[i * width], width * sizeof *row);
        for (size_t j = 0; j < arm->joint_count; j++)
            (*values)[i * arm->joint_count + j] = row[places[j]];
    }
    return true;
}

static bool read_arrays(const struct field *root, const struct md_arm *arm, struct raw_log *log)
{
    struct field times = member(root, "time"), positions = member(root, "position");
    struct joint_list listed;
    if (!require(times) || !read_array(times, 1, MAX_LOG_SAMPLES, &log->count) ||
        !joint_names_read(member(root, "joint_names"), &listed) ||
        !read_samples(member(root, "torque"), &listed, arm, log->count, &log->torque) ||
        (positions.value && !read_samples(positions, &listed, arm, log->count, &log->position)))
        return false;
    log->time = MD_NEW(root->arena, double, log->count);
    if (!log->time)
        return md_fail_memory(root->error);
    if (!read_numbers(times, log->count, most_time, log->time))
        return false;
    for (size_t i = 1; i < log->count; i++)
        if (log->time[i] < log->time[i - 1])
            return field_fail(element(&times, i), MD_MALFORMED,
                              "is earlier than the time before it");
    return true;
}

static bool apply_gains(struct field field, const struct md_arm *arm, size_t count, double most,
                        double *values)
{
    double gains[MD_MAX_JOINTS];
    for (size_t j = 0; j < arm->joint_count; j++)
        gains[j] = 1;
    if (!read_per_joint(field, arm, -most_gain, most_gain, gains))
        return false;
    for (size_t i = 0; values && i < count * arm->joint_count; i++)
        if (fabs(values[i] *= gains[i % arm->joint_count]) > most)
            return md_fail(field.error, MD_MALFORMED,
                           "joint %s has the value %g, which is out of range",
                           arm->joints[i % arm->joint_count].name, values[i]);
    return true;
}

/*
 * A clock that starts far from 0 is the logger's own, and is made to count from the first sample.
 */
static bool scale_times(struct field field, struct raw_log *log)
{
    const double own_clock = 100; /* s */
    int unit = -1;
    if (!read_choice(field, time_units, &unit))
        return false;
    double scale = unit >= 0 ? time_scales[unit] : log->time_scale ? log->time_scale : 1;
    double origin = fabs(log->time[0]) * scale > own_clock ? log->time[0] : 0;
    for (size_t i = 0; i < log->count; i++)
        log->time[i] = (log->time[i] - origin) * scale;
    return log->time[log->count - 1] < 1e7 ||
           field_fail(field, MD_IMPOSSIBLE,
                      "must be given or corrected, since the log would last %.3g s",
                      log->time[log->count - 1]);
}

bool torque_log_finish(const struct log_doc *doc, const struct md_arm *arm,
                       struct md_torque_log *log)
{
    const struct field *root = &doc->root;
    struct field gains = member(root, "gains"), position_gains = member(root, "position_gains");
    struct raw_log raw = {0};
    if (!(doc->csv ? csv_log_read(doc->csv, root, arm, is_current(root), &raw)
                   : read_arrays(root, arm, &raw)) ||
        !scale_times(member(root, "time_unit"), &raw) ||
        !apply_gains(gains, arm, raw.count, most_value, raw.torque) ||
        !apply_gains(position_gains, arm, raw.count, most_position, raw.position))
        return false;
    *log = (struct md_torque_log){raw.count, raw.time, raw.torque, raw.position};
    if (!md_log_check_moves(log, arm, root->error) || !md_log_check_measures(log, arm, root->error))
        return false;
    if (!gains.value && is_current(root))
        return field_fail(member(root, "unit"), MD_IMPOSSIBLE,
                          "is \"A\", so gains must give each joint's newton-metres for an ampere");
    if (!gains.value && raw.other_unit)
        return field_fail(
            gains, MD_IMPOSSIBLE,
            "are required, since \"%s\" holds amperes or another unit than newton-metres",
            raw.other_unit);
    return position_gains.value || !raw.in_degrees ||
           field_fail(position_gains, MD_IMPOSSIBLE,
                      "are required, since \"%s\" speaks of degrees; give 0.0174532925",
                      raw.in_degrees);
}
