/* The table of checks. To add one, give it a number in assay/judge.h, a planner, and a row here. */
#include "bounds.h"
#include "planners.h"
#include <math.h>

static const struct {
    const char *name;
    void (*plan)(const assay_subject *subject, assay_check_plan *plan);
    bool negates; /* it also runs with the opposite signs, where the result hides negative sums */
} checks[ASSAY_CHECKS] = {
    [ASSAY_SIGNS] = {"signs", assay_plan_signs, true},     [ASSAY_WIDE] = {"wide", assay_plan_wide, true},
    [ASSAY_CANCEL] = {"cancel", assay_plan_cancel, true},  [ASSAY_FULL] = {"full", assay_plan_full, true},
    [ASSAY_REAL] = {"real", assay_plan_real, true},        [ASSAY_SPECIAL] = {"special", assay_plan_special, true},
    [ASSAY_RANGE] = {"range", assay_plan_range, true},     [ASSAY_STALE] = {"stale", assay_plan_stale, false},
    [ASSAY_REPEAT] = {"repeat", assay_plan_repeat, false}, [ASSAY_PAGES] = {"pages", assay_plan_pages, false},
};

const char *assay_check_name(int check) { return check < ASSAY_CHECKS ? checks[check].name : NULL; }

/* The ends of an integer format have no opposites. */
static bool can_negate(const assay_subject *s, const assay_recipe *recipe, assay_slot slot) {
    const assay_values values = recipe->fill[slot].values;
    const assay_format *format = assay_format_in(s, slot);
    const bool is_centred = slot <= ASSAY_W && recipe->is_centred[slot];
    if (values == ASSAY_ZEROS || (format->lowest == 0 && !is_centred)) return false;
    return !format->integer || (values != ASSAY_ENDS && values != ASSAY_CODES && values != ASSAY_BETWEEN);
}

/* Turns the sign of every sum, and of the addends. False if nothing could be turned. */
static bool negate(const assay_subject *s, assay_recipe *recipe) {
    bool any = false;
    for (int i = s->operands - 1; i >= 0 && !any; i--) {
        any = can_negate(s, recipe, s->operand[i]);
        recipe->fill[s->operand[i]].is_negated = any;
    }
    assay_slot addends[2];
    const int count = assay_list_addends(s, addends);
    for (int i = 0; i < count; i++) {
        recipe->fill[addends[i]].is_negated = can_negate(s, recipe, addends[i]);
        any |= recipe->fill[addends[i]].is_negated;
    }
    return any;
}

/* A kernel's own quantisation keeps x exact if every value that is not 0 is the largest integer, times a power of two
 * that its block shares. False if the trial cannot be made so. */
static bool suit_requantising(const assay_subject *s, assay_trial *trial) {
    assay_fill *x = &trial->recipe.fill[ASSAY_X];
    if (x->values == ASSAY_ZEROS || x->values == ASSAY_REALS || x->values == ASSAY_QUANTISED_BLOCKS) return true;
    const bool is_alone_in_its_row = trial->recipe.sparsity == ASSAY_SPARSE && trial->recipe.chosen == 0;
    const bool has_one_size = (x->values == ASSAY_INTEGERS && x->largest == 1) ||
                              (x->values == ASSAY_POWERS && (x->largest == 0 || is_alone_in_its_row));
    if (!has_one_size) return false;
    const int bits = s->declared.requantised_bits - 1;
    x->multiplier = (1 << bits) - 1;
    x->exponent -= bits;
    trial->tolerance.grain = 0;
    if (trial->recipe.sparsity == ASSAY_SPARSE) trial->tolerance.relative += ldexp(4, 1 - s->declared.partial_bits);
    return true;
}

/* Gives scale_out and zero_out their usual values, where the planner chose none. */
static void fill_output_tensors(const assay_subject *s, assay_recipe *recipe) {
    if (s->problem->has_scale_out && recipe->fill[ASSAY_SCALE_OUT].values == ASSAY_ZEROS)
        recipe->fill[ASSAY_SCALE_OUT] = (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE};
    if (!s->problem->has_zero_out || recipe->fill[ASSAY_ZERO_OUT].values != ASSAY_ZEROS) return;
    const assay_format *result = assay_format_in(s, ASSAY_OUT);
    const int middle = (int)ceil((result->lowest + result->largest) / 2);
    const int spread = result->storage_bits < 8 ? 1 : 3;
    recipe->fill[ASSAY_ZERO_OUT] =
        (assay_fill){.values = ASSAY_BETWEEN, .least = middle - spread, .greatest = middle + spread};
}

/* Adds what the problem and the declaration ask of every trial. False if the trial does not suit them. */
static bool complete_trial(const assay_subject *s, assay_check_id check, assay_trial *trial) {
    trial->check = check;
    fill_output_tensors(s, &trial->recipe);
    if (s->declared.requantised_bits && !suit_requantising(s, trial)) return false;
    if (s->has_inexact_factors && !trial->has_own_factors) assay_allow_inexact_factors(s, trial);
    assay_allow_for_tail(s, trial);
    if (s->declared.ties_away) trial->tolerance.permits |= ASSAY_TIES_MAY_GO_AWAY;
    if (check == ASSAY_RANGE && s->declared.rounds_before_adding && assay_relu_hides_nan(s->problem))
        trial->tolerance.permits |= ASSAY_ZERO_MAY_BE_NAN;
    return true;
}

void assay_plan_check(const assay_subject *s, assay_check_id check, assay_check_plan *plan) {
    plan->check = check;
    plan->count = 0;
    plan->reason = "it does not apply";
    plan->hides_terms = false;
    checks[check].plan(s, plan);

    const int planned = plan->count;
    for (int i = 0; i < planned && checks[check].negates && assay_hides_negative_sums(s); i++) {
        plan->trial[plan->count] = plan->trial[i];
        plan->count += negate(s, &plan->trial[plan->count].recipe);
    }
    int kept = 0;
    for (int i = 0; i < plan->count; i++) {
        plan->trial[kept] = plan->trial[i];
        kept += complete_trial(s, check, &plan->trial[kept]);
    }
    plan->count = kept;
}

assay_trial assay_timing_trial(const assay_subject *s) {
    assay_trial trial = assay_real_trial(s);
    trial.recipe.is_unanswered = true;
    fill_output_tensors(s, &trial.recipe);
    if (s->pads_sum) trial.recipe.padding = ASSAY_PAD_WITH_PAIRS;
    return trial;
}
