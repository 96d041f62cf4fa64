/* Measures a result against its answer, and explains one that is wrong. */
#ifndef ASSAY_COMPARE_H
#define ASSAY_COMPARE_H

#include "data.h"

/* What is reported and never fails. */
enum {
    ASSAY_NOTE_SPREAD = 1,
    ASSAY_NOTE_INFINITY_TO_NAN = 2,
    ASSAY_NOTE_FLUSHED_INPUT = 4,
    ASSAY_NOTE_FLUSHED_RESULT = 8,
    ASSAY_NOTE_SATURATED = 16,
};

typedef struct {
    int64_t wrong;
    unsigned notes;
    /* Over the finite results, and only if asked to measure: */
    double largest_error, squared_error, squared_answers;
    double largest_relative_error; /* beyond the rounding of the answer */
    uint64_t significands;         /* or-ed together, as f64 has them */
} assay_comparison;

assay_comparison assay_compare(const assay_data *data, assay_tolerance tolerance, bool measure);

/* Threads share the results out in parts. The count alone decides them, so that no figure depends on the threads. */
int64_t assay_parts_of(const assay_data *data);

/* Calls `visit` with the number of each wrong result of a part, in order. */
void assay_each_wrong(const assay_data *data, assay_tolerance tolerance, int64_t part,
                      void (*visit)(void *context, int64_t n, double got, double want), void *context);

/* The significand bits that survived in data where each sum has one term. */
int assay_bits_kept(const assay_data *data, const assay_comparison *comparison);

typedef struct {
    bool is_unfounded; /* the answer is wrong, and not the kernel */
    bool has_cause;
    bool structural; /* the cause is no loss of precision */
    bool widespread; /* more than the odd result is wrong */
    bool gross;      /* some are out by about a term */
} assay_diagnosis;

/* Writes the verdict's cause, detail and map. */
assay_diagnosis assay_explain(const assay_subject *subject, const assay_data *data, const assay_trial *trial,
                              const assay_comparison *comparison, assay_verdict *verdict);

enum { ASSAY_WITNESSES = 48 };

typedef struct {
    int64_t index[ASSAY_MAX_RANK], offset;
    double got, want;
} assay_witness;

/* The first wrong result, and a random sample of the others. */
typedef struct {
    const assay_subject *subject;
    const assay_data *data;
    const assay_comparison *comparison;
    int count;
    assay_witness witness[ASSAY_WITNESSES];
    int64_t unwritten; /* of all the wrong ones */
    char cause[96], because[256];
} assay_evidence;

/* Fills in the cause if the data shows one. */
assay_diagnosis assay_find_cause(assay_evidence *evidence);

#endif
