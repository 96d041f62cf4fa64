/* The checks that run known data again in other surroundings: `stale`, `repeat` and `pages`. */
#include "planners.h"

static void add_as_it_is(assay_check_plan *plan, const assay_trial *trial) { plan->trial[plan->count++] = *trial; }

/* Every other execution starts from NaN, which a kernel can scrub and then read. The second trial has data of its own,
 * so that what the first one left is wrong for it. */
void assay_plan_stale(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial;
    plan->reason = ASSAY_NO_EXACT_DATA;
    if (!assay_signs_trial(s, &trial)) return;
    trial.start = ASSAY_START_FINITE;
    /* A padded sum has few different terms, so it gains from one more arrangement of them. */
    if (s->pads_sum) trial.recipe.stream = ASSAY_STALE + ASSAY_CHECKS;
    add_as_it_is(plan, &trial);
    if (!s->has_workspace && assay_is_large(s)) return;
    trial.start = ASSAY_START_AS_LEFT;
    trial.recipe.stream = ASSAY_STALE;
    trial.recipe.has_other_ends = s->problem->groups > 1;
    add_as_it_is(plan, &trial);
}

/* A change of order shows in the last bits of sums of reals. Where that is declared, exact data still shows a race. */
void assay_plan_repeat(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial = assay_real_trial(s);
    plan->reason = ASSAY_NO_EXACT_DATA;
    if (s->declared.nondeterministic) {
        if (!assay_signs_trial(s, &trial)) return;
    } else if (s->pads_sum && assay_cancelling_operand(s->problem) != ASSAY_SLOTS) {
        /* Zeros would hide the order of most of the sum. No bound says anything of so long a one. */
        trial.recipe.padding = ASSAY_PAD_WITH_PAIRS;
        trial.tolerance.absolute = __builtin_inf();
        trial.tolerance.permits = ASSAY_NAN_MAY_SPREAD;
    }
    const int runs = assay_affordable(s, 3, ASSAY_SMALL_BUDGET) + !s->declared.nondeterministic;
    for (int run = 0; run < runs; run++) add_as_it_is(plan, &trial);
}

/* The judge moves the buffers. The data only has to be something that must come out right. */
void assay_plan_pages(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial;
    if (!assay_signs_trial(s, &trial)) trial = assay_real_trial(s);
    add_as_it_is(plan, &trial);
}
