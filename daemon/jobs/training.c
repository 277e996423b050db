#include "jobs/training.h"

#include "doc/training.h"
#include "live/policy.h"
#include "store/jobs.h"
#include "store/policies.h"
#include "store/trainings.h"
#include "util/log.h"
#include "json/write.h"

#include <stdlib.h>

struct activation {
    struct link link;
    char name[NAME_BYTES + 1];
    struct model *model;
};

struct state {
    struct training_doc doc;
    struct md_training training;
    size_t reported_points;
    struct activation *activation; /* holds the new model */
    int64_t rival;                 /* the version that was active at the end; or 0 */
    double rival_score;            /* NaN if the simulator cannot run it */
    bool is_active;
};

static bool report(struct job *job, struct db *db)
{
    struct state *state = job->state;
    if (state->reported_points == state->training.point_count)
        return true;
    struct buffer out = {0};
    curve_write(&out, NULL, &state->training);
    const char *curve = buffer_keep(&out, &job->arena);
    state->reported_points = state->training.point_count;
    return curve ? trainings_set_curve(db, job->id, curve, &job->error)
                 : md_fail_memory(&job->error);
}

static void free_activation(struct activation *activation)
{
    model_release(activation->model);
    free(activation);
}

static void release(struct job *job, bool stored, struct news *news)
{
    struct state *state = job->state;
    if (stored && state->is_active) {
        queue_push(&news->activations, &state->activation->link);
        news->waiting = true;
    } else {
        free_activation(state->activation);
    }
}

void training_swap_in(struct news *news, struct table *policies)
{
    if (!news->waiting)
        return;
    news->waiting = false;
    for (struct link *link = queue_drain(&news->activations); link;) {
        struct activation *activation = OWNER(link, struct activation, link);
        struct md_error error;
        link = link->next;
        if (policies && !policy_activate(policies, activation->name, activation->model, &error))
            log_line("policy %s keeps its version until a restart: %s", activation->name,
                     error.detail);
        free_activation(activation);
    }
}

/* A stored score may be from other floors, so the active version is run on these. */
static bool score_rival(struct job *job, struct db *db)
{
    struct state *state = job->state;
    state->rival_score = NAN;
    if (!policies_find_active(db, state->doc.policy, &job->arena, &state->rival, &job->error))
        return false;
    if (!state->rival)
        return true;
    struct model *rival =
        policies_load(db, state->doc.policy, state->rival, &job->arena, &job->error);
    bool done = rival;
    if (rival && md_supervisor_observes(&rival->supervisor))
        done = md_validate(&state->doc.recipe, &rival->supervisor, job->watcher,
                           &state->rival_score, &job->error);
    model_release(rival);
    return done;
}

static bool work(struct job *job, struct db *db, struct arm_cache *arms)
{
    (void)arms;
    struct state *state = job->state = MD_NEW(&job->arena, struct state, 1);
    if (!state || !(state->activation = calloc(1, sizeof *state->activation)))
        return md_fail_memory(&job->error);
    job->report = report;
    job->release = release;
    const struct cell *request = jobs_find_request(db, job->id, &job->arena, &job->error);
    struct field root;
    if (!request || !json_parse(request->text, request->size, &job->arena, &job->error, &root) ||
        !training_read(&root, &state->doc) ||
        !md_train(&state->doc.recipe, state->doc.description, job->watcher, &job->arena,
                  &state->training, &job->error))
        return false;
    struct md_bytes file = state->training.file;
    snprintf(state->activation->name, sizeof state->activation->name, "%s", state->doc.policy);
    state->activation->model = model_load(file.data, file.size, (struct md_labels){0}, &job->error);
    return state->activation->model && score_rival(job, db);
}

/* Or NULL if nothing speaks against activating it. */
static const char *objection(const struct state *state, int64_t active)
{
    if (!state->doc.activate)
        return "activate was false";
    if (active != state->rival)
        return "another version was activated meanwhile";
    if (isnan(state->rival_score))
        return "the active version cannot be scored, since the simulator cannot give its "
               "observation";
    return state->training.score < state->rival_score ? "the active version scores higher" : NULL;
}

static bool write_result(struct job *job, const char *kept_because)
{
    const struct state *state = job->state;
    struct buffer out = {0};
    put_open(&out, NULL, '{');
    put_text(&out, "policy", state->doc.policy);
    put_whole(&out, "version", state->activation->model->version);
    put_fixed(&out, "score", state->training.score);
    put_bool(&out, "activated", state->is_active);
    if (kept_because)
        put_text(&out, "reason", kept_because);
    if (state->rival) {
        put_whole(&out, "former_version", state->rival);
        put_fixed(&out, "former_score", state->rival_score);
    }
    curve_write(&out, "curve", &state->training);
    put_close(&out, '}');
    job->result = buffer_keep(&out, &job->arena);
    return job->result || md_fail_memory(&job->error);
}

static bool store(struct job *job, struct db *db)
{
    struct state *state = job->state;
    struct model *model = state->activation->model;
    struct md_bytes file = state->training.file;
    const char *name = state->doc.policy;
    int64_t active;
    state->reported_points = 0;
    if (!policies_find_active(db, name, &job->arena, &active, &job->error) ||
        !policies_insert(db, name, model, db_blob(file.data, file.size), &job->arena,
                         &job->error) ||
        !trainings_sign(db, job->id, model->version, state->training.score, &job->error) ||
        !report(job, db))
        return false;
    const char *kept_because = active ? objection(state, active) : NULL;
    state->is_active = !kept_because;
    return (kept_because || policies_activate(db, name, model, &job->arena, &job->error)) &&
           write_result(job, kept_because);
}

const struct job_kind training_job = {"training", work, store};
