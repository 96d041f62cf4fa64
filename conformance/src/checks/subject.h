/* A problem and a declaration, as the checks see them. */
#ifndef ASSAY_SUBJECT_H
#define ASSAY_SUBJECT_H

#include "fold.h"

/* Exponents of the leading bit, both included. */
typedef struct {
    int least, greatest;
} assay_exponents;

/* Of the sizes that a table has in different trials, the one with the longest sums. */
typedef struct {
    int period_choice;
    double terms;
    double elements[2]; /* of each operand */
    int64_t windows;    /* that it takes to cover the longest padded axis */
} assay_longest_table;

typedef struct {
    const assay_problem *problem; /* with the case's alpha and beta */
    assay_geometry geometry;
    int operands;          /* 1 for a bias gradient */
    assay_slot operand[2]; /* a and b */
    bool is_aliased[2];    /* its elements share memory, and so are not independent */
    double alpha, beta;    /* powers of two that stand in for the case's own in the exact checks */
    int64_t results;       /* that are judged */
    /* The result's format as the sums see it: with its range around zero_out, or its square root before a gate. */
    assay_format result_format;
    double work; /* one execution, in terms' worth */
    /* These two are set by the caller. */
    bool has_workspace;
    bool needs_more_draws; /* the declaration is being tried as the explanation of a failure */

    /* The kernel always runs with the case's alpha and beta. The stand-ins then only size the data. */
    bool has_constant_factors;
    bool has_inexact_factors; /* one of those constants is no power of two */

    assay_problem table; /* the problem after folding, in one of its sizes */
    bool pads_sum;       /* its sums are shorter than the problem's */
    double longest_sum;  /* in terms */
    assay_longest_table longest_table;

    assay_declaration declared; /* with every default filled in */
    int visible_bits;           /* of a sum, that the activation and the result's rounding leave */
    assay_exponents normal;     /* in the accumulator, less the room that an activation or a gate needs */
    int greatest_unscaled;      /* exponent of a sum that alpha or a scale will make smaller */
    double terms, table_terms;  /* the longest sums, with the padding that a transform mixes in */
} assay_subject;

/* declaration.c: `assay_declaration_check`, and whether the checks can honour the declaration on this problem. */
assay_status assay_check_declared(const assay_problem *problem, assay_declaration declaration, assay_error *error);
bool assay_can_requantise(const assay_problem *problem, assay_declaration resolved);

void assay_subject_init(assay_subject *subject, const assay_problem *problem, assay_declaration declaration);

/* For a kernel that has the case's alpha and beta built in. */
void assay_subject_keep_factors(assay_subject *subject);

/* Changes the declaration alone. */
void assay_subject_declare(assay_subject *subject, assay_declaration declaration);

static inline const assay_format *assay_format_in(const assay_subject *subject, assay_slot slot) {
    return assay_format_of(subject->problem->tensor[slot].dtype);
}
static inline const assay_format *assay_operand_format(const assay_subject *subject, int operand) {
    return assay_format_in(subject, subject->operand[operand]);
}
static inline const assay_format *assay_result_format(const assay_subject *subject) { return &subject->result_format; }
static inline bool assay_has_scale(const assay_subject *subject, int operand) {
    return subject->problem->block[operand].rows != 0;
}
static inline bool assay_has_zero_point(const assay_subject *subject, int operand) {
    return subject->problem->zero_block[operand].rows != 0;
}
/* Whether the operand can stand for negative values. */
static inline bool assay_is_signed(const assay_subject *subject, int operand) {
    return assay_operand_format(subject, operand)->lowest < 0 || assay_has_zero_point(subject, operand);
}
static inline bool assay_has_unsigned_operands(const assay_subject *subject) {
    return !assay_is_signed(subject, 0) && !assay_is_signed(subject, subject->operands - 1);
}
static inline bool assay_has_addends(const assay_subject *subject) {
    return subject->problem->add_bias || subject->problem->beta != 0;
}

static inline bool assay_hides_negative_sums(const assay_subject *subject) {
    return subject->problem->relu || subject->problem->curve || assay_result_format(subject)->lowest == 0;
}

/* Whether alpha makes every sum negative on any data, and the activation or the result's dtype hides those. */
bool assay_cuts_off_every_sum(const assay_subject *subject);

/* Whether a negative sum that overflows would be NaN if it were rounded before the ReLU, and 0 if after. */
static inline bool assay_relu_hides_nan(const assay_problem *problem) {
    const assay_format *result = assay_format_of(problem->tensor[assay_roles_of(problem->direction).result].dtype);
    return problem->relu && result->nan && !result->infinity;
}

/* Lists the slots of the bias and of what beta multiplies, where the problem adds them, and returns how many there are.
 */
int assay_list_addends(const assay_subject *subject, assay_slot addends[2]);

/* Whether the sums are kept in an i32, which is exact. */
bool assay_sums_integers(const assay_subject *subject);

/* Whether the terms have independent random signs. */
bool assay_has_random_signs(const assay_subject *subject);

/* A kernel may sum the stored values and the zero points apart. This says whether those sums have random signs too. */
bool assay_stores_random_signs(const assay_subject *subject);

/* The largest magnitude that an operand can stand for with either sign, where it has signs. */
double assay_largest_value(const assay_subject *subject, int operand);

/* The most that |stored| + |zero point| comes to, in a centred operand with values up to `largest`. */
double assay_stored_magnitude(const assay_subject *subject, int operand, double largest);

/* Whether the declaration lets the kernel round this operand, or its product with its scale. */
bool assay_is_narrowed(const assay_subject *subject, int operand);

/* The significant bits of an operand that no declared step rounds, whatever it is multiplied by. */
int assay_exact_input_bits(const assay_subject *subject);

/* The largest magnitude that a product or a partial sum may have. */
double assay_accumulator_largest(const assay_subject *subject);

/* The same for a sum that is scaled down before it meets the activation. */
double assay_unscaled_largest(const assay_subject *subject);

/* Whether an execution costs so much that a trial is left out where another covers it. */
bool assay_is_large(const assay_subject *subject);

/* How many of `wanted` executions fit a budget of work, and at least 1. A large case has results enough in one. */
int assay_affordable(const assay_subject *subject, double wanted, double budget);

/* The rounds that come to so many results in all, within the small budget. */
int assay_rounds_for_results(const assay_subject *subject, int results);

#endif
