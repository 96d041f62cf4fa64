/* What the kinds of expectation share while they are applied to one target's results. */
#ifndef ASSAY_REVIEW_H
#define ASSAY_REVIEW_H

#include "expected.h"
#include "globs.h"

/* How far one result has been excused. */
typedef struct {
    uint32_t failures;  /* a bit for each, in the order of assay_failures_of */
    const char *reason; /* of the entry that knew the one that the result leads with */
} assay_excuse;

/* One target under one file of expectations after another. */
typedef struct {
    assay_report *report;
    assay_target *target;
    bool is_whole;
    assay_case_results *cases; /* by id, so that a pattern's fixed start narrows the search */
    int64_t case_count;
    assay_excuse *excuses; /* one for each result */
    const char *path;      /* of the file in hand */
    json_t *variants_seen; /* whether the entry in hand names each variant that it was asked about */
} assay_review;

/* The results whose ids match a glob, one after another. */
typedef struct {
    const char *pattern;
    size_t fixed;                          /* the length of the pattern's start that holds no wildcard */
    const assay_case_results *next, *end;  /* the cases that are still to try */
    assay_result *result, *end_of_results; /* what is left of the case in hand */
} assay_search;

/* match.c */

assay_search assay_start_search(const assay_review *v, const char *pattern);

/* NULL after the last. */
assay_result *assay_next_match(assay_search *s);

/* An entry may list thousands of variants, so each name is matched once. Clear `variants_seen` for a new entry. */
bool assay_admits_variant(const assay_review *v, const assay_expectation *e, const char *variant);

bool assay_admits_result(const assay_review *v, const assay_expectation *e, const assay_result *r);

/* known.c */

/* Excuses the failures that the entry knows, and remarks if it has none left. */
void assay_apply_known(const assay_review *v, const assay_expectation *e);

/* The result becomes known if all its failures are, and otherwise leads with the gravest that is not. Returns whether
 * it now leads with another failure than before. */
bool assay_apply_excuse(assay_result *r, assay_excuse x);

/* required.c, caps.c and passed_over.c */

/* Objects where a required case is unsupported or missing. */
void assay_apply_required(const assay_review *v, const assay_expectation *e);

/* Objects to each declaration that is over a cap of the file. */
void assay_apply_caps(const assay_review *v, const assay_rule_file *file, assay_facts facts);

/* Names the entries that would matter, but are for another device or version. */
void assay_remark_on_passed_over(assay_review *v, const assay_expectations *e, assay_facts facts);

#endif
