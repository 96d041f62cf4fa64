/* A kernel that rounds its sums and its activation before the gate may be a last place off, which hides how it rounds
 * the product. So in this trial of `full` the sums fit the result's dtype, and are so large that the activation leaves
 * them as they are. Only the product then rounds. */
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

enum {
    SUM_EXPONENT = 5, /* the sums lie from 32 to 128, so that their products fit f16 */
    OPERAND_BITS = 6, /* at most */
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

void assay_add_gate_product(const assay_subject *s, assay_check_plan *plan) {
    const assay_format *result = assay_result_format(s);
    const assay_slot factor = find_float_factor(s);
    if (!s->problem->gate || !s->declared.rounds_before_adding || result->size != 2) return;
    if (factor == ASSAY_SLOTS || !assay_has_plain_alpha(s)) return;

    const int sparse = s->is_aliased[0];
    assay_trial trial = assay_one_term_trial(s, ASSAY_FULL, sparse);
    trial.sums_fit_result = true;
    trial.activation_fits_result = true;
    int bits_left = (int)assay_min(result->bits, s->declared.partial_bits);
    int exponent_left = SUM_EXPONENT - ilogb(s->alpha);
    for (int i = s->operands - 1; i >= 0; i--) {
        /* A kernel that quantises x keeps only its powers of two whole. */
        if (i == 0 && s->declared.requantised_bits) continue;
        const assay_format *format = assay_operand_format(s, i);
        const int64_t most_bits = assay_min(assay_min(OPERAND_BITS, bits_left), assay_exact_input_bits(s));
        const int bits = (int)assay_min(format->bits, most_bits);
        const int exponent = format->integer ? bits - 1 : 0;
        trial.recipe.fill[s->operand[i]] = (assay_fill){.values = ASSAY_FULL_BITS, .bits = bits, .exponent = exponent};
        bits_left -= bits;
        exponent_left -= exponent;
    }
    trial.recipe.fill[factor].exponent = exponent_left;
    assay_add_trial(plan, &trial);
}
