/* The `cublaslt` backend. */
#include "../slow/launch.h"
#include "call.h"
#include "grouped.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    cublasLtHandle_t handle;
    cublasHandle_t blas; /* for the grouped call; NULL until one runs */
    assay_problem problem;
    lt_variants list;
} context;

typedef struct {
    lt_call call; /* of a grouped matmul, only the view */
    cublasLtMatmulAlgo_t algorithm;
    int64_t workspace; /* cuBLASLt's own, after the scales */
} plan;

static assay_status open_lt(const assay_setup *setup, void **opened, assay_environment *environment,
                            assay_error *error) {
    if (setup->option_count > 0)
        return ASSAY_FAIL(error, ASSAY_INVALID, "cublaslt takes no option %s", setup->options[0].key);
    ASSAY_TRY(cuda_open(setup->worker, environment, error));
    const size_t version = cublasLtGetVersion();
    assay_describe(environment, "cublaslt", "%zu.%zu.%zu", version / 10000, version % 10000 / 100, version % 100);
    cublasLtHandle_t handle;
    ASSAY_TRY(lt_status(cublasLtCreate(&handle), "cublasLtCreate", ASSAY_FAILED, error));
    context *c = calloc(1, sizeof *c);
    if (!c) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of host memory");
    c->handle = handle;
    *opened = c;
    return ASSAY_OK;
}

static void close_lt(void *opened) {
    context *c = opened;
    cublasLtDestroy(c->handle);
    if (c->blas) cublasDestroy(c->blas);
    free(c->list.variant);
    free(c);
}

static assay_status name_grouped_call(const assay_problem *problem, int index, assay_variant *variant,
                                      assay_error *error) {
    if (!HAS_GROUPED_CALL)
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "a grouped matmul needs a build with CUDA 12.5 or later");
    lt_view view;
    ASSAY_TRY(grouped_view_of(problem, &view, error));
    if (index > 0) return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "cuBLAS has one grouped call");
    snprintf(variant->name, sizeof variant->name, "grouped");
    variant->declaration = lt_declare(problem, 1, false);
    return ASSAY_OK;
}

static assay_status name_algorithm(void *opened, const assay_problem *problem, int index, assay_variant *variant,
                                   assay_error *error) {
    context *c = opened;
    if (problem->groups) return name_grouped_call(problem, index, variant, error);
    if (memcmp((const char *)&c->problem, (const char *)problem, sizeof *problem) != 0) {
        memcpy(&c->problem, problem, sizeof *problem);
        free(c->list.variant);
        c->list = (lt_variants){0};
    }
    const char *refusal = c->list.refusal.message;
    while (!c->list.variant || index >= c->list.count)
        if (!lt_list_more(c->handle, problem, &c->list))
            return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "%s",
                              refusal[0] ? refusal : "cuBLASLt lists no algorithm for it");
    *variant = c->list.variant[index];
    return ASSAY_OK;
}

static assay_status find_algorithm(void *opened, const assay_problem *problem, const char *name, assay_variant *variant,
                                   assay_error *error) {
    const context *c = opened;
    if (problem->groups) return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "cuBLAS has one grouped call");
    return lt_find(c->handle, problem, name, variant, error);
}

static void release(void *opened, void *prepared) {
    (void)opened;
    lt_call_destroy(&((plan *)prepared)->call);
    free(prepared);
}

static assay_status fill_plan(const context *c, const assay_problem *problem, const assay_variant *variant, plan *p,
                              int64_t *workspace, assay_error *error) {
    if (problem->groups) {
        *workspace = grouped_workspace(problem);
        return grouped_view_of(problem, &p->call.view, error);
    }
    memcpy(&p->algorithm, variant->id, sizeof p->algorithm);
    ASSAY_TRY(lt_call_create(problem, lt_is_fast(variant), &p->call, error));
    ASSAY_TRY(lt_check(c->handle, &p->call, &p->algorithm, &p->workspace, error));
    *workspace = p->call.view.scale_bytes + p->workspace;
    return ASSAY_OK;
}

static assay_status prepare(void *opened, const assay_problem *problem, const assay_variant *variant, void **prepared,
                            int64_t *workspace, assay_error *error) {
    plan *p = calloc(1, sizeof *p);
    if (!p) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of host memory");
    const assay_status status = fill_plan(opened, problem, variant, p, workspace, error);
    if (status == ASSAY_OK) *prepared = p;
    else release(opened, p);
    return status;
}

static assay_status bind_scales(const lt_call *call, const addresses *all, char *workspace, assay_error *error) {
    for (int i = 0; i < LT_MATRICES; i++) {
        const lt_scale *scale = &call->view.scale[i];
        if (scale->mode == LT_NO_SCALE) continue;
        char *address = all->at[scale->slot];
        if (!lt_is_tiled(scale->mode)) {
            address = workspace + scale->room;
            const direct_plan copy = direct_plain_copy(&scale->from, &scale->to, NULL);
            launch_direct(&copy, &(direct_data){.a = all->at[scale->slot], .result = address});
        }
        ASSAY_TRY(lt_set_scale_address(call, i, (uintptr_t)address, error));
    }
    return ASSAY_OK;
}

/* Alpha or beta. */
typedef union {
    double wide;
    float narrow;
    int32_t whole;
} factor;

static factor factor_of(cudaDataType_t type, double value) {
    if (type == CUDA_R_64F) return (factor){.wide = value};
    if (type == CUDA_R_32F) return (factor){.narrow = (float)value};
    return (factor){.whole = (int32_t)value};
}

/* Makes call number `n` of those that the batch takes. */
static cublasStatus_t multiply(cublasLtHandle_t handle, const assay_problem *problem, const plan *p,
                               const addresses *all, char *workspace, int64_t n) {
    const lt_call *call = &p->call;
    const lt_view *v = &call->view;
    const factor alpha = factor_of(call->scale, problem->alpha);
    const factor beta = factor_of(call->scale, problem->beta);
    char *at[LT_MATRICES];
    for (int i = 0; i < LT_MATRICES; i++)
        at[i] = all->at[v->of[i].slot] + product_offset(&v->product, v->of[i].place, n);
    /* An fp8 result cannot be its own C. Beta is then 0, so none is needed. */
    if (!v->has_own_c && call->type[LT_C] != call->type[LT_D]) at[LT_C] = NULL;
    return cublasLtMatmul(handle, call->operation, &alpha, at[LT_A], call->layout[LT_A], at[LT_B], call->layout[LT_B],
                          &beta, at[LT_C], call->layout[LT_C], at[LT_D], call->layout[LT_D], &p->algorithm,
                          workspace + v->scale_bytes, (size_t)p->workspace, NULL);
}

static assay_status run(void *opened, const assay_problem *problem, void *prepared, const assay_buffers *buffers,
                        assay_error *error) {
    context *c = opened;
    const plan *p = prepared;
#if HAS_GROUPED_CALL
    if (problem->groups) return grouped_run(&c->blas, problem, &p->call.view, buffers, error);
#endif
    const addresses all = addresses_of(buffers);
    char *workspace = assay_address(buffers->workspace);
    ASSAY_TRY(bind_scales(&p->call, &all, workspace, error));
    if (problem->add_bias) ASSAY_TRY(lt_set_bias_address(&p->call, (uintptr_t)all.at[ASSAY_BIAS], error));
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t n = 0; n < p->call.view.product.calls && status == CUBLAS_STATUS_SUCCESS; n++)
        status = multiply(c->handle, problem, p, &all, workspace, n);
    ASSAY_TRY(cuda_wait(error));
    /* cuBLASLt does not promise to run what its check accepts, and these are how some algorithms refuse. */
    const bool is_empty = assay_elements(&problem->tensor[assay_roles_of(problem->direction).result]) == 0;
    if (is_empty && status == CUBLAS_STATUS_EXECUTION_FAILED)
        return lt_status(status, "cublasLtMatmul on an empty result", ASSAY_UNSUPPORTED, error);
    if (p->call.view.of[LT_C].leading == 0 && status == CUBLAS_STATUS_INVALID_VALUE)
        return lt_status(status, "cublasLtMatmul with a leading dimension of 0", ASSAY_UNSUPPORTED, error);
    return lt_run_status(status, "cublasLtMatmul", error);
}

const assay_backend assay_plugin = {
    .version = ASSAY_BACKEND_VERSION,
    .features = ASSAY_FEATURE_SCALES | ASSAY_FEATURE_SCALE_DTYPES | ASSAY_FEATURE_TILED_SCALES |
                ASSAY_FEATURE_SCALE_OUT | ASSAY_FEATURE_ADDEND | ASSAY_FEATURE_RELU | ASSAY_FEATURE_GELU_TANH |
                ASSAY_FEATURE_GROUP_ROWS,
#if CUDART_VERSION >= 12080
    .dtypes = ASSAY_COMMON_DTYPES | ASSAY_DTYPE_BIT(ASSAY_E2M1) | ASSAY_DTYPE_BIT(ASSAY_E8M0),
#endif
    .name = "cublaslt",
    .open = open_lt,
    .close = close_lt,
    .variant = name_algorithm,
    .variant_named = find_algorithm,
    .prepare = prepare,
    .release = release,
    .run = run,
    .memory = &cuda_memory,
};
