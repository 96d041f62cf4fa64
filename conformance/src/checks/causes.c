/* Hypotheses about a failure. One is accepted only if it gives the very result of every witness,
 * and there are too many witnesses for that to be chance. */
#include "compare.h"
#include <assay/arithmetic.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_TERMS = 1 << 21, MAX_TERMS_IN_ALL = 1 << 23 };

static assay_dtype result_type(const assay_evidence *e) { return assay_data_result(e->data)->dtype; }

static bool gives(const assay_evidence *e, int w, double value) {
    return isfinite(e->witness[w].got) &&
           assay_round(result_type(e), e->data->key.problem.relu && value < 0 ? 0 : value) == e->witness[w].got;
}

#define CONCLUDE(e, kind, ...) (ASSAY_WRITE((e)->cause, kind), ASSAY_WRITE((e)->because, __VA_ARGS__), true)

static bool never_written(assay_evidence *e) {
    if (2 * e->unwritten <= e->comparison->wrong) return false;
    return CONCLUDE(e, "leaves elements unwritten", "%s never written",
                    e->unwritten == e->comparison->wrong ? (e->unwritten == 1 ? "it was" : "they were") : "most were");
}

static bool swallowed(assay_evidence *e) {
    for (int w = 0; w < e->count; w++)
        if (isfinite(e->witness[w].want)) return false;
    return CONCLUDE(e, "swallows NaN or infinity", "a NaN or an infinity in a term did not reach the result");
}

/* A narrow accumulator overflows to NaN too, but not on the small sums of `signs`. */
static bool read_nan(assay_evidence *e) {
    bool any = false;
    for (int w = 0; w < e->count; w++) any |= isnan(e->witness[w].got) != 0;
    return any && e->data->key.recipe.stream == ASSAY_SIGNS &&
           CONCLUDE(e, "reads memory that it should not",
                    "NaN comes from outside an input, from the workspace, or from the old output though beta is 0");
}

static bool wrong_finish(assay_evidence *e) {
    const assay_problem *problem = &e->data->key.problem;
    static const struct {
        double sum, old, bias;
        bool relu_first;
        const char *because;
    } finishes[] = {
        {1, 1, 0, false, "the bias is not added"},
        {1, 1, 2, false, "the bias is added twice"},
        {1, 0, 1, false, "the old output is not added"},
        {0, 1, 1, false, "the sum is missing altogether"},
        {1, 1, 1, true, "the ReLU comes before the bias or the old output is added"},
    };
    if (e->count < 8 || e->data->key.recipe.stream != ASSAY_SIGNS || e->data->streamed) return false;
    const assay_inputs inputs = assay_data_inputs(e->data);
    bool refuted[ASSAY_COUNT(finishes)] = {0};
    for (int w = 0, left = ASSAY_COUNT(finishes); w < e->count && left > 0; w++) {
        const double sum = problem->alpha * assay_sum(problem, e->witness[w].index, inputs);
        const double old =
            problem->beta == 0
                ? 0
                : problem->beta * assay_data_value(e->data, e->data->geometry.roles.result, e->witness[w].offset);
        const double bias = problem->add_bias
                                ? assay_data_value(e->data, ASSAY_BIAS, assay_bias_offset(problem, e->witness[w].index))
                                : 0;
        for (int i = 0; i < ASSAY_COUNT(finishes); i++) {
            const bool fits =
                finishes[i].relu_first
                    ? problem->relu && assay_round(result_type(e), fmax(sum, 0) + old + bias) == e->witness[w].got
                    : gives(e, w, finishes[i].sum * sum + finishes[i].old * old + finishes[i].bias * bias);
            left -= !fits && !refuted[i];
            refuted[i] |= !fits;
        }
    }
    for (int i = 0; i < ASSAY_COUNT(finishes); i++)
        if (!refuted[i])
            return (ASSAY_WRITE(e->cause, "%s", finishes[i].because),
                    ASSAY_WRITE(e->because, "%s", finishes[i].because), true);
    return false;
}

/* The terms of one sum, gathered by their index along a summed axis; with no axis, in the formula's order. */
typedef struct {
    const assay_data *data;
    assay_slot slot;
    int axis;
    int64_t length, next;
    double *bucket;
} buckets;

static bool gather_term(void *context, const assay_term *term) {
    buckets *b = context;
    const assay_tensor *tensor = &b->data->key.problem.tensor[b->slot];
    const int64_t at =
        b->axis < 0 ? b->next++
                    : (b->slot == b->data->geometry.roles.a ? term->a : term->b) / tensor->stride[b->axis] % b->length;
    b->bucket[at] += assay_data_term(b->data, term);
    return true;
}

enum { LAST_MISSING = 1, FIRST_MISSING = 2, ONE_MISSING = 4, ONE_DOUBLED = 8 };

/* Leaves in `alive[j]` the hypotheses about bucket j that fit every witness, and says whether any does. */
static bool test_buckets(const assay_evidence *e, buckets *b, unsigned char *alive) {
    const double alpha = e->data->key.problem.alpha;
    memset(alive, LAST_MISSING | FIRST_MISSING | ONE_MISSING | ONE_DOUBLED, (size_t)b->length);
    unsigned any = 1;
    for (int w = 0; w < e->count && any; w++) {
        memset(b->bucket, 0, (size_t)b->length * sizeof(double));
        b->next = 0;
        assay_terms(&e->data->key.problem, e->witness[w].index, gather_term, b);
        const int64_t used = b->axis < 0 ? b->next : b->length;
        double first = 0, last = 0;
        any = 0;
        for (int64_t j = 0; j < b->length; j++) {
            const double want = e->witness[w].want, one = alpha * b->bucket[j];
            first += one;
            last += j < used ? alpha * b->bucket[used - 1 - j] : 0;
            const double values[] = {want - last, want - first, want - one, want + one};
            for (int h = 0; h < 4; h++)
                if ((alive[j] >> h & 1) && !gives(e, w, values[h])) alive[j] &= (unsigned char)~(1 << h);
            any |= alive[j];
        }
    }
    return any;
}

static bool conclude_terms(assay_evidence *e, const buckets *b, const unsigned char *alive) {
    char along[32] = "terms";
    if (b->axis >= 0) ASSAY_WRITE(along, "steps along %s", assay_axis_name(&e->data->key.problem, b->slot, b->axis));
    int64_t j = 0;
    while (!alive[j]) j++;
    const assay_numeral count = assay_commas(j + 1), all = assay_commas(b->length);
    if (alive[j] & (LAST_MISSING | FIRST_MISSING) && j + 1 == b->length)
        return CONCLUDE(e, "drops terms", "every term is missing");
    if (alive[j] & (LAST_MISSING | FIRST_MISSING))
        return CONCLUDE(e, "drops terms", "the %s %s of %s %s %s missing", alive[j] & LAST_MISSING ? "last" : "first",
                        count.text, all.text, along, j ? "are" : "is");
    if (alive[j] & ONE_MISSING)
        return CONCLUDE(e, "drops terms", "number %s of %s %s is missing", count.text, all.text, along);
    return CONCLUDE(e, "adds terms twice", "number %s of %s %s is added twice", count.text, all.text, along);
}

static bool lost_terms(assay_evidence *e) {
    const assay_geometry *geometry = &e->data->geometry;
    const assay_recipe *recipe = &e->data->key.recipe;
    const int64_t terms = assay_longest_sum(&e->data->key.problem);
    if (recipe->fill[geometry->roles.a].values != ASSAY_INTEGERS || recipe->planted || recipe->tilt || terms < 2 ||
        terms * e->count > MAX_TERMS_IN_ALL)
        return false;
    /* A wrong hypothesis fits a witness about once in its spread of values, and at most every other time. */
    const double bits_each =
        recipe->fill[geometry->roles.a].largest > 16 && assay_format_of(result_type(e))->bits >= 8 ? 5 : 1.5;
    if (e->count * bits_each < log2(4 * (double)terms) + 10) return false;
    bool found = false;
    for (int view = -1; view < geometry->links && !found; view++) {
        buckets b = {.data = e->data, .slot = geometry->roles.a, .axis = -1, .length = terms};
        if (view >= 0) {
            const assay_link *link = &geometry->link[view];
            b.slot = link->slides ? geometry->roles.b : geometry->roles.a;
            b.axis = link->axis[b.slot];
            b.length = link->length[b.slot];
            if ((!link->slides && link->axis[geometry->roles.result] >= 0) || b.length < 2 || b.length > MAX_TERMS)
                continue;
        }
        b.bucket = malloc((size_t)b.length * (sizeof(double) + 1));
        if (!b.bucket) return false;
        unsigned char *alive = (unsigned char *)(b.bucket + b.length);
        found = test_buckets(e, &b, alive) && conclude_terms(e, &b, alive);
        free(b.bucket);
    }
    return found;
}

static bool truncated(assay_evidence *e) {
    const assay_format *format = assay_format_of(result_type(e));
    for (int w = 0; w < e->count; w++) {
        const double want = e->witness[w].want;
        const int last_place =
            format->integer || want == 0 ? 0 : (int)assay_max(ilogb(want), format->min_exponent) + 1 - format->bits;
        if (e->witness[w].got != ldexp(trunc(ldexp(want, -last_place)), last_place)) return false;
    }
    return e->count >= 12 &&
           CONCLUDE(e, "truncates its results", "results are cut toward zero, not rounded to nearest");
}

static bool wrapped(assay_evidence *e) {
    const assay_format *format = assay_format_of(result_type(e));
    for (int w = 0; w < e->count; w++)
        if (!format->integer ||
            fmod(rint(e->witness[w].want) - e->witness[w].got, format->largest - format->lowest + 1) != 0)
            return false;
    return CONCLUDE(e, "wraps its results", "results out of range wrap round, and should saturate");
}

static bool lost_input_bits(assay_evidence *e) {
    const double error = e->comparison->largest_relative_error;
    if (e->data->key.recipe.pattern != ASSAY_SPARSE || error == 0 || error > 0.25 || !isfinite(e->witness[0].got) ||
        e->witness[0].want == 0)
        return false;
    return CONCLUDE(e, "loses input bits", "inputs keep %d bits, declared %d", assay_bits_kept(e->data, e->comparison),
                    e->subject->declared.input_bits);
}

static bool lost_range(assay_evidence *e) {
    return e->data->key.recipe.tilt && CONCLUDE(e, "narrows exponents", "inputs of 2^%d and 2^%d lose their values",
                                                e->data->key.recipe.tilt, -e->data->key.recipe.tilt);
}

typedef struct {
    const assay_data *data;
    bool dense_is_a;
    int64_t offset;
} only_term;

static bool find_only_term(void *context, const assay_term *term) {
    only_term *t = context;
    if (assay_data_term(t->data, term) == 0) return true;
    t->offset = t->dense_is_a ? term->a : term->b;
    return false;
}

static void name_element(assay_evidence *e, assay_slot slot, int64_t offset) {
    const assay_tensor *tensor = &e->data->key.problem.tensor[slot];
    int64_t index[ASSAY_MAX_RANK];
    assay_tensor_index(tensor, offset, index);
    ASSAY_APPEND(e->because, "%s[", assay_slot_name(e->data->key.problem.op, slot));
    for (int i = 0, named = 0; i < tensor->rank; i++)
        if (tensor->length[i] > 1)
            ASSAY_APPEND(e->because, "%s%s=%" PRId64, named++ ? " " : "",
                         assay_axis_name(&e->data->key.problem, slot, i), index[i]);
    ASSAY_APPEND(e->because, "]");
}

/* With one term in a sum, the result's significand is a fingerprint of the element that was read. */
static bool read_elsewhere(assay_evidence *e) {
    const assay_recipe *recipe = &e->data->key.recipe;
    const assay_slot slot = recipe->chosen ? e->data->geometry.roles.a : e->data->geometry.roles.b;
    if (recipe->pattern != ASSAY_SPARSE || slot == ASSAY_SLOTS || !isnormal(e->witness[0].got)) return false;
    const int64_t elements = assay_elements(&e->data->key.problem.tensor[slot]);
    if (assay_format_of(result_type(e))->bits < recipe->fill[slot].bits ||
        ldexp(1, recipe->fill[slot].bits - 2) < 16 * (double)elements || elements > MAX_TERMS)
        return false;
    only_term term = {e->data, recipe->chosen, -1};
    assay_terms(&e->data->key.problem, e->witness[0].index, find_only_term, &term);
    int exponent;
    const double fingerprint = frexp(fabs(e->witness[0].got), &exponent);
    int64_t read = -1, matches = 0;
    for (int64_t n = 0; n < elements; n++)
        if (frexp(fabs(assay_data_value(e->data, slot, n)), &exponent) == fingerprint) read = n, matches++;
    if (matches != 1 || read == term.offset) return false;
    (void)CONCLUDE(e, "reads the wrong element", "it read ");
    name_element(e, slot, read);
    ASSAY_APPEND(e->because, term.offset < 0 ? ", which is no part of that sum" : " in place of ");
    if (term.offset >= 0) name_element(e, slot, term.offset);
    return true;
}

assay_diagnosis assay_find_cause(assay_evidence *evidence) {
    static const struct {
        bool (*holds)(assay_evidence *evidence);
        bool structural;
    } hypotheses[] = {
        {never_written, true}, {swallowed, true},  {read_nan, true},         {lost_range, false},
        {wrong_finish, true},  {truncated, false}, {lost_input_bits, false}, {read_elsewhere, true},
        {wrapped, true},       {lost_terms, true},
    };
    for (int i = 0; i < ASSAY_COUNT(hypotheses); i++)
        if (hypotheses[i].holds(evidence))
            return (assay_diagnosis){.has_cause = true, .structural = hypotheses[i].structural};
    return (assay_diagnosis){0};
}
