#include "failures.h"
#include <assay/text.h>

/* The mask of the checks that ended with this outcome. */
static unsigned checks_with(const assay_verdict *verdict, assay_outcome outcome) {
    unsigned checks = 0;
    for (int i = 0; i < ASSAY_CHECKS; i++)
        if (verdict->checks[i].ran && verdict->checks[i].outcome == outcome) checks |= 1U << i;
    return checks;
}

static assay_failure gravest_failure(const assay_verdict *verdict) {
    const assay_outcome outcome = verdict->outcome;
    assay_failure failure = {
        .outcome = outcome,
        .is_special = outcome == ASSAY_WRONG && checks_with(verdict, outcome) == 1U << ASSAY_SPECIAL,
        .died = outcome == ASSAY_CRASH || outcome == ASSAY_TIMEOUT,
        .checks = checks_with(verdict, outcome),
    };
    for (int i = 0; i < ASSAY_CHECKS; i++) {
        if (verdict->checks[i].outcome != outcome) continue;
        if (verdict->checks[i].died) failure.died = true;
        ASSAY_WRITE(failure.cause_in[i], "%s", verdict->checks[i].cause);
    }
    ASSAY_WRITE(failure.check, "%s", verdict->check);
    ASSAY_WRITE(failure.cause, "%s", verdict->cause);
    ASSAY_WRITE(failure.detail, "%s", verdict->detail);
    return failure;
}

/* What the verdict would say if only the checks with this outcome had run. A lost NaN is a kind apart, so it does not
 * speak for the other checks. */
static assay_failure failure_with(const assay_verdict *verdict, assay_outcome outcome) {
    assay_verdict narrowed = {0};
    for (int i = 0; i < ASSAY_CHECKS; i++)
        if (verdict->checks[i].outcome == outcome) narrowed.checks[i] = verdict->checks[i];
    narrowed.checks[ASSAY_SPECIAL].insight = -1;
    assay_verdict_summarise(&narrowed);
    return gravest_failure(&narrowed);
}

int assay_list_failures(const assay_verdict *verdict, assay_failure failures[ASSAY_MAX_FAILURES]) {
    if (!assay_is_failure(verdict->outcome)) return 0;
    int count = 0;
    const bool leads_with_special =
        strcmp(verdict->check, assay_check_name(ASSAY_SPECIAL)) == 0 && verdict->outcome == ASSAY_WRONG;
    failures[count++] = leads_with_special ? failure_with(verdict, ASSAY_WRONG) : gravest_failure(verdict);

    /* Values that are wrong on finite data also look imprecise or unstable to other checks, which adds nothing. */
    const bool has_wrong_values = (checks_with(verdict, ASSAY_WRONG) & ~(1U << ASSAY_SPECIAL)) != 0;
    for (assay_outcome outcome = ASSAY_WRONG; outcome <= ASSAY_ERROR; outcome++) {
        if (outcome == verdict->outcome || !checks_with(verdict, outcome)) continue;
        if (has_wrong_values && (outcome == ASSAY_IMPRECISE || outcome == ASSAY_UNSTABLE)) continue;
        failures[count++] = failure_with(verdict, outcome);
    }
    return count;
}

bool assay_are_of_one_kind(const assay_failure *a, const assay_failure *b) {
    return a->outcome == b->outcome && a->is_special == b->is_special;
}

bool assay_have_one_cause(const assay_failure *a, const assay_failure *b) {
    return assay_are_of_one_kind(a, b) && strcmp(a->cause, b->cause) == 0;
}
