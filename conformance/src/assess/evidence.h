/* Hypotheses about a failure. One is accepted only if it gives the very result of every witness, and there are too many
 * witnesses for that to be chance. Each says whether it holds, and then has set `cause` and `because`. */
#ifndef ASSAY_EVIDENCE_H
#define ASSAY_EVIDENCE_H

#include "explain.h"

/* A wrong element, by its place in the data's table. */
typedef struct {
    int64_t index[ASSAY_MAX_RANK], offset;
    double got, want;
    double before, partner; /* its answer before the activation, and the other side of its gate */
} assay_witness;

typedef struct {
    const assay_subject *subject;
    const assay_data *data;
    const assay_trial *trial;
    const assay_comparison *comparison;
    const assay_survey *survey;
    int count;
    assay_witness witness[ASSAY_WITNESSES]; /* the first wrong element, and a random sample of the others */
    const char *cause;
    char because[256];
} assay_evidence;

/* causes.c */
assay_cause_kind assay_find_cause(assay_evidence *evidence);

/* Sets the cause and its sentence, and returns true. */
__attribute__((format(printf, 3, 4))) static inline bool assay_conclude(assay_evidence *evidence, const char *cause,
                                                                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(evidence->because, sizeof evidence->because, format, arguments);
    va_end(arguments);
    evidence->cause = cause;
    return true;
}

/* Whether a witness got what this value becomes, with that partner, under this epilogue and after the rounding. */
bool assay_gives_under(const assay_evidence *evidence, int witness, const assay_epilogue *epilogue, double value,
                       double partner);

/* The same under the problem's own epilogue, beside the witness's own partner. */
static inline bool assay_gives(const assay_evidence *evidence, int witness, double value) {
    return assay_gives_under(evidence, witness, &evidence->data->epilogue, value, evidence->witness[witness].partner);
}

/* Whether only the two small terms of a cancelling sum went missing, as they do in any narrow accumulator. */
static inline bool assay_lost_only_residue(const assay_evidence *evidence) {
    if (evidence->data->key.recipe.sparsity != ASSAY_PAIRED) return false;
    for (int w = 0; w < evidence->count; w++) {
        const assay_witness *witness = &evidence->witness[w];
        const double residue = __builtin_fabs(witness->want - evidence->data->epilogue.zero_out);
        if (!(__builtin_fabs(witness->got - witness->want) <= residue)) return false;
    }
    return true;
}

/* Results that have all saturated, or are all 0, would fit many mistakes. */
static inline bool assay_has_varied_witnesses(const assay_evidence *e) {
    for (int w = 1; w < e->count; w++)
        for (int other = 1; other < w; other++)
            if (e->witness[w].got != e->witness[0].got && e->witness[other].got != e->witness[0].got &&
                e->witness[w].got != e->witness[other].got)
                return true;
    return false;
}

/* Past `signs`, scale_out may be so far from 1 that a wrong sum shows only as 0, or as an end of the range. */
static inline bool assay_is_blurred_by_scale_out(const assay_evidence *e) {
    return e->data->fold.table.has_scale_out && e->trial->check != ASSAY_SIGNS && !assay_has_varied_witnesses(e);
}

/* sum_causes.c: what became of the terms of dense sums. */
bool assay_lost_terms(assay_evidence *evidence);
bool assay_wrong_finish(assay_evidence *evidence);
bool assay_wrong_factor(assay_evidence *evidence);
bool assay_unscaled_bias(assay_evidence *evidence);
bool assay_saturated_pairs(assay_evidence *evidence);

/* tail_causes.c: what became of the activation, the gate and the output's scale and zero point. */
bool assay_wrong_tail(assay_evidence *evidence);

/* quantised_causes.c: what became of codes, zero points and block scales, in dense sums. */
bool assay_misread_operand(assay_evidence *evidence);

/* group_causes.c: what became of the groups of a grouped matmul. */
bool assay_skipped_empty_group(assay_evidence *evidence);
bool assay_confused_groups(assay_evidence *evidence);

/* element_causes.c: what became of single elements, in sums of one term. */
bool assay_rounded_scale(assay_evidence *evidence);
bool assay_lost_input_bits(assay_evidence *evidence);
bool assay_read_elsewhere(assay_evidence *evidence);
bool assay_took_another_scale(assay_evidence *evidence);
bool assay_misread_value(assay_evidence *evidence);

#endif
