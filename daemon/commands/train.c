#include "commands/train.h"

#include "commands/documents.h"
#include "doc/training.h"
#include "util/clock.h"
#include "json/write.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

const char train_usage[] =
    "usage: motiond train [REQUEST] --output FILE [OPTION]...\n"
    "\n"
    "Trains a policy, with no daemon. REQUEST is a file with the body of POST /v1/trainings, in\n"
    "JSON or YAML, and the options override it. The score and the learning curve are printed as\n"
    "JSON.\n"
    "\n"
    "  --output FILE    the ONNX file to write\n"
    "  --preset NAME    warehouse (the default) or classic\n"
    "  --seed N         the same seed gives the same file (default 1)\n"
    "  --decisions N    how many to learn from\n"
    "  --scenario FILE  a floor of your own to train on\n"
    "  --quiet          show no progress\n";

enum { OUTPUT, PRESET, SEED, DECISIONS, SCENARIO, QUIET, BAR_WIDTH = 30 };

struct bar {
    const struct md_training *training;
    bool redraws; /* on a terminal; otherwise it takes a line for each point of the curve */
    double start, next_draw;
    size_t points;
};

static bool draw_bar(void *context, double progress)
{
    static const char full[BAR_WIDTH + 1] = "##############################";
    struct bar *bar = context;
    const struct md_training *training = bar->training;
    double now = clock_seconds(CLOCK_MONOTONIC);
    if (training->point_count == bar->points && !(bar->redraws && now >= bar->next_draw))
        return true;
    progress = md_max(progress, training->progress);
    bar->points = training->point_count;
    bar->next_draw = now + 0.2;
    fprintf(stderr, "%s[%-*.*s] %3.0f%% %4.0f s", bar->redraws ? "\r" : "", BAR_WIDTH,
            (int)(progress * BAR_WIDTH), full, 100 * progress, now - bar->start);
    if (isfinite(training->score))
        fprintf(stderr, "  best score %-9.3f", training->score);
    if (!bar->redraws || bar->points == MD_LEARNING_POINTS)
        fputc('\n', stderr);
    return true;
}

static bool add_scenario(const struct field *request, const char *path)
{
    struct field scenario;
    if (!document_read(path, request->arena, request->error, &scenario))
        return false;
    json_begin_values(request->arena, 0);
    json_t *list = json_pack("[O]", scenario.value);
    return json_end_values(request->error) &&
           json_set(request->value, "scenarios", list, request->arena, request->error);
}

/* Found out now, and not after minutes of work. */
static bool check_output(const char *path, struct md_arena *arena, struct md_error *error)
{
    if (!path || strcmp(path, "-") == 0)
        return md_fail(error, MD_MALFORMED, "give --output FILE; see motiond train --help");
    char *copy = md_arena_text(arena, path);
    return access(path, W_OK) == 0 ||
           (errno == ENOENT && copy && access(dirname(copy), W_OK) == 0) ||
           md_fail(error, MD_NOT_STORED, "cannot write %s: %s", path, strerror(errno));
}

static bool train(struct invocation *call)
{
    const char **options = call->options;
    struct md_error *error = &call->error;
    struct field request = json_empty_root(&call->arena, error);
    struct training_doc doc;
    struct md_training training;
    struct bar bar = {&training, isatty(STDERR_FILENO), .start = clock_seconds(CLOCK_MONOTONIC)};
    if (!check_output(options[OUTPUT], &call->arena, error) ||
        (call->file_count && !document_read(call->files[0], &call->arena, error, &request)) ||
        !document_set(&request, "preset", options[PRESET]) ||
        !document_set(&request, "seed", options[SEED]) ||
        !document_set(&request, "decisions", options[DECISIONS]) ||
        (options[SCENARIO] && !add_scenario(&request, options[SCENARIO])) ||
        !training_read(&request, &doc) ||
        !md_train(&doc.recipe, doc.description,
                  (struct md_watcher){options[QUIET] ? NULL : draw_bar, &bar}, &call->arena,
                  &training, error))
        return false;
    struct buffer out = {0};
    buffer_append(&out, training.file.data, training.file.size);
    if (!document_write(options[OUTPUT], &out, error))
        return false;
    put_open(&out, NULL, '{');
    put_fixed(&out, "score", training.score);
    put_raw(&out, "recipe", doc.description);
    curve_write(&out, "curve", &training);
    put_close(&out, '}');
    buffer_append(&out, "\n", 1);
    return document_write(NULL, &out, error);
}

int command_train(int count, char **arguments)
{
    return invoke(count, arguments,
                  WORDS("output=", "preset=", "seed=", "decisions=", "scenario=", "quiet"), 0, 1,
                  train);
}
