/* Sums of one term beside addends of the same size, on their way to a narrow result. Only the total may be rounded
 * and saturated, so these show a kernel that does either to a part of it. They use the case's own alpha and beta. */
#include "bounds.h"
#include "exponents.h"
#include "planners.h"

enum {
    BITS = 3, /* of each term and addend, which no declaration rounds */
    LARGEST_INTEGER = (1 << BITS) - 1,
    SAMPLES = 64, /* results that the rounds come to */
};

/* Within these, an operand stays normal in f16, and so does its product with its scale. */
static const assay_exponents safe_exponents = {-6, 12};

static int nearest_exponent(int wanted, assay_exponents allowed) {
    allowed = assay_overlap(allowed, safe_exponents);
    return (int)assay_clamp(wanted, allowed.least, assay_max(allowed.greatest, 0));
}

/* Integers of three bits, times a power of two that is as near to 2^exponent as the tensor's format allows. */
static assay_fill small_integers(const assay_subject *s, assay_slot slot, int exponent) {
    const assay_format *format = assay_format_in(s, slot);
    const assay_exponents allowed = {format->min_exponent, ilogb(format->largest / LARGEST_INTEGER)};
    return (assay_fill){.values = ASSAY_INTEGERS,
                        .largest = (int)fmin(LARGEST_INTEGER, format->largest),
                        .bits = (int)assay_min(BITS, format->bits),
                        .exponent = nearest_exponent(exponent, allowed)};
}

/* Shares the exponent out among the scales, and returns what is left of it. */
static int fill_scales(const assay_subject *s, int exponent, assay_recipe *recipe) {
    for (int i = 0; i < s->operands; i++) {
        if (!assay_has_scale(s, i)) continue;
        const assay_slot slot = assay_scale_slot(i);
        const assay_exponents allowed = assay_overlap(assay_normal_exponents(assay_format_in(s, slot)), safe_exponents);
        exponent -= assay_fill_scale(recipe, slot, exponent, allowed);
    }
    return exponent;
}

/* The same for the operands. */
static int fill_operands(const assay_subject *s, int exponent, assay_recipe *recipe) {
    const assay_slot dense = s->operand[!recipe->chosen];
    const assay_slot sparse = s->operand[recipe->chosen];
    recipe->fill[dense] = small_integers(s, dense, exponent);
    exponent -= recipe->fill[dense].exponent;
    recipe->fill[sparse].exponent = nearest_exponent(exponent, assay_normal_exponents(assay_format_in(s, sparse)));
    return exponent - recipe->fill[sparse].exponent;
}

/* Fills a tensor that is added after it is multiplied by `factor`, and returns the most that it adds. */
static double fill_addend(const assay_subject *s, assay_slot slot, double factor, int exponent, assay_recipe *recipe) {
    recipe->fill[slot] = small_integers(s, slot, exponent - assay_exponent_of(factor));
    return fabs(factor) * ldexp(LARGEST_INTEGER, recipe->fill[slot].exponent);
}

/* The exponents of the term and of the addends, and which of those there are. */
typedef struct {
    int term, addends;
    bool has_bias, has_beta;
} mixture;

/* Fills every tensor, and returns the sizes that they come to. */
static assay_sum_sizes fill_trial(const assay_subject *s, mixture m, assay_recipe *recipe) {
    const assay_problem *problem = s->problem;
    if (problem->has_scale_out && m.addends < 0) {
        recipe->fill[ASSAY_SCALE_OUT] =
            (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE, .exponent = m.addends};
        m.term -= m.addends;
        m.addends = 0;
    }
    const int greatest = (assay_has_scales(problem) ? 1 : 2) * safe_exponents.greatest;
    const int wanted = (int)assay_clamp(m.term - assay_exponent_of(problem->alpha), safe_exponents.least, greatest);
    const int for_operands = fill_scales(s, wanted, recipe);
    const int reached = wanted - fill_operands(s, for_operands, recipe);
    assay_sum_sizes sizes = {
        .terms = 1, .top = ldexp(LARGEST_INTEGER, reached), .inputs_are_exact = !s->declared.requantised_bits};
    const double bias_factor = problem->bias_joins_the_sum ? ldexp(problem->alpha, wanted - for_operands) : 1;
    if (m.has_bias) sizes.addends += fill_addend(s, ASSAY_BIAS, bias_factor, m.addends, recipe);
    if (m.has_beta) sizes.addends += fill_addend(s, assay_beta_slot(problem), problem->beta, m.addends, recipe);
    return sizes;
}

static void add_mixture(const assay_subject *s, assay_check_id check, mixture m, assay_check_plan *plan) {
    const int sparse = !s->is_aliased[1] && !s->declared.requantised_bits;
    if (s->is_aliased[sparse]) return;
    assay_trial trial = assay_one_term_trial(s, check, sparse);
    const assay_sum_sizes sizes = fill_trial(s, m, &trial.recipe);
    const double alpha = fabs(s->problem->alpha);
    if (fmax(alpha, 1) * sizes.top + sizes.addends > assay_accumulator_largest(s) / 2) return;

    trial.recipe.rounds = assay_rounds_for_results(s, SAMPLES);
    trial.has_own_factors = true;
    trial.deviation = alpha * sizes.top;
    trial.addends = sizes.addends;
    trial.tolerance.absolute = assay_rounding_bound(s, sizes);
    assay_allow_early_rounding(s, sizes.addends, &trial.tolerance);
    /* Any negative term saturates an unsigned result. */
    const bool may_saturate = trial.deviation > -assay_result_format(s)->lowest - 1 || s->problem->bias_joins_the_sum;
    if (may_saturate) assay_allow_early_saturation(s, &trial);
    assay_add_trial(plan, &trial);
}

void assay_add_term_and_addends(const assay_subject *s, assay_check_id check, int exponent, assay_check_plan *plan) {
    const assay_problem *problem = s->problem;
    const bool is_float = !assay_result_format(s)->integer;
    if (is_float && (exponent < 0 || s->declared.rounds_before_adding)) return;
    if (!assay_has_addends(s) || problem->gate) return;
    if (s->operands < 2 || s->results == 0) return;
    if (!s->declared.rounds_before_adding) {
        add_mixture(s, check, (mixture){exponent, exponent, problem->add_bias, problem->beta != 0}, plan);
        return;
    }
    /* All but the last addition may then be rounded and saturated. So the term stays in range, beside one addend. */
    if (exponent < 0) return;
    if (problem->add_bias) add_mixture(s, check, (mixture){exponent - 2, exponent, .has_bias = true}, plan);
    if (problem->beta != 0) add_mixture(s, check, (mixture){exponent - 2, exponent, .has_beta = true}, plan);
}
