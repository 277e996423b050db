/* Writes a Q-network as an ONNX file. */
#pragma once

#include "net/onnx.h"
#include "net/q_network.h"

/* The network was trained on (x - centre) * factor for each value x of an observation. */
struct md_scaling {
    float centre, factor;
};

struct md_export {
    const struct md_q_network *network;
    const float *parameters;
    const struct md_scaling *scalings; /* one for each input */
    size_t property_count;
    const struct md_property *properties;
};

struct md_bytes {
    const void *data;
    size_t size;
};

/*
 * The file lives in `arena`. It takes "observation" and gives "q", for a batch of any size. The
 * scaling and the dueling head are linear, and are folded into the layers next to them.
 */
bool md_onnx_export(const struct md_export *source, struct md_arena *arena, struct md_bytes *file,
                    struct md_error *error);
