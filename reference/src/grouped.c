/* A grouped matmul, as one plain matmul for each group. */
#include "grouped.h"
#include "parallel.h"
#include "tuned/plan.h"
#include <assay/arithmetic.h>

typedef struct {
    const assay_problem *problem;
    assay_inputs inputs;
    void *result;
    int64_t most_shared_rows; /* a group with more gets every thread to itself */
} call;

/* Narrows a problem to one group, and gives the bytes to its part of each tensor. */
static void enter_group(assay_problem *p, int64_t group, int64_t offset[ASSAY_BIAS + 1]) {
    const assay_group_rows rows = assay_rows_of_group(p, group);
    const int64_t matrix_of_y = group % p->tensor[ASSAY_Y].length[0];
    p->groups = 0;
    for (assay_slot slot = ASSAY_X; slot <= ASSAY_BIAS; slot++) {
        assay_tensor *tensor = &p->tensor[slot];
        const bool has_rows = slot == ASSAY_X || slot == ASSAY_OUT;
        const int64_t elements = has_rows ? rows.matrix * tensor->stride[0] + rows.first * tensor->stride[1]
                                          : matrix_of_y * tensor->stride[0];
        offset[slot] = assay_uses(p, slot) ? elements * assay_format_of(tensor->dtype)->size : 0;
        tensor->length[0] = 1;
        if (has_rows) tensor->length[1] = rows.count;
    }
    assay_tensor *bias = &p->tensor[ASSAY_BIAS];
    *bias = (assay_tensor){bias->dtype, 1, {bias->length[1]}, {bias->stride[1]}};
}

static const void *moved(const void *data, int64_t bytes) { return data ? (const char *)data + bytes : NULL; }

/* Running a plan cannot fail, and the definition needs no scratch memory. */
static void compute_by_definition(const assay_problem *problem, assay_inputs inputs, void *result) {
    const assay_tensor *tensor = &problem->tensor[assay_roles_of(problem->direction).result];
    for (int64_t n = 0; n < assay_elements(tensor); n++) {
        int64_t index[ASSAY_MAX_RANK];
        assay_tensor_index(tensor, n, index);
        const double value = assay_element(problem, index, inputs, result);
        assay_store(tensor->dtype, result, assay_tensor_offset(tensor, index), value);
    }
}

static void run_group(const call *c, int64_t group) {
    const assay_roles roles = assay_roles_of(c->problem->direction);
    if (roles.result != ASSAY_Y && assay_rows_of_group(c->problem, group).count == 0) return;
    assay_problem one = *c->problem;
    int64_t offset[ASSAY_BIAS + 1];
    enter_group(&one, group, offset);
    const assay_inputs inputs = {.a = moved(c->inputs.a, offset[roles.a]),
                                 .b = moved(c->inputs.b, offset[roles.b]),
                                 .bias = moved(c->inputs.bias, offset[ASSAY_BIAS])};
    void *result = (void *)moved(c->result, offset[roles.result]);
    assay_tuned_plan *plan;
    if (assay_tuned_create(&one, &plan, NULL) == ASSAY_OK) assay_tuned_run(plan, inputs, result);
    else compute_by_definition(&one, inputs, result);
    assay_tuned_destroy(plan);
}

static void run_small_group(const void *context, int64_t group, int thread) {
    (void)thread;
    const call *c = context;
    if (assay_rows_of_group(c->problem, group).count <= c->most_shared_rows) run_group(c, group);
}

/* Small groups run side by side, each on one thread. */
void assay_run_groups(const assay_problem *problem, assay_inputs inputs, void *result) {
    const int threads = assay_threads_for(assay_flops(problem) / 24);
    const int64_t rows = assay_used_rows(problem);
    const call c = {problem, inputs, result, rows / (INT64_C(4) * threads)};
    assay_parallel(threads, problem->groups, run_small_group, &c);
    for (int64_t group = 0; group < problem->groups; group++)
        if (assay_rows_of_group(problem, group).count > c.most_shared_rows) run_group(&c, group);
}
