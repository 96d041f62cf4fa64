/* The line between `wrong` and `imprecise`. A failure is `imprecise` only if both of these hold:
 *   - the check passes under a weaker declaration, on the data that is fitted to that one;
 *   - on the data that it failed, the errors are of the size of that declaration's rounding.
 * So overflow and saturation stay `wrong`, even where a weaker declaration's data would not reach them. */
#include "../checks/bounds.h"
#include "../checks/ladder.h"
#include "checking.h"
#include <assay/arithmetic.h>
#include <assay/text.h>

/* The checks on ordinary data, which every loss of precision shows in. */
enum { PRECISION_CHECKS = (1 << ASSAY_SPECIAL) - 1 };

static unsigned checks_with(const assay_verdict *verdict, assay_outcome outcome) {
    unsigned checks = 0;
    for (int check = 0; check < ASSAY_CHECKS; check++)
        if (verdict->checks[check].ran && verdict->checks[check].outcome == outcome) checks |= 1U << check;
    return checks;
}

/* Weaker declarations thin the data, which could hide a lost term. Lost precision never looks like one: a few results,
 * far out. */
static bool may_be_imprecise(const assay_judging *j, unsigned wrong) {
    return (wrong & ~(1U << ASSAY_SPECIAL)) != 0 && !j->is_structural && (j->wrong_share > 0.2 || !j->is_gross);
}

/* A transform's bound is wide enough for a wrong alpha, once its inputs are narrowed. But rounding would not go away
 * when the factors are powers of two. */
static bool is_wrong_in_a_factor(assay_judging *j, const assay_subject *subject, unsigned wrong) {
    if (!subject->declared.transform || !(wrong >> ASSAY_REAL & 1)) return false;
    assay_problem problem = *subject->problem;
    if (problem.alpha == subject->alpha && problem.beta == subject->beta) return false;
    problem.alpha = subject->alpha;
    problem.beta = subject->beta;
    assay_subject exact = *subject;
    exact.problem = &problem;
    assay_check_plan plan;
    assay_plan_check(&exact, ASSAY_REAL, &plan);
    for (int i = 0; i < plan.count; i++) plan.trial[i].has_own_factors = false;
    return plan.count > 0 && assay_plan_holds(j, &exact, &plan);
}

/* A declaration that has room for the errors may still be the wrong explanation. Fewer bits are not the cause if
 * `full` saw more get through. Narrow sums are not if all ordinary data came out right, and a transform is not if exact
 * data came out exact. */
static bool is_refuted(const assay_judging *j, assay_declaration weaker, unsigned wrong) {
    const assay_declaration *own = &j->subject.declared;
    const int bits = j->verdict->bits;
    const bool narrows_inputs = weaker.input_bits < own->input_bits;
    /* Sums wider than f16's stand for every width up to f32's. */
    const bool has_16_bit_sums = weaker.partial_bits <= assay_format_of(ASSAY_F16)->bits;
    const bool kept_more_bits =
        (narrows_inputs && bits > weaker.input_bits) || (has_16_bit_sums && bits > weaker.partial_bits);
    if (kept_more_bits && !(wrong >> ASSAY_FULL & 1)) return true;
    const bool narrows_sums = weaker.partial_bits < assay_min(own->partial_bits, assay_format_of(ASSAY_F32)->bits);
    if (narrows_sums && !(wrong & PRECISION_CHECKS)) return true;
    return weaker.transform && !own->transform && (wrong & ((1U << ASSAY_REAL) - 1)) == 0;
}

/* Whether `signs` could still show a lost term. Where it would hide some, the failure may be one of those, unless it is
 * in nearly every result. */
static bool can_judge(const assay_judging *j, const assay_check_plan *signs) {
    for (int i = 0; i < signs->count; i++)
        if (signs->trial[i].is_inconclusive) return false;
    return signs->count > 0 && (!signs->hides_terms || j->wrong_share > 0.6);
}

/* `pages` can kill the process, so it is tried only where it has already run. So is no check that has died. */
static bool can_try(const assay_verdict *verdict, assay_check_id check) {
    return !verdict->checks[check].died && (check != ASSAY_PAGES || verdict->checks[check].ran);
}

typedef struct {
    assay_rung rung;
    unsigned failed;  /* the checks that fail under it */
    unsigned skipped; /* those that it has no trial for */
    bool shows_wrong_factor;
} attempt;

/* It gives up at the first failure on ordinary data. */
static void try_rung(assay_judging *j, attempt *a) {
    assay_subject weaker = j->subject;
    assay_subject_declare(&weaker, a->rung.declaration);
    weaker.needs_more_draws = true;
    a->failed = 0;
    a->skipped = 0;
    for (assay_check_id check = 0; check < ASSAY_CHECKS && !(a->failed & PRECISION_CHECKS); check++) {
        if (!can_try(j->verdict, check)) continue;
        assay_check_plan plan;
        assay_plan_check(&weaker, check, &plan);
        if (plan.count == 0) a->skipped |= 1U << check;
        const bool holds =
            (check != ASSAY_SIGNS || can_judge(j, &plan)) && !j->has_stopped && assay_plan_holds(j, &weaker, &plan);
        if (!holds) a->failed |= 1U << check;
    }
    a->shows_wrong_factor = !j->has_stopped && is_wrong_in_a_factor(j, &weaker, a->failed);
}

/* The later checks that a still weaker declaration may explain: `range` may need narrower exponents as well, and a rung
 * that held by luck can fail on the new data of `stale`. */
static int count_unexplained(const attempt *a) {
    return __builtin_popcount(a->failed & (1U << ASSAY_RANGE | 1U << ASSAY_STALE));
}

/* Prefers the first rung that leaves the fewest of those. */
static bool find_rung(assay_judging *j, unsigned wrong, attempt *best) {
    bool is_found = false;
    attempt a = {.rung.next = 0};
    while (!j->has_stopped && assay_next_rung(j->subject.problem, j->subject.declared, &a.rung)) {
        const assay_declaration *weaker = &a.rung.declaration;
        if (is_refuted(j, *weaker, wrong) || (is_found && weaker->transform != best->rung.declaration.transform))
            continue;
        try_rung(j, &a);
        if (a.shows_wrong_factor) return false;
        if (a.failed & PRECISION_CHECKS) continue;
        if (!is_found || count_unexplained(&a) < count_unexplained(best)) *best = a;
        is_found = true;
        if (count_unexplained(best) == 0) break;
    }
    return is_found && !j->has_stopped;
}

/* Runs the variant's own trials again, with room for the weaker declaration's rounding. */
static bool errs_by_rounding(assay_judging *j, const assay_subject *weaker, assay_check_id check) {
    assay_check_plan plan;
    assay_plan_check(&j->subject, check, &plan);
    const bool rounds_inputs = weaker->declared.input_bits < j->subject.declared.input_bits ||
                               weaker->declared.partial_bits < j->subject.declared.partial_bits ||
                               weaker->declared.products > 1;
    int kept = 0;
    for (int i = 0; i < plan.count; i++) {
        if (plan.trial[i].is_past_rounding && rounds_inputs) continue;
        /* The bound on one term is in proportion to it, but a transform spreads its error to the other results. */
        if (weaker->declared.transform && plan.trial[i].recipe.sparsity != ASSAY_DENSE && check == ASSAY_REAL) continue;
        plan.trial[kept] = plan.trial[i];
        plan.trial[kept].is_measured = false;
        assay_allow_usual_rounding(weaker, &plan.trial[kept]);
        kept++;
    }
    plan.count = kept;
    return assay_plan_holds(j, &j->subject, &plan);
}

/* The checks that the attempt explains. Those that a transform has no part in say nothing about its errors. */
static unsigned explained_checks(assay_judging *j, const attempt *a, unsigned wrong) {
    assay_subject weaker = j->subject;
    assay_subject_declare(&weaker, a->rung.declaration);
    unsigned explained = 0;
    for (assay_check_id check = 0; check < ASSAY_CHECKS; check++) {
        if (!(wrong >> check & 1) || a->failed >> check & 1) continue;
        const bool is_beside_transform = weaker.declared.transform && a->skipped >> check & 1;
        if (is_beside_transform || errs_by_rounding(j, &weaker, check)) explained |= 1U << check;
    }
    return explained;
}

static void relabel(const assay_judging *j, const attempt *a, bool passes_all, assay_check_outcome *outcome) {
    char declared[160];
    char weaker[160];
    assay_declaration_text(j->subject.problem, j->subject.declared, declared, sizeof declared);
    assay_declaration_text(j->subject.problem, a->rung.declaration, weaker, sizeof weaker);
    const assay_check_outcome wrong = *outcome;
    outcome->outcome = ASSAY_IMPRECISE;
    ASSAY_WRITE(outcome->cause, "%s", a->rung.behaviour);
    ASSAY_WRITE(outcome->detail, "declared %s, but %s (%s %s): %s", declared, a->rung.behaviour,
                passes_all ? "it passes as" : "this check holds under", weaker, wrong.detail);
}

/* A check that fails only under the weaker declaration is a failure too, though it may not have been selected. */
static bool is_promise_kept(const assay_verdict *verdict, const attempt *a, unsigned explained) {
    unsigned failing = 0;
    for (assay_outcome outcome = ASSAY_WRONG; outcome <= ASSAY_ERROR; outcome++)
        failing |= checks_with(verdict, outcome);
    return a->failed == 0 || (failing & ~explained) != 0;
}

static bool narrows_range(const assay_judging *j, assay_declaration declaration) {
    assay_subject weaker = j->subject;
    assay_subject_declare(&weaker, declaration);
    const bool saturates_early = assay_result_format(&weaker)->size == 1 &&
                                 weaker.declared.rounds_before_adding != j->subject.declared.rounds_before_adding;
    return saturates_early || weaker.declared.half_range != j->subject.declared.half_range ||
           weaker.declared.requantised_bits != j->subject.declared.requantised_bits ||
           weaker.normal.least > j->subject.normal.least;
}

/* The weaker declarations need data of their own, which was not exported. */
static void say_ladder_is_untried(assay_verdict *verdict, unsigned wrong) {
    for (assay_check_id check = 0; check < ASSAY_CHECKS; check++)
        if (wrong >> check & 1)
            ASSAY_APPEND(verdict->checks[check].detail,
                         "; this may be lost precision, but offline no weaker declaration is tried");
}

void assay_find_imprecision(assay_judging *j) {
    assay_verdict *verdict = j->verdict;
    const unsigned wrong = checks_with(verdict, ASSAY_WRONG);
    attempt best;
    if (!may_be_imprecise(j, wrong)) return;
    if (assay_executor_of(j->session.judge)->is_recorded) {
        say_ladder_is_untried(verdict, wrong);
        return;
    }
    if (is_wrong_in_a_factor(j, &j->subject, wrong) || !find_rung(j, wrong, &best)) return;
    const unsigned explained = explained_checks(j, &best, wrong);
    if (j->has_stopped || !is_promise_kept(verdict, &best, explained)) return;
    verdict->passes_as = best.rung.declaration;
    const bool passes_all = best.failed == 0 && explained == wrong;
    for (assay_check_id check = 0; check < ASSAY_CHECKS; check++) {
        assay_check_outcome *outcome = &verdict->checks[check];
        if (explained >> check & 1) {
            relabel(j, &best, passes_all, outcome);
        } else if (wrong >> check & 1 && best.failed == 0 && narrows_range(j, best.rung.declaration)) {
            char weaker[160];
            assay_declaration_text(j->subject.problem, best.rung.declaration, weaker, sizeof weaker);
            ASSAY_APPEND(outcome->detail, "; this is no rounding, but if the narrow range is by design, %s declares it",
                         weaker);
        }
    }
}
