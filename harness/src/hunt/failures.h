/* A verdict, taken apart into the failures that the hunt follows one by one. */
#ifndef ASSAY_HUNT_FAILURES_H
#define ASSAY_HUNT_FAILURES_H

#include "hunt_case.h"
#include <assay/judge.h>

typedef struct {
    assay_outcome outcome;
    bool is_special; /* `wrong` only in how it treats NaNs and infinities */
    bool died;       /* it ended the worker */
    unsigned checks; /* the mask of those that ended so; 0 if it failed outside any */
    char check[sizeof(assay_verdict){0}.check];
    char cause[sizeof(assay_verdict){0}.cause];
    char detail[sizeof(assay_verdict){0}.detail];
    char cause_in[ASSAY_CHECKS][sizeof(assay_verdict){0}.cause]; /* for each check in the mask */
} assay_failure;

/* A failure of one variant on one case. */
typedef struct {
    assay_hunt_case failing;
    char variant[sizeof(assay_variant){0}.name];
    assay_failure failure;
} assay_suspect;

enum { ASSAY_MAX_FAILURES = ASSAY_ERROR - ASSAY_WRONG + 1 };

/* Lists one failure for each failing status among the checks, the gravest first, and returns their number. So a known
 * stray read does not hide wrong values. A pass, an `unjudged` variant and a declined problem have none. */
int assay_list_failures(const assay_verdict *verdict, assay_failure failures[ASSAY_MAX_FAILURES]);

/* Whether they have one status. A lost NaN or infinity is a kind apart from wrong values on finite data. */
bool assay_are_of_one_kind(const assay_failure *a, const assay_failure *b);

/* Whether the judge also gave them one cause, whichever that is. */
bool assay_have_one_cause(const assay_failure *a, const assay_failure *b);

#endif
