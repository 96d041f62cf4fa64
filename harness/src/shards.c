#include "shards.h"
#include <assay/arithmetic.h>
#include <stdlib.h>

/* The cases of one problem. */
typedef struct {
    int64_t first, end;
    double work;
} problem_span;

int64_t assay_end_of_problem(const assay_table *table, int64_t first) {
    int64_t end = first + 1;
    while (end < table->count && table->cases[end].data_digest == table->cases[first].data_digest) end++;
    return end;
}

int64_t assay_start_of_problem(const assay_table *table, int64_t last) {
    int64_t first = last;
    while (first > 0 && table->cases[first - 1].data_digest == table->cases[last].data_digest) first--;
    return first;
}

/* The unit is the time of one floating-point operation. A case also pays for its calls, and for moving its elements. */
static double work_of(const assay_case *c) {
    const assay_problem problem = assay_case_problem(c);
    double work = 1e8 + c->flops;
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++) work += 500 * (double)assay_elements(&problem.tensor[slot]);
    return work;
}

static int heaviest_first(const void *first, const void *second) {
    const problem_span *a = first;
    const problem_span *b = second;
    if (a->work != b->work) return a->work > b->work ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Fills `spans`, and returns how many there are. */
static size_t list_problems(const assay_table *table, problem_span *spans) {
    size_t count = 0;
    for (int64_t first = 0; first < table->count;) {
        const int64_t end = assay_end_of_problem(table, first);
        spans[count] = (problem_span){first, end, work_of(&table->cases[first]) * (double)(end - first)};
        count++;
        first = end;
    }
    return count;
}

static int64_t lightest_of(const double *loads, int64_t count) {
    int64_t lightest = 0;
    for (int64_t i = 1; i < count; i++)
        if (loads[i] < loads[lightest]) lightest = i;
    return lightest;
}

assay_status assay_mark_other_shards(const assay_table *table, int64_t shard, int64_t shards, bool *is_elsewhere,
                                     assay_error *error) {
    if (shards == 1) return ASSAY_OK;
    const int64_t used_shards = assay_min(shards, table->count);
    problem_span *spans = calloc((size_t)table->count, sizeof *spans);
    double *loads = calloc((size_t)used_shards, sizeof *loads);
    if (!spans || !loads) {
        free(spans);
        free(loads);
        return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    }
    /* The heaviest problem goes to the lightest shard, until none is left. */
    const size_t count = list_problems(table, spans);
    qsort(spans, count, sizeof *spans, heaviest_first);
    for (const problem_span *span = spans; span < spans + count; span++) {
        const int64_t lightest = lightest_of(loads, used_shards);
        loads[lightest] += span->work;
        for (int64_t i = span->first; i < span->end; i++) is_elsewhere[i] = lightest + 1 != shard;
    }
    free(spans);
    free(loads);
    return ASSAY_OK;
}
