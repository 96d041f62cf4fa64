/* Which terms a seeded kernel sums. */
#include "kernel.h"
#include <math.h>

static void misread_windows(seeded_id id, assay_problem *p) {
    const int axes = p->tensor[ASSAY_X].rank - ASSAY_FIRST_SPATIAL;
    const assay_window first = p->window[0], last = p->window[axes - 1];
    for (assay_window *w = p->window; w < p->window + axes; w++) {
        if (id == NO_DILATION) w->dilation = 1;
        if (id == DILATION_STRIDED && w->dilation > 1) w->dilation *= w->stride;
        if (id == STRIDES_SWAPPED) w->stride = w == p->window ? last.stride : first.stride;
        if (id == PADDING_SWAPPED) w->before = w->after;
        if (id == PADDING_SHARED) w->before = first.before;
        if (id == NO_VALIDATION) w->before = assay_max(w->before, 0);
    }
    assay_tensor *x = &p->tensor[ASSAY_X];
    if (id == GROUP_STRIDE && p->direction != ASSAY_BACKWARD_DATA)
        x->stride[1] = x->stride[2] * p->tensor[ASSAY_OUT].length[2];
    if (id == SINGLE_AXIS && p->direction != ASSAY_BACKWARD_DATA && x->length[2] == 1 && x->stride[2] == 1)
        x->stride[x->rank - 1] = 2;
}

static void repack(assay_tensor *tensor) {
    int order[ASSAY_MAX_RANK];
    assay_tensor_order(tensor, order);
    assay_tensor_pack(tensor, order);
}

void seeded_misread(seeded_run *run, const assay_problem *earlier) {
    assay_problem *p = &run->seen;
    *p = *run->problem;
    assay_tensor *a = &p->tensor[run->roles.a];
    if (p->op == ASSAY_CONV) misread_windows(run->id, p);
    /* Where there are vast gaps, a wrong index would land in unmapped memory. */
    const bool is_near = run->span[run->roles.a] < NEAR_SPAN;
    if (run->id == PACKED_INPUT && is_near && !assay_tensor_overlaps(a)) repack(a);
    if (run->id == PACKED_OUTPUT && run->span[run->roles.result] < NEAR_SPAN) repack(&p->tensor[run->roles.result]);
    for (int i = 0; i < a->rank && run->id == ZERO_STRIDE; i++) a->stride[i] += a->stride[i] == 0;
    if (run->id == STALE_STRIDES && is_near && earlier->direction == p->direction &&
        memcmp(earlier->tensor[run->roles.a].length, a->length, sizeof a->length) == 0)
        memcpy(a->stride, earlier->tensor[run->roles.a].stride, sizeof a->stride);
    for (int i = 0; i < a->rank - 2 && run->id == BROADCAST; i++)
        p->tensor[ASSAY_OUT].length[i] = p->tensor[run->roles.result].length[i];
    if (run->id == NARROW_ALPHA) p->alpha = seeded_round(p->alpha, 3);
}

double seeded_load(const seeded_run *run, assay_slot slot, int64_t offset) {
    const assay_dtype dtype = run->problem->tensor[slot].dtype;
    if (run->span[slot] == 0) return 0;
    if (offset >= run->span[slot]) offset %= run->span[slot];
    if (run->id == INDEX_32) offset = (uint32_t)offset;
    if (run->id == BYTES_32) offset = (uint32_t)(offset * assay_format_of(dtype)->size) / assay_format_of(dtype)->size;
    const bool aligns = slot == (run->id == ALIGNS_INPUT  ? run->roles.a
                                 : run->id == ALIGNS_BIAS ? ASSAY_BIAS
                                                          : ASSAY_SLOTS);
    if (run->decoded[slot] && !aligns) return run->decoded[slot][offset];
    return assay_load(dtype, run->data[slot],
                      offset - (aligns ? run->problem->offset[slot] % (16 / assay_format_of(dtype)->size) : 0));
}

static double narrow_input(seeded_id id, assay_dtype dtype, double value) {
    if (id == TF32 || id == HIDDEN_TF32) return seeded_cut(value, 11);
    if (id == THROUGH_BF16) return seeded_round(value, 8);
    if (id == HALF_RANGE) return fabs(value) > 65504 ? copysign(INFINITY, value) : fabs(value) < 0x1p-24 ? 0 : value;
    if (id == FLUSHING && fabs(value) < ldexp(1, assay_format_of(dtype)->min_exponent)) return 0;
    return id == SWALLOWS_NAN && isnan(value) ? 0 : value;
}

static double scale_of(const seeded_run *run, int operand, const assay_term *term) {
    const assay_problem *p = run->problem;
    if (!p->block[operand].rows) return 1;
    const assay_tensor *scale = &p->tensor[ASSAY_SCALE_X + operand];
    const int along = scale->rank - 1 - operand;
    const int64_t blocks = scale->length[along],
                  block = term->scale[operand] / assay_max(scale->stride[along], 1) % blocks;
    const int64_t size = operand ? p->block[1].rows : p->block[0].columns;
    int64_t offset = term->scale[operand];
    if (run->id == NEIGHBOUR_SCALE && operand == 1 && block == 1) offset -= scale->stride[along];
    if (run->id == RAGGED_SCALE && blocks > 1 && block == blocks - 1 && p->tensor[operand].length[along] % size)
        offset -= scale->stride[along];
    const bool swaps = run->id == SCALES_SWAPPED && p->block[!operand].rows;
    return seeded_load(run, swaps == operand ? ASSAY_SCALE_X : ASSAY_SCALE_Y, offset);
}

static bool take_term(void *context, const assay_term *term) {
    seeded_run *run = context;
    const assay_roles roles = run->roles;
    factors f = {narrow_input(run->id, run->problem->tensor[roles.a].dtype, seeded_load(run, roles.a, term->a)) *
                     scale_of(run, 0, term),
                 1};
    if (roles.b != ASSAY_SLOTS)
        f.b = narrow_input(run->id, run->problem->tensor[roles.b].dtype, seeded_load(run, roles.b, term->b)) *
              scale_of(run, 1, term);
    run->term[run->terms++] = f;
    return run->terms < run->room;
}

/* Where a window reaches the padding, its filter's taps all meet a zero once more. */
static void multiply_padding(seeded_run *run, const int64_t *index) {
    assay_tensor filter = run->problem->tensor[ASSAY_W];
    const int64_t start = index[1] * filter.stride[0] + index[2] * filter.stride[1];
    filter.length[0] = filter.length[1] = 1;
    for (int64_t n = 0, tap[ASSAY_MAX_RANK], taps = run->terms < assay_elements(&filter) ? assay_elements(&filter) : 0;
         n < taps && run->terms < run->room; n++) {
        assay_tensor_index(&filter, n, tap);
        run->term[run->terms++] = (factors){0, seeded_load(run, ASSAY_W, start + assay_tensor_offset(&filter, tap))};
    }
}

void seeded_gather(seeded_run *run, const int64_t *index, int64_t n) {
    run->terms = 0;
    assay_terms(&run->seen, index, take_term, run);
    factors *t = run->term;
    const int64_t count = run->terms;
    if (run->id == PADDING_MULTIPLIED) multiply_padding(run, index);
    if (count < 2) return;
    if (run->id == SPLIT_REMAINDER && count > 32) run->terms -= count % 16;
    if (run->id == FIRST_TERM) t[0].a = 0;
    if (run->id == DOUBLED_TERM) t[count - 1].a *= 2;
    if (run->id == ONE_LOST_TERM && n == 5) t[count / 3].a = 0;
    if (run->id == SWAPPED_TERMS) {
        const double kept = t[0].a;
        t[0].a = t[count / 2].a;
        t[count / 2].a = kept;
    }
}
