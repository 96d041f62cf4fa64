/* Hypotheses about how a kernel reads a quantised operand. Each is a mistake that is made in every term, and is tried
 * on the small integers of `signs`. */
#include "evidence.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <math.h>

enum { LEAST_WITNESSES = 6, MOST_TERMS_IN_ALL = 1 << 20 };

typedef enum {
    SWAPS_HALVES,
    TAKES_OTHER_SIGNEDNESS,
    TAKES_MAGNITUDE,
    IGNORES_ZERO_POINT,
    SHIFTS_ZERO_POINT,
    ADDS_ZERO_POINT,
    TAKES_NEIGHBOURING_ZERO_POINT,
    IGNORES_SCALE,
    TAKES_NEIGHBOURING_SCALE,
    PADS_WITH_STORED_ZERO,
} mistake_kind;

/* A neighbour is `step` away along the sum, or else across it. */
typedef struct {
    mistake_kind kind;
    int step;
    bool is_along_sum;
    const char *cause, *sentence; /* the sentence has the operand's name for its %s */
} mistake;

static const mistake mistakes[] = {
    {SWAPS_HALVES, 0, false, "swaps the halves of a byte", "the two halves of each byte of %s are swapped"},
    {TAKES_OTHER_SIGNEDNESS, 0, false, "mistakes a sign", "%s is read with the other signedness"},
    {TAKES_MAGNITUDE, 0, false, "mistakes a sign", "the sign of %s is lost"},
    {IGNORES_ZERO_POINT, 0, false, "ignores a zero point", "the zero point of %s is ignored"},
    {SHIFTS_ZERO_POINT, 1, false, "has a zero point off by one", "the zero point of %s is taken as 1 too large"},
    {SHIFTS_ZERO_POINT, -1, false, "has a zero point off by one", "the zero point of %s is taken as 1 too small"},
    {ADDS_ZERO_POINT, 0, false, "adds a zero point", "the zero point of %s is added, and should be subtracted"},
    {PADS_WITH_STORED_ZERO, 0, false, "pads with a stored 0",
     "the padding of %s is taken as a stored 0, not as its zero point"},
    {IGNORES_SCALE, 0, false, "ignores a scale", "the scale of %s is ignored"},
    {TAKES_NEIGHBOURING_SCALE, 1, true, "takes the wrong scale", "%s takes the scale of the next block along the sum"},
    {TAKES_NEIGHBOURING_SCALE, -1, true, "takes the wrong scale",
     "%s takes the scale of the block before, along the sum"},
    {TAKES_NEIGHBOURING_SCALE, 1, false, "takes the wrong scale",
     "%s takes the scale of the next block across the sum"},
    {TAKES_NEIGHBOURING_SCALE, -1, false, "takes the wrong scale",
     "%s takes the scale of the block before, across the sum"},
    {TAKES_NEIGHBOURING_ZERO_POINT, 1, true, "takes the wrong zero point", "%s takes the zero point of the next block"},
    {TAKES_NEIGHBOURING_ZERO_POINT, -1, true, "takes the wrong zero point",
     "%s takes the zero point of the block before"},
};

/* Which blocks take their neighbour's. */
typedef enum { ALL_THAT_HAVE_ONE, ALL_IN_A_RING, ONLY_THE_SECOND, ONLY_THE_LAST, REACHES } reach;

typedef struct {
    const assay_evidence *evidence;
    const mistake *mistake;
    unsigned operands; /* a mask of those that it is made in */
    reach reach;
    bool is_unknown; /* the sum has read a half byte that is no element */
    double sum;
    double weights; /* the sum of the second operand's factors */
} summing;

static bool can_make(const assay_evidence *e, const mistake *m, int operand) {
    const assay_problem *problem = e->subject->problem;
    const assay_format *format = assay_operand_format(e->subject, operand);
    switch (m->kind) {
    case SWAPS_HALVES: return format->storage_bits == 4;
    case TAKES_OTHER_SIGNEDNESS: return format->integer && format->size == 1;
    case TAKES_MAGNITUDE: return format->lowest < 0 && format->size == 1;
    case IGNORES_SCALE: return assay_has_scale(e->subject, operand);
    case TAKES_NEIGHBOURING_SCALE: return assay_has_scale(e->subject, operand) && !e->data->fold.is_folded;
    case PADS_WITH_STORED_ZERO:
        return operand == ASSAY_X && assay_spatial_axes(problem) > 0 && problem->zero_block[0].rows;
    default: return assay_has_zero_point(e->subject, operand);
    }
}

/* The offset in the table of the element that shares this one's byte; -1 if none does. */
static int64_t other_half(const assay_evidence *e, assay_slot slot, int64_t offset) {
    const assay_tensor *table = assay_data_tensor(e->data, slot);
    const assay_tensor *laid_out = &e->subject->problem->tensor[slot];
    int64_t index[ASSAY_MAX_RANK];
    assay_tensor_index(table, offset, index);
    int64_t left = assay_tensor_offset(laid_out, index) ^ 1;
    int64_t found = 0;
    while (left > 0) {
        int widest = -1;
        for (int axis = 0; axis < table->rank; axis++) {
            const int64_t stride = laid_out->stride[axis];
            if (laid_out->length[axis] == 1 || stride == 0 || stride > left) continue;
            if (widest < 0 || stride > laid_out->stride[widest]) widest = axis;
        }
        if (widest < 0 || left / laid_out->stride[widest] >= table->length[widest]) return -1;
        found += left / laid_out->stride[widest] * table->stride[widest];
        left %= laid_out->stride[widest];
    }
    return found;
}

static int64_t neighbour_of(const summing *s, int64_t own, int64_t blocks) {
    const int64_t moved = own + s->mistake->step;
    if (s->reach == ALL_IN_A_RING) return (moved + blocks) % blocks;
    if ((s->reach == ONLY_THE_SECOND && own != 1) || (s->reach == ONLY_THE_LAST && own != blocks - 1)) return own;
    return assay_clamp(moved, 0, blocks - 1);
}

static double companion_value(const summing *s, assay_slot slot, const assay_term *term, bool takes_neighbour) {
    const assay_data *data = s->evidence->data;
    const assay_tensor *table = assay_data_tensor(data, slot);
    const int operand = (int)assay_owner_of(slot);
    int64_t offset = assay_factor_offset(data, term, slot);
    if (takes_neighbour) {
        const int axis = s->mistake->is_along_sum ? table->rank - 1 - operand : table->rank - 2 + operand;
        const int64_t own = offset / table->stride[axis] % table->length[axis];
        offset += (neighbour_of(s, own, table->length[axis]) - own) * table->stride[axis];
    }
    return assay_data_value(data, slot, offset);
}

static double stored_as_mistaken(summing *s, const assay_term *term, int operand) {
    const assay_evidence *e = s->evidence;
    const assay_slot slot = e->subject->operand[operand];
    const assay_format *format = assay_operand_format(e->subject, operand);
    int64_t offset = assay_factor_offset(e->data, term, slot);
    if (s->mistake->kind == SWAPS_HALVES) offset = other_half(e, slot, offset);
    s->is_unknown |= offset < 0;
    if (offset < 0) return 0;
    const double stored = assay_data_value(e->data, slot, offset);
    const double codes = format->largest - format->lowest + 1;
    if (s->mistake->kind == TAKES_MAGNITUDE) return fabs(stored);
    if (s->mistake->kind != TAKES_OTHER_SIGNEDNESS) return stored;
    if (format->lowest < 0) return stored < 0 ? stored + codes : stored;
    return stored >= codes / 2 ? stored - codes : stored;
}

static double factor_as_mistaken(summing *s, const assay_term *term, int operand) {
    const assay_subject *subject = s->evidence->subject;
    if (!(s->operands >> operand & 1)) return assay_data_factor(s->evidence->data, term, operand);
    const mistake_kind kind = s->mistake->kind;
    double value = stored_as_mistaken(s, term, operand);
    if (assay_has_zero_point(subject, operand) && kind != IGNORES_ZERO_POINT) {
        const double zero = companion_value(s, assay_zero_slot(operand), term, kind == TAKES_NEIGHBOURING_ZERO_POINT);
        value -= kind == ADDS_ZERO_POINT ? -zero : zero;
        if (kind == SHIFTS_ZERO_POINT) value -= s->mistake->step;
    }
    if (assay_has_scale(subject, operand) && kind != IGNORES_SCALE)
        value *= companion_value(s, assay_scale_slot(operand), term, kind == TAKES_NEIGHBOURING_SCALE);
    return value;
}

static bool add_mistaken_term(void *context, const assay_term *term) {
    summing *s = context;
    const double weight = factor_as_mistaken(s, term, 1);
    s->sum += factor_as_mistaken(s, term, 0) * weight;
    s->weights += weight;
    return true;
}

/* What the taps over the padding would add, if it held a stored 0. x has one zero point and one scale. */
static double sum_over_padding(const summing *s, const int64_t *index) {
    const assay_data *data = s->evidence->data;
    const assay_problem *table = &data->fold.table;
    const assay_tensor *w = &table->tensor[ASSAY_W];
    const int64_t channel[ASSAY_MAX_RANK] = {index[1], index[2]};
    assay_term term = {0};
    if (table->block[ASSAY_W].rows) term.scale[ASSAY_W] = assay_companion_offset(table, ASSAY_SCALE_W, channel);
    if (table->zero_block[ASSAY_W].rows) term.zero[ASSAY_W] = assay_companion_offset(table, ASSAY_ZERO_W, channel);
    const int64_t first = assay_tensor_offset(w, channel);
    double all_weights = 0;
    for (term.b = first; term.b < first + w->stride[1]; term.b++)
        all_weights += assay_data_factor(data, &term, ASSAY_W);
    const double scale = table->block[ASSAY_X].rows ? assay_data_value(data, ASSAY_SCALE_X, 0) : 1;
    return -assay_data_value(data, ASSAY_ZERO_X, 0) * scale * (all_weights - s->weights);
}

static bool explains_all(const assay_evidence *e, summing blank) {
    const assay_data *data = e->data;
    int explained = 0;
    for (int w = 0; w < e->count; w++) {
        const int64_t *index = e->witness[w].index;
        summing s = blank;
        assay_terms(&data->fold.table, index, add_mistaken_term, &s);
        if (s.is_unknown) continue;
        if (s.mistake->kind == PADS_WITH_STORED_ZERO) s.sum += sum_over_padding(&s, index);
        const assay_parts parts = assay_parts_at(&data->fold.table, index, assay_data_inputs(data),
                                                 data->values[data->geometry.roles.result].data, s.sum);
        if (!assay_gives(e, w, assay_add_parts(&data->epilogue, parts))) return false;
        explained++;
    }
    return explained >= LEAST_WITNESSES;
}

static bool is_made_in(const assay_evidence *e, const mistake *m, unsigned operands) {
    for (int operand = 0; operand < 2; operand++)
        if (operands >> operand & 1 && (operand >= e->subject->operands || !can_make(e, m, operand))) return false;
    const bool has_neighbours = m->kind == TAKES_NEIGHBOURING_SCALE || m->kind == TAKES_NEIGHBOURING_ZERO_POINT;
    for (reach r = 0; r < (has_neighbours ? REACHES : 1); r++)
        if (explains_all(e, (summing){.evidence = e, .mistake = m, .operands = operands, .reach = r})) return true;
    return false;
}

/* Swapping the halves of either operand along the sum gives the same sums. */
static bool find_operands(assay_evidence *e, const mistake *m) {
    const bool in_first = is_made_in(e, m, 1);
    const bool in_second = is_made_in(e, m, 2);
    if (!in_first && !in_second && !is_made_in(e, m, 3)) return false;
    char names[64] = "";
    if (in_first || !in_second)
        ASSAY_APPEND(names, "%s", assay_tensor_name(e->subject->problem, e->subject->operand[0]));
    if (in_first == in_second) ASSAY_APPEND(names, in_first ? " or " : " and ");
    if (in_second || !in_first)
        ASSAY_APPEND(names, "%s", assay_tensor_name(e->subject->problem, e->subject->operand[1]));
    return assay_conclude(e, m->cause, m->sentence, names);
}

bool assay_misread_operand(assay_evidence *e) {
    const assay_data *data = e->data;
    if (e->trial->check != ASSAY_SIGNS || e->count < LEAST_WITNESSES || !data->fold.keeps_terms) return false;
    if (assay_longest_sum(&data->fold.table) * e->count > MOST_TERMS_IN_ALL || !assay_has_varied_witnesses(e))
        return false;
    for (const mistake *m = mistakes; m < mistakes + ASSAY_COUNT(mistakes); m++)
        if (find_operands(e, m)) return true;
    return false;
}
