/* Running one check on a variant, and working out what its failure is. */
#ifndef ASSAY_CHECKING_H
#define ASSAY_CHECKING_H

#include "../assess/explain.h"
#include "../checks/plan.h"
#include "session.h"

/* One variant's way through the checks. */
typedef struct {
    assay_session session;
    assay_subject subject;
    assay_settings settings;
    assay_verdict *verdict;
    bool has_stopped; /* by the session's mishap, so no further check can run */
    unsigned notes;

    /* What the diagnoses of wrong values have shown so far. */
    bool is_surely_wrong; /* a wrong result came out wrong again */
    bool is_structural, is_gross;
    double wrong_share; /* of the results, in the check of ordinary data that had the most */
    int map_insight;    /* of the diagnosis that the verdict's map is from */

    /* Wrong values in a check that is given as `memory`, for its stray write. */
    assay_check_id straying_check;
    assay_check_outcome values_behind_stray;

    /* The result of `real`, which saves `repeat` its first run. */
    bool has_real_digest;
    uint64_t real_digest;
} assay_judging;

/* Runs the check under the variant's own declaration. It keeps the figures, and explains a failure. */
assay_check_outcome assay_run_check(assay_judging *judging, assay_check_id check);

/* Whether every trial of the plan comes out right. It keeps and explains nothing. */
bool assay_plan_holds(assay_judging *judging, const assay_subject *subject, const assay_check_plan *plan);

/* Executes a trial between guards. A mishap other than the kernel's own error stops the judging, as a lost device does.
 */
bool assay_try(assay_judging *judging, const assay_subject *subject, const assay_trial *trial,
               assay_execution *execution);

/* imprecise.c: turns `wrong` into `imprecise` in the checks that a weaker declaration explains. */
void assay_find_imprecision(assay_judging *judging);

#endif
