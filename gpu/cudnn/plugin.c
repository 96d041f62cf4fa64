/* The `cudnn` backend: the engines of the graph API and their knobs, given the case as it stands. */
#include "engines.h"
#include <stdlib.h>

typedef struct {
    cudnnHandle_t handle;
    engine_list *lists[2]; /* for the case, and for its stand-in alpha and beta */
} context;

typedef struct {
    builder builder;
    engine_list *list;
    descriptor execution;
} plan;

static assay_status open_cudnn(const assay_setup *setup, void **opened, assay_environment *environment,
                               assay_error *error) {
    if (setup->option_count > 0)
        return ASSAY_FAIL(error, ASSAY_INVALID, "cudnn takes no option %s", setup->options[0].key);
    ASSAY_TRY(cuda_open(setup->worker, environment, error));
    describe_cudnn(environment);
    cudnnHandle_t handle;
    builder b = {0};
    note_status(&b, cudnnCreate(&handle));
    ASSAY_TRY(outcome(&b, ASSAY_FAILED, error));
    context *c = calloc(1, sizeof *c);
    if (!c) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of host memory");
    c->handle = handle;
    *opened = c;
    return ASSAY_OK;
}

static void close_cudnn(void *opened) {
    context *c = opened;
    for (int i = 0; i < 2; i++) engines_release(c->lists[i]);
    cudnnDestroy(c->handle);
    free(c);
}

/* `prepare` goes by the name. */
static void describe(const assay_problem *problem, const configuration *config, assay_variant *variant) {
    cudnn_write_name(&config->name, variant->name);
    variant->declaration = cudnn_declare(problem, config->traits.notes);
    variant->compiles = config->traits.compiles;
    variant->is_retuned = !config->name.is_first;
    variant->is_extra = config->is_sampled;
    variant->origin = config->suggested ? ASSAY_SUGGESTED : ASSAY_SET_BY_HAND;
}

static assay_status list_variant(void *opened, const assay_problem *problem, int index, assay_variant *variant,
                                 assay_error *error) {
    context *c = opened;
    configuration config;
    ASSAY_TRY(engines_for(c->handle, problem, &c->lists[0], error));
    ASSAY_TRY(configuration_at(c->lists[0], index, &config, error));
    variant->id[0] = index;
    describe(problem, &config, variant);
    return ASSAY_OK;
}

static assay_status find_variant(void *opened, const assay_problem *problem, const char *name, assay_variant *variant,
                                 assay_error *error) {
    context *c = opened;
    configuration config;
    ASSAY_TRY(engines_for(c->handle, problem, &c->lists[0], error));
    ASSAY_TRY(configuration_named(c->lists[0], name, &config, error));
    describe(problem, &config, variant);
    return ASSAY_OK;
}

static void release(void *opened, void *prepared) {
    (void)opened;
    plan *p = prepared;
    destroy(&p->builder);
    engines_release(p->list);
    free(p);
}

static assay_status prepare(void *opened, const assay_problem *problem, const assay_variant *variant, void **prepared,
                            int64_t *workspace, assay_error *error) {
    context *c = opened;
    const engine_list *of_case = c->lists[0];
    const bool has_other_factors =
        of_case && (of_case->problem.alpha != problem->alpha || of_case->problem.beta != problem->beta);
    engine_list **list = &c->lists[has_other_factors ? 1 : 0];
    ASSAY_TRY(engines_for(c->handle, problem, list, error));
    configuration named;
    ASSAY_TRY(configuration_named(*list, variant->name, &named, error));
    if (named.traits.reorders)
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "the engine takes only filters in cuDNN's INT8x32 layout");
    if (named.traits.compiles && (*list)->graph.has_alpha2)
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "a run-time fusion engine takes only an ALPHA2 of 1, as beta");
    ASSAY_TRY(cudnn_check_engine(problem, &(*list)->graph.view, named.traits.compiles, error));
    plan *p = calloc(1, sizeof *p);
    if (!p) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of host memory");
    p->list = *list;
    p->list->references++;
    builder *b = &p->builder;
    descriptor config = configure(b, p->list, &named);
    p->execution = create(b, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    set(b, p->execution, CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, 1, &c->handle);
    set_descriptor(b, p->execution, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, config);
    get(b, finalize(b, p->execution), CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, workspace);
    const assay_status status = outcome(b, ASSAY_UNSUPPORTED, error);
    if (status == ASSAY_OK) *prepared = p;
    else release(opened, p);
    return status;
}

/* Makes call number `call` of those that the groups or the batch take. */
static assay_status execute(cudnnHandle_t handle, const assay_problem *problem, const plan *p,
                            const assay_buffers *buffers, int64_t call, assay_error *error) {
    const graph *g = &p->list->graph;
    const addresses all = addresses_of(buffers);
    const float narrow_alpha = (float)problem->alpha;
    void *workspace = assay_address(buffers->workspace);
    const void *pointers[ID_VIRTUAL];
    int64_t ids[ID_VIRTUAL];
    for (int i = 0; i < g->bound; i++) {
        ids[i] = g->ids[i] + 1;
        if (g->ids[i] == ID_ALPHA) {
            pointers[i] = g->is_wide ? (const void *)&problem->alpha : &narrow_alpha;
            continue;
        }
        const assay_slot slot = slot_of_id(g, g->ids[i]);
        pointers[i] = all.at[g->view.source[slot]] + cudnn_view_offset(problem, &g->view, slot, call);
    }
    builder b = {0};
    descriptor pack = create(&b, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    set(&b, pack, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, g->bound, pointers);
    set(&b, pack, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, g->bound, ids);
    set(&b, pack, CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, 1, &workspace);
    finalize(&b, pack);
    if (!b.status) note_status(&b, cudnnBackendExecute(handle, p->execution, pack));
    const assay_status status = outcome(&b, ASSAY_FAILED, error);
    destroy(&b);
    return status;
}

static assay_status run(void *opened, const assay_problem *problem, void *prepared, const assay_buffers *buffers,
                        assay_error *error) {
    const context *c = opened;
    const plan *p = prepared;
    assay_status status = ASSAY_OK;
    for (int64_t call = 0; call < p->list->graph.view.calls && status == ASSAY_OK; call++)
        status = execute(c->handle, problem, p, buffers, call, error);
    const assay_status waited = cuda_wait(status == ASSAY_OK ? error : NULL);
    return status == ASSAY_OK ? waited : status;
}

const assay_backend assay_plugin = {
    .version = ASSAY_BACKEND_VERSION,
    .features = ASSAY_FEATURE_SCALES | ASSAY_FEATURE_SCALE_DTYPES | ASSAY_FEATURE_TILED_SCALES |
                ASSAY_FEATURE_SCALE_OUT | ASSAY_FEATURE_ADDEND | ASSAY_FEATURE_RELU | ASSAY_FEATURE_GELU |
                ASSAY_FEATURE_GELU_TANH | ASSAY_FEATURE_SILU,
#if CUDNN_HAS_BLOCK_SCALES
    .dtypes = ASSAY_COMMON_DTYPES | ASSAY_DTYPE_BIT(ASSAY_E2M1) | ASSAY_DTYPE_BIT(ASSAY_E8M0),
#endif
    .name = "cudnn",
    .open = open_cudnn,
    .close = close_cudnn,
    .variant = list_variant,
    .variant_named = find_variant,
    .prepare = prepare,
    .release = release,
    .run = run,
    .memory = &cuda_memory,
    .sharing_processes = 4,
};
