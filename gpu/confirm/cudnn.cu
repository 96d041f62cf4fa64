/* One cuDNN engine on one convolution, against plain loops. It uses no Assay code.
 *
 *     nvcc cudnn.cu -lcudnn -o confirm-cudnn
 *     ./confirm-cudnn engine=1 direction=2 n=2 c=8 k=8 h=8 w=8 y=3 x=3 sh=2 sw=2 ah=1 aw=1
 *
 * Besides the arguments in confirm.h and convolution.h:
 *
 *   engine                in the heuristics' first configuration of it, or else with no knob set
 *   knobs=2=1,13=0        sets its knobs instead, each by its cudnnBackendKnobType_t; `knobs=` sets none
 *   block=N               a matmul's x has a scale of 1 for each N terms of a row, and its y for each N by N block
 *   addend=1              beta times the old result is always an addition of its own
 */
#include "convolution.h"
#include <cudnn.h>

#define SET(d, name, type, count, values)                                                                              \
    MUST(cudnnBackendSetAttribute(d, CUDNN_ATTR_##name, CUDNN_TYPE_##type, count, values))
#define LINK(d, name, other) SET(d, name, BACKEND_DESCRIPTOR, 1, &(other))

typedef cudnnBackendDescriptor_t descriptor;

/* A tensor's id in the graph is its number plus 1. The other inputs, and then the virtual tensors, follow. */
enum { SECOND_SCALE_ID = TENSORS + 1, OLD_RESULT_ID, FIRST_BLOCK_SCALES_ID, FIRST_VIRTUAL_ID = 9 };

static descriptor make(cudnnBackendDescriptorType_t kind) {
    descriptor d;
    MUST(cudnnBackendCreateDescriptor(kind, &d));
    return d;
}

static descriptor finalized(descriptor d) {
    MUST(cudnnBackendFinalize(d));
    return d;
}

/* A tensor's axes as cuDNN is told of them. */
typedef struct {
    int rank;
    int64_t length[AXES], stride[AXES];
} shape;

static shape convolution_shape(const problem *p, const tensor *t) {
    shape s = {};
    for (int axis = 0; axis < AXES; axis++) {
        if (axis == FIRST_SPATIAL && p->axes < SPATIAL) continue;
        s.length[s.rank] = t->length[axis];
        s.stride[s.rank] = t->stride[axis];
        s.rank++;
    }
    return s;
}

/* x and out have a row for each position, and the filter is read transposed. */
static shape matmul_shape(const tensor *t, int i) {
    const int rows = i == W ? 1 : AXES - 1;
    const int columns = i == W ? 0 : 1;
    const int64_t parts = i == X || i == OUT ? option("batch", 1) : 1;
    shape s = {3, {parts, t->length[rows] / parts, t->length[columns]}, {0, t->stride[rows], t->stride[columns]}};
    const int64_t by_rows = (s.length[1] > 0 ? s.length[1] : 1) * s.stride[1];
    const int64_t by_columns = s.length[2] * s.stride[2];
    s.stride[0] = by_rows > by_columns ? by_rows : by_columns;
    return s;
}

/* A group's channels are the columns of its matrix. */
static shape matrices_of_groups(const tensor *t, int i) {
    shape s = matmul_shape(t, i);
    s.length[0] = option("g", 1);
    s.length[2] /= s.length[0];
    s.stride[0] = s.length[2] * s.stride[2];
    if (s.length[2] == 1) s.stride[2] = 1;
    if (s.length[1] == 1) s.stride[1] = s.length[2];
    return s;
}

static shape shape_of(const problem *p, int i) {
    if (!p->is_matmul) return convolution_shape(p, &p->t[i]);
    return option("g", 1) > 1 ? matrices_of_groups(&p->t[i], i) : matmul_shape(&p->t[i], i);
}

/* The graph in the making: one main operation, and then pointwise ones for what that cannot do itself. */
typedef struct {
    const problem *p;
    cudnnDataType_t compute, finish; /* of the sums, and of what follows */
    descriptor operation[8];
    int operations, stages_left;
    descriptor value; /* what the last operation writes */
    int64_t id[8];    /* of the tensors that have memory */
    void *address[8];
    int bound;
} chain;

static descriptor describe_memory(chain *c, shape s, cudnnDataType_t type, int64_t id, void *address) {
    const bool is_virtual = id >= FIRST_VIRTUAL_ID;
    const int64_t low_bits = (intptr_t)address | 64;
    const int64_t alignment = low_bits & -low_bits;
    descriptor d = make(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    SET(d, TENSOR_DATA_TYPE, DATA_TYPE, 1, &type);
    SET(d, TENSOR_DIMENSIONS, INT64, s.rank, s.length);
    SET(d, TENSOR_STRIDES, INT64, s.rank, s.stride);
    SET(d, TENSOR_UNIQUE_ID, INT64, 1, &id);
    SET(d, TENSOR_BYTE_ALIGNMENT, INT64, 1, &alignment);
    SET(d, TENSOR_IS_VIRTUAL, BOOLEAN, 1, &is_virtual);
    if (!is_virtual) {
        c->id[c->bound] = id;
        c->address[c->bound] = address;
        c->bound++;
    }
    return finalized(d);
}

static descriptor describe_tensor(chain *c, int i, int64_t id) {
    const cudnnDataType_t types[] = {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF,  CUDNN_DATA_BFLOAT16, CUDNN_DATA_DOUBLE,
                                     CUDNN_DATA_INT8,  CUDNN_DATA_INT32, CUDNN_DATA_FP8_E4M3, CUDNN_DATA_FP8_E5M2};
    const tensor *t = &c->p->t[i];
    cudnnDataType_t type = types[t->type];
    if (id >= FIRST_VIRTUAL_ID) type = id == FIRST_VIRTUAL_ID ? c->compute : c->finish;
    return describe_memory(c, shape_of(c->p, i), type, id, t->device);
}

/* What the next operation writes: the result if it is the last. */
static descriptor next_value(chain *c) {
    const int result = c->p->result;
    c->value = describe_tensor(c, result, c->stages_left > 0 ? FIRST_VIRTUAL_ID + c->operations : result + 1);
    c->stages_left--;
    return c->value;
}

static descriptor describe_role(chain *c, int i) {
    return i == c->p->result ? next_value(c) : describe_tensor(c, i, i + 1);
}

static void add_operation(chain *c, descriptor operation) {
    c->operation[c->operations] = finalized(operation);
    c->operations++;
}

static void set_factor(const chain *c, descriptor operation, cudnnBackendAttributeName_t name, double factor) {
    const float narrow = (float)factor;
    if (c->compute == CUDNN_DATA_DOUBLE) MUST(cudnnBackendSetAttribute(operation, name, CUDNN_TYPE_DOUBLE, 1, &factor));
    else MUST(cudnnBackendSetAttribute(operation, name, CUDNN_TYPE_FLOAT, 1, &narrow));
}

static descriptor describe_windows(const chain *c) {
    const problem *p = c->p;
    const cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
    const int64_t axes = p->axes;
    const int first = SPATIAL - p->axes;
    descriptor d = make(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
    SET(d, CONVOLUTION_COMP_TYPE, DATA_TYPE, 1, &c->compute);
    SET(d, CONVOLUTION_CONV_MODE, CONVOLUTION_MODE, 1, &mode);
    SET(d, CONVOLUTION_SPATIAL_DIMS, INT64, 1, &axes);
    SET(d, CONVOLUTION_FILTER_STRIDES, INT64, axes, p->stride + first);
    SET(d, CONVOLUTION_DILATIONS, INT64, axes, p->dilation + first);
    SET(d, CONVOLUTION_PRE_PADDINGS, INT64, axes, p->before + first);
    SET(d, CONVOLUTION_POST_PADDINGS, INT64, axes, p->after + first);
    return finalized(d);
}

/* Each direction has six attributes in a row: alpha, beta, the convolution, w, x and out. */
static cudnnBackendAttributeName_t convolution_attribute(int direction, int i) {
    return (cudnnBackendAttributeName_t)(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA + 6 * direction + i);
}

static void add_convolution(chain *c, double beta) {
    const cudnnBackendDescriptorType_t kinds[] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                                                  CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
                                                  CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR};
    const int direction = c->p->direction;
    descriptor described[BIAS];
    for (int i = X; i <= OUT; i++) described[i] = describe_role(c, i);
    const descriptor linked[] = {describe_windows(c), described[W], described[X], described[OUT]};
    descriptor operation = make(kinds[direction]);
    set_factor(c, operation, convolution_attribute(direction, 0), real_option("alpha", 1));
    set_factor(c, operation, convolution_attribute(direction, 1), beta);
    for (int i = 0; i < 4; i++)
        MUST(cudnnBackendSetAttribute(operation, convolution_attribute(direction, 2 + i), CUDNN_TYPE_BACKEND_DESCRIPTOR,
                                      1, &linked[i]));
    add_operation(c, operation);
}

static void add_reduction(chain *c) {
    const cudnnReduceTensorOp_t add = CUDNN_REDUCE_TENSOR_ADD;
    descriptor reduction = make(CUDNN_BACKEND_REDUCTION_DESCRIPTOR);
    SET(reduction, REDUCTION_OPERATOR, REDUCTION_OPERATOR_TYPE, 1, &add);
    SET(reduction, REDUCTION_COMP_TYPE, DATA_TYPE, 1, &c->compute);
    const descriptor linked[] = {finalized(reduction), describe_role(c, OUT), describe_role(c, BIAS)};
    descriptor operation = make(CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR);
    LINK(operation, OPERATION_REDUCTION_DESC, linked[0]);
    LINK(operation, OPERATION_REDUCTION_XDESC, linked[1]);
    LINK(operation, OPERATION_REDUCTION_YDESC, linked[2]);
    add_operation(c, operation);
}

#if CUDNN_VERSION >= 90700
static void *make_ones(int64_t count) {
    tensor ones = {{count, 1, 1, 1, 1}, {1, 1, 1, 1, 1}, F32};
    allocate(&ones, "", 1);
    for (int64_t i = 0; i < count; i++) ones.value[i] = 1;
    upload(&ones);
    return ones.device;
}

static descriptor add_dequantising(chain *c, int i) {
    const int32_t side = (int32_t)option("block", 0);
    const int32_t block[] = {i == X ? 1 : side, side};
    const shape values = shape_of(c->p, i);
    const int64_t rows = (values.length[1] + block[0] - 1) / block[0];
    const int64_t columns = (values.length[2] + block[1] - 1) / block[1];
    const shape scales = {3, {1, rows, columns}, {rows * columns, columns, 1}};
    const descriptor linked[] = {
        describe_role(c, i),
        describe_memory(c, scales, CUDNN_DATA_FLOAT, FIRST_BLOCK_SCALES_ID + i, make_ones(rows * columns)),
        describe_tensor(c, i, FIRST_VIRTUAL_ID + c->operations)};
    descriptor operation = make(CUDNN_BACKEND_OPERATION_BLOCK_SCALE_DEQUANTIZE_DESCRIPTOR);
    LINK(operation, OPERATION_BLOCK_SCALE_DEQUANTIZE_XDESC, linked[0]);
    LINK(operation, OPERATION_BLOCK_SCALE_DEQUANTIZE_SCALE_DESC, linked[1]);
    LINK(operation, OPERATION_BLOCK_SCALE_DEQUANTIZE_YDESC, linked[2]);
    SET(operation, OPERATION_BLOCK_SCALE_DEQUANTIZE_MATH_PREC, DATA_TYPE, 1, &c->finish);
    SET(operation, OPERATION_BLOCK_SCALE_DEQUANTIZE_BLOCK_SIZE, INT32, 2, block);
    add_operation(c, operation);
    return linked[2];
}
#else
static descriptor add_dequantising(chain *, int) {
    printf("block scales need cuDNN 9.7 or later\n");
    exit(2);
}
#endif

static descriptor matmul_operand(chain *c, int i) {
    return option("block", 0) ? add_dequantising(c, i) : describe_role(c, i);
}

static void add_matmul(chain *c) {
    descriptor matmul = make(CUDNN_BACKEND_MATMUL_DESCRIPTOR);
    SET(matmul, MATMUL_COMP_TYPE, DATA_TYPE, 1, &c->compute);
    const descriptor linked[] = {finalized(matmul), matmul_operand(c, X), matmul_operand(c, W), describe_role(c, OUT)};
    descriptor operation = make(CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR);
    LINK(operation, OPERATION_MATMUL_DESC, linked[0]);
    LINK(operation, OPERATION_MATMUL_ADESC, linked[1]);
    LINK(operation, OPERATION_MATMUL_BDESC, linked[2]);
    LINK(operation, OPERATION_MATMUL_CDESC, linked[3]);
    add_operation(c, operation);
}

/* value = mode(value, factor * other). An activation has no other. */
static void add_pointwise(chain *c, cudnnPointwiseMode_t mode, descriptor other, double factor) {
    descriptor pointwise = make(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
    SET(pointwise, POINTWISE_MODE, POINTWISE_MODE, 1, &mode);
    SET(pointwise, POINTWISE_MATH_PREC, DATA_TYPE, 1, &c->finish);
    const descriptor before = c->value;
    const descriptor after = next_value(c);
    finalized(pointwise);
    descriptor operation = make(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    LINK(operation, OPERATION_POINTWISE_PW_DESCRIPTOR, pointwise);
    LINK(operation, OPERATION_POINTWISE_XDESC, before);
    if (other) LINK(operation, OPERATION_POINTWISE_BDESC, other);
    LINK(operation, OPERATION_POINTWISE_YDESC, after);
    if (factor != 1) set_factor(c, operation, CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2, factor);
    add_operation(c, operation);
}

static descriptor build_graph(cudnnHandle_t handle, chain *c) {
    const problem *p = c->p;
    const double beta = real_option("beta", 0);
    const bool is_scaled = option("scaled", 0), has_bias = option("bias", 0), has_gelu = option("gelu", 0);
    const bool has_activation = option("relu", 0) || has_gelu;
    const bool convolves = !p->is_matmul && p->direction != BIAS_GRADIENT;
    const bool adds_old = beta != 0 && (!convolves || has_bias || has_activation || option("addend", 0));
    c->finish = p->t[p->a].type == F64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
    c->compute = p->t[p->a].type == I8 ? CUDNN_DATA_INT32 : c->finish;
    c->stages_left = 2 * is_scaled + adds_old + has_bias + has_activation;

    if (convolves) add_convolution(c, adds_old ? 0 : beta);
    else if (p->is_matmul) add_matmul(c);
    else add_reduction(c);
    if (is_scaled) add_pointwise(c, CUDNN_POINTWISE_MUL, describe_tensor(c, BIAS, BIAS + 1), 1);
    if (is_scaled) add_pointwise(c, CUDNN_POINTWISE_MUL, describe_tensor(c, BIAS, SECOND_SCALE_ID), 1);
    if (adds_old) add_pointwise(c, CUDNN_POINTWISE_ADD, describe_tensor(c, p->result, OLD_RESULT_ID), beta);
    if (has_bias) add_pointwise(c, CUDNN_POINTWISE_ADD, describe_tensor(c, BIAS, BIAS + 1), real_option("factor", 1));
    if (has_activation) add_pointwise(c, has_gelu ? CUDNN_POINTWISE_GELU_FWD : CUDNN_POINTWISE_RELU_FWD, NULL, 1);

    descriptor graph = make(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
    SET(graph, OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR, c->operations, c->operation);
    SET(graph, OPERATIONGRAPH_HANDLE, HANDLE, 1, &handle);
    return finalized(graph);
}

static descriptor engine_of(descriptor config) {
    descriptor engine = make(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    int64_t count;
    MUST(cudnnBackendGetAttribute(config, CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &count,
                                  &engine));
    return engine;
}

/* The heuristic's first configuration of the engine; NULL if it offers none. */
static descriptor suggested_configuration(descriptor graph, cudnnBackendHeurMode_t mode, int64_t wanted) {
    enum { MOST = 256 };
    descriptor heuristic = make(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    LINK(heuristic, ENGINEHEUR_OPERATION_GRAPH, graph);
    SET(heuristic, ENGINEHEUR_MODE, HEUR_MODE, 1, &mode);
    descriptor configs[MOST];
    for (int i = 0; i < MOST; i++) configs[i] = make(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    int64_t count = 0;
    if (cudnnBackendFinalize(heuristic) == CUDNN_STATUS_SUCCESS)
        cudnnBackendGetAttribute(heuristic, CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, MOST, &count,
                                 configs);
    for (int i = 0; i < count; i++) {
        int64_t one, number;
        MUST(cudnnBackendGetAttribute(engine_of(configs[i]), CUDNN_ATTR_ENGINE_GLOBAL_INDEX, CUDNN_TYPE_INT64, 1, &one,
                                      &number));
        if (number == wanted) return configs[i];
    }
    return NULL;
}

static void set_knobs(descriptor config, const char *text) {
    descriptor choices[CUDNN_KNOB_TYPE_COUNTS];
    int count = 0;
    while (*text && count < CUDNN_KNOB_TYPE_COUNTS) {
        char *rest;
        const cudnnBackendKnobType_t type = (cudnnBackendKnobType_t)strtol(text, &rest, 10);
        MUST(*rest != '=');
        const int64_t value = strtoll(rest + 1, &rest, 10);
        descriptor choice = make(CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR);
        SET(choice, KNOB_CHOICE_KNOB_TYPE, KNOB_TYPE, 1, &type);
        SET(choice, KNOB_CHOICE_KNOB_VALUE, INT64, 1, &value);
        choices[count] = finalized(choice);
        count++;
        text = rest + strspn(rest, ",");
    }
    if (count > 0) SET(config, ENGINECFG_KNOB_CHOICES, BACKEND_DESCRIPTOR, count, choices);
}

static descriptor configure(descriptor graph, int64_t wanted) {
    const cudnnBackendHeurMode_t modes[] = {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK, CUDNN_HEUR_MODE_B};
    const char *knobs = text_of("knobs", "");
    for (int i = 0; i < 3 && !knobs; i++) {
        descriptor suggested = suggested_configuration(graph, modes[i], wanted);
        if (!suggested) continue;
        printf("offered by the heuristics; ");
        return suggested;
    }
    descriptor engine = make(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    LINK(engine, ENGINE_OPERATION_GRAPH, graph);
    SET(engine, ENGINE_GLOBAL_INDEX, INT64, 1, &wanted);
    finalized(engine);
    descriptor config = make(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    LINK(config, ENGINECFG_ENGINE, engine);
    if (knobs) set_knobs(config, knobs);
    return finalized(config);
}

/* As cudnnBackendNumericalNote_t numbers them. */
static void print_notes(descriptor config) {
    cudnnBackendNumericalNote_t notes[CUDNN_NUMERICAL_NOTE_TYPE_COUNT];
    int64_t count;
    MUST(cudnnBackendGetAttribute(engine_of(config), CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                                  CUDNN_NUMERICAL_NOTE_TYPE_COUNT, &count, notes));
    for (int i = 0; i < count; i++) printf("note %d; ", (int)notes[i]);
}

static descriptor make_plan(cudnnHandle_t handle, descriptor graph) {
    const descriptor config = configure(graph, option("engine", 0));
    descriptor plan = make(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    SET(plan, EXECUTION_PLAN_HANDLE, HANDLE, 1, &handle);
    LINK(plan, EXECUTION_PLAN_ENGINE_CONFIG, config);
    finalized(plan);
    print_notes(config);
    return plan;
}

static descriptor pack_addresses(const chain *c, descriptor plan) {
    int64_t one, bytes;
    MUST(cudnnBackendGetAttribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &one, &bytes));
    void *workspace = make_workspace(bytes);
    descriptor pack = make(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    SET(pack, VARIANT_PACK_DATA_POINTERS, VOID_PTR, c->bound, c->address);
    SET(pack, VARIANT_PACK_UNIQUE_IDS, INT64, c->bound, c->id);
    SET(pack, VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &workspace);
    return finalized(pack);
}

/* Each run starts from `start`, and leaves its values in `result`. */
static void execute(cudnnHandle_t handle, descriptor plan, descriptor pack, const tensor *start, tensor *result) {
    upload(start);
    MUST(cudnnBackendExecute(handle, plan, pack));
    MUST(cudaDeviceSynchronize());
    download(result);
}

/* Returns how many of the further runs changed the result. */
static int run(problem *p) {
    cudnnHandle_t handle;
    MUST(cudnnCreate(&handle));
    chain c = {p};
    const descriptor plan = make_plan(handle, build_graph(handle, &c));
    const descriptor pack = pack_addresses(&c, plan);
    for (int i = 0; i < TENSORS; i++) upload(&p->t[i]);
    tensor *result = &p->t[p->result];
    tensor start = *result;
    start.value = copy_of_values(result);
    execute(handle, plan, pack, &start, result);

    int changes = 0;
    for (int64_t i = 0; i < option("runs", 0); i++) {
        double *last = copy_of_values(result);
        execute(handle, plan, pack, &start, result);
        changes += memcmp(last, result->value, result->span * sizeof(double)) != 0;
        free(last);
    }
    if (option("runs", 0)) printf("%d runs changed the result; ", changes);
    return changes;
}

int main(int, char **argv) {
    arguments = argv;
    problem p = {};
    make_problem(&p);
    const double *want = find_answer(&p);
    poison(&p.t[p.result]);
    const int changes = run(&p);
    const bool may_spread = !is_finite(&p.t[p.a]) || !is_finite(&p.t[p.b]);
    return compare(&p.t[p.result], want, may_spread, "cuDNN", cudnnGetVersion()) || changes > 0;
}
