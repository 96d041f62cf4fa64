/* Data for a grouped matmul: other ends, and the rows that no group uses. */
#include "generate.h"
#include <assay/arithmetic.h>
#include <assay/random.h>
#include <math.h>
#include <string.h>

static bool is_masked(const assay_problem *problem) { return problem->tensor[ASSAY_OUT].length[0] > 1; }

/* Moves up to `wanted` rows, as many as the one group has and the other has room for. */
static void move_rows(int64_t *counts, int64_t from, int64_t to, int64_t wanted, int64_t room) {
    const int64_t moved = assay_min(wanted, assay_min(counts[from], room - counts[to]));
    counts[from] -= moved;
    counts[to] += moved;
}

/* The rounds take turns: each group gives some rows to another; all give theirs to one; the outer ones give theirs up.
 * The total stays the same. */
static void share_out(int64_t *counts, int64_t groups, int64_t room, int round, assay_random *random) {
    const int64_t fullest = assay_between(random, 0, groups - 1);
    for (int64_t group = 0; group < groups; group++) {
        const int64_t other = (group + assay_between(random, 1, groups - 1)) % groups;
        const int64_t some = assay_one_in(random, 4) ? room : assay_between(random, 1, assay_max(counts[group], 1));
        if (round % 3 != 1) move_rows(counts, group, other, some, room);
        else if (group != fullest) move_rows(counts, group, fullest, room, room);
    }
    for (int64_t group = 1; group < groups - 1 && round % 3 == 2; group++) {
        move_rows(counts, 0, group, room, room);
        move_rows(counts, groups - 1, group, room, room);
    }
}

/* Each round takes up where the last one ran out of rows. */
static void fill_empty_groups(const assay_problem *problem, int64_t *counts, int round) {
    const int64_t rows = assay_used_rows(problem);
    int64_t turn = -round * rows;
    int64_t giver = 0;
    for (int64_t group = 0; group < problem->groups && turn < rows; group++) {
        if (assay_rows_of_group(problem, group).count > 0) continue;
        turn++;
        if (turn <= 0) continue;
        while (counts[giver] == 0 || assay_rows_of_group(problem, giver).count == 0) giver++;
        move_rows(counts, giver, group, 1, 1);
    }
}

void assay_draw_ends(const assay_recipe *recipe, uint64_t seed, assay_problem *problem) {
    const int64_t groups = problem->groups;
    if (!recipe->has_other_ends) return;
    assay_random random = {.key = assay_hash(assay_hash(seed, (uint64_t)recipe->stream), (uint64_t)recipe->round)};
    int64_t counts[ASSAY_MAX_GROUPS];
    for (int64_t group = 0; group < groups; group++) counts[group] = assay_rows_of_group(problem, group).count;
    const int64_t room = problem->tensor[ASSAY_OUT].length[1];
    for (int64_t group = 0; group < groups && recipe->has_other_total; group++) {
        const bool is_full = recipe->round % 2 == 0 && (is_masked(problem) || group == 0);
        counts[group] = is_full ? room : 0;
    }
    if (recipe->fills_empty_groups) fill_empty_groups(problem, counts, recipe->round);
    else if (groups > 1) share_out(counts, groups, room, recipe->round, &random);
    int64_t end = 0;
    for (int64_t group = 0; group < groups; group++) {
        end = is_masked(problem) ? counts[group] : end + counts[group];
        problem->group_ends[group] = (int32_t)end;
    }
}

void assay_move_to_used_row(const assay_data *data, assay_slot slot, int64_t *index) {
    const assay_problem *table = &data->fold.table;
    if (slot != ASSAY_Y && assay_group_of_row(table, index[0], index[1]) >= 0) return;
    for (int64_t step = 0; step < table->groups; step++) {
        const int64_t group = (index[0] + table->groups - step) % table->groups;
        const assay_group_rows rows = assay_rows_of_group(table, group);
        if (rows.count == 0) continue;
        index[0] = slot == ASSAY_Y ? group % table->tensor[ASSAY_Y].length[0] : rows.matrix;
        if (slot != ASSAY_Y) index[1] = rows.first + index[1] % rows.count;
        return;
    }
}

/* Sets every element of the spare rows of a table to these bits. The host is little-endian. */
static void fill_spare_rows(const assay_problem *problem, const assay_tensor *table, char *values, uint64_t bits) {
    const int64_t size = assay_format_of(table->dtype)->size;
    for (int64_t matrix = 0; matrix < table->length[0]; matrix++) {
        const int64_t used = problem->group_ends[is_masked(problem) ? matrix : problem->groups - 1];
        const int64_t end = (matrix + 1) * table->stride[0];
        for (int64_t at = matrix * table->stride[0] + used * table->stride[1]; at < end && table->length[2] > 0; at++)
            memcpy(values + at * size, &bits, (size_t)size);
    }
}

/* A tensor in which a spare row shares anything with another row is left alone. */
void assay_poison_spare_rows(assay_data *data) {
    static const assay_slot slots[] = {ASSAY_X, ASSAY_OUT, ASSAY_SCALE_X, ASSAY_ZERO_X, ASSAY_ADDEND};
    const assay_problem *table = &data->fold.table;
    const assay_tensor *out = &table->tensor[ASSAY_OUT];
    for (int i = 0; i < ASSAY_COUNT(slots); i++) {
        const assay_tensor *tensor = &table->tensor[slots[i]];
        const assay_role role = assay_role_of(table, slots[i]);
        if (role == ASSAY_UNUSED || role == ASSAY_ROLE_RESULT || assay_elements(tensor) == 0) continue;
        const bool has_own_rows = tensor->length[0] == out->length[0] && tensor->length[1] == out->length[1] &&
                                  !assay_tensor_overlaps(&data->key.problem.tensor[slots[i]]);
        const uint64_t nan = assay_format_of(tensor->dtype)->nan;
        if (has_own_rows && nan) fill_spare_rows(table, tensor, data->values[slots[i]].data, nan);
    }
}

void assay_mark_spare_answers(assay_data *data) {
    assay_tensor answers = *assay_data_result(data);
    answers.dtype = ASSAY_F64;
    if (data->geometry.roles.result != ASSAY_Y && assay_elements(&answers) > 0)
        fill_spare_rows(&data->fold.table, &answers, data->want.data, ASSAY_SPARE_BITS);
}
