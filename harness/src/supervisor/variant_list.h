/* A backend's list of variants: which of them a job wants, and whether the list has an end. */
#ifndef ASSAY_VARIANT_LIST_H
#define ASSAY_VARIANT_LIST_H

#include "job.h"

/* By default, a kernel that dies on a problem is not run on it with other knobs, as each try would cost two workers. */
void assay_note_dead_variant(assay_variant_choice *choice, const assay_variant *variant);

/* Why the choice leaves the variant out, or NULL if it wants it. */
const char *assay_reason_to_pass_over(const assay_variant_choice *choice, const assay_variant *variant);

/* Whether the choice wants nothing from this variant on. */
bool assay_is_past_chosen(const assay_variant_choice *choice, const assay_variant *variant);

/* Those of the selected checks that the variant gets. */
unsigned assay_checks_for(const assay_variant_choice *choice, const assay_variant *variant, unsigned selected);

bool assay_chooses_one(const assay_variant_choice *choice);

/* Whether the choice wants no further variant once this one has a verdict. */
bool assay_is_last_chosen(const assay_variant_choice *choice, const assay_variant *variant);

/* Whether the variant at `candidate` looks like the one before it, or comes unusually late. */
bool assay_list_may_be_endless(int candidate, const assay_variant *previous, const assay_variant *variant);

/* Reads the job's list from `candidate` on, and judges nothing. ASSAY_FAILED if it does not end. */
assay_status assay_check_list_ends(assay_judge *judge, const assay_job *job, int candidate, assay_error *error);

#endif
