/* The steps that fill a trial's tables. Each works on values that have been given their room. */
#ifndef ASSAY_GENERATE_H
#define ASSAY_GENERATE_H

#include "data.h"

/* dense.c: draws every element of a tensor. */
void assay_fill_dense(assay_data *data, assay_slot slot, assay_fill fill);

/* pairs.c: rearranges the dense operands along the recipe's link, so that their terms cancel. */
assay_status assay_pair_operands(assay_data *data, assay_error *error);

/* sparse.c: fills the sparse operand. */
void assay_fill_sparse(assay_data *data, assay_slot slot);

/* sparse.c: puts this round's codes where the results show them. */
void assay_place_codes(assay_data *data, assay_slot slot);

/* sparse.c: puts single NaNs and infinities where they take part in a sum. */
void assay_plant(assay_data *data, assay_slot slot);

/* quantised.c: draws a centred operand's zero points, and turns its values, which are i8 until then, into `dtype`. */
void assay_add_zero_points(assay_data *data, int operand, assay_dtype dtype);

/* quantised.c: gives each block of x its largest value and its scale. */
void assay_shape_quantised_blocks(assay_data *data);

/* groups.c: moves an index of x, y or out to a row that is used, or to a group that has one. */
void assay_move_to_used_row(const assay_data *data, assay_slot slot, int64_t *index);

/* groups.c: fills the rows that no group uses with NaN in the inputs, and marks them in the answer. */
void assay_poison_spare_rows(assay_data *data);
void assay_mark_spare_answers(assay_data *data);

/* answer.c */
assay_status assay_find_answer(assay_data *data, assay_error *error);

#endif
