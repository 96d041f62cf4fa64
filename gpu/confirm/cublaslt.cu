/* One cuBLASLt configuration on one matmul, against plain loops. It uses no Assay code.
 *
 *     nvcc cublaslt.cu -lcublasLt -o confirm-cublaslt
 *     ./confirm-cublaslt m=128 n=128 k=1032 type=1 wide=1 algo=66 tile=15 stages=35 cluster=2 split=16 scheme=2
 *
 * In cuBLASLt's own terms: D (m by n) = op(A) * op(B), by columns, with ta=1 and tb=0 unless given.
 * type: 0 f32, 1 bf16, 2 f16; wide=1 writes f32.  scheme: 1 in place, 2 compute type, 4 output type.  Also custom,
 * swizzle, batch, beta, bias and relu.  Data is integers up to `most`, and the workspace starts as NaN. */
#include <cublasLt.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call)                                                                                                     \
    do {                                                                                                               \
        const int status = (call);                                                                                     \
        if (status) printf("%s: status %d\n", #call, status), exit(2);                                                 \
    } while (0)

static char **arguments;

static int option(const char *key, int usual) {
    for (char **a = arguments; *a; a++)
        if (strncmp(*a, key, strlen(key)) == 0 && (*a)[strlen(key)] == '=') return atoi(*a + strlen(key) + 1);
    return usual;
}

/* Moves floats to the device in a type, or back. */
static void move(float *values, void *device, size_t count, int type, bool to_device) {
    const size_t bytes = count * (type ? 2 : 4);
    void *host = malloc(bytes);
    if (!to_device) MUST(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < count; i++) {
        if (type == 0) to_device ? ((float *)host)[i] = values[i] : values[i] = ((float *)host)[i];
        if (type == 1)
            to_device ? (void)(((__nv_bfloat16 *)host)[i] = values[i]) : (void)(values[i] = ((__nv_bfloat16 *)host)[i]);
        if (type == 2) to_device ? (void)(((__half *)host)[i] = values[i]) : (void)(values[i] = ((__half *)host)[i]);
    }
    if (to_device) MUST(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    free(host);
}

int main(int, char **argv) {
    arguments = argv;
    const cudaDataType_t types[] = {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16F};
    const int m = option("m", 1), n = option("n", 1), k = option("k", 1), batch = option("batch", 1),
              turned[] = {option("ta", 1), option("tb", 0), 0};
    const int in = option("type", 0), out = option("wide", 0) ? 0 : in, type[] = {in, in, out, out},
              rows[] = {m, k, m, m}, columns[] = {k, n, n, 1};
    const float alpha = 1, beta = (float)option("beta", 0);
    float *value[4];
    void *device[4], *workspace;
    cublasLtMatrixLayout_t layout[3];
    for (int t = 0; t < 4; t++) {
        const int64_t each = (int64_t)rows[t] * columns[t], count = each * (t < 3 ? batch : 1);
        value[t] = (float *)malloc(count * sizeof(float));
        for (int64_t i = 0; i < count; i++)
            value[t][i] = t == 2 && beta == 0 ? NAN : (float)((1 + rand() % option("most", 3)) * (rand() % 2 ? 1 : -1));
        MUST(cudaMalloc(&device[t], (count ? count : 1) * (type[t] ? 2 : 4))); /* no bytes would give NULL */
        move(value[t], device[t], count, type[t], true);
        move(value[t], device[t], count, type[t], false);
        if (t == 3) break;
        const int stored = turned[t] ? columns[t] : rows[t];
        MUST(cublasLtMatrixLayoutCreate(&layout[t], types[type[t]], stored, turned[t] ? rows[t] : columns[t],
                                        stored ? stored : 1));
        MUST(cublasLtMatrixLayoutSetAttribute(layout[t], CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch));
        MUST(cublasLtMatrixLayoutSetAttribute(layout[t], CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &each,
                                              sizeof each));
    }
    const size_t results = (size_t)m * n * batch;
    float *want = (float *)malloc(results * sizeof(float));
    for (size_t at = 0; at < results; at++) {
        const size_t i = at % m, j = at / m % n, b = at / m / n;
        double sum = (beta ? beta * value[2][at] : 0) + (option("bias", 0) ? value[3][i] : 0);
        for (size_t l = 0; l < (size_t)k; l++)
            sum += value[0][b * m * k + (turned[0] ? i * k + l : l * m + i)] *
                   value[1][b * k * n + (turned[1] ? l * n + j : j * k + l)];
        want[at] = option("relu", 0) && sum < 0 ? 0 : (float)sum;
    }

    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t operation;
    cublasLtMatmulAlgo_t algorithm;
    cublasLtMatmulHeuristicResult_t checked;
    const uint32_t epilogue =
        (option("bias", 0) ? CUBLASLT_EPILOGUE_BIAS : 0) | (option("relu", 0) ? CUBLASLT_EPILOGUE_RELU : 0);
    MUST(cublasLtCreate(&handle));
    MUST(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &turned[0], sizeof(int)));
    MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSB, &turned[1], sizeof(int)));
    if (epilogue)
        MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
    if (option("bias", 0))
        MUST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &device[3], sizeof(void *)));
    MUST(cublasLtMatmulAlgoInit(handle, CUBLAS_COMPUTE_32F, CUDA_R_32F, types[in], types[in], types[out], types[out],
                                option("algo", 0), &algorithm));
    const char *const settings[] = {"",       "tile",   "split", "scheme", "swizzle",
                                    "custom", "stages", "inner", "cluster"}; /* in the order of the attributes */
    for (int i = 1; i < 9; i++) {
        const int setting = option(settings[i], i == 2);
        MUST(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, (cublasLtMatmulAlgoConfigAttributes_t)i, &setting,
                                                  i < 7 ? 4 : 2));
    }
    MUST(cublasLtMatmulAlgoCheck(handle, operation, layout[0], layout[1], layout[2], layout[2], &algorithm, &checked));
    MUST(cudaMalloc(&workspace, checked.workspaceSize));
    MUST(cudaMemset(workspace, option("poison", 1) ? 0xff : 0, checked.workspaceSize));
    MUST(cublasLtMatmul(handle, operation, &alpha, device[0], layout[0], device[1], layout[1], &beta, device[2],
                        layout[2], device[2], layout[2], &algorithm, workspace, checked.workspaceSize, 0));
    MUST(cudaDeviceSynchronize());

    /* The answer takes the same trip, to be rounded as the result is. */
    move(value[2], device[2], results, out, false);
    move(want, device[2], results, out, true);
    move(want, device[2], results, out, false);
    size_t wrong = 0;
    for (size_t at = 0; at < results; at++)
        if (value[2][at] != want[at] && wrong++ < 3) printf("[%zu] got %.9g, want %.9g; ", at, value[2][at], want[at]);
    printf("cuBLASLt %zu: %zu of %zu wrong\n", cublasLtGetVersion(), wrong, results);
    return wrong > 0;
}
