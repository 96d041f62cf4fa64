/* Hypotheses about single elements. Where a result has one term, it shows what the kernel took that element to be. */
#include "evidence.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <inttypes.h>
#include <math.h>

enum { MOST_SEARCHED = 1 << 21 };

static int result_bits(const assay_evidence *e) { return assay_format_of(assay_data_result(e->data)->dtype)->bits; }

/* The last tensor with such values, so a scale before its operand; ASSAY_SLOTS if there is none. */
static assay_slot slot_with(const assay_evidence *e, assay_values values) {
    for (int slot = ASSAY_SLOTS - 1; slot >= 0; slot--)
        if (e->data->key.recipe.fill[slot].values == values) return (assay_slot)slot;
    return ASSAY_SLOTS;
}

static const char *name_of(const assay_evidence *e, assay_slot slot) {
    if (slot == e->data->geometry.roles.result) return "the old output";
    return assay_tensor_name(e->subject->problem, slot);
}

/* An index of a folded table is that of its first copy. */
static void name_element(assay_evidence *e, assay_slot slot, int64_t offset) {
    const assay_tensor *tensor = assay_data_tensor(e->data, slot);
    int64_t index[ASSAY_MAX_RANK];
    assay_tensor_index(tensor, offset, index);
    ASSAY_APPEND(e->because, "%s[", name_of(e, slot));
    const char *space = "";
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (tensor->length[axis] == 1) continue;
        ASSAY_APPEND(e->because, "%s%s=%" PRId64, space, assay_axis_name(&e->data->key.problem, slot, axis),
                     index[axis]);
        space = " ";
    }
    ASSAY_APPEND(e->because, "]");
}

/* An integer result that is rounded wrongly is off by 1 as well. */
static bool may_be_misrounded(const assay_evidence *e) {
    if (!assay_format_of(assay_data_result(e->data)->dtype)->integer) return false;
    for (int w = 0; w < e->count; w++)
        if (fabs(e->witness[w].got - e->witness[w].want) > 1) return false;
    return true;
}

/* Whether every witness has at most so many significant bits, as a rounded value has and a misplaced one has not. */
static bool have_few_bits(const assay_evidence *e, int bits) {
    for (int w = 0; w < e->count; w++) {
        int exponent;
        const double scaled = ldexp(frexp(e->witness[w].got - e->data->epilogue.zero_out, &exponent), bits);
        if (scaled != trunc(scaled)) return false;
    }
    return true;
}

/* The other trials of `full` have passed by then, so nothing coarser is wrong with the scale. */
bool assay_rounded_scale(assay_evidence *e) {
    if (!e->trial->is_beside_tie) return false;
    assay_slot slot = ASSAY_SCALE_OUT;
    for (int i = 0; i < 2; i++)
        if (e->data->key.recipe.fill[assay_scale_slot(i)].multiplier) slot = assay_scale_slot(i);
    return assay_conclude(e, "loses bits of its scales", "%s, or a product with it, is rounded before the result is",
                          name_of(e, slot));
}

/* Cutting a value to its exponent loses less than half of it, and rounding it to that adds no more than a third. */
bool assay_lost_input_bits(assay_evidence *e) {
    const assay_slot slot = slot_with(e, ASSAY_FULL_BITS);
    if (slot == ASSAY_SLOTS || e->data->epilogue.curve || e->data->epilogue.is_gated) return false;
    const double zero = e->data->epilogue.zero_out;
    double error = 0;
    for (int w = 0; w < e->count; w++) {
        const double share = fabs((e->witness[w].got - zero) / (e->witness[w].want - zero) - 1);
        if (!(share < (assay_is_scale(slot) || slot == ASSAY_SCALE_OUT ? 0.75 : 0.25))) return false;
        error = fmax(error, share);
    }
    const assay_roles roles = e->data->geometry.roles;
    if (slot == roles.a || slot == roles.b) {
        const int kept = assay_bits_kept(e->data, e->comparison);
        const int declared = e->subject->declared.input_bits;
        return kept < declared && !may_be_misrounded(e) &&
               assay_conclude(e, "loses input bits", "inputs keep %d bits, declared %d", kept, declared);
    }
    const int bits = (int)fmax(1, floor(-log2(error)));
    if (assay_is_scale(slot))
        return assay_conclude(e, "loses bits of its scales", "scaled inputs keep about %d bit%s", bits,
                              assay_plural(bits));
    if (slot == ASSAY_SCALE_OUT) return assay_conclude(e, "loses bits of its scales", "scale_out is rounded");
    return have_few_bits(e, bits + 2) &&
           assay_conclude(e, "loses bits of what it adds", "%s keeps about %d bits", name_of(e, slot), bits);
}

static double significand_of(double value) {
    int exponent;
    return frexp(fabs(value), &exponent);
}

/* The result's significand is a fingerprint of the element that was read. */
bool assay_read_elsewhere(assay_evidence *e) {
    const assay_data *data = e->data;
    const assay_recipe *recipe = &data->key.recipe;
    const assay_slot slot = recipe->chosen ? data->geometry.roles.a : data->geometry.roles.b;
    if (recipe->sparsity != ASSAY_SPARSE || slot != slot_with(e, ASSAY_FULL_BITS) || slot == ASSAY_SLOTS) return false;
    const int64_t elements = assay_elements(assay_data_tensor(data, slot));
    const bool is_unique = ldexp(1, recipe->fill[slot].bits - 2) >= 16 * (double)elements;
    if (data->fold.is_folded || !is_unique || elements > MOST_SEARCHED) return false;
    if (result_bits(e) < recipe->fill[slot].bits || !isnormal(e->witness[0].got)) return false;

    int64_t read = -1;
    int64_t matches = 0;
    for (int64_t n = 0; n < elements; n++) {
        if (significand_of(assay_data_value(data, slot, n)) != significand_of(e->witness[0].got)) continue;
        read = n;
        matches++;
    }
    assay_term term;
    const bool has_term = assay_find_only_term(data, e->witness[0].index, &term);
    if (matches != 1 || (has_term && read == assay_factor_offset(data, &term, slot))) return false;
    assay_conclude(e, "reads the wrong element", "it read ");
    name_element(e, slot, read);
    ASSAY_APPEND(e->because, has_term ? " in place of " : ", which is no part of that sum");
    if (has_term) name_element(e, slot, assay_factor_offset(data, &term, slot));
    return true;
}

/* A mistake in a scale's index: the scales in the mask `scales` move along the sum, or else across it. */
typedef struct {
    unsigned scales;
    bool is_along_sum;
} scale_move;

static int axis_of(const assay_evidence *e, scale_move move, int operand) {
    const int rank = assay_data_tensor(e->data, assay_scale_slot(operand))->rank;
    return move.is_along_sum ? rank - 1 - operand : rank - 2 + operand;
}

/* The term with its scales at index `to`; false if one has no such index. */
static bool move_term(const assay_evidence *e, scale_move move, int64_t to, assay_term *term) {
    for (int operand = 0; operand < 2; operand++) {
        if (!(move.scales >> operand & 1)) continue;
        const assay_tensor *scale = assay_data_tensor(e->data, assay_scale_slot(operand));
        const int axis = axis_of(e, move, operand);
        if (to >= scale->length[axis]) return false;
        const int64_t from = term->scale[operand] / scale->stride[axis] % scale->length[axis];
        term->scale[operand] += (to - from) * scale->stride[axis];
    }
    return true;
}

/* Finds the moved term that gives this witness's result, and counts those that were tried. */
static bool find_move(const assay_evidence *e, int w, scale_move move, assay_term *right, assay_term *taken,
                      int64_t *tried) {
    if (!assay_find_only_term(e->data, e->witness[w].index, right)) return false;
    const double room = ldexp(fabs(e->witness[w].got), 1 - (int)assay_min(result_bits(e), 21));
    if (fabs(e->witness[w].want - e->witness[w].got) <= room) return false;
    bool is_found = false;
    assay_term moved = *right;
    for (*tried = 0; move_term(e, move, *tried, &moved); (*tried)++) {
        const double value = e->data->key.problem.alpha * assay_data_term(e->data, &moved);
        const bool has_moved = moved.scale[0] != right->scale[0] || moved.scale[1] != right->scale[1];
        if (is_found || !has_moved || !(fabs(value - e->witness[w].got) <= room)) continue;
        *taken = moved;
        is_found = true;
    }
    return is_found;
}

static bool holds_for_all(const assay_evidence *e, scale_move move) {
    double chance = 1;
    for (int w = 0; w < e->count; w++) {
        assay_term right;
        assay_term taken;
        int64_t tried;
        if (!find_move(e, w, move, &right, &taken, &tried)) return false;
        chance *= fmin(1, ldexp((double)tried, 3 - result_bits(e)));
    }
    return chance < 1e-4;
}

bool assay_took_another_scale(assay_evidence *e) {
    static const scale_move moves[] = {{1, true}, {2, true}, {3, true}, {1, false}, {2, false}};
    const assay_slot last = slot_with(e, ASSAY_FULL_BITS);
    if (!assay_is_scale(last) || !e->data->fold.keeps_terms || assay_has_tail(&e->data->fold.table)) return false;
    if (e->data->key.recipe.fill[last].bits < assay_format_of(ASSAY_BF16)->bits) return false; /* too many are alike */
    const assay_problem *table = &e->data->fold.table;
    const unsigned present = (unsigned)assay_uses(table, ASSAY_SCALE_X) | (unsigned)assay_uses(table, ASSAY_SCALE_Y)
                                                                              << 1;
    for (const scale_move *move = moves; move < moves + ASSAY_COUNT(moves); move++) {
        assay_term right;
        assay_term taken;
        int64_t tried;
        if (move->scales & ~present || !holds_for_all(e, *move) || !find_move(e, 0, *move, &right, &taken, &tried))
            continue;
        assay_conclude(e, "takes the wrong scale", "it took ");
        for (int operand = 0; operand < 2; operand++) {
            if (!(move->scales >> operand & 1)) continue;
            name_element(e, assay_scale_slot(operand), taken.scale[operand]);
            ASSAY_APPEND(e->because, " in place of ");
            name_element(e, assay_scale_slot(operand), right.scale[operand]);
            if (move->scales >> operand > 1) ASSAY_APPEND(e->because, ", and ");
        }
        return true;
    }
    return false;
}

/* A result of `range` is one element times a power of two. */
bool assay_misread_value(assay_evidence *e) {
    const assay_data *data = e->data;
    const assay_slot slot = slot_with(e, ASSAY_CODES);
    const assay_witness *w = &e->witness[0];
    if (slot == ASSAY_SLOTS || w->want == 0 || !isfinite(w->got) || data->epilogue.curve) return false;
    if (slot == ASSAY_ZERO_OUT)
        return assay_conclude(e, "gets some values wrong", "zero_out held %g", data->epilogue.zero_out);
    int64_t offset = slot == ASSAY_BIAS ? assay_bias_offset(&data->fold.table, w->index) : w->offset;
    if (data->key.recipe.sparsity == ASSAY_SPARSE) {
        assay_term term;
        if (!assay_find_only_term(data, w->index, &term)) return false;
        offset = assay_factor_offset(data, &term, slot);
    }
    const double value = assay_data_value(data, slot, offset);
    if (assay_is_zero_point(slot))
        return assay_conclude(e, "gets some values wrong", "%s held %.10g there", name_of(e, slot), value);
    const double zero = data->epilogue.zero_out;
    assay_conclude(e, "gets some values wrong", "%s held %.10g there, which came through as %.10g", name_of(e, slot),
                   value, value * ((w->got - zero) / (w->want - zero)) + 0.0);
    const double other = fabs(w->before / value);
    if (data->key.recipe.sparsity == ASSAY_SPARSE && (other > 8 || other < 0.125))
        ASSAY_APPEND(e->because, ", unless the fault is in its factor of %g", other);
    return true;
}
