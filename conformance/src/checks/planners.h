/* What the checks' planners share. A planner adds its trials to the plan, or sets the reason that it has none. */
#ifndef ASSAY_PLANNERS_H
#define ASSAY_PLANNERS_H

#include "exact.h"
#include "plan.h"

/* Budgets of work for further rounds. A case under the first gets a few of them, and one under the second many. */
#define ASSAY_SMALL_BUDGET 0x1p22
#define ASSAY_LARGE_BUDGET 0x1p25

/* One round of zeros, with the random numbers of that check. */
static inline assay_trial assay_blank_trial(assay_check_id check) {
    return (assay_trial){.recipe = {.stream = (int)check, .period = 1, .rounds = 1, .run = 1}};
}

/* Gives the trial random numbers that no other of the plan has. */
static inline void assay_add_trial(assay_check_plan *plan, const assay_trial *trial) {
    plan->trial[plan->count] = *trial;
    plan->trial[plan->count].recipe.stream += ASSAY_CHECKS * plan->count;
    plan->count++;
}

/* integers.c */
void assay_plan_signs(const assay_subject *subject, assay_check_plan *plan);
void assay_plan_wide(const assay_subject *subject, assay_check_plan *plan);
void assay_plan_cancel(const assay_subject *subject, assay_check_plan *plan);
/* Small integers with the tolerance that the declaration gives them. False if none are exact. */
bool assay_small_integers(const assay_subject *subject, assay_goal goal, assay_trial *trial);
/* One round of the first trial of `signs`. */
bool assay_signs_trial(const assay_subject *subject, assay_trial *trial);

/* full.c */
void assay_plan_full(const assay_subject *subject, assay_check_plan *plan);
/* A trial in which the operand `sparse` leaves one term in each sum. Operands are 1 or -1, and scales are 1. */
assay_trial assay_one_term_trial(const assay_subject *subject, assay_check_id check, int sparse);
/* A trial in which every sum is zero, so that a result is its addends. */
assay_trial assay_no_term_trial(const assay_subject *subject, assay_check_id check);

/* curve.c, gate_product.c and scale_ties.c: further trials of `full`. */
void assay_add_curve_trials(const assay_subject *subject, assay_check_plan *plan);
void assay_add_gate_trials(const assay_subject *subject, assay_check_plan *plan);
void assay_add_scale_ties(const assay_subject *subject, assay_check_plan *plan);

/* real.c */
void assay_plan_real(const assay_subject *subject, assay_check_plan *plan);
/* Dense reals under their bound, which may be too wide to say anything. */
assay_trial assay_real_trial(const assay_subject *subject);

void assay_plan_special(const assay_subject *subject, assay_check_plan *plan);

/* range.c, and integer_ends.c for the part that two integer operands have */
void assay_plan_range(const assay_subject *subject, assay_check_plan *plan);
void assay_plan_integer_ends(const assay_subject *subject, assay_check_plan *plan);

/* term_and_addends.c: adds a trial in which one term and each addend are small multiples of 2^exponent, counted in
 * steps of the result. A negative exponent is for integer results alone. */
void assay_add_term_and_addends(const assay_subject *subject, assay_check_id check, int exponent,
                                assay_check_plan *plan);

/* reruns.c */
void assay_plan_stale(const assay_subject *subject, assay_check_plan *plan);
void assay_plan_repeat(const assay_subject *subject, assay_check_plan *plan);
void assay_plan_pages(const assay_subject *subject, assay_check_plan *plan);

#define ASSAY_NO_EXACT_DATA "no data has exact sums under the declaration"
#define ASSAY_TRANSFORM_IS_INEXACT "a transform is never exact"

#endif
