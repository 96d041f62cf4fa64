/* Folding: how a large problem gets its answers from a small one.
 *
 * Each large tensor is a pattern of copies from a table (assay/pattern.h), and the tables form a problem of their own.
 * The patterns are chosen so that the large answer is a pattern of copies from the small answer:
 *
 *   - Along an axis that is not summed, such as M, N, the batch or the groups, index i of every tensor that has the
 *     axis takes entry f(i) of its table, for a random f.
 *   - Along an axis that a filter slides on, the input is periodic. So is the result, but for its borders, and the
 *     table keeps both borders and one period.
 *   - A very long sum is the table's sum, padded with rotated copies of it that cancel in pairs, or with zeros.
 *   - The groups of a grouped matmul take the table's few matrices of y in turn.
 *
 * Checks, data and answers all work on the small problem, and every element of the large result is compared.
 * A problem that is small already is its own table.
 */
#ifndef ASSAY_FOLD_H
#define ASSAY_FOLD_H

#include "links.h"
#include "trial.h"
#include <assay/pattern.h>

/* Periods differ between trials, so that no shift is a multiple of them all. */
enum { ASSAY_PERIOD_CHOICES = 3 };

/* The length that each link is cut to, or 0 for a link that stays whole. */
typedef struct {
    bool any;
    int64_t length[ASSAY_MAX_RANK + 1];
} assay_fold_targets;

assay_fold_targets assay_fold_targets_of(const assay_problem *problem);

typedef struct {
    assay_problem table; /* packed in logical order, at a byte or more an element */
    bool is_folded, pads_sum;
    bool keeps_terms; /* the table's sums have the large problem's terms, in their order */
    int64_t windows;  /* the most tables that it takes to cover one axis of a padded sum */
    assay_axis_map map[ASSAY_SLOTS][ASSAY_MAX_RANK];
    int64_t period[ASSAY_MAX_RANK]; /* that the first operand's table must have along each axis; 0 for none */
} assay_fold;

void assay_fold_problem(const assay_problem *problem, const assay_fold_targets *targets, const assay_recipe *recipe,
                        uint64_t seed, assay_fold *fold);

#endif
