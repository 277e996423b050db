#include "doc/feedback_result.h"

#include "doc/belief.h"
#include "json/write.h"

/* Joins the spans that touch, and gives each stretch in s and in the logged revision's time. */
static void write_stretches(struct buffer *out, const struct md_ceiling *ceiling,
                            const struct md_profile *profile)
{
    put_open(out, "ruled_out", '[');
    for (size_t i = 0; i < ceiling->count; i++) {
        double s[] = {ceiling->spans[i].from, 0};
        while (i + 1 < ceiling->count && ceiling->spans[i + 1].from == ceiling->spans[i].to)
            i++;
        s[1] = ceiling->spans[i].to;
        put_open(out, NULL, '{');
        put_fixed_array(out, "s", s, 2);
        put_fixed_array(
            out, "time",
            (double[]){md_profile_time_at(profile, s[0]), md_profile_time_at(profile, s[1])}, 2);
        put_close(out, '}');
    }
    put_close(out, ']');
}

static void write_lesson(struct buffer *out, const struct md_lesson *lesson,
                         const struct loaded_arm *arm)
{
    static const char *const changes[] = {
        [MD_NEW_LOAD] = "load", [MD_NEW_FRICTION] = "friction", [MD_NEW_ARM] = "arm"};
    size_t joints = arm->model.joint_count;
    put_fixed(out, "delay", lesson->delay);
    put_fixed_array(out, "noise", lesson->noise, joints);
    put_fixed_array(out, "prediction_error", lesson->prediction_error, joints);
    put_fixed_array(out, "fit_error", lesson->fit_error, joints);
    put_bool(out, "load_changed", lesson->change == MD_NEW_LOAD);
    if (lesson->change)
        put_text(out, "changed", changes[lesson->change]);
    belief_write(out, &lesson->after.belief, arm);
}

static void write_plan(struct buffer *out, const struct findings *findings,
                       const struct plan_answer *answer)
{
    put_text(out, "plan", answer->id);
    put_whole(out, "logged_revision", findings->logged_revision);
    write_stretches(out, &findings->overloads.ruled_out, &findings->logged);
    put_fixed(out, "duration_before", findings->duration_before);
    if (findings->withdrawn) {
        put_text(out, "withdrawn", findings->withdrawn);
        return;
    }
    put_whole(out, "revision", answer->revision);
    put_fixed(out, "duration", md_profile_duration(&answer->plan.profile));
}

void feedback_result_write(struct buffer *out, const struct findings *findings,
                           const struct plan_answer *answer)
{
    const struct loaded_arm *arm = &answer->loaded;
    put_open(out, NULL, '{');
    put_whole(out, "log", findings->log);
    put_text(out, "arm", arm->name);
    put_text(out, "load", arm->load);
    if (answer->id)
        write_plan(out, findings, answer);
    put_fixed_array(out, "peak", findings->overloads.peak, arm->model.joint_count);
    put_fixed_array(out, "margin", findings->overloads.margin, arm->model.joint_count);
    put_whole(out, "overloaded_samples", (int64_t)findings->overloads.samples);
    if (findings->unexplained)
        put_text(out, "unexplained", findings->unexplained);
    else
        write_lesson(out, &findings->lesson, arm);
    put_close(out, '}');
}
