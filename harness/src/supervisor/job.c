#include "job.h"
#include <assay/text.h>

enum { LARGE_SPAN = 1 << 24 };

bool assay_needs_much_memory(const assay_problem *problem) {
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++)
        if (assay_uses(problem, slot) && assay_tensor_span(&problem->tensor[slot]) > LARGE_SPAN) return true;
    return false;
}

void assay_verdict_without_checks(assay_verdict *verdict, assay_outcome outcome, const char *cause,
                                  const char *detail) {
    *verdict = (assay_verdict){.outcome = outcome, .error = -1};
    ASSAY_WRITE(verdict->cause, "%s", cause);
    ASSAY_WRITE(verdict->detail, "%s", detail);
    for (int check = 0; check < ASSAY_CHECKS; check++)
        ASSAY_WRITE(verdict->checks[check].detail, "%s", cause[0] ? cause : assay_outcome_name(outcome));
}
