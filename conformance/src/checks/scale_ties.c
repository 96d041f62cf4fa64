/* A result of 8 bits or fewer seldom changes when a scale loses its last bits. So these trials of `full` give one scale
 * a value just beside a tie of the result's dtype, and every other factor is 1. A scale that is rounded lands on the
 * tie, and whichever way ties go, that is wrong for the value on one side of it. */
#include "bounds.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

enum {
    TIE_EXPONENT = 5,  /* at most; GELU and SiLU are the identity there */
    WIDEST_NUDGE = -9, /* as an exponent, beside a tie near 1; bf16 would keep a wider one */
};

static void add_ties_of(const assay_subject *s, assay_slot slot, assay_check_plan *plan) {
    const int sparse = !s->is_aliased[1];
    assay_trial trial = assay_one_term_trial(s, ASSAY_FULL, sparse);
    trial.is_beside_tie = true;
    trial.tolerance.relative = assay_scaling_error(s);
    if (slot == ASSAY_SCALE_OUT) trial.tolerance.relative += assay_tail_error(s);
    double room = trial.tolerance.relative + (s->problem->curve ? ldexp(1, -s->declared.activation_bits) : 0);
    if (s->problem->has_zero_out) room += 0x1p-18; /* for adding it in f32 */
    /* The tie is at most 1.25 times its power of two, and the nudge must take it out of that room. */
    const int nudge = (int)assay_max(ilogb(1.25 * room) + 1, 1 - assay_format_in(s, slot)->bits);
    if (nudge > WIDEST_NUDGE) return;

    /* The tie is 2^binade, plus half a step of the result. The multiplier counts in nudges. */
    const assay_format *result = assay_result_format(s);
    const int binade = (int)assay_min(ilogb(result->largest), TIE_EXPONENT);
    const int half_step = result->integer ? -1 - binade : -result->bits;
    const int tie = (1 << -nudge) + (1 << (half_step - nudge));
    for (int side = -1; side <= 1; side += 2) {
        trial.recipe.fill[slot] = (assay_fill){.values = ASSAY_POWERS,
                                               .signs = ASSAY_POSITIVE,
                                               .multiplier = tie + side,
                                               .exponent = binade + nudge - ilogb(s->alpha)};
        assay_add_trial(plan, &trial);
    }
}

/* A large case has results enough for some to lie beside a tie in `real`. */
void assay_add_scale_ties(const assay_subject *s, assay_check_plan *plan) {
    const bool has_plain_alpha = !s->has_inexact_factors && fabs(s->alpha) >= 0.5 && fabs(s->alpha) <= 2;
    if (assay_result_format(s)->size > 1 || s->problem->gate || !has_plain_alpha || assay_is_large(s)) return;
    for (int i = 0; i < s->operands; i++)
        if (assay_has_scale(s, i)) add_ties_of(s, assay_scale_slot(i), plan);
    if (s->problem->has_scale_out && !s->problem->curve) add_ties_of(s, ASSAY_SCALE_OUT, plan);
}
