/* `special`: single NaNs and infinities among small integers, in each tensor that is read. */
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

enum { PLACES = 2, ROWS_TO_SHARE = 8 };
enum { INFINITIES = ASSAY_PLANT_INFINITY | ASSAY_PLANT_MINUS_INFINITY, EVERY_SPECIAL = ASSAY_PLANT_NAN | INFINITIES };

/* The values that this tensor can hold, and whose effect on the result is defined. What a ReLU makes of a NaN is the
 * kernel's own business. An emulation makes NaN of an infinite operand, and so may a transform or a scale.
 * Those two may also turn its sign, and then GELU and SiLU give 0. */
static int values_to_plant(const assay_subject *s, assay_slot slot, bool is_addend) {
    const assay_tensor *tensor = &s->problem->tensor[slot];
    if (!assay_format_of(tensor->dtype)->nan) return 0;
    if (is_addend ? assay_is_interleaved(tensor) : assay_tensor_overlaps(tensor)) return 0;
    if (slot == ASSAY_X && s->declared.requantised_bits) return 0; /* no integer stands for them */
    const bool may_lose_nans = s->declared.drops_nans || s->problem->relu;
    const bool may_become_nan = assay_is_scale(slot) || s->declared.transform || s->problem->gate ||
                                (!is_addend && (s->declared.products > 1 || assay_has_zero_points(s->problem)));
    const bool may_turn = assay_is_scale(slot) || (s->declared.transform && !is_addend);
    const bool may_lose_infinities = (may_lose_nans && may_become_nan) || (s->problem->curve && may_turn);
    int values = may_lose_nans ? 0 : ASSAY_PLANT_NAN;
    if (assay_format_of(tensor->dtype)->infinity && !may_lose_infinities) values |= INFINITIES;
    return values;
}

/* How many elements of the tensor can be chosen so that no two reach the same result. */
static int64_t separate_rows(const assay_subject *s, assay_slot slot) {
    const assay_geometry table = assay_geometry_of(&s->table);
    const bool is_on_one_side = s->problem->gate && assay_owner_of(slot) != ASSAY_X;
    if (is_on_one_side || assay_tensor_overlaps(&s->problem->tensor[slot])) return 1;
    if (assay_is_scale(slot)) {
        const int axis = assay_own_axis(&table, assay_owner_of(slot));
        return axis < 0 ? 1 : s->table.tensor[slot].length[axis];
    }
    if (slot != table.roles.a && slot != table.roles.b) return assay_elements(&s->table.tensor[slot]);
    const int own = assay_own_link(&table, slot);
    return own < 0 ? 1 : table.link[own].length[slot];
}

static void set_permits(const assay_subject *s, assay_slot slot, assay_trial *trial) {
    uint64_t *permits = &trial->tolerance.permits;
    *permits |= ASSAY_NAN_MAY_SPREAD;
    if (s->declared.drops_nans) *permits |= ASSAY_NAN_MAY_BE_LOST;
    if (s->problem->relu) *permits |= ASSAY_NAN_MAY_BE_ZERO;
    if (s->declared.transform || assay_is_scale(slot)) *permits |= ASSAY_ANY_NOT_FINITE;
    if (s->problem->gate) *permits |= ASSAY_EITHER_INFINITY;
}

/* A kernel may skip a term that has a zero, so an operand's partner must have none. */
static bool base_trial(const assay_subject *s, assay_slot slot, assay_trial *trial) {
    *trial = assay_blank_trial(ASSAY_SPECIAL);
    const assay_goal goal = {.largest = 1, .is_planted = true, .planted_operand = slot == s->operand[1]};
    if (!assay_small_integers(s, goal, trial)) return false;
    /* Only a transform's bound can fail to hold, and then the finite answers say nothing. */
    if (trial->is_inconclusive) trial->tolerance.absolute = INFINITY;
    trial->is_inconclusive = false;
    set_permits(s, slot, trial);
    /* Rounding such a NaN by an addition carries into its sign, which a kernel that narrows its inputs may do. */
    const bool narrows = assay_is_narrowed(s, 0) || assay_is_narrowed(s, 1) || s->declared.products > 1;
    trial->recipe.fill[slot].has_full_nan = !narrows && assay_format_in(s, slot)->size > 1;
    return true;
}

/* Tails are code of their own in most kernels. So each value goes in the last row and term, and then somewhere else. */
static void set_places(const assay_subject *s, int64_t rows_for_each, assay_recipe *recipe) {
    recipe->places = rows_for_each >= PLACES ? PLACES : 1;
    recipe->rounds = assay_affordable(s, rows_for_each >= PLACES ? 1 : PLACES, ASSAY_LARGE_BUDGET);
}

/* Values share a trial if they can go in separate rows. */
static void add_trials(const assay_subject *s, assay_slot slot, bool is_addend, assay_check_plan *plan) {
    const int values = values_to_plant(s, slot, is_addend);
    assay_trial trial;
    if (values == 0 || !base_trial(s, slot, &trial)) return;
    const int count = __builtin_popcount((unsigned)values);
    const bool can_share = separate_rows(s, slot) >= count;
    set_places(s, separate_rows(s, slot) / (can_share ? count : 1), &trial.recipe);
    /* The last column and the first lie on the two sides of a gate. */
    if (s->problem->gate && assay_owner_of(slot) != ASSAY_X) set_places(s, PLACES, &trial.recipe);
    for (int value = 1; value <= values; value <<= 1) {
        if (!(values & value)) continue;
        trial.recipe.fill[slot].planted = can_share ? values : value;
        assay_add_trial(plan, &trial);
        if (can_share) return;
    }
}

/* A large case has rows enough for both operands' values in one execution. */
static bool add_shared_trial(const assay_subject *s, assay_check_plan *plan) {
    if (s->operands == 1 || s->declared.drops_nans || s->problem->relu || s->problem->gate) return false;
    assay_trial trial;
    if (!assay_is_large(s) || !base_trial(s, s->operand[0], &trial)) return false;
    for (int i = 0; i < 2; i++) {
        trial.recipe.fill[s->operand[i]].planted = values_to_plant(s, s->operand[i], false);
        if (trial.recipe.fill[s->operand[i]].planted == 0 || separate_rows(s, s->operand[i]) < ROWS_TO_SHARE)
            return false;
    }
    set_places(s, PLACES, &trial.recipe);
    if (trial.recipe.period > 1) return false;
    assay_add_trial(plan, &trial);
    return true;
}

void assay_plan_special(const assay_subject *s, assay_check_plan *plan) {
    plan->reason = "the result's dtype holds no NaN or infinity";
    if (!assay_result_format(s)->nan) return;
    plan->reason = s->declared.drops_nans ? "drops_nans permits any result where a NaN can arise"
                                          : "no input can carry a NaN or an infinity to the result";
    if (s->results == 0) return;
    if (s->alpha != 0 && s->longest_sum > 0) {
        const bool is_shared = add_shared_trial(s, plan);
        for (int i = 0; i < s->operands; i++) {
            if (!is_shared) add_trials(s, s->operand[i], false, plan);
            if (assay_has_scale(s, i)) add_trials(s, assay_scale_slot(i), false, plan);
        }
    }
    assay_slot addends[2];
    const int count = assay_list_addends(s, addends);
    for (int i = 0; i < count; i++) add_trials(s, addends[i], true, plan);
}
