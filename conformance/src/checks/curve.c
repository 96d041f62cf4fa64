/* The trials of `full` that trace an activation: sums of one term, at even steps on both sides of 0. */
#include "lift.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

enum {
    SAMPLES = 256, /* results that the rounds come to */
    STEP_BITS = 8,
    WHOLE_CURVE = 4, /* up to 2^4, which takes in where approximations join their pieces */
    BEND = 2,        /* up to 2^2, where the curves differ */
};

/* The inputs of the activation run up to about 2^reach. False if the operands cannot hold such steps. */
static bool curve_trial(const assay_subject *s, int reach, assay_trial *trial) {
    const bool has_finer_y = assay_operand_format(s, 1)->bits > assay_operand_format(s, 0)->bits;
    const int dense = has_finer_y || s->declared.requantised_bits;
    const assay_format *format = assay_operand_format(s, dense);
    const int scaled = assay_has_scale(s, dense) ? dense : !dense;
    if (s->is_aliased[!dense] || format->storage_bits < 8) return false;
    if (format->integer && !assay_has_scale(s, scaled)) return false;

    *trial = assay_one_term_trial(s, ASSAY_FULL, !dense);
    assay_fill *fill = &trial->recipe.fill[s->operand[dense]];
    const int bits = (int)assay_min(assay_min(format->bits, assay_exact_input_bits(s)), STEP_BITS);
    const int largest = (int)fmin(1 << STEP_BITS, format->largest);
    *fill = (assay_fill){.values = ASSAY_INTEGERS, .largest = largest, .bits = bits};
    const int step = reach - ilogb(largest + 1);
    if (format->integer) trial->recipe.fill[assay_scale_slot(scaled)].exponent = step;
    else fill->exponent = step;
    if (assay_has_small_alpha(s)) {
        double sizes[] = {1, 1};
        sizes[dense] = ldexp(largest, fill->exponent);
        assay_apply_lift(s, assay_lift_for(s, sizes, 1, largest), &trial->recipe);
    }

    const assay_format *result = assay_format_in(s, s->geometry.roles.result);
    trial->sums_fit_result =
        !result->integer && bits <= result->bits && !s->has_inexact_factors && !s->declared.requantised_bits;
    trial->recipe.rounds = assay_rounds_for_results(s, SAMPLES);
    return true;
}

/* A result of 8 bits or fewer shows little of the curve at once. So scale_out fills its range with the bend above 0,
 * then with the dip below 0, and then with the tail past that dip. */
static void add_magnified_trials(const assay_subject *s, assay_check_plan *plan) {
    static const int windows[] = {BEND, -1, -6}; /* the exponent of the activation that fills the range */
    const assay_format *result = assay_format_in(s, ASSAY_OUT);
    const assay_format *scale = assay_format_in(s, ASSAY_SCALE_OUT);
    assay_trial trial;
    if (result->size > 1 || !curve_trial(s, BEND, &trial)) return;
    const int top = ilogb(fmin(result->largest, INT8_MAX));
    for (int i = 0; i < ASSAY_COUNT(windows); i++) {
        const int exponent = (int)assay_min(top - windows[i], ilogb(scale->largest) - 1);
        trial.recipe.fill[ASSAY_SCALE_OUT] =
            (assay_fill){.values = ASSAY_FULL_BITS, .signs = ASSAY_POSITIVE, .bits = scale->bits, .exponent = exponent};
        assay_add_trial(plan, &trial);
    }
}

void assay_add_curve_trials(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial;
    if (curve_trial(s, WHOLE_CURVE, &trial)) assay_add_trial(plan, &trial);
    if (s->problem->has_scale_out) add_magnified_trials(s, plan);
}
