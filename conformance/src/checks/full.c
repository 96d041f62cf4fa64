/* `full`: values that use every significand bit, in sums of one term. Each tensor that is read has its turn. */
#include "bounds.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

enum {
    EMULATION_SLACK = 2, /* honest emulations of f32 and f64 lose their last two bits */
    INTEGER_BITS = 22,   /* an integer may pass through f32 */
    SCALED_OPERAND_BITS = 11,
    MOST_ROUNDS = 4,
    EIGHTHS = -3, /* as an exponent */
};

static assay_trial trial_of_ones(const assay_subject *s, assay_check_id check) {
    assay_trial trial = assay_blank_trial(check);
    for (int i = 0; i < s->operands; i++) {
        trial.recipe.fill[s->operand[i]] = (assay_fill){.values = ASSAY_POWERS};
        if (assay_has_scale(s, i))
            trial.recipe.fill[assay_scale_slot(i)] = (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE};
    }
    return trial;
}

assay_trial assay_one_term_trial(const assay_subject *s, assay_check_id check, int sparse) {
    assay_trial trial = trial_of_ones(s, check);
    trial.recipe.sparsity = ASSAY_SPARSE;
    trial.recipe.chosen = sparse;
    return trial;
}

assay_trial assay_no_term_trial(const assay_subject *s, assay_check_id check) {
    assay_trial trial = trial_of_ones(s, check);
    trial.recipe.fill[s->operand[0]].values = ASSAY_ZEROS;
    return trial;
}

static assay_fill full_bits(const assay_subject *s, assay_slot slot, int most_bits) {
    const assay_format *format = assay_format_in(s, slot);
    int bits = (int)assay_min(format->bits, most_bits);
    if (!format->integer) return (assay_fill){.values = ASSAY_FULL_BITS, .bits = bits};
    const int greatest = s->declared.half_range ? ilogb(assay_format_of(ASSAY_F16)->largest) : s->normal.greatest;
    bits = (int)assay_min(bits, assay_min(INTEGER_BITS, greatest - 1));
    return (assay_fill){.values = ASSAY_FULL_BITS, .bits = bits, .exponent = bits - 1};
}

/* Where both the inputs and the sum are narrowed, each may truncate. */
static double error_of_one_term(const assay_subject *s, int bits) {
    const assay_declaration *d = &s->declared;
    const int emulated = bits >= assay_format_of(ASSAY_F32)->bits ? bits - EMULATION_SLACK : bits;
    const int kept = (int)assay_min(assay_min(d->input_bits, d->partial_bits), emulated);
    if (kept >= bits) return 0;
    const int truncations = d->input_bits < bits && d->partial_bits < bits ? 2 : 1;
    return truncations * ldexp(1, 1 - kept);
}

/* Each entry of the sparse operand picks one position along the sum. Further rounds pick the others. */
static int rounds_to_reach_the_sum(const assay_subject *s, int sparse) {
    const double entries = (double)assay_elements(&s->table.tensor[s->operand[sparse]]) / fmax(s->table_terms, 1);
    const double rounds = ceil(s->table_terms / fmax(entries, 1));
    return assay_affordable(s, fmin(rounds, MOST_ROUNDS), ASSAY_SMALL_BUDGET);
}

static assay_trial operand_trial(const assay_subject *s, int sparse, int most_bits) {
    assay_trial trial = assay_one_term_trial(s, ASSAY_FULL, sparse);
    assay_fill *fill = trial.recipe.fill;
    if (!assay_operand_format(s, sparse)->integer)
        fill[s->operand[sparse]] = (assay_fill){.values = ASSAY_POWERS, .largest = 2, .exponent = -1};
    const assay_slot dense = s->operand[s->operands == 2 ? !sparse : 0];
    fill[dense] = full_bits(s, dense, most_bits);
    for (int i = 0; i < s->operands; i++)
        if (assay_has_scale(s, i))
            fill[assay_scale_slot(i)] =
                (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE, .largest = 2, .exponent = -2};
    trial.tolerance.relative = error_of_one_term(s, fill[dense].bits);
    trial.recipe.rounds = rounds_to_reach_the_sum(s, sparse);
    return trial;
}

/* Both operands have several bits too, since a result as narrow as a rounded scale, or as a rounded product of an
 * operand and its scale, would otherwise hide that rounding. */
static void add_scale_trial(const assay_subject *s, int sparse, assay_check_plan *plan) {
    assay_trial trial = operand_trial(s, sparse, SCALED_OPERAND_BITS);
    const int most_bits = assay_operand_format(s, sparse)->integer ? 2 : SCALED_OPERAND_BITS;
    if (sparse == 1 || !s->declared.requantised_bits)
        trial.recipe.fill[s->operand[sparse]] =
            full_bits(s, s->operand[sparse], (int)assay_min(most_bits, assay_exact_input_bits(s)));
    trial.tolerance.relative += assay_scaling_error(s);
    for (int i = 0; i < s->operands; i++) {
        if (!assay_has_scale(s, i)) continue;
        assay_fill *scale = &trial.recipe.fill[assay_scale_slot(i)];
        *scale = full_bits(s, assay_scale_slot(i), INT32_MAX);
        scale->signs = ASSAY_POSITIVE;
        scale->exponent = -1;
    }
    assay_add_trial(plan, &trial);
}

/* Its exponent brings the largest product to the top of an integer result, which then shows its last bits. */
static void add_scale_out_trial(const assay_subject *s, int sparse, assay_check_plan *plan) {
    assay_trial trial = operand_trial(s, sparse, SCALED_OPERAND_BITS);
    const assay_format *format = assay_format_in(s, ASSAY_SCALE_OUT);
    const int greatest_product = trial.recipe.fill[s->operand[!sparse]].exponent + 1;
    int exponent = -1;
    if (assay_result_format(s)->integer) exponent = assay_result_format(s)->bits - 1 - greatest_product;
    exponent = (int)assay_clamp(exponent, format->min_exponent, assay_min(ilogb(format->largest) - 1, 12));
    trial.recipe.fill[ASSAY_SCALE_OUT] =
        (assay_fill){.values = ASSAY_FULL_BITS, .signs = ASSAY_POSITIVE, .bits = format->bits, .exponent = exponent};
    trial.recipe.rounds = assay_affordable(s, MOST_ROUNDS, ASSAY_SMALL_BUDGET);
    assay_add_trial(plan, &trial);
}

/* What a kernel's own quantisation of x must keep. A block of one magnitude loses nothing, whatever its neighbours
 * hold. An element that is alone in its block keeps the bits of its step. Any other is off by half a step at most. */
static void add_requantised_trials(const assay_subject *s, assay_check_plan *plan) {
    if (s->is_aliased[0] || s->is_aliased[1] || s->pads_sum) return;
    const int bits = s->declared.requantised_bits - 1;
    assay_trial trial = assay_one_term_trial(s, ASSAY_FULL, 1);
    trial.recipe.fill[ASSAY_X] = (assay_fill){.values = ASSAY_QUANTISED_BLOCKS,
                                              .largest = (1 << bits) - 1,
                                              .spread = s->declared.requantised_block,
                                              .exponent = -bits};
    trial.recipe.rounds = rounds_to_reach_the_sum(s, 1);
    assay_add_trial(plan, &trial);

    const int kept = (int)assay_min(assay_min(s->declared.input_bits, s->declared.partial_bits), INTEGER_BITS);
    const double step_error = 2.125 * ldexp(1, 1 - kept);
    trial.recipe.fill[ASSAY_X] = (assay_fill){.values = ASSAY_REALS};
    trial.tolerance = (assay_tolerance){.absolute = fabs(s->alpha) * (0.5 / ((1 << bits) - 1) + step_error)};
    trial.recipe.rounds = assay_affordable(s, MOST_ROUNDS, ASSAY_SMALL_BUDGET);
    assay_add_trial(plan, &trial);

    trial.recipe.chosen = 0;
    trial.tolerance = (assay_tolerance){.relative = step_error};
    assay_add_trial(plan, &trial);
}

/* The sum is 0, so rounding it before the addition changes nothing. */
static void add_addend_trial(const assay_subject *s, assay_slot addend, assay_check_plan *plan) {
    assay_trial trial = assay_no_term_trial(s, ASSAY_FULL);
    assay_fill *fill = &trial.recipe.fill[addend];
    *fill = full_bits(s, addend, INT32_MAX);
    int kept = (int)assay_min(s->declared.partial_bits, assay_sums_integers(s) ? assay_format_of(ASSAY_F32)->bits : 53);
    if (assay_is_narrowed(s, 0) || assay_is_narrowed(s, 1)) kept = (int)assay_min(kept, s->declared.input_bits);
    if (kept < fill->bits) trial.tolerance.relative = 2 * ldexp(1, 1 - kept);
    assay_add_trial(plan, &trial);
}

/* A bias that joins the sum is multiplied by the scales. */
static void add_scaled_bias_trial(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial = assay_no_term_trial(s, ASSAY_FULL);
    trial.recipe.fill[ASSAY_BIAS] = (assay_fill){.values = ASSAY_INTEGERS, .largest = 3, .bits = 2};
    for (int i = 0; i < s->operands; i++)
        if (assay_has_scale(s, i)) trial.recipe.fill[assay_scale_slot(i)].exponent = 1;
    assay_add_trial(plan, &trial);
}

void assay_plan_full(const assay_subject *s, assay_check_plan *plan) {
    plan->reason = s->declared.transform ? ASSAY_TRANSFORM_IS_INEXACT : "both operands' elements share memory";
    if (s->declared.transform || (s->is_aliased[0] && s->is_aliased[1])) return;
    for (int sparse = 1; sparse >= 0; sparse--) {
        const bool is_in_scale_trial =
            assay_has_scale(s, !sparse) && assay_operand_format(s, !sparse)->storage_bits < 8;
        if (s->is_aliased[sparse] || (is_in_scale_trial && assay_is_large(s))) continue;
        assay_trial trial = operand_trial(s, sparse, INT32_MAX);
        trial.is_measured = true;
        assay_add_trial(plan, &trial);
    }
    if (assay_has_scale(s, 0) || assay_has_scale(s, 1))
        for (int sparse = 1; sparse >= 0; sparse--)
            if (!s->is_aliased[sparse] && (assay_has_scale(s, !sparse) || s->is_aliased[!sparse]))
                add_scale_trial(s, sparse, plan);
    if (s->problem->has_scale_out) add_scale_out_trial(s, !s->is_aliased[1], plan);
    if (s->problem->curve) assay_add_curve_trials(s, plan);
    if (s->declared.requantised_bits) add_requantised_trials(s, plan);
    if (s->problem->bias_joins_the_sum && assay_has_scales(s->problem)) add_scaled_bias_trial(s, plan);
    assay_slot addends[2];
    const int count = assay_list_addends(s, addends);
    for (int i = 0; i < count; i++) add_addend_trial(s, addends[i], plan);
    assay_add_term_and_addends(s, ASSAY_FULL, EIGHTHS, plan);
    assay_add_scale_ties(s, plan);
    assay_add_gate_trials(s, plan);
}
