/* Hypotheses about the groups of a grouped matmul. */
#include "evidence.h"
#include <assay/arithmetic.h>
#include <inttypes.h>
#include <string.h>

enum { LEAST_WITNESSES = 4, MOST_TERMS_IN_ALL = 1 << 20 };

bool assay_skipped_empty_group(assay_evidence *e) {
    const assay_problem *table = &e->data->fold.table;
    if (!table->groups || table->direction != ASSAY_BACKWARD_Y) return false;
    for (int w = 0; w < e->count; w++)
        if (assay_rows_of_group(table, e->witness[w].index[0]).count != 0) return false;
    return assay_conclude(e, "skips an empty group",
                          "the gradient of an empty group must be written, with a sum of 0%s",
                          assay_reads_result(table) ? " added to beta times its old value" : "");
}

/* Whether a witness is what it would be in another problem, where its row is not spare. */
static bool is_right_in(const assay_evidence *e, int w, const assay_problem *other) {
    const assay_data *data = e->data;
    const int64_t *index = e->witness[w].index;
    const assay_inputs inputs = assay_data_inputs(data);
    const assay_parts parts = assay_parts_at(other, index, inputs, data->values[data->geometry.roles.result].data,
                                             assay_sum(other, index, inputs));
    const double value = assay_add_parts(&data->epilogue, parts);
    return __builtin_isnan(value) ? __builtin_isnan(e->witness[w].got) : assay_gives(e, w, value);
}

/* Whether a witness holds its old value, or the same filler as another. Any other value was computed. */
static bool was_passed_over(const assay_evidence *e, const assay_witness *witness, const assay_witness *like) {
    const assay_data *data = e->data;
    if (assay_reads_result(&data->fold.table))
        return witness->got == assay_data_value(data, data->geometry.roles.result, witness->offset);
    return e->survey->unwritten > 0 || witness->got == like->got;
}

static bool are_all_right_in(const assay_evidence *e, const assay_problem *other) {
    const assay_witness *first_spare = NULL;
    for (int w = 0; w < e->count; w++) {
        const assay_witness *witness = &e->witness[w];
        const bool is_spare = assay_is_spare(other, witness->index);
        if (is_spare && !first_spare) first_spare = witness;
        const bool fits = is_spare ? was_passed_over(e, witness, first_spare) : is_right_in(e, w, other);
        if (!fits) return false;
    }
    return true;
}

static bool remembers_ends(assay_evidence *e) {
    if (!e->data->key.recipe.has_other_ends) return false;
    assay_problem other = e->data->fold.table;
    memcpy(other.group_ends, e->data->key.problem.group_ends, sizeof other.group_ends);
    return are_all_right_in(e, &other) && assay_conclude(e, "remembers the ends of its groups",
                                                         "it used the ends of an earlier call, and they are data");
}

/* Tries the ends from `first` to before `last`, each a row earlier and then a row later. */
static bool has_moved(assay_evidence *e, int64_t first, int64_t last) {
    const assay_problem *table = &e->data->fold.table;
    const int64_t rows = table->tensor[ASSAY_OUT].length[1];
    for (int step = -1; step <= 1; step += 2) {
        assay_problem other = *table;
        for (int64_t group = assay_max(first, 0); group < last; group++)
            other.group_ends[group] = (int32_t)assay_clamp(table->group_ends[group] + step, 0, rows);
        if (assay_problem_check(&other, NULL) == ASSAY_OK && are_all_right_in(e, &other))
            return assay_conclude(e, "has a boundary off by a row", "a group ends one row too %s",
                                  step < 0 ? "early" : "late");
    }
    return false;
}

/* NaN alone shows only that some spare row was read, unless it is what the result started as. No boundary
 * leaves a weight gradient unwritten. */
static bool has_moved_ends(assay_evidence *e) {
    const assay_problem *table = &e->data->fold.table;
    bool are_all_nan = e->survey->unwritten == 0 || table->direction == ASSAY_BACKWARD_Y;
    for (int w = 0; w < e->count; w++) are_all_nan &= __builtin_isnan(e->witness[w].got) != 0;
    if (are_all_nan) return false;
    if (has_moved(e, 0, table->groups - 1) || has_moved(e, 0, table->groups)) return true;

    /* One boundary, beside the first wrong element. The empty groups there share it. */
    const int64_t *index = e->witness[0].index;
    const int64_t own = table->direction == ASSAY_BACKWARD_Y ? index[0] : assay_group_of_row(table, index[0], index[1]);
    for (int64_t group = assay_max(own - 1, 0); group <= own; group++) {
        int64_t first = group;
        int64_t last = group + 1;
        while (first > 0 && table->group_ends[first - 1] == table->group_ends[group]) first--;
        while (last < table->groups && table->group_ends[last] == table->group_ends[group]) last++;
        if (has_moved(e, first, last)) return true;
    }
    return false;
}

typedef struct {
    const assay_data *data;
    int64_t shift; /* in matrices of y */
    double sum;
} regrouping;

static bool add_term_of_other_group(void *context, const assay_term *term) {
    regrouping *r = context;
    assay_term moved = *term;
    moved.b += r->shift * assay_data_tensor(r->data, ASSAY_Y)->stride[0];
    r->sum += assay_data_term(r->data, &moved);
    return true;
}

/* The matrix of y that gives this witness, with its own scales and bias or with that group's; -1 if none does. */
static int64_t find_other_matrix(const assay_evidence *e, int w) {
    const assay_data *data = e->data;
    const assay_problem *table = &data->fold.table;
    const int64_t *index = e->witness[w].index;
    const int64_t matrices = table->tensor[ASSAY_Y].length[0];
    const int64_t own = assay_group_of_row(table, index[0], index[1]) % matrices;
    const int64_t candidates[] = {0, (own + 1) % matrices, (own + matrices - 1) % matrices,
                                  (own + 2 * matrices - 2) % matrices, own % 256};
    for (int i = 0; i < ASSAY_COUNT(candidates); i++) {
        regrouping r = {.data = data, .shift = candidates[i] - own};
        assay_terms(table, index, add_term_of_other_group, &r);
        const assay_parts parts = assay_parts_at(table, index, assay_data_inputs(data),
                                                 data->values[data->geometry.roles.result].data, r.sum);
        if (assay_gives(e, w, assay_add_parts(&data->epilogue, parts))) return candidates[i];
        if (table->tensor[ASSAY_OUT].length[0] > 1) continue;
        assay_problem other = *table;
        for (int64_t group = 0; group < table->groups; group++)
            other.group_ends[group] = group < candidates[i] ? 0 : (int32_t)table->tensor[ASSAY_OUT].length[1];
        if (is_right_in(e, w, &other)) return candidates[i];
    }
    return -1;
}

static int64_t count_used_groups_before(const assay_problem *problem, int64_t end) {
    int64_t used = 0;
    for (int64_t group = 0; group < end; group++) used += assay_rows_of_group(problem, group).count > 0;
    return used;
}

static bool takes_other_weights(assay_evidence *e) {
    const assay_problem *table = &e->data->fold.table;
    if (table->direction == ASSAY_BACKWARD_Y || e->count < 2 * LEAST_WITNESSES) return false;
    for (int w = 0; w < e->count; w++)
        if (find_other_matrix(e, w) < 0) return false;
    if (table->tensor[ASSAY_Y].length[0] < table->groups)
        return assay_conclude(e, "takes another group's weights", "it took the weights of another group");
    const int64_t taken = find_other_matrix(e, 0);
    const int64_t own = assay_group_of_row(table, e->witness[0].index[0], e->witness[0].index[1]);
    const bool skips_empty = taken == count_used_groups_before(table, own);
    return assay_conclude(e, "takes another group's weights", "it took the weights of group %" PRId64 "%s", taken,
                          skips_empty ? ", as if it did not count empty groups" : "");
}

bool assay_confused_groups(assay_evidence *e) {
    const assay_problem *table = &e->data->fold.table;
    if (table->groups < 2 || e->trial->check != ASSAY_SIGNS || e->count < LEAST_WITNESSES) return false;
    if (assay_longest_sum(table) * e->count > MOST_TERMS_IN_ALL) return false;
    return remembers_ends(e) || has_moved_ends(e) || takes_other_weights(e);
}
