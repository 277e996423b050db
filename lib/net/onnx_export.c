#include "net/onnx_export.h"

#include "base/scalar.h"
#include "onnx.pb-c.h"

#include <string.h>

enum { OPSET = 13, IR_VERSION = 7, TENSORS = 2 * MD_Q_LAYERS, NODES = 2 * MD_Q_LAYERS - 1 };

static void fold_scaling(const struct md_export *source, float *weights)
{
    size_t in = source->network->widths[0], out = source->network->widths[1];
    for (size_t i = 0; i < in; i++)
        for (size_t k = 0; k < out; k++) {
            weights[i * out + k] *= source->scalings[i].factor;
            weights[in * out + k] -= weights[i * out + k] * source->scalings[i].centre;
        }
}

/* In place, the rows become as long as the number of actions. The biases are one more row. */
static void fold_head(const struct md_q_network *network, float *weights)
{
    size_t actions = network->shape.actions;
    for (size_t i = 0; i <= network->shape.hidden; i++) {
        const float *row = &weights[i * network->widths[MD_Q_LAYERS]];
        float shift = row[actions];
        for (size_t k = 0; k < actions; k++)
            shift -= row[k] / (float)actions;
        for (size_t k = 0; k < actions; k++)
            weights[i * actions + k] = row[k] + (network->shape.dueling ? shift : 0);
    }
}

/* An input or an output of the graph, with all that it points to. */
struct port {
    Onnx__ValueInfoProto info, *listed;
    Onnx__TypeProto type;
    Onnx__TypeProto__Tensor tensor;
    Onnx__TensorShapeProto shape;
    Onnx__TensorShapeProto__Dimension batch, width, *dims[2];
};

static void make_port(struct port *port, char *name, size_t width)
{
    *port = (struct port){ONNX__VALUE_INFO_PROTO__INIT,
                          &port->info,
                          ONNX__TYPE_PROTO__INIT,
                          ONNX__TYPE_PROTO__TENSOR__INIT,
                          ONNX__TENSOR_SHAPE_PROTO__INIT,
                          ONNX__TENSOR_SHAPE_PROTO__DIMENSION__INIT,
                          ONNX__TENSOR_SHAPE_PROTO__DIMENSION__INIT,
                          {&port->batch, &port->width}};
    port->batch.value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
    port->batch.dim_param = "batch";
    port->width.value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
    port->width.dim_value = (int64_t)width;
    port->shape.n_dim = MD_COUNT(port->dims);
    port->shape.dim = port->dims;
    port->tensor.has_elem_type = true;
    port->tensor.elem_type = ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT;
    port->tensor.shape = &port->shape;
    port->type.value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    port->type.tensor_type = &port->tensor;
    port->info.name = name;
    port->info.type = &port->type;
}

/* A node reads the names from its own up to the next node's, whose first it writes. */
static char *const names[] = {"observation", "weights1", "biases1", "sum1",
                              "hidden1",     "weights2", "biases2", "sum2",
                              "hidden2",     "weights3", "biases3", "q"};

struct graph {
    Onnx__GraphProto proto;
    struct port input, output;
    Onnx__TensorProto tensors[TENSORS], *tensor_list[TENSORS];
    Onnx__NodeProto nodes[NODES], *node_list[NODES];
    int64_t dims[MD_Q_LAYERS][2];
};

static void add_tensor(struct graph *graph, char *name, size_t rank, int64_t *dims, float *numbers)
{
    Onnx__TensorProto *tensor = &graph->tensors[graph->proto.n_initializer];
    graph->tensor_list[graph->proto.n_initializer++] = tensor;
    onnx__tensor_proto__init(tensor);
    tensor->name = name;
    tensor->has_data_type = true;
    tensor->data_type = ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT;
    tensor->n_dims = rank;
    tensor->dims = dims;
    tensor->n_float_data = (size_t)(rank == 2 ? dims[0] * dims[1] : dims[0]);
    tensor->float_data = numbers;
}

static void add_node(struct graph *graph, char *operator_name, char *const *inputs, size_t count)
{
    Onnx__NodeProto *node = &graph->nodes[graph->proto.n_node];
    graph->node_list[graph->proto.n_node++] = node;
    onnx__node_proto__init(node);
    node->op_type = operator_name;
    node->n_input = count;
    node->input = (char **)inputs;
    node->n_output = 1;
    node->output = (char **)inputs + count;
}

static void make_graph(struct graph *graph, const struct md_q_network *network, float *folded)
{
    onnx__graph_proto__init(&graph->proto);
    make_port(&graph->input, names[0], network->shape.inputs);
    make_port(&graph->output, names[MD_COUNT(names) - 1], network->shape.actions);
    graph->proto.name = "supervisor";
    graph->proto.n_input = graph->proto.n_output = 1;
    graph->proto.input = &graph->input.listed;
    graph->proto.output = &graph->output.listed;
    graph->proto.initializer = graph->tensor_list;
    graph->proto.node = graph->node_list;
    for (size_t layer = 0; layer < MD_Q_LAYERS; layer++) {
        bool last = layer + 1 == MD_Q_LAYERS;
        char *const *own = &names[4 * layer];
        int64_t *dims = graph->dims[layer];
        dims[0] = (int64_t)network->widths[layer];
        dims[1] = (int64_t)(last ? network->shape.actions : network->shape.hidden);
        add_tensor(graph, own[1], 2, dims, folded + network->starts[layer]);
        add_tensor(graph, own[2], 1, dims + 1, folded + network->starts[layer] + dims[0] * dims[1]);
        add_node(graph, "Gemm", own, 3);
        if (!last)
            add_node(graph, "Relu", own + 3, 1);
    }
}

bool md_onnx_export(const struct md_export *source, struct md_arena *arena, struct md_bytes *file,
                    struct md_error *error)
{
    typedef Onnx__StringStringEntryProto entry;
    const struct md_q_network *network = source->network;
    float *folded = md_arena_copy(arena, source->parameters, network->size * sizeof *folded);
    entry *entries = MD_NEW(arena, entry, source->property_count);
    entry **entry_list = MD_NEW(arena, entry *, source->property_count);
    if (!folded || !entries || !entry_list)
        return md_fail_memory(error);
    fold_scaling(source, folded);
    fold_head(network, folded + network->starts[MD_Q_LAYERS - 1]);
    for (size_t i = 0; i < source->property_count; i++) {
        onnx__string_string_entry_proto__init(entry_list[i] = &entries[i]);
        entries[i].key = (char *)source->properties[i].key;
        entries[i].value = (char *)source->properties[i].value;
    }
    struct graph graph;
    make_graph(&graph, network, folded);
    Onnx__OperatorSetIdProto opset = ONNX__OPERATOR_SET_ID_PROTO__INIT, *opsets = &opset;
    opset.domain = "";
    opset.has_version = true;
    opset.version = OPSET;
    Onnx__ModelProto model = ONNX__MODEL_PROTO__INIT;
    model.has_ir_version = true;
    model.ir_version = IR_VERSION;
    model.producer_name = "motiond";
    model.graph = &graph.proto;
    model.n_opset_import = 1;
    model.opset_import = &opsets;
    model.n_metadata_props = source->property_count;
    model.metadata_props = entry_list;
    uint8_t *bytes = md_arena_take(arena, onnx__model_proto__get_packed_size(&model));
    *file = (struct md_bytes){bytes, bytes ? onnx__model_proto__pack(&model, bytes) : 0};
    return bytes || md_fail_memory(error);
}
