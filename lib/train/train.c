/*
 * A training goes in rounds. In each, the actors play with the network as it was at the round's
 * start, while the learner draws on the rounds before. They share nothing that changes, so the
 * result is the same on any number of cores.
 */
#include "train/train.h"

#include "base/parallel.h"
#include "train/actor.h"

#include <string.h>

enum {
    ACTORS = 3, /* odd, so that each meets every kind of floor */
    LEAST_ROUNDS = 400,
    LONGEST_TURN = 1024,
};

struct session {
    const char *description;
    struct md_watcher watcher;
    struct md_training *training;
    struct md_error *error;
    struct md_brief brief;
    struct md_actor actors[ACTORS];
    struct md_dqn dqn;
    float *smoothed, *best; /* parameters */
    size_t decisions, checks, checks_per_point;
    size_t unlearned;              /* decisions for which no update has been made */
    struct md_learning_point sums; /* since the last point */
};

static bool export(const struct session *session, const float *parameters, struct md_arena *arena,
                   struct md_bytes *file)
{
    const struct md_brief *brief = &session->brief;
    char names[MD_MOST_ORDERS * sizeof(struct md_name)] = "", *end = names;
    for (size_t i = 0; i < brief->shape.actions; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), md_behavior_name(brief->behaviors[i]).text);
    const struct md_property properties[] = {{"behaviors", names},
                                             {"observation", md_layout_names[brief->layout]},
                                             {"recipe", session->description}};
    struct md_export source = {&session->dqn.network, parameters, brief->scalings,
                               MD_COUNT(properties), properties};
    return md_onnx_export(&source, arena, file, session->error);
}

/* It goes through the file, so that the score is that of what a daemon would run. */
static bool validate(struct session *session, double *score)
{
    struct md_arena arena = {0};
    struct md_bytes file;
    struct md_supervisor supervisor;
    bool done =
        export(session, session->smoothed, &arena, &file) &&
        (md_supervisor_load(file.data, file.size, (struct md_labels){0}, &arena, &supervisor,
                            session->error) ||
         md_fail_in(session->error, "the training diverged; lower learning_rate")) &&
        md_validate(session->brief.recipe, &supervisor, session->watcher, score, session->error);
    md_arena_free(&arena);
    return done;
}

/* A small classic validation costs next to nothing, so each point of the curve has several. */
static size_t checks_per_point(const struct md_recipe *recipe)
{
    double steps = 0;
    for (size_t i = 0; i < recipe->scenario_count; i++)
        steps += (double)recipe->scenarios[i].robot_count * recipe->scenarios[i].horizon /
                 recipe->scenarios[i].rules.period;
    double affordable = 2 * (double)recipe->decisions / MD_LEARNING_POINTS / steps;
    return recipe->preset == MD_CLASSIC_PRESET ? (size_t)md_clamp(affordable, 1, 40) : 1;
}

static bool check_when_due(struct session *session)
{
    struct md_training *training = session->training;
    size_t each = session->checks_per_point;
    double score;
    if (session->decisions * MD_LEARNING_POINTS * each <
        (session->checks + 1) * session->brief.recipe->decisions)
        return true;
    if (!validate(session, &score))
        return false;
    if (score > training->score) {
        training->score = score;
        memcpy(session->best, session->smoothed, session->dqn.network.size * sizeof(float));
    }
    if (++session->checks % each)
        return true;
    const struct md_learning_point *sums = &session->sums;
    training->curve[training->point_count++] =
        (struct md_learning_point){session->decisions, session->dqn.adam.steps,
                                   sums->reward / md_max((double)sums->decisions, 1),
                                   sums->loss / md_max((double)sums->updates, 1), score};
    session->sums = (struct md_learning_point){0};
    return true;
}

static bool learn(struct session *session, struct md_watcher watcher, struct md_error *error)
{
    const struct md_recipe *recipe = session->brief.recipe;
    for (; session->unlearned >= recipe->update_every; session->unlearned -= recipe->update_every) {
        if (!md_carry_on(watcher, 0, error))
            return false;
        if (session->dqn.replay.count < recipe->dqn.batch)
            continue;
        session->sums.updates++;
        session->sums.loss += md_dqn_update(&session->dqn, session->brief.done);
    }
    return true;
}

static bool run_part(void *context, size_t index, struct md_watcher watcher, struct md_error *error)
{
    struct session *session = context;
    return index ? md_actor_take_turn(&session->actors[index - 1], watcher, error)
                 : learn(session, watcher, error);
}

/* The network wanders about its optimum, so what is scored and kept is a running mean of it. */
static void smooth(struct session *session, double step)
{
    const struct md_brief *brief = &session->brief;
    double span = brief->recipe->smoothing * brief->done;
    float share = step < span ? (float)(step / span) : 1;
    for (size_t i = 0; i < session->dqn.network.size; i++)
        session->smoothed[i] += share * (session->dqn.parameters[i] - session->smoothed[i]);
}

static bool run_round(struct session *session)
{
    struct md_brief *brief = &session->brief;
    struct md_watcher watcher = session->watcher;
    memcpy(brief->parameters, session->dqn.parameters, session->dqn.network.size * sizeof(float));
    if (!md_run_tasks((struct md_tasks){1 + ACTORS, run_part, session}, watcher, session->error))
        return false;
    for (const struct md_actor *actor = session->actors; actor < session->actors + ACTORS;
         actor++) {
        md_replay_add_all(&session->dqn.replay, &actor->fresh);
        session->decisions += actor->decisions;
        session->unlearned += actor->decisions;
        session->sums.decisions += actor->decisions;
        session->sums.reward += actor->reward;
    }
    double former = brief->done;
    session->training->progress = brief->done =
        md_min((double)session->decisions / (double)brief->recipe->decisions, 1);
    smooth(session, brief->done - former);
    return check_when_due(session) && md_carry_on(watcher, brief->done, session->error);
}

/* A round is a small part of the training and of the buffer, so that the actors stay up to date. */
static bool begin(struct session *session, const struct md_recipe *recipe, struct md_arena *arena)
{
    struct md_brief *brief = &session->brief;
    double round =
        md_min((double)recipe->decisions / LEAST_ROUNDS, (double)recipe->dqn.buffer / 20);
    md_brief_init(brief, recipe);
    brief->actors = ACTORS;
    brief->turn = (size_t)md_clamp(round / ACTORS, 1, LONGEST_TURN);
    session->checks_per_point = checks_per_point(recipe);
    if (!md_dqn_create(&session->dqn, &recipe->dqn, brief->shape.inputs, brief->shape.actions,
                       recipe->seed, arena, session->error))
        return false;
    for (size_t i = 0; i < ACTORS; i++)
        if (!md_actor_create(&session->actors[i], brief, i, arena, session->error))
            return false;
    session->best = md_new_floats(arena, session->dqn.network.size);
    brief->parameters = md_new_floats(arena, session->dqn.network.size);
    session->smoothed = md_new_floats(arena, session->dqn.network.size);
    return (session->best && session->smoothed && brief->parameters) ||
           md_fail_memory(session->error);
}

bool md_train(const struct md_recipe *recipe, const char *description, struct md_watcher watcher,
              struct md_arena *arena, struct md_training *training, struct md_error *error)
{
    struct md_arena scratch = {0};
    struct session session = {description, watcher, training, .error = error};
    *training = (struct md_training){.score = -INFINITY};
    bool going = begin(&session, recipe, &scratch);
    while (going && training->point_count < MD_LEARNING_POINTS)
        going = run_round(&session);
    going = going && export(&session, session.best, arena, &training->file);
    for (size_t i = 0; i < ACTORS; i++)
        md_arena_free(&session.actors[i].episode);
    md_arena_free(&scratch);
    return going;
}
