/* How far a right kernel may stray where its sums are not exact. docs/verdict.md derives the bounds. */
#ifndef ASSAY_BOUNDS_H
#define ASSAY_BOUNDS_H

#include "subject.h"

/* The sizes in a trial's sums. */
typedef struct {
    double terms;
    double top;     /* the largest product, scales included */
    double addends; /* the most that the bias and beta times the old result come to */
    bool has_random_signs;
    bool inputs_are_exact; /* they fit the declared input bits */
} assay_sum_sizes;

/* The most that any partial sum comes to. */
double assay_peak_of(assay_sum_sizes sizes);

/* The largest error before the last rounding, with the case's own alpha. It may be infinite. */
double assay_rounding_bound(const assay_subject *subject, assay_sum_sizes sizes);

/* The error that a transform may make, as a fraction of the sums' deviation. */
double assay_transform_error(const assay_subject *subject);

/* Adds room for two more roundings to the result's dtype, if they are declared. */
void assay_allow_early_rounding(const assay_subject *subject, double addends, assay_tolerance *tolerance);

/* Such a rounding to a narrow integer also saturates. This adds room for that. */
void assay_allow_early_saturation(const assay_subject *subject, assay_trial *trial);

/* Widens a trial that was planned for a stricter declaration by the size of the subject's roundings. That is no
 * proof that a right kernel fits: it tells rounding from errors of another order. */
void assay_allow_usual_rounding(const assay_subject *subject, assay_trial *trial);

/* For a result that is one product, or one old value, times the case's own alpha or beta. */
assay_tolerance assay_one_term_tolerance(const assay_subject *subject);

/* The relative error of one term whose scales use every bit. */
double assay_scaling_error(const assay_subject *subject);

/* The relative error of the products with a gate's partner and with scale_out. */
double assay_tail_error(const assay_subject *subject);

/* Adds room for the activation, the gate and scale_out. */
void assay_allow_for_tail(const assay_subject *subject, assay_trial *trial);

/* Widens a trial that would be exact if alpha and beta were powers of two. */
void assay_allow_inexact_factors(const assay_subject *subject, assay_trial *trial);

#endif
