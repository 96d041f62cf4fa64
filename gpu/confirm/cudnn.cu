/* One cuDNN engine on one convolution, against plain loops. It uses no Assay code, so it confirms a finding a second
 * way.
 *
 *     nvcc cudnn.cu -lcudnn -o confirm-cudnn
 *     ./confirm-cudnn engine=1 direction=2 n=2 c=8 k=8 h=8 w=8 y=3 x=3 sh=2 sw=2 ah=1 aw=1
 *
 * direction: 0 forward, 1 data, 2 weight, 3 bias.  type: 0 f32, 1 f16, 2 bf16, 3 f64, 4 i8 with i32 output, 6 e4m3 with
 * f32 output.  last=1: channels last. last0, last1, last2 say it for x, w, out alone, and there 2 puts the first axis
 * last (a YXCK filter). n, g, and c and k per group; input d h w; filter z y x; then s (stride), l (dilation), b and a
 * (padding before and after) with d, h or w.  bias=1 (times `factor`), beta=N.  matmul=1 with last=1 runs a 1x1 filter
 * as a matmul, its rows in `batch` parts; scaled=1 then multiplies it by 1 twice, as fp8 needs. Data is integers up to
 * `most`; plant=1 puts a NaN in the first operand, and plant=2 an infinity in the second.  gap0, gap1, gap2 follow each
 * row of x, w, out, and offset0.. shift their starts.  runs=N divides the data by 7, and counts the runs that differ
 * from the one before.  Buffers have their exact sizes, so compute-sanitizer sees a stray access.
 */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cudnn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call)                                                                                                     \
    do {                                                                                                               \
        const int status = (call);                                                                                     \
        if (status) printf("%s: status %d\n", #call, status), exit(2);                                                 \
    } while (0)
#define SET(d, name, type, count, values)                                                                              \
    MUST(cudnnBackendSetAttribute(d, CUDNN_ATTR_##name, CUDNN_TYPE_##type, count, values))
#define LINK(d, name, other) SET(d, name, BACKEND_DESCRIPTOR, 1, &(other))

typedef cudnnBackendDescriptor_t descriptor;
static char **arguments;
static int type;

static int64_t option(const char *first, const char *second, int64_t usual) {
    char key[32];
    const int length = snprintf(key, sizeof key, "%s%s=", first, second);
    for (char **a = arguments; *a; a++)
        if (strncmp(*a, key, length) == 0) return atoll(*a + length);
    return usual;
}

static descriptor make(cudnnBackendDescriptorType_t kind) {
    descriptor d;
    MUST(cudnnBackendCreateDescriptor(kind, &d));
    return d;
}

typedef struct {
    int64_t length[5], stride[5], span, offset;
    double *value;
    char *device;
    int type, size;
} tensor;

static descriptor describe(const tensor *t, int axes, int64_t id, bool is_virtual) {
    const cudnnDataType_t types[] = {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF,  CUDNN_DATA_BFLOAT16, CUDNN_DATA_DOUBLE,
                                     CUDNN_DATA_INT8,  CUDNN_DATA_INT32, CUDNN_DATA_FP8_E4M3};
    const int size = t->size;
    int64_t length[5], stride[5], alignment = t->offset ? t->offset * size & -(t->offset * size) : 64;
    for (int i = 0, to = 0; i < 5; i++)
        if (i != 2 || axes == 3) length[to] = t->length[i], stride[to++] = t->stride[i];
    if (option("matmul", "", 0)) { /* x and out are a row per position, and w is read transposed */
        const int64_t is_w = id == 2, parts = is_w || t->span == 1 ? 1 : option("batch", "", 1),
                      rows = t->span / t->length[1] / parts;
        axes = 1, length[0] = parts, stride[0] = (rows ? rows : 1) * t->length[1];
        length[1 + is_w] = rows, stride[1 + is_w] = t->length[1];
        length[2 - is_w] = t->length[1], stride[2 - is_w] = 1;
    }
    descriptor d = make(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    SET(d, TENSOR_DATA_TYPE, DATA_TYPE, 1, &types[is_virtual && type != 3 ? 0 : t->type]);
    SET(d, TENSOR_DIMENSIONS, INT64, axes + 2, length);
    SET(d, TENSOR_STRIDES, INT64, axes + 2, stride);
    SET(d, TENSOR_UNIQUE_ID, INT64, 1, &id);
    SET(d, TENSOR_BYTE_ALIGNMENT, INT64, 1, &alignment);
    SET(d, TENSOR_IS_VIRTUAL, BOOLEAN, 1, &is_virtual);
    MUST(cudnnBackendFinalize(d));
    return d;
}

static void move(tensor *t, bool to_device) {
    const int type = t->type, size = t->size;
    char *host = (char *)malloc(t->span * size);
    if (!to_device) MUST(cudaMemcpy(host, t->device, t->span * size, cudaMemcpyDeviceToHost));
    for (int64_t i = 0; i < t->span; i++) {
        double *v = &t->value[i];
        if (type == 0) to_device ? ((float *)host)[i] = (float)*v : *v = ((float *)host)[i];
        if (type == 1) to_device ? (void)(((__half *)host)[i] = (float)*v) : (void)(*v = (float)((__half *)host)[i]);
        if (type == 2)
            to_device ? (void)(((__nv_bfloat16 *)host)[i] = (float)*v) : (void)(*v = (float)((__nv_bfloat16 *)host)[i]);
        if (type == 3) to_device ? ((double *)host)[i] = *v : *v = ((double *)host)[i];
        if (type == 4) to_device ? ((int8_t *)host)[i] = (int8_t)*v : *v = ((int8_t *)host)[i];
        if (type == 6)
            to_device ? (void)(((__nv_fp8_e4m3 *)host)[i] = __nv_fp8_e4m3(*v))
                      : (void)(*v = (float)((__nv_fp8_e4m3 *)host)[i]);
        if (type == 5) to_device ? ((int *)host)[i] = (int)*v : *v = ((int *)host)[i];
    }
    if (to_device) MUST(cudaMemcpy(t->device, host, t->span * size, cudaMemcpyHostToDevice));
    free(host);
}

static void fill(tensor *t, const char *number) {
    const int orders[][5] = {{4, 3, 2, 1, 0}, {1, 4, 3, 2, 0}, {0, 1, 4, 3, 2}},
              *order = orders[option("last", number, option("last", "", 0))];
    const int64_t most = option("most", "", 3);
    t->type = *number < '2' ? type : type == 4 ? 5 : type == 6 ? 0 : type;
    const int sizes[] = {4, 2, 2, 8, 1, 4, 1}, size = t->size = sizes[t->type];
    t->span = 1;
    for (int64_t i = 0, stride = 1, gap = option("gap", number, 0); i < 5; i++) {
        t->stride[order[i]] = stride;
        t->span += stride * (t->length[order[i]] - 1);
        stride *= t->length[order[i]] + (t->length[order[i]] > 1 ? gap : 0);
        gap *= t->length[order[i]] == 1;
    }
    t->value = (double *)malloc(t->span * sizeof(double));
    for (int64_t i = 0; i < t->span; i++)
        t->value[i] = (double)((1 + rand() % most) * (rand() % 2 ? 1 : -1)) / (option("runs", "", 0) ? 7 : 1);
    t->offset = option("offset", number, 0);
    MUST(cudaMalloc(&t->device, (t->offset + t->span) * size));
    t->device += t->offset * size;
    move(t, true); /* and back, rounded to its type */
    move(t, false);
}

static descriptor configuration(descriptor graph, int64_t wanted) {
    const cudnnBackendHeurMode_t modes[] = {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK};
    for (int m = 0; m < 2; m++) {
        descriptor heuristic = make(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR), configs[64];
        LINK(heuristic, ENGINEHEUR_OPERATION_GRAPH, graph);
        SET(heuristic, ENGINEHEUR_MODE, HEUR_MODE, 1, &modes[m]);
        for (int i = 0; i < 64; i++) configs[i] = make(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
        int64_t count = 0, number, one;
        if (!cudnnBackendFinalize(heuristic))
            cudnnBackendGetAttribute(heuristic, CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 64,
                                     &count, configs);
        for (int i = 0; i < count; i++) {
            descriptor engine = make(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
            MUST(cudnnBackendGetAttribute(configs[i], CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1,
                                          &one, &engine));
            MUST(cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_GLOBAL_INDEX, CUDNN_TYPE_INT64, 1, &one, &number));
            if (number == wanted && printf("offered by the heuristics; ")) return configs[i];
        }
    }
    descriptor engine = make(CUDNN_BACKEND_ENGINE_DESCRIPTOR), config = make(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    LINK(engine, ENGINE_OPERATION_GRAPH, graph);
    SET(engine, ENGINE_GLOBAL_INDEX, INT64, 1, &wanted);
    MUST(cudnnBackendFinalize(engine));
    LINK(config, ENGINECFG_ENGINE, engine);
    MUST(cudnnBackendFinalize(config));
    return config;
}

/* As cudnnBackendNumericalNote_t numbers them. */
static void print_notes(descriptor config) {
    descriptor engine = make(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    cudnnBackendNumericalNote_t notes[CUDNN_NUMERICAL_NOTE_TYPE_COUNT];
    int64_t count;
    MUST(cudnnBackendGetAttribute(config, CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &count,
                                  &engine));
    MUST(cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                                  CUDNN_NUMERICAL_NOTE_TYPE_COUNT, &count, notes));
    for (int i = 0; i < count; i++) printf("note %d; ", (int)notes[i]);
}

static void count_changes(cudnnHandle_t handle, descriptor plan, descriptor pack, tensor *result) {
    const size_t bytes = result->span * sizeof(double);
    double *last = (double *)malloc(bytes);
    int changes = 0;
    move(result, false);
    for (int run = 0; run < option("runs", "", 0); run++) {
        memcpy(last, result->value, bytes);
        MUST(cudnnBackendExecute(handle, plan, pack));
        move(result, false);
        changes += memcmp(last, result->value, bytes) != 0;
    }
    printf("%d runs changed the result; ", changes);
}

int main(int, char **argv) {
    arguments = argv;
    type = (int)option("type", "", 0);

    const int direction = (int)option("direction", "", 0), axes = option("d", "", 0) ? 3 : 2,
              written = direction == 0   ? 2
                        : direction == 3 ? 3
                                         : direction - 1,
              bias = (int)option("bias", "", 0), scaled = (int)option("scaled", "", 0), extras = scaled ? 2 : bias;
    const int64_t n = option("n", "", 1), g = option("g", "", 1), c = option("c", "", 1), k = option("k", "", 1);
    const double beta = (double)option("beta", "", 0);
    const float factor = (float)option("factor", "", 1);
    tensor t[4] = {{{n, g * c}}, {{g * k, c}}, {{n, g * k}}, {{1, scaled ? 1 : g * (direction == 1 ? c : k), 1, 1, 1}}};
    int64_t stride[3], dilation[3], before[3], after[3];
    for (int i = 0; i < 3; i++) {
        const char *const axis[] = {"d", "h", "w"}, *const tap[] = {"z", "y", "x"};
        stride[i] = option("s", axis[i], 1), dilation[i] = option("l", axis[i], 1), before[i] = option("b", axis[i], 0),
        after[i] = option("a", axis[i], 0);
        t[0].length[2 + i] = option(axis[i], "", 1), t[1].length[2 + i] = option(tap[i], "", 1);
        t[2].length[2 + i] =
            (t[0].length[2 + i] + before[i] + after[i] - dilation[i] * (t[1].length[2 + i] - 1) - 1) / stride[i] + 1;
    }
    const char *const numbers[] = {"0", "1", "2", "3"};
    for (int i = 0; i < 4; i++) fill(&t[i], numbers[i]);
    tensor *a = &t[direction == 1 ? 2 : 0], *b = &t[direction == 2 ? 2 : 1], *result = &t[written];
    if (scaled) t[3].value[0] = 1;
    if (option("plant", "", 0) == 1) a->value[a->span / 3] = NAN;
    if (option("plant", "", 0) == 2) b->value[b->span / 3] = INFINITY;
    double *want = (double *)malloc(result->span * sizeof(double));
    bool *is_element = (bool *)calloc(result->span, 1);
    memcpy(want, result->value, result->span * sizeof(double));
    for (int64_t i = 0, count = result->length[0] * result->length[1] * result->length[2] * result->length[3] *
                                result->length[4];
         i < count; i++) {
        int64_t at = 0, rest = i, channel = 0;
        for (int axis = 4; axis >= 0; rest /= result->length[axis--])
            at += rest % result->length[axis] * result->stride[axis],
                channel = axis == 1 ? rest % result->length[1] : channel;
        is_element[at] = true;
        want[at] = beta * want[at] + (bias ? factor * t[3].value[channel * t[3].stride[1]] : 0);
        if (beta == 0 && option("poison", "", 1)) result->value[at] = NAN;
    }
    for (int64_t i = 0, count = n * g * k * c * t[1].length[2] * t[1].length[3] * t[1].length[4] * t[2].length[2] *
                                t[2].length[3] * t[2].length[4];
         i < count; i++) {
        const int64_t image = i % n, out_channel = i / n % (g * k), channel = i / n / (g * k) % c;
        int64_t rest = i / n / (g * k) / c,
                at[3] = {image * t[0].stride[0] + (out_channel / k * c + channel) * t[0].stride[1],
                         out_channel * t[1].stride[0] + channel * t[1].stride[1],
                         image * t[2].stride[0] + out_channel * t[2].stride[1]};
        bool inside = true;
        for (int s = 2; s < 5; rest /= t[1].length[s] * t[2].length[s], s++) {
            const int64_t tap = rest % t[1].length[s], o = rest / t[1].length[s] % t[2].length[s],
                          position = o * stride[s - 2] + tap * dilation[s - 2] - before[s - 2];
            inside &= position >= 0 && position < t[0].length[s];
            at[0] += position * t[0].stride[s], at[1] += tap * t[1].stride[s], at[2] += o * t[2].stride[s];
        }
        if (direction == 3) want[out_channel * t[3].stride[1]] += t[2].value[at[2]]; /* c=1, and one tap */
        else if (inside) want[at[written]] += a->value[at[a - t]] * b->value[at[b - t]];
    }

    cudnnHandle_t handle;
    MUST(cudnnCreate(&handle));
    const cudnnDataType_t compute = type == 3 ? CUDNN_DATA_DOUBLE : type == 4 ? CUDNN_DATA_INT32 : CUDNN_DATA_FLOAT;
    const cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
    const int64_t spatial = axes;
    descriptor convolution = make(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR), d[4], ops[3];
    SET(convolution, CONVOLUTION_COMP_TYPE, DATA_TYPE, 1, &compute);
    SET(convolution, CONVOLUTION_CONV_MODE, CONVOLUTION_MODE, 1, &mode);
    SET(convolution, CONVOLUTION_SPATIAL_DIMS, INT64, 1, &spatial);
    SET(convolution, CONVOLUTION_FILTER_STRIDES, INT64, axes, stride + 3 - axes);
    SET(convolution, CONVOLUTION_DILATIONS, INT64, axes, dilation + 3 - axes);
    SET(convolution, CONVOLUTION_PRE_PADDINGS, INT64, axes, before + 3 - axes);
    SET(convolution, CONVOLUTION_POST_PADDINGS, INT64, axes, after + 3 - axes);
    MUST(cudnnBackendFinalize(convolution));
    for (int i = 0; i < 4; i++)
        d[i] = describe(&t[i], axes, extras && i == written ? 9 : i + 1, extras && i == written);
    /* Each direction has six attributes in a row: alpha, beta, the convolution, w, x and out. */
    const cudnnBackendDescriptorType_t kinds[] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                                                  CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
                                                  CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
                                                  CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR};
    const double wide[] = {1, beta};
    const float narrow[] = {1, (float)beta};
    const descriptor linked[] = {convolution, d[1], d[0], d[2]};
    const bool multiplies = option("matmul", "", 0);
    ops[0] = make(multiplies ? CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR : kinds[direction]);
    if (direction == 3) {
        const cudnnReduceTensorOp_t add = CUDNN_REDUCE_TENSOR_ADD;
        descriptor reduction = make(CUDNN_BACKEND_REDUCTION_DESCRIPTOR);
        SET(reduction, REDUCTION_OPERATOR, REDUCTION_OPERATOR_TYPE, 1, &add);
        SET(reduction, REDUCTION_COMP_TYPE, DATA_TYPE, 1, &compute);
        MUST(cudnnBackendFinalize(reduction));
        LINK(ops[0], OPERATION_REDUCTION_DESC, reduction);
        LINK(ops[0], OPERATION_REDUCTION_XDESC, d[2]);
        LINK(ops[0], OPERATION_REDUCTION_YDESC, d[3]);
    }
    if (multiplies) {
        descriptor matmul = make(CUDNN_BACKEND_MATMUL_DESCRIPTOR);
        SET(matmul, MATMUL_COMP_TYPE, DATA_TYPE, 1, &compute);
        MUST(cudnnBackendFinalize(matmul));
        LINK(ops[0], OPERATION_MATMUL_DESC, matmul);
        LINK(ops[0], OPERATION_MATMUL_ADESC, d[0]);
        LINK(ops[0], OPERATION_MATMUL_BDESC, d[1]);
        LINK(ops[0], OPERATION_MATMUL_CDESC, d[2]);
    }
    for (int i = 0; i < 6 && !multiplies && direction != 3; i++)
        MUST(cudnnBackendSetAttribute(
            ops[0], (cudnnBackendAttributeName_t)(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA + 6 * direction + i),
            i >= 2      ? CUDNN_TYPE_BACKEND_DESCRIPTOR
            : type == 3 ? CUDNN_TYPE_DOUBLE
                        : CUDNN_TYPE_FLOAT,
            1,
            i >= 2      ? (const void *)&linked[i - 2]
            : type == 3 ? (const void *)&wide[i]
                        : &narrow[i]));
    MUST(cudnnBackendFinalize(ops[0]));
    for (int i = 1; i <= extras; i++) {
        const cudnnPointwiseMode_t how = scaled ? CUDNN_POINTWISE_MUL : CUDNN_POINTWISE_ADD;
        descriptor pointwise = make(CUDNN_BACKEND_POINTWISE_DESCRIPTOR), other = describe(&t[3], axes, 3 + i, false),
                   next = describe(result, axes, i < extras ? 10 : written + 1, i < extras);
        SET(pointwise, POINTWISE_MODE, POINTWISE_MODE, 1, &how);
        SET(pointwise, POINTWISE_MATH_PREC, DATA_TYPE, 1, &compute);
        MUST(cudnnBackendFinalize(pointwise));
        ops[i] = make(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
        LINK(ops[i], OPERATION_POINTWISE_PW_DESCRIPTOR, pointwise);
        LINK(ops[i], OPERATION_POINTWISE_XDESC, d[written]);
        LINK(ops[i], OPERATION_POINTWISE_BDESC, other);
        LINK(ops[i], OPERATION_POINTWISE_YDESC, next);
        if (factor != 1) SET(ops[i], OPERATION_POINTWISE_ALPHA2, FLOAT, 1, &factor);
        MUST(cudnnBackendFinalize(ops[i]));
        d[written] = next;
    }
    descriptor graph = make(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR),
               plan = make(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR), pack = make(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    SET(graph, OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR, 1 + extras, ops);
    SET(graph, OPERATIONGRAPH_HANDLE, HANDLE, 1, &handle);
    MUST(cudnnBackendFinalize(graph));
    descriptor config = configuration(graph, option("engine", "", 0));
    SET(plan, EXECUTION_PLAN_HANDLE, HANDLE, 1, &handle);
    LINK(plan, EXECUTION_PLAN_ENGINE_CONFIG, config);
    MUST(cudnnBackendFinalize(plan));
    print_notes(config);
    const int first = direction == 3 ? 2 : 0, bound = direction == 3 ? 2 : 3 + extras;
    int64_t bytes, one, ids[] = {1, 2, 3, 4, 5};
    void *workspace = NULL, *pointers[] = {t[0].device, t[1].device, t[2].device, t[3].device, t[3].device};
    MUST(cudnnBackendGetAttribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &one, &bytes));
    MUST(cudaMalloc(&workspace, bytes));
    MUST(cudaMemset(workspace, option("poison", "", 1) ? 0xff : 0, bytes));
    SET(pack, VARIANT_PACK_DATA_POINTERS, VOID_PTR, bound, pointers + first);
    SET(pack, VARIANT_PACK_UNIQUE_IDS, INT64, bound, ids + first);
    SET(pack, VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &workspace);
    MUST(cudnnBackendFinalize(pack));
    for (int i = 0; i < 4; i++) move(&t[i], true);
    MUST(cudnnBackendExecute(handle, plan, pack));
    MUST(cudaDeviceSynchronize());
    if (option("runs", "", 0)) count_changes(handle, plan, pack, result);

    /* The answer takes the same trip, to be rounded as the result is. */
    tensor answer = *result;
    answer.value = want;
    move(result, false);
    move(&answer, true);
    move(&answer, false);
    int64_t wrong = 0, strays = 0, elements = 0;
    for (int64_t i = 0; i < result->span; i++) {
        const double got = result->value[i];
        elements += is_element[i];
        const bool may_spread = option("plant", "", 0) && !isfinite(got) && !isnan(want[i]);
        if (got == want[i] || (isnan(got) && isnan(want[i])) || may_spread ||
            fabs(got - want[i]) * 1000 < (double)option("thousandths", "", 0))
            continue;
        if ((is_element[i] ? wrong++ : strays++) < 3)
            printf("[%lld] got %.9g, want %.9g; ", (long long)i, got, want[i]);
    }
    printf("cuDNN %zu: %lld of %lld wrong, %lld written into gaps\n", cudnnGetVersion(), (long long)wrong,
           (long long)elements, (long long)strays);
    return wrong || strays;
}
