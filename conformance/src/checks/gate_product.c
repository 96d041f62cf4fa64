/* The trials of `full` that show how a gate's product is rounded. The room for the steps before it would hide that. */
#include "exponents.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>
#include <stdlib.h>

enum {
    SUM_EXPONENT = 5,  /* the sums lie from 32 to 128, so that their products fit f16 */
    OPERAND_BITS = 6,  /* at most */
    ALPHA_BINADES = 8, /* on each side of 1, so that the sums fit f16 before alpha too */
    TIE_BITS = 3,      /* of each sum, which no declaration rounds */
    TIE_SAMPLES = 128, /* results that the rounds come to */
};

/* The tensor that can take a power of two; ASSAY_SLOTS if there is none. */
static assay_slot find_float_factor(const assay_subject *s) {
    for (int i = 0; i < s->operands; i++) {
        const assay_format *format = assay_operand_format(s, i);
        if (!format->integer && format->storage_bits >= 8) return s->operand[i];
        if (assay_has_scale(s, i)) return assay_scale_slot(i);
    }
    return ASSAY_SLOTS;
}

static bool has_usable_alpha(const assay_subject *s) {
    const bool is_power_of_two = !s->has_constant_factors || s->alpha == s->problem->alpha;
    return is_power_of_two && s->alpha != 0 && abs(ilogb(s->alpha)) <= ALPHA_BINADES;
}

/* For a kernel that rounds its sums and its activation. The sums fit the result's dtype, and are so large that the
 * activation leaves them as they are. Only the product then rounds. */
static void add_fitting_sums(const assay_subject *s, assay_check_plan *plan) {
    const assay_format *result = assay_result_format(s);
    const assay_slot factor = find_float_factor(s);
    if (!s->declared.rounds_before_adding || result->size != 2 || factor == ASSAY_SLOTS) return;

    const int sparse = s->is_aliased[0];
    assay_trial trial = assay_one_term_trial(s, ASSAY_FULL, sparse);
    trial.sums_fit_result = true;
    trial.activation_fits_result = true;
    int bits_left = (int)assay_min(result->bits, s->declared.partial_bits);
    int exponent_left = SUM_EXPONENT - ilogb(s->alpha);
    /* Where the kernel quantises x, each of its values is later made the largest integer, times a power of two. */
    const int first = s->declared.requantised_bits > 0;
    if (first == 1) bits_left -= s->declared.requantised_bits - 1;
    for (int i = s->operands - 1; i >= first; i--) {
        const assay_format *format = assay_operand_format(s, i);
        const int64_t most_bits = assay_min(assay_min(OPERAND_BITS, bits_left), assay_exact_input_bits(s));
        const int bits = (int)assay_min(format->bits, most_bits);
        const int exponent = format->integer ? bits - 1 : 0;
        trial.recipe.fill[s->operand[i]] = (assay_fill){.values = ASSAY_FULL_BITS, .bits = bits, .exponent = exponent};
        bits_left -= bits;
        exponent_left -= exponent;
    }
    const assay_exponents normal = assay_normal_exponents(assay_format_in(s, factor));
    if (exponent_left < normal.least || exponent_left >= normal.greatest) return;
    trial.recipe.fill[factor].exponent = exponent_left;
    assay_add_trial(plan, &trial);
}

/* Products of small integers, which scale_out halves. So the odd ones are ties of an integer result. */
static void add_ties(const assay_subject *s, assay_check_plan *plan) {
    const assay_problem *problem = s->problem;
    if (problem->curve || !problem->has_scale_out || !assay_result_format(s)->integer) return;
    const int exponent = -1 - 2 * ilogb(s->alpha);
    const assay_exponents normal = assay_normal_exponents(assay_format_in(s, ASSAY_SCALE_OUT));
    if (s->declared.requantised_bits || exponent < normal.least || exponent > normal.greatest) return;
    /* The product before scale_out must be normal, even in f16. */
    if (s->has_inexact_factors || abs(exponent) > ALPHA_BINADES) return;

    const int sparse = !s->is_aliased[1];
    const assay_format *dense = assay_operand_format(s, !sparse);
    assay_trial trial = assay_one_term_trial(s, ASSAY_FULL, sparse);
    trial.has_exact_gate = true;
    trial.recipe.fill[s->operand[!sparse]] = (assay_fill){.values = ASSAY_INTEGERS,
                                                          .largest = (int)fmin((1 << TIE_BITS) - 1, dense->largest),
                                                          .bits = (int)assay_min(TIE_BITS, dense->bits)};
    trial.recipe.fill[ASSAY_SCALE_OUT] =
        (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE, .exponent = exponent};
    trial.recipe.rounds = assay_rounds_for_results(s, TIE_SAMPLES);
    assay_add_trial(plan, &trial);
}

void assay_add_gate_trials(const assay_subject *s, assay_check_plan *plan) {
    if (!s->problem->gate || !has_usable_alpha(s)) return;
    add_fitting_sums(s, plan);
    add_ties(s, plan);
}
