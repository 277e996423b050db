#include "live/model.h"

#include <stdlib.h>

static bool load(struct model *model, const void *onnx, size_t size, struct md_labels given,
                 struct md_error *error)
{
    struct digest digest = digest_begin();
    digest_bytes(&digest, onnx, size);
    model->sha256 = digest_end(&digest);
    return md_supervisor_load(onnx, size, given, &model->arena, &model->supervisor, error);
}

struct model *model_load(const void *onnx, size_t size, struct md_labels given,
                         struct md_error *error)
{
    struct model *model = calloc(1, sizeof *model);
    if (model ? load(model_retain(model), onnx, size, given, error) : md_fail_memory(error))
        return model;
    model_release(model);
    return NULL;
}

struct model *model_retain(struct model *model)
{
    model->references++;
    return model;
}

void model_release(struct model *model)
{
    if (!model || --model->references)
        return;
    md_arena_free(&model->arena);
    free(model);
}
