/* Expectation files: failures that are known, cases that must run, and the most that a variant may declare.
 * docs/gate.md has the format. */
#ifndef ASSAY_EXPECTATIONS_H
#define ASSAY_EXPECTATIONS_H

#include <assay/backend.h>

/* A key and its value, as a file spells them. */
typedef struct {
    const char *key, *value;
    int line;
} assay_expected_pair;

/* Patterns are globs. A list that is NULL was left out. */
typedef struct {
    const char *const *patterns, *const *variants, *const *statuses, *const *checks; /* each ends with NULL */
    const char *const *causes, *const *has, *const *lacks;                           /* likewise */
    const char *reason;
    const assay_expected_pair *when; /* facts of the environment, and patterns for them */
    /* Of a cap: fields and their values. A pair with no key holds a declaration's words, such as "strict". */
    const assay_expected_pair *declaration;
    int when_count, declaration_count, line;
} assay_expectation;

typedef struct {
    const char *path;
    assay_expectation *known, *required, *caps;
    int64_t known_count, required_count, cap_count;
    struct assay_arena *memory;
} assay_expectations;

/* Free it whatever the status. */
assay_status assay_expectations_load(const char *path, assay_expectations *expectations, assay_error *error);
void assay_expectations_free(assay_expectations *expectations);

/* Words for what a problem has, such as "weight-gradient 2d unequal-padding". A result records them, and a known
 * failure's `has` and `lacks` name them. They go by the problem that the backend sees, so the forward direction of a
 * transposed convolution is an input-gradient.
 *
 *   the operation          matmul, forward-conv, input-gradient, weight-gradient, bias-gradient
 *   its shape              2d, groups, unequal-padding, shared-matrix (one for a whole batch), one-result,
 *                          short-sum (under 64 terms), short-tail (1 to 15 terms past a multiple of 64), empty
 *   what follows the sum   alpha (not 1), beta (not 0), bias, gelu (the exact form),
 *                          fused (a bias, an activation, an addend or scale_out)
 *   its tensors            offset (on any), offset-bias, 16-bit-result, integer-result
 */
typedef struct {
    char text[256];
} assay_properties;

assay_properties assay_properties_of(const assay_problem *problem);

/* NULL past the last. */
const char *assay_property_name(int index);

/* Whether these properties meet the entry's `has` and `lacks`. A result that records none meets neither. */
bool assay_expectation_fits(const assay_expectation *expectation, const char *text);

/* What is known of a run: "backend", and the facts of its environment. */
typedef struct {
    const assay_option *fact;
    int count;
} assay_facts;

/* NULL if the run has no such fact. */
const char *assay_find_fact(assay_facts facts, const char *key);

/* Whether every fact under the entry's `when` exists and matches. */
bool assay_expectation_applies(const assay_expectation *expectation, assay_facts facts);

/* Whether one name may be a slip for the other. */
bool assay_names_are_close(const char *a, const char *b);

/* Refuses an entry that fails to apply only because the name of a fact looks misspelt. */
assay_status assay_expectations_check_facts(const assay_expectations *expectations, assay_facts facts,
                                            assay_error *error);

#endif
