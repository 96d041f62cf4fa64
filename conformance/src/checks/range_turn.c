#include "range_turn.h"
#include "bounds.h"

enum {
    SHORT_BITS = 8, /* no narrower format in use rounds so short a significand, so the largest stays finite */
    NARROW_HEADROOM = 4,
};

/* A kernel may store signed 4-bit weights plus 8, and take 8 times the sum of x away afterwards, as ggml's do. Then
 * every element of a row of x is in a dense sum, where their sizes must not differ. */
static bool may_meet_offset_weights(const assay_subject *s, assay_slot slot) {
    if (s->problem->direction != ASSAY_FORWARD || assay_spatial_axes(s->problem) > 0 || slot != ASSAY_X) return false;
    const assay_format *weights = assay_format_in(s, ASSAY_Y);
    const bool is_signed_4_bit = weights->integer && weights->storage_bits == 4 && weights->lowest < 0;
    return is_signed_4_bit && !assay_format_in(s, ASSAY_X)->integer && !s->is_aliased[0];
}

assay_turn assay_turn_of(const assay_subject *s, assay_slot slot, int side) {
    assay_turn t = {.subject = s, .slot = slot, .sparse = s->operands == 2 ? !side : 0};
    t.has_partner = s->operands == 2;
    if (assay_is_scale(slot) && s->is_aliased[t.sparse]) t.sparse = side;
    if (may_meet_offset_weights(s, slot)) t.sparse = side;
    const assay_format *format = assay_format_in(s, slot);
    t.room = assay_room_beside(s->normal, assay_exponent_of(s->alpha));
    /* A kernel may add up a whole row of the tensor, to multiply that by a zero point. */
    if (assay_has_zero_points(s->problem) && !assay_sums_integers(s))
        t.room.greatest = (int)assay_max(t.room.greatest - ilogb(fmax(s->terms, 1)) - 2, assay_min(t.room.greatest, 4));
    /* It may hold an operand of 4 or 6 bits as an integer that is up to 16 times as large. */
    if (t.has_partner && !assay_is_scale(slot) && format->size > 1 && assay_operand_format(s, !side)->storage_bits < 8)
        t.room.greatest -= NARROW_HEADROOM;
    /* One that quantises x may multiply by the integer first, and by its small step last. */
    if (side == 1) t.room.greatest -= s->declared.requantised_bits;
    const bool has_normals_only = assay_is_scale(slot) && format->size > 1;
    t.own = assay_overlap(
        assay_declared_exponents(s, has_normals_only ? assay_normal_exponents(format) : assay_all_exponents(format)),
        t.room);
    if (!t.has_partner) return t;
    t.operand = assay_declared_exponents(s, assay_normal_exponents(assay_operand_format(s, !side)));
    if (side == 1 && s->declared.requantised_bits) t.operand = assay_overlap(t.operand, (assay_exponents){-6, 12});
    t.partner = t.operand;
    if (assay_has_scale(s, !side))
        t.partner = assay_declared_exponents(s, assay_normal_exponents(assay_format_in(s, assay_scale_slot(!side))));
    return t;
}

int assay_short_bits(const assay_format *format) {
    return format->bits > assay_format_of(ASSAY_F16)->bits ? SHORT_BITS : format->bits;
}

int assay_range_bits(const assay_subject *s, assay_slot slot) {
    const int bits = assay_short_bits(assay_format_in(s, slot));
    return (int)assay_min(bits, assay_min(assay_exact_input_bits(s), s->declared.partial_bits));
}

/* A tensor's or a row's scale may be negative, and a block's may not. */
static assay_signs signs_of(const assay_subject *s, assay_slot slot) {
    if (!assay_is_scale(slot)) return ASSAY_EITHER_SIGN;
    const int operand = (int)assay_owner_of(slot);
    const assay_tensor *scaled = &s->problem->tensor[operand];
    const int64_t block[] = {s->problem->block[operand].rows, s->problem->block[operand].columns};
    const int64_t *length = scaled->length + scaled->rank - 2;
    const bool spans_the_sum = block[!operand] == length[!operand];
    const bool is_row_or_all = block[operand] == 1 || block[operand] == length[operand];
    return spans_the_sum && is_row_or_all ? ASSAY_EITHER_SIGN : ASSAY_POSITIVE;
}

double assay_elements_in_view(const assay_subject *s, assay_slot slot) {
    double elements = (double)assay_elements(&s->table.tensor[slot]);
    if (may_meet_offset_weights(s, slot)) elements /= fmax(s->table_terms, 1);
    const double results = (double)assay_elements(&s->table.tensor[s->geometry.roles.result]);
    const bool is_sure = assay_spatial_axes(s->problem) == 0 && !assay_is_scale(slot);
    return fmax(1, floor(fmin(elements, results) / (is_sure ? 1 : 2)));
}

void assay_set_code_rounds(const assay_subject *s, assay_slot slot, assay_recipe *recipe) {
    const double codes = assay_codes_in(assay_format_in(s, slot));
    const double in_view = assay_elements_in_view(s, slot);
    recipe->codes_a_round = in_view < ASSAY_SURE_BY_CHANCE * codes ? (int)fmin(in_view, codes) : 0;
    const int affordable = assay_affordable(s, ceil(codes / in_view), ASSAY_LARGE_BUDGET);
    recipe->rounds = (int)assay_max(affordable, in_view < 2 ? 2 : 1);
}

void assay_keep_rounds_for_ends(assay_recipe *recipe) {
    const int64_t needed = recipe->codes_a_round ? assay_ceil_div(ASSAY_END_CODES, recipe->codes_a_round) : 1;
    recipe->rounds = (int)assay_min(recipe->rounds, needed);
}

assay_fill assay_codes_between(const assay_subject *s, assay_slot slot, assay_exponents exponents) {
    return (assay_fill){.values = ASSAY_CODES,
                        .signs = signs_of(s, slot),
                        .least = exponents.least,
                        .greatest = exponents.greatest,
                        .bits = assay_range_bits(s, slot)};
}

/* The format's subnormals are not normal in an accumulator of the same range. The largest binade of them is tried all
 * the same, where nothing makes it smaller. */
static bool reaches_one_subnormal(const assay_turn *t, assay_exponents window, int least_partner) {
    const assay_format *format = assay_format_in(t->subject, t->slot);
    const assay_subject *s = t->subject;
    const bool is_of_same_range =
        !format->integer && !assay_is_scale(t->slot) && format->min_exponent == s->normal.least;
    const bool has_one_more_binade = format->bits == 1 && format->min_exponent == s->normal.least - 1; /* e8m0 */
    return (is_of_same_range || has_one_more_binade) && window.least == s->normal.least && least_partner >= 0 &&
           fabs(s->alpha) >= 1 && !s->declared.half_range;
}

assay_trial assay_shifted_trial(const assay_turn *t, int shift) {
    const assay_subject *s = t->subject;
    assay_trial trial = assay_one_term_trial(s, ASSAY_RANGE, t->sparse);
    assay_fill *fill = trial.recipe.fill;
    assay_exponents window = assay_overlap(t->own, assay_room_beside(t->room, shift));
    int spread = 0;
    if (t->has_partner) {
        const int side = t->slot == s->operand[1] || t->slot == ASSAY_SCALE_Y;
        const int by_operand = (int)assay_clamp(shift, t->operand.least, t->operand.greatest);
        spread =
            shift == 0 && t->operand.least < 0 && t->room.least < window.least && window.greatest < t->room.greatest;
        fill[s->operand[!side]].exponent = by_operand - spread;
        fill[s->operand[!side]].largest = 2 * spread;
        if (shift != by_operand) fill[assay_scale_slot(!side)].exponent = shift - by_operand;
    }
    window.least -= reaches_one_subnormal(t, window, shift - spread);
    fill[t->slot] = assay_codes_between(s, t->slot, window);
    const assay_format *format = assay_format_in(s, t->slot);
    /* In formats of 6 bits or fewer, the subnormals are too large a share of the codes to be lost. */
    const int least_normal = (int)assay_max(format->min_exponent, s->normal.least);
    if (!format->integer && format->storage_bits >= 8 && window.least < least_normal)
        trial.tolerance.flushed_below = ldexp(fabs(s->alpha), least_normal + shift + spread);
    assay_set_code_rounds(s, t->slot, &trial.recipe);
    return trial;
}

void assay_add_shifted_trial(const assay_turn *t, int shift, bool ends_only, assay_check_plan *plan) {
    shift = (int)assay_clamp(shift, assay_max(t->partner.least, t->room.least),
                             assay_min(t->partner.greatest, t->room.greatest));
    if (shift == 0) return;
    assay_trial trial = assay_shifted_trial(t, shift);
    if (ends_only) assay_keep_rounds_for_ends(&trial.recipe);
    assay_add_trial(plan, &trial);
}
