#include "doc/plan_story.h"

#include "base/scalar.h"
#include "json/write.h"

#include <stdlib.h>

enum { CAUSES = MD_LIMIT_KINDS * MD_MAX_JOINTS + 1 };

static int longest_first(const void *a, const void *b)
{
    return md_compare_doubles(&((const struct story_total *)b)->seconds,
                              &((const struct story_total *)a)->seconds);
}

bool plan_story_explain(struct plan_story *story, struct md_arena *arena, struct md_error *error)
{
    const struct md_profile *profile = &story->answer.plan.profile;
    struct md_problem problem = plan_answer_problem(&story->answer);
    story->totals = MD_NEW(arena, struct story_total, CAUSES);
    if (!(story->totals || md_fail_memory(error)) ||
        !md_explain(&problem, profile, arena, &story->explanation, error))
        return false;
    for (size_t i = 0; i < story->explanation.count; i++) {
        const struct md_binding *binding = &story->explanation.stretches[i];
        struct story_total *total =
            &story->totals[binding->is_ruled_out ? CAUSES - 1
                                                 : (size_t)binding->limit.kind * MD_MAX_JOINTS +
                                                       binding->limit.joint];
        total->seconds += profile->time[binding->end] - profile->time[binding->first];
        total->cause = binding->limit.share >= total->cause.limit.share ? *binding : total->cause;
    }
    qsort(story->totals, CAUSES, sizeof *story->totals, longest_first);
    for (story->total_count = 0;
         story->total_count < CAUSES && story->totals[story->total_count].seconds > 0;)
        story->total_count++;
    return true;
}

const char *binding_name(const struct md_binding *binding)
{
    return binding->is_ruled_out ? "ruled_out" : md_limit_name(binding->limit.kind);
}

const char *binding_joint(const struct md_binding *binding, const struct md_arm *arm)
{
    return binding->is_ruled_out || (int)binding->limit.kind >= MD_JOINT_KINDS
               ? NULL
               : arm->joints[binding->limit.joint].name;
}

static void write_cause(struct buffer *out, const struct md_binding *binding,
                        const struct md_arm *arm)
{
    put_text(out, "limit", binding_name(binding));
    if (binding_joint(binding, arm))
        put_text(out, "joint", binding_joint(binding, arm));
    if (!binding->is_ruled_out)
        put_fixed(out, "peak", binding->limit.share);
}

static void write_totals(struct buffer *out, const struct plan_story *story)
{
    const struct md_profile *profile = &story->answer.plan.profile;
    const struct story_total *totals = story->totals;
    put_open(out, "totals", '[');
    for (size_t i = 0; i < story->total_count; i++) {
        put_open(out, NULL, '{');
        write_cause(out, &totals[i].cause, &story->answer.arm);
        put_fixed(out, "seconds", totals[i].seconds);
        put_fixed(out, "share_of_duration", totals[i].seconds / md_profile_duration(profile));
        put_close(out, '}');
    }
    put_close(out, ']');
}

static void write_stretches(struct buffer *out, const struct plan_story *story)
{
    const struct md_profile *profile = &story->answer.plan.profile;
    put_open(out, "stretches", '[');
    for (size_t i = 0; i < story->explanation.count; i++) {
        const struct md_binding *binding = &story->explanation.stretches[i];
        put_open(out, NULL, '{');
        write_cause(out, binding, &story->answer.arm);
        put_fixed_array(out, "time",
                        (double[]){profile->time[binding->first], profile->time[binding->end]}, 2);
        put_fixed_array(out, "s", (double[]){profile->s[binding->first], profile->s[binding->end]},
                        2);
        put_close(out, '}');
    }
    put_close(out, ']');
}

static void write_phase_plane(struct buffer *out, const struct plan_story *story)
{
    const struct md_profile *profile = &story->answer.plan.profile;
    const struct md_ceiling *ceiling = &story->answer.lessons.ruled_out;
    put_open(out, "phase_plane", '{');
    put_fixed_array(out, "s", profile->s, profile->stages + 1);
    put_open(out, "speed", '[');
    for (size_t node = 0; node <= profile->stages; node++)
        put_fixed(out, NULL, sqrt(profile->x[node]));
    put_close(out, ']');
    put_fixed_array(out, "limit_curve", story->explanation.limit_curve, profile->stages + 1);
    put_open(out, "ruled_out", '[');
    for (size_t i = 0; i < ceiling->count; i++) {
        const struct md_span *span = &ceiling->spans[i];
        put_open(out, NULL, '{');
        put_fixed_array(out, "s", (double[]){span->from, span->to}, 2);
        put_fixed_array(out, "above", (double[]){sqrt(span->x_from), sqrt(span->x_to)}, 2);
        put_close(out, '}');
    }
    put_close(out, ']');
    put_close(out, '}');
}

void plan_story_write(struct buffer *out, const struct plan_story *story)
{
    const struct plan_answer *answer = &story->answer;
    put_open(out, NULL, '{');
    put_text(out, "id", answer->id);
    put_whole(out, "revision", answer->revision);
    put_fixed(out, "duration", md_profile_duration(&answer->plan.profile));
    if (answer->demands.duration > 0 || answer->pace < 1)
        put_text(out, "slowed_by", answer->demands.duration > 0 ? "duration" : "probe");
    write_totals(out, story);
    write_stretches(out, story);
    write_phase_plane(out, story);
    put_close(out, '}');
}
