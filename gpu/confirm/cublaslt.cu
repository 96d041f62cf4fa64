/* One cuBLASLt configuration on one matmul, against plain loops. It uses no Assay code.
 *
 *     nvcc cublaslt.cu -lcublasLt -o confirm-cublaslt
 *     ./confirm-cublaslt m=128 n=128 k=1032 type=1 wide=1 algo=66 tile=15 stages=35 cluster=2 split=16 scheme=2
 *
 * In cuBLASLt's own terms: D (m by n) = op(A) * op(B), by columns. Tensors 0 to 3 are A, B, D and the bias. Besides the
 * arguments in confirm.h:
 *
 *   m, n, k, batch, alpha, beta, bias=1, relu=1, gelu=1 (its tanh form)
 *   ta, tb                whether A and B are transposed (default 1 and 0)
 *   ld0, apart0, ...      a matrix's leading dimension, and its batch stride (default: packed)
 *   type                  0 f32, 1 bf16, 2 f16; wide=1 writes f32
 *   algo, tile, stages, inner, custom, swizzle, cluster, split
 *   scheme                of the split sums: 1 in place, 2 compute type, 4 output type
 *   swapped=1             with inputs=1: D is the transpose of x y, so A comes from y.npy and B from x.npy
 */
#include "confirm.h"
#include <cublasLt.h>

enum { A, B, D, BIAS, TENSORS };
enum { BATCH, ROWS, COLUMNS };

static const char *const numbers[TENSORS] = {"0", "1", "2", "3"};

static int32_t is_transposed(int i) {
    if (i == A) return (int32_t)option("ta", 1);
    return i == B ? (int32_t)option("tb", 0) : 0;
}

/* The axis along which the elements are adjacent, and the one that the leading dimension steps along. */
static int adjacent_axis(int i) { return is_transposed(i) ? COLUMNS : ROWS; }
static int leading_axis(int i) { return is_transposed(i) ? ROWS : COLUMNS; }

static cudaDataType_t cuda_type(const tensor *t) {
    const cudaDataType_t types[] = {CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF};
    return types[t->type];
}

static void make_tensors(tensor *t) {
    const number_type types[] = {F32, BF16, F16};
    const int64_t m = option("m", 1), n = option("n", 1), k = option("k", 1), batch = option("batch", 1);
    t[A] = {{batch, m, k, 1, 1}};
    t[B] = {{batch, k, n, 1, 1}};
    t[D] = {{batch, m, n, 1, 1}};
    t[BIAS] = {{1, m, 1, 1, 1}};
    for (int i = 0; i < TENSORS; i++) {
        t[i].type = i >= D && option("wide", 0) ? F32 : types[option("type", 0)];
        const int64_t adjacent = t[i].length[adjacent_axis(i)];
        const int64_t leading = option_of("ld", numbers[i], adjacent > 0 ? adjacent : 1);
        t[i].stride[adjacent_axis(i)] = 1;
        t[i].stride[leading_axis(i)] = leading;
        t[i].stride[BATCH] = option_of("apart", numbers[i], adjacent > 0 ? leading * t[i].length[leading_axis(i)] : 0);
        allocate(&t[i], numbers[i], 1);
    }
}

static void read_inputs(tensor *t) {
    const int transposed[AXES] = {BATCH, COLUMNS, ROWS, 3, 4};
    const bool is_swapped = option("swapped", 0);
    const char *const files[TENSORS] = {is_swapped ? "y.npy" : "x.npy", is_swapped ? "x.npy" : "y.npy", "out.npy",
                                        "bias.npy"};
    const bool is_read[TENSORS] = {true, true, real_option("beta", 0) != 0, option("bias", 0) != 0};
    for (int i = 0; i < TENSORS; i++) {
        tensor stored = t[i];
        if (stored.stride[BATCH] == 0) stored.length[BATCH] = 1; /* the file has a shared matrix once */
        if (is_read[i]) read_values(&stored, files[i], is_swapped ? transposed : axes_in_order);
    }
}

static int64_t place_in(const tensor *t, int64_t batch, int64_t row, int64_t column) {
    return batch * t->stride[BATCH] + row * t->stride[ROWS] + column * t->stride[COLUMNS];
}

static double tanh_gelu(double v) { return v * (1 + tanh(sqrt(2 / M_PI) * (v + 0.044715 * v * v * v))) / 2; }

static double *find_answer(const tensor *t) {
    double *want = copy_of_values(&t[D]);
    for (int64_t b = 0; b < t[D].length[BATCH]; b++)
        for (int64_t i = 0; i < t[D].length[ROWS]; i++)
            for (int64_t j = 0; j < t[D].length[COLUMNS]; j++) {
                double sum = 0;
                for (int64_t l = 0; l < t[A].length[COLUMNS]; l++)
                    sum += t[A].value[place_in(&t[A], b, i, l)] * t[B].value[place_in(&t[B], b, l, j)];
                const int64_t place = place_in(&t[D], b, i, j);
                want[place] = finish(sum, want[place], option("bias", 0) ? t[BIAS].value[i] : 0);
                if (option("gelu", 0)) want[place] = tanh_gelu(want[place]);
            }
    return want;
}

static cublasLtMatrixLayout_t describe_matrix(const tensor *t, int i) {
    const int32_t batch = (int32_t)t->length[BATCH];
    cublasLtMatrixLayout_t layout;
    MUST(cublasLtMatrixLayoutCreate(&layout, cuda_type(t), t->length[adjacent_axis(i)], t->length[leading_axis(i)],
                                    t->stride[leading_axis(i)]));
    MUST(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch));
    MUST(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &t->stride[BATCH],
                                          sizeof(int64_t)));
    return layout;
}

static cublasLtMatmulDesc_t describe_operation(const tensor *bias) {
    const int32_t transposed[] = {is_transposed(A), is_transposed(B)};
    const uint32_t epilogue = (option("bias", 0) ? CUBLASLT_EPILOGUE_BIAS : 0) |
                              (option("relu", 0) ? CUBLASLT_EPILOGUE_RELU : 0) |
                              (option("gelu", 0) ? CUBLASLT_EPILOGUE_GELU : 0);
    cublasLtMatmulDesc_t operation;
    MUST(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed[A], sizeof(int32_t)));
    MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSB, &transposed[B], sizeof(int32_t)));
    if (epilogue)
        MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
    if (option("bias", 0))
        MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias->device,
                                            sizeof(void *)));
    return operation;
}

static cublasLtMatmulAlgo_t configure(cublasLtHandle_t handle, const tensor *t) {
    const struct {
        const char *key;
        cublasLtMatmulAlgoConfigAttributes_t attribute;
        int usual, bytes;
    } settings[] = {
        {"tile", CUBLASLT_ALGO_CONFIG_TILE_ID, 0, 4},
        {"split", CUBLASLT_ALGO_CONFIG_SPLITK_NUM, 1, 4},
        {"scheme", CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME, 0, 4},
        {"swizzle", CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING, 0, 4},
        {"custom", CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION, 0, 4},
        {"stages", CUBLASLT_ALGO_CONFIG_STAGES_ID, 0, 4},
        {"inner", CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID, 0, 2},
        {"cluster", CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, 0, 2},
    };
    cublasLtMatmulAlgo_t algorithm;
    MUST(cublasLtMatmulAlgoInit(handle, CUBLAS_COMPUTE_32F, CUDA_R_32F, cuda_type(&t[A]), cuda_type(&t[B]),
                                cuda_type(&t[D]), cuda_type(&t[D]), (int)option("algo", 0), &algorithm));
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const int64_t value = option(settings[i].key, settings[i].usual); /* its low bytes come first */
        MUST(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, settings[i].attribute, &value, settings[i].bytes));
    }
    return algorithm;
}

static void multiply(const tensor *t) {
    cublasLtMatrixLayout_t layout[BIAS];
    for (int i = A; i <= D; i++) layout[i] = describe_matrix(&t[i], i);
    cublasLtHandle_t handle;
    MUST(cublasLtCreate(&handle));
    const cublasLtMatmulDesc_t operation = describe_operation(&t[BIAS]);
    const cublasLtMatmulAlgo_t algorithm = configure(handle, t);
    cublasLtMatmulHeuristicResult_t checked;
    MUST(cublasLtMatmulAlgoCheck(handle, operation, layout[A], layout[B], layout[D], layout[D], &algorithm, &checked));

    const float alpha = (float)real_option("alpha", 1);
    const float beta = (float)real_option("beta", 0);
    MUST(cublasLtMatmul(handle, operation, &alpha, t[A].device, layout[A], t[B].device, layout[B], &beta, t[D].device,
                        layout[D], t[D].device, layout[D], &algorithm, make_workspace(checked.workspaceSize),
                        checked.workspaceSize, 0));
    MUST(cudaDeviceSynchronize());
}

int main(int, char **argv) {
    arguments = argv;
    tensor t[TENSORS];
    make_tensors(t);
    if (option("inputs", 0)) read_inputs(t);
    const double *want = find_answer(t);
    poison(&t[D]);
    for (int i = 0; i < TENSORS; i++) upload(&t[i]);
    multiply(t);
    download(&t[D]);
    return compare(&t[D], want, !is_finite(&t[A]) || !is_finite(&t[B]), "cuBLASLt", cublasLtGetVersion());
}
