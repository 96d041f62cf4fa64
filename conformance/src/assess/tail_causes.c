/* Hypotheses about the activation, the gate, and the output's scale and zero point. */
#include "evidence.h"
#include <math.h>

/* Witnesses enough for a wrong hypothesis to miss one. */
enum { LEAST_WITNESSES = 6 };

bool assay_gives_under(const assay_evidence *e, int witness, const assay_epilogue *epilogue, double value,
                       double partner) {
    const assay_dtype dtype = assay_data_result(e->data)->dtype;
    const assay_tolerance *tolerance = &e->trial->tolerance;
    const double got = e->witness[witness].got;
    assay_interval given = assay_finish_interval(epilogue, (assay_interval){value, value},
                                                 (assay_interval){partner, partner}, tolerance->curve_error);
    given.low -= tolerance->finish_error * fabs(given.low);
    given.high += tolerance->finish_error * fabs(given.high);
    if (e->data->fold.table.has_zero_out)
        given =
            (assay_interval){ceil(given.low - 0.5) + epilogue->zero_out, floor(given.high + 0.5) + epilogue->zero_out};
    return isfinite(value) && isfinite(got) && assay_round(dtype, given.low) <= got &&
           got <= assay_round(dtype, given.high);
}

static bool explains_all(const assay_evidence *e, const assay_epilogue *epilogue, bool swaps_sides) {
    for (int w = 0; w < e->count; w++) {
        const assay_witness *witness = &e->witness[w];
        const double value = swaps_sides ? witness->partner : witness->before;
        if (!assay_gives_under(e, w, epilogue, value, swaps_sides ? witness->before : witness->partner)) return false;
    }
    return true;
}

/* In a narrow result, a rounding of the input can turn one GELU into the other. */
static bool can_tell_curves_apart(const assay_evidence *e, assay_curve other) {
    const assay_curve own = e->data->epilogue.curve;
    const bool are_both_gelu = own && other && own != ASSAY_SILU && other != ASSAY_SILU;
    if (!are_both_gelu) return true;
    const bool is_wide = assay_format_of(assay_data_result(e->data)->dtype)->size >= 4;
    return e->trial->tolerance.absolute == 0 && (is_wide || e->count >= 2 * LEAST_WITNESSES);
}

/* A step that is left out spoils results everywhere. In a few of them, a wrong scale can look the same. */
static bool is_widespread(const assay_evidence *e) { return 4 * e->survey->wrong > e->subject->results; }

/* Whether about as many results are wrong as that epilogue would spoil. The witnesses cannot show that it is refuted by
 * results that are right. */
static bool spoils_as_many(const assay_evidence *e, const assay_epilogue *other) {
    const assay_data *data = e->data;
    const assay_tensor *table = assay_data_result(data);
    const double *want = data->want.data;
    const double *before = data->before.data;
    const double *partner = data->epilogue.is_gated ? data->partner.data : before;
    int64_t spoilt = 0;
    for (int64_t n = 0; n < assay_elements(table); n++) {
        const double given = assay_finish_value(other, before[n], partner[n]) + other->zero_out;
        if (isfinite(want[n]) && assay_round(table->dtype, given) != assay_round(table->dtype, want[n])) spoilt++;
    }
    const double wrong_share = (double)e->survey->wrong / (double)assay_elements(&e->survey->result);
    return wrong_share >= 0.7 * (double)spoilt / (double)assay_elements(table);
}

static bool has_other_activation(assay_evidence *e) {
    const assay_epilogue *own = &e->data->epilogue;
    if (!own->curve && !own->relu) return false;
    const char *own_name = own->curve ? assay_curve_name(own->curve) : "relu";
    assay_epilogue other = *own;
    other.curve = ASSAY_NO_CURVE;
    other.relu = true;
    /* Far from 0 every curve is a ReLU, so witnesses there cannot name one. */
    const bool is_like_relu = own->curve && explains_all(e, &other, false);
    other.relu = false;
    for (other.curve = ASSAY_GELU; other.curve < ASSAY_CURVES && own->curve && !is_like_relu; other.curve++)
        if (other.curve != own->curve && can_tell_curves_apart(e, other.curve) && explains_all(e, &other, false))
            return assay_conclude(e, "computes another activation", "it computes %s, not %s",
                                  assay_curve_name(other.curve), own_name);
    other.curve = ASSAY_NO_CURVE;
    const bool has_only_addends = e->data->key.recipe.fill[e->subject->operand[0]].values == ASSAY_ZEROS;
    if (is_widespread(e) && explains_all(e, &other, false))
        return assay_conclude(e, "leaves out the activation", "%s is not applied%s", own_name,
                              has_only_addends ? " to what is added to the sum" : "");
    return is_like_relu && assay_conclude(e, "computes another activation", "there it computes relu, not %s", own_name);
}

static bool has_other_output_step(assay_evidence *e) {
    const assay_epilogue *own = &e->data->epilogue;
    if (!is_widespread(e) || assay_is_blurred_by_scale_out(e)) return false;
    assay_epilogue other = *own;
    other.scale_out = 1;
    const bool ignores = own->scale_out != 1 && explains_all(e, &other, false) && spoils_as_many(e, &other);
    other.scale_out = 1 / own->scale_out;
    const bool divides = own->scale_out != 1 && explains_all(e, &other, false) && spoils_as_many(e, &other);
    if (ignores && divides) return assay_conclude(e, "ignores scale_out", "it ignores scale_out, or divides by it");
    if (ignores) return assay_conclude(e, "ignores scale_out", "scale_out is not applied");
    if (divides) return assay_conclude(e, "divides by scale_out", "it divides by scale_out, and should multiply");
    other = *own;
    other.relu = true;
    const bool is_unsigned = assay_format_of(assay_data_result(e->data)->dtype)->lowest == 0;
    const bool is_partly_right = 4 * e->survey->wrong < 3 * assay_elements(&e->survey->result);
    if (own->zero_out != 0 && is_unsigned && is_partly_right && explains_all(e, &other, false))
        return assay_conclude(e, "saturates before it adds zero_out",
                              "negative values are clamped before zero_out is added");
    other = *own;
    other.zero_out = 0;
    return own->zero_out != 0 && !is_partly_right && explains_all(e, &other, false) &&
           assay_conclude(e, "ignores a zero point", "zero_out is not added");
}

bool assay_wrong_tail(assay_evidence *e) {
    const assay_epilogue *own = &e->data->epilogue;
    if (!assay_has_tail(&e->data->fold.table) || e->count < LEAST_WITNESSES || e->trial->check > ASSAY_FULL)
        return false;
    if (assay_lost_only_residue(e)) return false;
    if (own->is_gated && explains_all(e, own, true))
        return assay_conclude(e, "swaps the sides of the gate", "it activates the partner's column");
    return has_other_activation(e) || has_other_output_step(e);
}
