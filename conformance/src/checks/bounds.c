#include "bounds.h"
#include <assay/arithmetic.h>
#include <math.h>

/* The bits that an emulation of f32 keeps. */
enum { EMULATED_F32_BITS = 22 };

/* The most that truncating to so many bits loses, as a fraction of the value. */
static double last_place(int bits) { return ldexp(1, 1 - bits); }

/* Hoeffding's inequality, as in exact.c. */
double assay_peak_of(assay_sum_sizes sizes) {
    const double steps = sizes.has_random_signs ? fmin(sizes.terms, 10 * sqrt(sizes.terms)) : sizes.terms;
    return steps * sizes.top;
}

/* The bits that each transform may lose are calibrated on cuDNN's engines. Wider filters take larger tiles. */
double assay_transform_error(const assay_subject *s) {
    int64_t taps = 0;
    for (const assay_link *link = s->geometry.link; link < s->geometry.link + s->geometry.links; link++)
        if (link->slides) taps = assay_max(taps, link->length[ASSAY_W]);
    int lost_bits = 7;
    if (s->declared.transform == ASSAY_WINOGRAD) lost_bits = taps <= 3 ? 9 : 20;
    const int bits = (int)assay_min(s->declared.partial_bits, s->declared.input_bits);
    return ldexp(1, lost_bits - bits);
}

/* The relative error of each operand. An emulation also leaves out the product of the two small pieces. */
static double narrowing_error(const assay_subject *s) {
    const assay_declaration *d = &s->declared;
    if (d->products > 1 && d->input_bits <= assay_format_of(ASSAY_F32)->bits)
        return 2 * last_place((int)assay_min(d->input_bits, EMULATED_F32_BITS));
    return assay_is_narrowed(s, 0) || assay_is_narrowed(s, 1) ? last_place(d->input_bits) : 0;
}

/* Quantising x errs by up to one step of its block, whose largest element has the most steps. */
static double input_error(const assay_subject *s) {
    return narrowing_error(s) + (s->declared.requantised_bits ? last_place(s->declared.requantised_bits) : 0);
}

/* The error that summing makes, as a fraction of the largest partial sum, if every step truncates. */
static double summing_error(const assay_subject *s, double terms) {
    const assay_declaration *d = &s->declared;
    const double scalings = assay_has_scales(s->problem) ? 4 : 0;
    const double steps = (9 * terms / 8 + 4 + scalings) * d->products;
    double error = assay_sums_integers(s) ? 0 : steps * last_place(d->accumulator_bits);
    if (d->partial_bits < d->accumulator_bits) {
        const double stores = d->splits ? fmin(2.0 * d->splits, 2 * terms + 2) : terms + 1;
        error += stores * last_place(d->partial_bits);
    }
    return error;
}

/* An integer sum is exact, but may be scaled and added to in f32. */
static double finishing_error(const assay_subject *s) {
    return 4 * last_place(assay_sums_integers(s) ? assay_format_of(ASSAY_F32)->bits : s->declared.accumulator_bits);
}

static double underflow_error(const assay_subject *s, double terms) {
    const double factor = fmax(fabs(s->problem->alpha), 1);
    return (terms + 4) * factor * ldexp(last_place(s->declared.partial_bits), s->normal.least);
}

/* Adding zeros is exact, so a narrow partial sum rounds only the term, the factor and their product. The scales are 1.
 */
assay_tolerance assay_one_term_tolerance(const assay_subject *s) {
    const assay_declaration *d = &s->declared;
    const double summing = assay_sums_integers(s) ? 0 : 5 * d->products * last_place(d->accumulator_bits);
    const double storing = d->partial_bits < d->accumulator_bits ? 3 * last_place(d->partial_bits) : 0;
    const double error = 2 * narrowing_error(s) + summing + storing + finishing_error(s);
    return (assay_tolerance){.absolute = underflow_error(s, 1), .relative = error * (1 + error)};
}

double assay_rounding_bound(const assay_subject *s, assay_sum_sizes sizes) {
    const double alpha = fabs(s->problem->alpha);
    const double largest = alpha * assay_peak_of(sizes) + sizes.addends;
    const double finishing = finishing_error(s) * largest;
    if (s->declared.transform) {
        const double deviation = sizes.top * (sizes.has_random_signs ? sqrt(sizes.terms) : sizes.terms);
        return assay_transform_error(s) * alpha * deviation + finishing;
    }
    const double growth = summing_error(s, sizes.terms);
    if (growth >= 0.5) return INFINITY;
    const double v = sizes.inputs_are_exact ? 0 : input_error(s);
    const double narrowing = alpha * (2 * v + v * v) * sizes.terms * sizes.top;
    const double underflow = underflow_error(s, sizes.terms);
    /* A kernel may start its accumulator from the addends, so they count among its partial sums. */
    return narrowing + growth * largest / (1 - growth) + finishing + underflow;
}

void assay_allow_early_rounding(const assay_subject *s, double addends, assay_tolerance *tolerance) {
    const bool rounds_before_tail = s->problem->curve || s->problem->gate;
    if (!s->declared.rounds_before_adding || !(assay_has_addends(s) || rounds_before_tail)) return;
    const assay_format *result = assay_format_in(s, s->geometry.roles.result);
    if (result->integer) {
        tolerance->absolute += 1;
        return;
    }
    const double step = 1.0625 * last_place(result->bits);
    tolerance->absolute += step * (addends + tolerance->absolute + ldexp(1, result->min_exponent));
    tolerance->relative += step;
}

void assay_allow_early_saturation(const assay_subject *s, assay_trial *trial) {
    const assay_format *result = assay_result_format(s);
    if (s->declared.rounds_before_adding && result->integer && result->size == 1 && trial->addends > 0)
        trial->tolerance.late_addends = ceil(trial->addends);
}

/* Each product may be rounded, and where inputs are narrowed, so may each scale and its product with the operand. */
double assay_scaling_error(const assay_subject *s) {
    const assay_declaration *d = &s->declared;
    const int scales = assay_has_scale(s, 0) + assay_has_scale(s, 1);
    const int kept = (int)assay_min(d->input_bits, EMULATED_F32_BITS);
    return 4 * last_place(d->partial_bits) + scales * (d->products > 1 ? 2.125 : 1.0625) * last_place(kept);
}

double assay_tail_error(const assay_subject *s) {
    const assay_declaration *d = &s->declared;
    return 2 * finishing_error(s) + (d->partial_bits < d->accumulator_bits ? last_place(d->partial_bits) : 0);
}

void assay_allow_for_tail(const assay_subject *s, assay_trial *trial) {
    const assay_problem *problem = s->problem;
    assay_tolerance *tolerance = &trial->tolerance;
    const bool has_products = problem->curve || (problem->gate && !trial->has_exact_gate);
    if (problem->curve) tolerance->curve_error = ldexp(1, -s->declared.activation_bits);
    if (has_products || trial->recipe.fill[ASSAY_SCALE_OUT].values == ASSAY_FULL_BITS)
        tolerance->finish_error = assay_tail_error(s);
    /* A kernel may add zero_out before it rounds, where a value that is not exact loses its last bits. */
    if (problem->has_zero_out && (tolerance->absolute > 0 || tolerance->relative > 0 || tolerance->finish_error > 0))
        tolerance->permits |= ASSAY_ZERO_OUT_MAY_ROUND;
    if (!has_products || !s->declared.rounds_before_adding) return;
    tolerance->grain = 0;
    if (!trial->sums_fit_result) assay_allow_early_rounding(s, 0, tolerance);
    /* The activation may be rounded too, before the gate. Beside a value that fits, that at most doubles its error. */
    if (trial->activation_fits_result) tolerance->curve_error *= 2;
    else if (problem->gate) tolerance->finish_error += 1.0625 * last_place(assay_format_in(s, ASSAY_OUT)->bits);
}

/* A kernel may apply its factors to each term, and then every addition rounds. The sums themselves are f32 at least,
 * or as narrow as declared. */
static double factor_error(const assay_subject *s, double terms) {
    const int bits = assay_sums_integers(s) ? assay_format_of(ASSAY_F32)->bits : s->declared.partial_bits;
    return 2 * input_error(s) + s->declared.products * last_place(bits) * (4 * sqrt(terms) + terms / 16 + 4);
}

void assay_allow_inexact_factors(const assay_subject *s, assay_trial *trial) {
    assay_tolerance *tolerance = &trial->tolerance;
    tolerance->grain = 0;
    tolerance->relative += factor_error(s, 1);
    double room = factor_error(s, s->terms) * (4 * trial->deviation + trial->addends);
    /* A term is more than half a unit, and `signs` must still show the loss of one. */
    if (trial->check == ASSAY_SIGNS && room > trial->unit / 4) {
        room = trial->unit / 4;
        trial->is_inconclusive = true;
    }
    tolerance->absolute += room;
}

void assay_allow_usual_rounding(const assay_subject *s, assay_trial *trial) {
    const assay_declaration *d = &s->declared;
    const assay_format *result = assay_result_format(s);
    assay_tolerance *tolerance = &trial->tolerance;
    const double u = d->products * last_place(d->partial_bits);
    const double v = input_error(s);
    const double size = 4 * trial->deviation + trial->addends;
    tolerance->grain = 0;
    if (trial->deviation == 0) tolerance->relative += 4 * v + 8 * u;
    /* Roundings to nearest add up like a random walk, and a tensor core truncates once for a block of terms. */
    tolerance->absolute += (4 * v + u * (4 * sqrt(s->terms) + s->terms / 16 + 4)) * size;
    if (!result->integer) tolerance->absolute += ldexp(2 * last_place(result->bits), result->min_exponent);
    if (d->transform) tolerance->absolute += assay_transform_error(s) * size;
    assay_allow_for_tail(s, trial);
    if (d->ties_away) tolerance->permits |= ASSAY_TIES_MAY_GO_AWAY;
    if (trial->addends > 0 || trial->has_own_factors) assay_allow_early_rounding(s, size, tolerance);
}
