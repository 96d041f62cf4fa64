/* Hypotheses about what became of the terms of a sum, and of what is added to it. */
#include "evidence.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_BUCKETS = 1 << 21, MAX_TERMS_IN_ALL = 1 << 23, LEAST_WITNESSES = 8 };

/* How often each part is counted. */
static const struct {
    double sum, old, bias;
    bool activates_first;
    const char *cause;
} finishes[] = {
    {1, 1, 0, false, "the bias is not added"},
    {1, 1, 2, false, "the bias is added twice"},
    {1, 0, 1, false, "the old output is not added"},
    {0, 1, 1, false, "the sum is missing altogether"},
    {1, 1, 1, true, "the ReLU comes before the bias or the old output is added"},
};

static assay_parts parts_of(const assay_evidence *e, int w) {
    const assay_data *data = e->data;
    const assay_problem *problem = &data->fold.table;
    const int64_t *index = e->witness[w].index;
    const assay_inputs inputs = assay_data_inputs(data);
    return assay_parts_at(problem, index, inputs, data->values[data->geometry.roles.result].data,
                          assay_sum(problem, index, inputs));
}

/* A mask of the finishes that give this witness's result. */
static unsigned fitting_finishes(const assay_evidence *e, int w) {
    const assay_epilogue *epilogue = &e->data->epilogue;
    const assay_parts right = parts_of(e, w);
    assay_epilogue unactivated = *epilogue;
    unactivated.relu = false;
    unactivated.curve = ASSAY_NO_CURVE;
    unsigned fitting = 0;
    for (int i = 0; i < ASSAY_COUNT(finishes); i++) {
        const assay_parts counted = {finishes[i].sum * right.sum, finishes[i].old * right.old,
                                     finishes[i].bias * right.bias};
        bool fits = assay_gives(e, w, assay_add_parts(epilogue, counted));
        if (finishes[i].activates_first) {
            const double addends = assay_add_parts(epilogue, (assay_parts){.old = right.old, .bias = right.bias});
            fits = assay_gives_under(e, w, &unactivated,
                                     assay_activate(epilogue, epilogue->alpha * right.sum) + addends, 0);
        }
        if (fits) fitting |= 1U << i;
    }
    return fitting;
}

/* Whether a few results are wrong, all with one bias. Another channel's bias could then look like 0 or 2 of it. */
static bool is_about_one_bias(const assay_evidence *e) {
    if (4 * e->survey->wrong >= e->subject->results) return false;
    const double first_bias = parts_of(e, 0).bias;
    for (int w = 1; w < e->count; w++)
        if (parts_of(e, w).bias != first_bias) return false;
    return true;
}

bool assay_wrong_finish(assay_evidence *e) {
    if (e->count < LEAST_WITNESSES || e->data->key.recipe.stream != ASSAY_SIGNS) return false;
    unsigned fitting = ~0U;
    for (int w = 0; w < e->count && fitting; w++) fitting &= fitting_finishes(e, w);
    if (!fitting) return false;
    const int finish = __builtin_ctz(fitting);
    if (finishes[finish].bias != 1 && is_about_one_bias(e)) return false;
    const char *cause = finishes[finish].cause;
    if (finishes[finish].activates_first && e->data->epilogue.curve)
        cause = "the activation comes before the bias or the addend is added";
    if (finishes[finish].old == 0 && e->data->fold.table.has_addend) cause = "the addend is not added";
    const bool *is_tiled = e->subject->problem->has_tiled_scales;
    if (finishes[finish].sum == 0 && (is_tiled[0] || is_tiled[1]))
        return assay_conclude(e, cause, "%s, as if its scales came from the padding of their tiles", cause);
    /* Only one stretch of a padded sum makes its answer. */
    if (finishes[finish].sum == 0 && e->data->fold.pads_sum)
        return assay_conclude(e, "drops terms", "a stretch of the sum is missing, or all of it");
    return assay_conclude(e, cause, "%s", cause);
}

static const struct {
    assay_parts counts;
    const char *name;
} scalable_parts[] = {
    {{1, 0, 0}, "the sum"}, {{0, 1, 0}, "what beta adds"}, {{0, 0, 1}, "the bias"}, {{1, 1, 1}, "the whole result"}};

/* The factor by which the errors follow these values, if it leaves under a tenth of them unexplained. Else 0. */
static double fit_errors(const assay_evidence *e, const double *value) {
    double values = 0;
    double errors = 0;
    double products = 0;
    bool do_values_differ = false;
    for (int w = 0; w < e->count; w++) {
        const double error = e->witness[w].got - e->witness[w].want;
        values += value[w] * value[w];
        errors += error * error;
        products += value[w] * error;
        do_values_differ |= value[w] != value[0];
    }
    return do_values_differ && products * products > 0.99 * values * errors ? products / values : 0;
}

/* Rounding errors are noise. These are in proportion to one part, and a transform's wide bound would let them pass. */
bool assay_wrong_factor(assay_evidence *e) {
    const double least_excess = 0x1p-9; /* less may be a bias that has passed through TF32 */
    if (e->trial->check != ASSAY_SIGNS || assay_has_tail(&e->data->fold.table)) return false;
    if (e->data->fold.pads_sum) return false; /* lost padding no longer cancels, and may follow the sum */
    if (e->count < 2 * LEAST_WITNESSES || 2 * e->survey->wrong < e->subject->results) return false;
    assay_parts parts[ASSAY_WITNESSES];
    for (int w = 0; w < e->count; w++) parts[w] = parts_of(e, w);
    for (int i = 0; i < ASSAY_COUNT(scalable_parts); i++) {
        const assay_parts counts = scalable_parts[i].counts;
        double value[ASSAY_WITNESSES];
        for (int w = 0; w < e->count; w++) {
            const assay_parts part = {counts.sum * parts[w].sum, counts.old * parts[w].old,
                                      counts.bias * parts[w].bias};
            value[w] = assay_add_parts(&e->data->epilogue, part);
        }
        const double excess = fit_errors(e, value);
        if (fabs(excess) >= least_excess)
            return assay_conclude(e, "applies a wrong factor", "%s is %.4g times what it should be",
                                  scalable_parts[i].name, 1 + excess);
    }
    return false;
}

bool assay_unscaled_bias(assay_evidence *e) {
    const assay_data *data = e->data;
    if (!data->fold.table.bias_joins_the_sum || e->count < LEAST_WITNESSES) return false;
    if (data->key.recipe.fill[ASSAY_BIAS].values != ASSAY_INTEGERS || e->trial->check == ASSAY_CANCEL) return false;
    assay_problem after = data->fold.table;
    after.bias_joins_the_sum = false;
    assay_epilogue epilogue = data->epilogue;
    epilogue.add_bias = true;
    const assay_inputs inputs = assay_data_inputs(data);
    for (int w = 0; w < e->count; w++) {
        const int64_t *index = e->witness[w].index;
        const assay_parts parts = assay_parts_at(&after, index, inputs, data->values[data->geometry.roles.result].data,
                                                 assay_sum(&after, index, inputs));
        if (!assay_gives(e, w, assay_add_parts(&epilogue, parts))) return false;
    }
    return assay_conclude(e, "does not scale its bias", "the bias is added after the scales, and should join the sum");
}

/* The terms of one sum, gathered by their index along a summed axis; with no axis, in the formula's order. */
typedef struct {
    const assay_data *data;
    assay_slot slot;
    int axis;
    int64_t length, next;
    double *sum;
    unsigned char *alive; /* for each, the hypotheses that fit every witness so far */
} buckets;

/* About bucket j: the last j + 1 are missing, the first j + 1 are, it is, or it is added twice. */
enum { LAST_MISSING = 1, FIRST_MISSING = 2, ONE_MISSING = 4, ONE_DOUBLED = 8 };

static bool gather_term(void *context, const assay_term *term) {
    buckets *b = context;
    int64_t at = b->next++;
    if (b->axis >= 0) {
        const int64_t stride = assay_data_tensor(b->data, b->slot)->stride[b->axis];
        at = assay_factor_offset(b->data, term, b->slot) / stride % b->length;
    }
    b->sum[at] += assay_data_term(b->data, term);
    return true;
}

/* Strikes out the hypotheses that do not fit this witness, and says whether any is left. */
static bool test_witness(const assay_evidence *e, int w, buckets *b) {
    const double alpha = e->data->key.problem.alpha;
    const double want = e->witness[w].before;
    memset(b->sum, 0, (size_t)b->length * sizeof(double));
    b->next = 0;
    assay_terms(&e->data->fold.table, e->witness[w].index, gather_term, b);
    const int64_t used = b->axis < 0 ? b->next : b->length;
    double first = 0;
    double last = 0;
    bool any = false;
    for (int64_t j = 0; j < b->length; j++) {
        const double one = alpha * b->sum[j];
        first += one;
        if (j < used) last += alpha * b->sum[used - 1 - j];
        const double values[] = {want - last, want - first, want - one, want + one};
        for (int h = 0; h < ASSAY_COUNT(values); h++)
            if ((b->alive[j] >> h & 1) && !assay_gives(e, w, values[h])) b->alive[j] &= (unsigned char)~(1 << h);
        any |= b->alive[j] != 0;
    }
    return any;
}

static bool conclude_terms(assay_evidence *e, const buckets *b) {
    char along[32] = "terms";
    if (b->axis >= 0) ASSAY_WRITE(along, "steps along %s", assay_axis_name(&e->data->key.problem, b->slot, b->axis));
    int64_t j = 0;
    while (!b->alive[j]) j++;
    const assay_numeral count = assay_commas(j + 1);
    const assay_problem *table = &e->data->fold.table;
    const bool sums_a_group = table->groups && table->direction == ASSAY_BACKWARD_Y && b->axis < 0;
    const int64_t length = sums_a_group ? assay_rows_of_group(table, e->witness[0].index[0]).count : b->length;
    const assay_numeral all = assay_commas(length);
    const bool is_at_an_end = b->alive[j] & (LAST_MISSING | FIRST_MISSING);
    if (is_at_an_end && j + 1 >= length) return assay_conclude(e, "drops terms", "every term is missing");
    if (is_at_an_end)
        return assay_conclude(e, "drops terms", "the %s %s of %s %s %s missing",
                              b->alive[j] & LAST_MISSING ? "last" : "first", count.text, all.text, along,
                              j ? "are" : "is");
    if (b->alive[j] & ONE_MISSING)
        return assay_conclude(e, "drops terms", "number %s of %s %s is missing", count.text, all.text, along);
    return assay_conclude(e, "adds terms twice", "number %s of %s %s is added twice", count.text, all.text, along);
}

static bool test_buckets(assay_evidence *e, buckets b) {
    if (b.length < 2 || b.length > MAX_BUCKETS) return false;
    b.sum = malloc((size_t)b.length * (sizeof(double) + 1));
    if (!b.sum) return false;
    b.alive = (unsigned char *)(b.sum + b.length);
    memset(b.alive, LAST_MISSING | FIRST_MISSING | ONE_MISSING | ONE_DOUBLED, (size_t)b.length);
    bool holds = true;
    for (int w = 0; w < e->count && holds; w++) holds = test_witness(e, w, &b);
    if (holds) conclude_terms(e, &b);
    free(b.sum);
    return holds;
}

bool assay_lost_terms(assay_evidence *e) {
    const assay_data *data = e->data;
    const assay_geometry *geometry = &data->geometry;
    const assay_fill *fill = &data->key.recipe.fill[geometry->roles.a];
    const int64_t terms = assay_longest_sum(&data->fold.table);
    if (fill->values != ASSAY_INTEGERS || e->trial->check == ASSAY_SPECIAL || !data->fold.keeps_terms) return false;
    if (assay_lost_only_residue(e)) return false;
    if (assay_is_blurred_by_scale_out(e)) return false;
    /* A wrong hypothesis fits a witness about once in its spread of values, and at most every other time. */
    const bool has_many_values = fill->largest > 16 && assay_format_of(assay_data_result(data)->dtype)->bits >= 8;
    const double certainty = e->count * (has_many_values ? 5 : 1.5);
    if (terms < 2 || terms * e->count > MAX_TERMS_IN_ALL || certainty < log2(4 * (double)terms) + 10) return false;

    if (test_buckets(e, (buckets){.data = data, .slot = geometry->roles.a, .axis = -1, .length = terms})) return true;
    for (const assay_link *link = geometry->link; link < geometry->link + geometry->links; link++) {
        if (link->selects || (!link->slides && link->axis[geometry->roles.result] >= 0)) continue;
        const assay_slot slot = link->slides ? geometry->roles.b : geometry->roles.a;
        if (test_buckets(e,
                         (buckets){.data = data, .slot = slot, .axis = link->axis[slot], .length = link->length[slot]}))
            return true;
    }
    return false;
}

typedef struct {
    const assay_data *data;
    int count;
    double product, scale;
} equal_terms;

static bool count_term(void *context, const assay_term *term) {
    equal_terms *t = context;
    const assay_roles roles = t->data->geometry.roles;
    const double product = assay_data_value(t->data, roles.a, term->a) * assay_data_value(t->data, roles.b, term->b);
    if (product == 0) return true;
    t->count++;
    t->product = product;
    t->scale = assay_data_term(t->data, term) / product;
    return true;
}

/* In sums of a few equal terms: some pairs of them, or all together, stopped at the end of a 16-bit integer. */
bool assay_saturated_pairs(assay_evidence *e) {
    const assay_recipe *recipe = &e->data->key.recipe;
    if (recipe->sparsity != ASSAY_SPARSE || recipe->run < 2) return false;
    bool is_whole_sum = true;
    for (int w = 0; w < e->count; w++) {
        equal_terms t = {.data = e->data};
        assay_terms(&e->data->fold.table, e->witness[w].index, count_term, &t);
        const double factor = e->data->key.problem.alpha * t.scale;
        const double end = t.product > 0 ? INT16_MAX : INT16_MIN;
        bool fits = assay_gives(e, w, factor * end);
        is_whole_sum &= fits && t.count > 2;
        for (int pairs = 1; 2 * pairs <= t.count; pairs++)
            fits |= assay_gives(e, w, factor * (pairs * end + (t.count - 2 * pairs) * t.product));
        if (!fits) return false;
    }
    return assay_conclude(e, "saturates at 16 bits", "sums%s saturate at 16 bits",
                          is_whole_sum ? "" : " of adjacent products");
}
