/* The table of hypotheses, and those that need only the results. */
#include "evidence.h"
#include <assay/arithmetic.h>
#include <math.h>

static const assay_format *result_format(const assay_evidence *e) {
    return assay_format_of(assay_data_result(e->data)->dtype);
}

static bool never_written(assay_evidence *e) {
    const int64_t unwritten = e->survey->unwritten;
    if (2 * unwritten <= e->survey->wrong) return false;
    const char *subject = unwritten == 1 ? "it was" : "they were";
    if (unwritten < e->survey->wrong) subject = "most were";
    /* In 8 bits, a NaN that was computed has the very code that the result started as. */
    const bool may_be_computed = e->data->epilogue.curve && result_format(e)->size == 1 && result_format(e)->nan;
    return assay_conclude(e, "leaves elements unwritten", "%s never written%s", subject,
                          may_be_computed ? ", or the activation gave NaN" : "");
}

static bool turned_infinity(assay_evidence *e) {
    for (int w = 0; w < e->count; w++)
        if (!isinf(e->witness[w].want) || e->witness[w].got != -e->witness[w].want) return false;
    return assay_conclude(e, "turns the sign of infinity", "an infinity came out with the opposite sign");
}

static bool swallowed(assay_evidence *e) {
    bool are_all_nan = true;
    for (int w = 0; w < e->count; w++) {
        if (isfinite(e->witness[w].want)) return false;
        are_all_nan &= isnan(e->witness[w].want) != 0;
    }
    return assay_conclude(e, "swallows NaN or infinity", "a NaN or an infinity in a term did not reach the result%s",
                          are_all_nan ? ", and drops_nans is not declared" : "");
}

/* A narrow accumulator overflows to NaN too, but not on the small sums of `signs`. */
static bool read_nan(assay_evidence *e) {
    bool any = false;
    for (int w = 0; w < e->count; w++) any |= isnan(e->witness[w].got) != 0;
    if (!any || e->data->key.recipe.stream % ASSAY_CHECKS != ASSAY_SIGNS) return false;
    const assay_problem *table = &e->data->fold.table;
    if (table->has_addend && e->survey->wrong == assay_elements(&e->survey->result))
        return assay_conclude(e, "reads memory that it should not",
                              "NaN is everywhere, as if it read the old output in place of the addend");
    if (table->curve)
        return assay_conclude(e, "gives NaN for a finite answer",
                              "NaN comes from the activation, or from memory that it should not read");
    if (table->groups)
        return assay_conclude(
            e, "reads memory that it should not",
            "NaN comes from a spare row, from outside an input, from the workspace, or from the old output");
    return assay_conclude(
        e, "reads memory that it should not",
        "%sNaN comes from outside an input, from the workspace, or from the old output though beta is 0",
        isnan(e->witness[0].got) ? "" : "others are NaN, and ");
}

static bool overflowed(assay_evidence *e) {
    int not_finite = 0;
    for (int w = 0; w < e->count; w++) not_finite += isfinite(e->witness[w].want) && !isfinite(e->witness[w].got);
    if (not_finite == 0 || (isfinite(e->witness[0].got) && 2 * not_finite < e->count)) return false;
    return assay_conclude(e, "overflows", "something overflowed on the way to a finite answer");
}

static bool is_beyond_range(const assay_evidence *e, double want) {
    return want > result_format(e)->largest || want < result_format(e)->lowest;
}

static bool do_answers_differ_in_size(const assay_evidence *e) {
    for (int w = 1; w < e->count; w++)
        if (fabs(e->witness[w].before) != fabs(e->witness[0].before)) return true;
    return false;
}

/* Every witness has one value, and its answer lies beyond that on the same side. */
static bool clamped(assay_evidence *e) {
    const double end = e->witness[0].got;
    const bool is_upper_end = e->witness[0].want > end;
    if (e->trial->check != ASSAY_SIGNS || end == 0 || e->count < 12 || !do_answers_differ_in_size(e)) return false;
    if (4 * e->survey->wrong > 3 * assay_elements(&e->survey->result)) return false;
    for (int w = 0; w < e->count; w++)
        if (e->witness[w].got != end || (e->witness[w].want > end) != is_upper_end) return false;
    return assay_conclude(e, "clamps its results", "results %s %g are clamped to it", is_upper_end ? "above" : "below",
                          end);
}

/* Whether an operand less its zero point may be out of range, which would wrap as a result does. */
static bool has_wide_differences(const assay_evidence *e) {
    const assay_fill *fill = e->data->key.recipe.fill;
    return fill[ASSAY_ZERO_X].values != ASSAY_ZEROS || fill[ASSAY_ZERO_Y].values != ASSAY_ZEROS;
}

static bool wrapped(assay_evidence *e) {
    const assay_format *format = result_format(e);
    if (has_wide_differences(e) || assay_is_blurred_by_scale_out(e)) return false;
    for (int w = 0; w < e->count; w++) {
        const double difference = rint(e->witness[w].want) - e->witness[w].got;
        if (!format->integer || !is_beyond_range(e, e->witness[w].want)) return false;
        if (fmod(difference, format->largest - format->lowest + 1) != 0) return false;
    }
    /* Saturating at 16 bits on the way also leaves a multiple of 256, but the same one in every result. */
    bool do_they_differ = false;
    for (int w = 1; w < e->count; w++) do_they_differ |= fabs(e->witness[w].got) != fabs(e->witness[0].got);
    if (!do_they_differ && e->data->key.recipe.run > 1) return false;
    return assay_conclude(e, "wraps its results", "results out of range wrap round, and should saturate");
}

static bool mishandled_overflow(assay_evidence *e) {
    if (has_wide_differences(e)) return false;
    for (int w = 0; w < e->count; w++)
        if (!is_beyond_range(e, e->witness[w].want) || e->trial->check != ASSAY_RANGE) return false;
    return assay_conclude(e, "mishandles results that overflow",
                          "a result beyond its dtype's range should saturate or be infinite");
}

static bool is_zero(assay_evidence *e) {
    for (int w = 0; w < e->count; w++)
        if (e->witness[w].got != 0 || e->trial->check == ASSAY_RANGE) return false;
    if (e->count < 8 || assay_lost_only_residue(e)) return false;
    return assay_conclude(e, "gives zeros", "they are all 0%s",
                          e->data->fold.pads_sum ? ", as when a stretch of so long a sum is missing" : "");
}

static bool negated(assay_evidence *e) {
    for (int w = 0; w < e->count; w++)
        if (!assay_gives(e, w, -e->witness[w].before) || e->witness[w].got == 0) return false;
    const bool is_whole_sum = e->trial->deviation > 0;
    /* Among answers of one size, any other answer looks negated. */
    if (!do_answers_differ_in_size(e) || assay_is_blurred_by_scale_out(e)) return false;
    return is_whole_sum && e->count >= 8 && assay_conclude(e, "negates its results", "they have the opposite sign");
}

/* As when an exponent is read with the wrong bias. */
static bool scaled_by_power_of_two(assay_evidence *e) {
    if (e->trial->check != ASSAY_SIGNS || e->count < 8) return false;
    for (int exponent = -4; exponent <= 4; exponent++) {
        bool fits = exponent != 0;
        for (int w = 0; w < e->count && fits; w++)
            fits =
                assay_gives(e, w, ldexp(e->witness[w].before, exponent)) && !is_beyond_range(e, 2 * e->witness[w].got);
        if (fits) return assay_conclude(e, "scales its results", "they are %g times their answers", ldexp(1, exponent));
    }
    return false;
}

static bool ties_away(assay_evidence *e) {
    for (int w = 0; w < e->count; w++) {
        const double want = e->witness[w].want;
        if (!result_format(e)->integer || fabs(want - trunc(want)) != 0.5 || e->witness[w].got != round(want))
            return false;
    }
    return e->count >= 4 && assay_conclude(e, "rounds ties away from zero", "halves are not rounded to even");
}

/* A scale_out that is rounded down would look the same. */
static bool truncated(assay_evidence *e) {
    const assay_format *format = result_format(e);
    if (e->data->key.recipe.fill[ASSAY_SCALE_OUT].values == ASSAY_FULL_BITS) return false;
    for (int w = 0; w < e->count; w++) {
        const assay_witness *witness = &e->witness[w];
        const assay_epilogue *epilogue = &e->data->epilogue;
        const bool is_rounded = e->data->fold.table.has_zero_out;
        const double want =
            is_rounded ? assay_finish_value(epilogue, witness->before, witness->partner) : witness->want;
        if (!isfinite(want) || want == 0) return false;
        const int last_place =
            format->integer ? 0 : (int)assay_max(ilogb(want), format->min_exponent) + 1 - format->bits;
        if (witness->got - epilogue->zero_out != ldexp(trunc(ldexp(want, -last_place)), last_place)) return false;
    }
    return e->count >= (format->integer ? 6 : 12) &&
           assay_conclude(e, "truncates its results", "results are cut toward zero, not rounded to nearest");
}

/* Those that follow a witness's terms cannot where a gate gives it two sums. */
static const struct {
    bool (*holds)(assay_evidence *evidence);
    assay_cause_kind kind;
    bool follows_terms;
} hypotheses[] = {
    {assay_skipped_empty_group, ASSAY_STRUCTURAL_CAUSE, false},
    {assay_confused_groups, ASSAY_STRUCTURAL_CAUSE, true},
    {never_written, ASSAY_STRUCTURAL_CAUSE, false},
    {turned_infinity, ASSAY_SPECIAL_CAUSE, false},
    {swallowed, ASSAY_SPECIAL_CAUSE, false},
    {read_nan, ASSAY_STRUCTURAL_CAUSE, false},
    {overflowed, ASSAY_RANGE_CAUSE, false},
    {assay_rounded_scale, ASSAY_ROUNDING_CAUSE, false},
    {assay_wrong_tail, ASSAY_STRUCTURAL_CAUSE, false},
    {clamped, ASSAY_STRUCTURAL_CAUSE, false},
    {assay_wrong_finish, ASSAY_STRUCTURAL_CAUSE, true},
    {assay_unscaled_bias, ASSAY_STRUCTURAL_CAUSE, true},
    {assay_misread_operand, ASSAY_STRUCTURAL_CAUSE, true},
    {ties_away, ASSAY_ROUNDING_CAUSE, false},
    {truncated, ASSAY_ROUNDING_CAUSE, false},
    {assay_took_another_scale, ASSAY_STRUCTURAL_CAUSE, true},
    {assay_lost_input_bits, ASSAY_ROUNDING_CAUSE, false},
    {assay_read_elsewhere, ASSAY_STRUCTURAL_CAUSE, true},
    {wrapped, ASSAY_STRUCTURAL_CAUSE, false},
    {assay_saturated_pairs, ASSAY_STRUCTURAL_CAUSE, true},
    {mishandled_overflow, ASSAY_RANGE_CAUSE, false},
    {assay_misread_value, ASSAY_RANGE_CAUSE, true},
    {assay_lost_terms, ASSAY_STRUCTURAL_CAUSE, true},
    {is_zero, ASSAY_STRUCTURAL_CAUSE, false},
    {negated, ASSAY_STRUCTURAL_CAUSE, false},
    {scaled_by_power_of_two, ASSAY_STRUCTURAL_CAUSE, false},
    {assay_wrong_factor, ASSAY_STRUCTURAL_CAUSE, true},
};

assay_cause_kind assay_find_cause(assay_evidence *evidence) {
    for (int i = 0; i < ASSAY_COUNT(hypotheses); i++) {
        if (hypotheses[i].follows_terms && evidence->data->epilogue.is_gated) continue;
        if (hypotheses[i].holds(evidence)) return hypotheses[i].kind;
    }
    return ASSAY_NO_CAUSE;
}
