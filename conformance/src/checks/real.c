/* `real`: random reals with the case's own alpha and beta, under a bound on each element. */
#include "bounds.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>
#include <string.h>

/* The root mean square of a factor, over its largest magnitude. */
static const double usual_share = 0.58;

/* Fills a tensor with reals, or with integers where it holds no others, and returns the largest magnitude. */
static double fill_with_reals(const assay_subject *s, assay_slot slot, int exponent, assay_recipe *recipe) {
    const assay_format *format = assay_format_in(s, slot);
    const int64_t least = format->integer ? 0 : assay_max(format->min_exponent + 3, -11);
    exponent = (int)assay_clamp(exponent, least, assay_min(ilogb(format->largest) - 2, 12));
    /* The narrowest formats have room for one size only. */
    if (format->storage_bits < 8) exponent = (int)assay_min(ilogb(format->largest), 2);
    if (format->integer)
        recipe->fill[slot] = (assay_fill){.values = ASSAY_INTEGERS, .largest = 1 << exponent, .bits = format->bits};
    else recipe->fill[slot] = (assay_fill){.values = ASSAY_REALS, .exponent = exponent};
    return ldexp(1, exponent);
}

/* The exponent of the largest product. Sums near 1 suit any float result, and an integer one wants them as large as
 * it holds. The accumulator must hold them before alpha and after it. */
static int product_exponent(const assay_subject *s, assay_sum_sizes sizes, double aim) {
    const double alpha = s->problem->alpha == 0 ? 1 : fabs(s->problem->alpha);
    double top = aim / (sqrt(fmax(sizes.terms, 1)) * alpha);
    if (!assay_result_format(s)->integer) top = fmin(top, 1);
    sizes.top = fmax(alpha, 1);
    top = fmin(top, assay_accumulator_largest(s) / 4 / fmax(assay_peak_of(sizes), 1));
    return ilogb(top);
}

/* The sizes in the sums of a kernel that sums the stored values and the zero points apart. */
static assay_sum_sizes centre_operands(const assay_subject *s, assay_sum_sizes sizes, assay_recipe *recipe) {
    for (int i = 0; i < s->operands; i++) {
        if (!assay_has_zero_point(s, i)) continue;
        assay_fill *fill = &recipe->fill[s->operand[i]];
        const double drawn = fill->largest;
        fill->largest = (int)fmin(drawn, assay_largest_value(s, i));
        recipe->is_centred[i] = true;
        sizes.top *= assay_stored_magnitude(s, i, fill->largest) / drawn;
    }
    sizes.has_random_signs = assay_stores_random_signs(s);
    return sizes;
}

/* Integers cannot be made small enough for every sum. No bound holds once the accumulator overflows, and without a
 * bound any result near the end of its range may pass that end. */
static void allow_for_overflow(const assay_subject *s, assay_sum_sizes sizes, assay_tolerance *tolerance) {
    const double peak = assay_peak_of(sizes);
    const bool overflows_sum = peak > assay_unscaled_largest(s);
    const bool overflows_result = fabs(s->problem->alpha) * peak + sizes.addends > assay_result_format(s)->largest;
    if (overflows_sum) tolerance->absolute = INFINITY;
    if (isinf(tolerance->absolute) && (overflows_sum || overflows_result)) tolerance->permits |= ASSAY_NAN_MAY_SPREAD;
}

/* Sets the fills and the bound, and returns the usual size of an answer. */
static double fill_trial(const assay_subject *s, double terms, assay_trial *trial) {
    const assay_problem *problem = s->problem;
    const assay_format *result = assay_result_format(s);
    assay_recipe *recipe = &trial->recipe;
    assay_sum_sizes sizes = {.terms = terms, .top = 1, .has_random_signs = assay_has_random_signs(s)};
    double aim = result->integer ? fmin(result->largest, 0x1p16) / 4 : fmin(result->largest / 64, 256);
    aim = fmin(aim, assay_accumulator_largest(s) / 64);
    const int exponent = product_exponent(s, sizes, aim);
    double share = 1;
    for (int i = s->operands - 1; i >= 0; i--) {
        sizes.top *= fill_with_reals(s, s->operand[i], i == 1 ? exponent / 2 : exponent - ilogb(sizes.top), recipe);
        share *= usual_share;
        if (!assay_has_scale(s, i)) continue;
        fill_with_reals(s, assay_scale_slot(i), 0, recipe);
        recipe->fill[assay_scale_slot(i)].signs = ASSAY_POSITIVE;
        share *= usual_share;
    }

    const double steps = sizes.has_random_signs ? sqrt(terms) : terms;
    const double sum = fabs(problem->alpha) * sizes.top * steps;
    const int addend_exponent = sum == 0 ? 0 : ilogb(fmin(sum, aim));
    const double bias_factor = problem->bias_joins_the_sum ? fmax(fabs(problem->alpha), 1) : 1;
    if (problem->add_bias) sizes.addends += bias_factor * fill_with_reals(s, ASSAY_BIAS, addend_exponent, recipe);
    if (problem->beta != 0) {
        const int old_exponent = addend_exponent - ilogb(problem->beta);
        sizes.addends += fabs(problem->beta) * fill_with_reals(s, assay_beta_slot(problem), old_exponent, recipe);
    }

    if (problem->has_scale_out)
        recipe->fill[ASSAY_SCALE_OUT] = (assay_fill){.values = ASSAY_FULL_BITS,
                                                     .signs = ASSAY_POSITIVE,
                                                     .bits = assay_format_in(s, ASSAY_SCALE_OUT)->bits,
                                                     .exponent = -1};
    if (recipe->sparsity == ASSAY_DENSE) sizes = centre_operands(s, sizes, recipe);

    trial->has_own_factors = true;
    trial->deviation = sum;
    trial->addends = sizes.addends;
    trial->tolerance.absolute = assay_rounding_bound(s, sizes);
    allow_for_overflow(s, sizes, &trial->tolerance);
    assay_allow_early_rounding(s, sizes.addends, &trial->tolerance);
    assay_allow_early_saturation(s, trial);
    return sum > 0 ? share * sum : usual_share * sizes.addends;
}

static double dense_trial(const assay_subject *s, assay_trial *trial) {
    *trial = assay_blank_trial(ASSAY_REAL);
    trial->is_measured = true;
    return fill_trial(s, s->table_terms, trial);
}

assay_trial assay_real_trial(const assay_subject *s) {
    assay_trial trial;
    dense_trial(s, &trial);
    return trial;
}

/* An answer that is always 0 is met only by 0. */
static bool says_something(const assay_trial *trial, double usual_answer) {
    return usual_answer == 0 || trial->tolerance.absolute <= usual_answer / 2;
}

typedef enum { ONE_TERM, OLD_VALUE, BIAS } result_part;

/* A result that is only one of its parts, times that part's factor. Its error is in proportion to it. */
static void add_part_trial(const assay_subject *s, result_part part, assay_check_plan *plan) {
    const bool is_term = part == ONE_TERM;
    assay_trial trial = assay_one_term_trial(s, ASSAY_REAL, !s->is_aliased[1]);
    if (!is_term) trial = assay_blank_trial(ASSAY_REAL);
    fill_trial(s, 1, &trial);
    if (!is_term) trial.recipe.fill[s->operand[0]].values = ASSAY_ZEROS;
    if (part != OLD_VALUE) trial.recipe.fill[assay_beta_slot(s->problem)].values = ASSAY_ZEROS;
    if (part != BIAS && s->problem->add_bias) trial.recipe.fill[ASSAY_BIAS].values = ASSAY_ZEROS;
    /* A kernel that quantises x keeps it exact only where a block has one magnitude. */
    assay_fill *x = &trial.recipe.fill[ASSAY_X];
    if (s->declared.requantised_bits && is_term) *x = (assay_fill){.values = ASSAY_POWERS, .exponent = x->exponent};
    for (int i = 0; i < s->operands; i++)
        if (assay_has_scale(s, i))
            trial.recipe.fill[assay_scale_slot(i)] = (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE};
    memset(trial.recipe.is_centred, 0, sizeof trial.recipe.is_centred);
    trial.deviation = 0;
    trial.addends = 0;
    trial.tolerance = assay_one_term_tolerance(s);
    if (is_term) assay_allow_early_rounding(s, 0, &trial.tolerance);
    assay_add_trial(plan, &trial);
}

/* The bound grows with the sum's length. So sums of one term test alpha and beta, and stand in where it says nothing.
 * A transform gets no `full`, but it makes exact zeros of zeros, so its addends are tested here. */
void assay_plan_real(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial;
    const double usual_answer = dense_trial(s, &trial);
    plan->reason = "its bound is wider than the answers";
    if (says_something(&trial, usual_answer)) assay_add_trial(plan, &trial);

    const bool can_have_one_term = !s->declared.transform && !(s->is_aliased[0] && s->is_aliased[1]);
    const bool needs_alpha = plan->count == 0 || s->alpha != s->problem->alpha;
    if (can_have_one_term && needs_alpha) add_part_trial(s, ONE_TERM, plan);
    const bool needs_beta = s->declared.transform ? s->beta != 0 : s->beta != s->problem->beta;
    if (needs_beta) add_part_trial(s, OLD_VALUE, plan);
    if (s->declared.transform && s->problem->add_bias) add_part_trial(s, BIAS, plan);
}
