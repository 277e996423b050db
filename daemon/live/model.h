/* One version of a policy: its network, and what its inputs and outputs mean. */
#pragma once

#include "train/supervisor.h"
#include "util/digest.h"

/* One thread at a time counts references and uses the supervisor. The rest never changes. */
struct model {
    int references;
    int64_t version;
    struct md_arena arena;
    struct digest_hex sha256; /* of its file */
    struct md_supervisor supervisor;
};

/* NULL on failure. */
struct model *model_load(const void *onnx, size_t size, struct md_labels given,
                         struct md_error *error);

struct model *model_retain(struct model *model);
void model_release(struct model *model);

/* True if robots must send its observation. `model` may be NULL. */
static inline bool model_needs_client(const struct model *model)
{
    return model && model->supervisor.layout == MD_CLIENT;
}
