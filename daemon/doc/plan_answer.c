#include "doc/plan_answer.h"

#include "feedback/forecast.h"
#include "timing/waypoints.h"
#include "util/clock.h"
#include "json/write.h"

static const double probe_pace = 0.25;

const char *plan_answer_note(const struct plan_answer *answer)
{
    if (answer->pace == 1)
        return NULL;
    if (answer->logs)
        return "This plan is a slow probe, since what the arm has learned leaves too much doubt "
               "about this path. Run it, and post its torque log as feedback.";
    return "This plan is a slow probe, since dynamics \"learn\" takes the arm's model for a guess. "
           "Run it, and post its torque log as feedback. If the model has the real load and "
           "friction, set dynamics to \"exact\" to skip the probe.";
}

static double cpu_seconds(void)
{
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

struct md_problem plan_answer_problem(const struct plan_answer *answer)
{
    return (struct md_problem){.arm = &answer->arm,
                               .curve = &answer->curve,
                               .ceiling = answer->lessons.ruled_out,
                               .pace = answer->pace,
                               .doubt = answer->doubt.count ? &answer->doubt : NULL,
                               .demands = answer->demands};
}

bool plan_answer_teach(struct plan_answer *answer, const struct lessons *lessons,
                       struct md_arena *arena, struct md_error *error)
{
    answer->lessons = *lessons;
    return !lessons->logs || md_arm_believe(&answer->arm, &lessons->knowledge.belief, arena, error);
}

static double first_pace(const struct plan_answer *answer)
{
    return answer->loaded.learns && !answer->lessons.logs ? probe_pace : 1;
}

static bool solve(struct plan_answer *answer, struct md_arena *arena, struct md_error *error)
{
    struct md_problem problem = plan_answer_problem(answer);
    return md_plan(&problem, arena, &answer->plan, error);
}

bool plan_answer_forecast(struct plan_answer *answer, struct md_arena *arena,
                          struct md_error *error)
{
    struct md_problem problem = plan_answer_problem(answer);
    return md_forecast(&problem, &answer->loaded.model, &answer->lessons.knowledge, arena,
                       &answer->doubt, error);
}

/* Where doubt alone leaves no motion, the way to lessen it is another probe. */
static bool solve_on_lessons(struct plan_answer *answer, struct md_arena *arena,
                             struct md_error *error)
{
    answer->solver = SOLVER_REACH;
    answer->logs = answer->lessons.logs;
    answer->pace = first_pace(answer);
    answer->doubt.count = 0;
    if (!answer->logs)
        return solve(answer, arena, error);
    if (!plan_answer_forecast(answer, arena, error))
        return false;
    if (solve(answer, arena, error))
        return true;
    if (error->status != MD_IMPOSSIBLE)
        return false;
    struct md_error of_probe;
    answer->pace = probe_pace;
    answer->doubt.deviations = answer->doubt.reserve = 0;
    if (!solve(answer, arena, &of_probe))
        return md_fail_in(error, "by what the arm has learned");
    error->status = MD_OK;
    return true;
}

/* A polyline's curve is chosen by timing it, for which the belief's mean will do. */
static bool fit_and_solve(const struct md_path *path, struct plan_answer *answer,
                          struct md_arena *arena, struct md_error *error)
{
    answer->pace = first_pace(answer);
    if (answer->lessons.logs && !md_path_may_stop(path))
        return md_fit(path, &answer->arm, arena, &answer->curve, error) &&
               solve_on_lessons(answer, arena, error);
    struct md_path fastest = *path;
    fastest.demands.duration = answer->lessons.logs ? 0 : path->demands.duration;
    return md_plan_waypoints(&answer->arm, &fastest, answer->pace, arena, &answer->curve,
                             &answer->plan, error) &&
           (!answer->lessons.logs || solve_on_lessons(answer, arena, error));
}

bool plan_answer_make(const struct plan_request *request, const struct lessons *lessons,
                      struct md_arena *arena, struct plan_answer *answer, struct md_error *error)
{
    *answer = (struct plan_answer){.id = request->id,
                                   .loaded = request->loaded,
                                   .revision = 1,
                                   .arm = request->arm,
                                   .demands = request->path.demands};
    double start = cpu_seconds();
    bool planned = plan_answer_teach(answer, lessons, arena, error) &&
                   fit_and_solve(&request->path, answer, arena, error);
    answer->planning_seconds = cpu_seconds() - start;
    return planned;
}

bool plan_answer_solve(struct plan_answer *answer, struct md_arena *arena, struct md_error *error)
{
    double start = cpu_seconds();
    bool planned = solve_on_lessons(answer, arena, error);
    answer->planning_seconds = cpu_seconds() - start;
    if (!planned && error->status == MD_IMPOSSIBLE && answer->lessons.ruled_out.count)
        return md_fail_in(error, "plan %s overloaded the arm, and no slower motion is left",
                          answer->id);
    return planned;
}

bool plan_answer_learn(struct plan_answer *answer, struct md_learning *learning,
                       struct md_arena *arena, struct md_error *error)
{
    struct md_problem problem = plan_answer_problem(answer);
    double start = cpu_seconds();
    bool learned = md_plan_by_learning(&problem, learning, arena, &answer->plan, error);
    answer->planning_seconds += cpu_seconds() - start;
    answer->solver = SOLVER_SARSA;
    answer->learning = learning;
    return learned;
}

static void write_learning(struct buffer *out, const struct md_learning *learning)
{
    put_open(out, "learning", '{');
    put_whole(out, "episodes", (int64_t)learning->episodes);
    put_bool(out, "resumed", learning->resumed);
    put_whole(out, "stages", learning->table.stages);
    put_whole(out, "levels", learning->table.levels);
    put_whole(out, "entries", (int64_t)learning->table.entry_count);
    put_close(out, '}');
}

static void write_summary(struct buffer *out, const struct plan_answer *answer)
{
    const struct md_profile *profile = &answer->plan.profile;
    const struct md_problem problem = plan_answer_problem(answer);
    put_text(out, "id", answer->id);
    put_whole(out, "revision", answer->revision);
    if (answer->loaded.name) {
        put_text(out, "arm", answer->loaded.name);
        put_text(out, "load", answer->loaded.load);
    }
    if (answer->loaded.learns)
        put_whole(out, "learned_from", answer->logs);
    put_fixed(out, "duration", md_profile_duration(profile));
    put_text(out, "solver", solver_names[answer->solver]);
    put_fixed(out, "planning_seconds", answer->planning_seconds);
    if (answer->learning)
        write_learning(out, answer->learning);
    put_bool(out, "probe", answer->pace < 1);
    if (answer->pace < 1)
        put_text(out, "note", plan_answer_note(answer));
    put_open(out, "peak", '{');
    for (enum md_limit kind = 0; kind < MD_LIMIT_KINDS; kind++)
        if (md_has_limit(&problem, kind))
            put_fixed(out, md_limit_name(kind), answer->plan.peak[kind]);
    put_close(out, '}');
    put_open(out, "waypoint_times", '[');
    for (size_t i = 0; i < answer->curve.waypoint_count; i++)
        put_fixed(out, NULL, md_profile_time_at(profile, answer->curve.waypoint_s[i]));
    put_close(out, ']');
}

bool plan_answer_write(struct buffer *out, const struct plan_answer *answer,
                       const struct output *output, struct md_error *error)
{
    if (output->format == FORMAT_JSON) {
        put_open(out, NULL, '{');
        write_summary(out, answer);
        put_number(out, "period", output->period);
    }
    if (output->samples &&
        !trajectory_write(out,
                          (struct trajectory){&answer->arm, &answer->curve, &answer->plan.profile},
                          output, error))
        return false;
    if (output->format == FORMAT_JSON)
        put_close(out, '}');
    return !out->failed || md_fail_memory(error);
}
