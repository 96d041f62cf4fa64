#include "view.h"
#include "../common/block_scales.h"

/* The tensors of a convolution that have groups. */
static const assay_slot conv_slots[] = {ASSAY_X, ASSAY_W, ASSAY_OUT, ASSAY_BIAS, ASSAY_ADDEND};

static int group_axis(assay_slot slot) { return slot == ASSAY_W || slot == ASSAY_BIAS ? 0 : 1; }

static bool groups_follow_channels(const assay_tensor *t, int group) {
    return t->length[group] == 1 || t->length[group + 1] == 1 ||
           t->stride[group] == t->stride[group + 1] * t->length[group + 1];
}

static void append(assay_tensor *t, int64_t length, int64_t stride) {
    t->length[t->rank] = length;
    t->stride[t->rank] = stride;
    t->rank++;
}

/* The axis at a place in memory, counted from the slowest. */
static int axis_at(int place, int rank, bool channels_last) {
    if (!channels_last || place == 0) return place;
    return place == rank - 1 ? 1 : place + 1;
}

/* cuDNN reads the layout from every stride, those of single elements too. Give such an axis the stride
 * that it would have in a packed tensor, channels first or last. */
static void settle_single_axes(assay_tensor *t, bool channels_last) {
    int64_t next = 1;
    for (int place = t->rank - 1; place >= 0; place--) {
        const int axis = axis_at(place, t->rank, channels_last);
        if (t->length[axis] == 1) t->stride[axis] = next;
        next = MAX(next, t->stride[axis] * t->length[axis]);
    }
}

/* A pointwise operation broadcasts an axis of length 1, where a case says so with a stride of 0. */
static void shorten_repeated_axes(assay_tensor *t) {
    for (int axis = 0; axis < t->rank; axis++)
        if (t->stride[axis] == 0 && t->length[axis] > 1) t->length[axis] = 1;
}

static bool has_channels_last(const assay_tensor *t) {
    return t->stride[2] < t->stride[t->rank - 1] || t->stride[2] < t->stride[ASSAY_FIRST_SPATIAL];
}

static bool looks_channels_last(const assay_problem *p, assay_slot slot) {
    const assay_slot laid_out_as = slot == ASSAY_BIAS || slot == ASSAY_ADDEND ? ASSAY_OUT : slot;
    if (has_channels_last(&p->tensor[laid_out_as])) return true;
    return p->tensor[slot].length[2] == 1 && has_channels_last(&p->tensor[ASSAY_X]);
}

static int64_t start_alignment(const assay_problem *p, assay_slot slot, int64_t step_bytes) {
    return alignment_of(p->offset[slot] * size_of(p->tensor[slot].dtype) | step_bytes, ASSAY_ALIGNMENT);
}

/* One call takes the channels of every group, or else each group is a call. */
static void append_channels(assay_tensor *to, const assay_tensor *from, int group, bool takes_every_group) {
    const int channel = group + 1;
    if (!takes_every_group) append(to, from->length[channel], from->stride[channel]);
    else if (from->length[channel] == 1) append(to, from->length[group], from->stride[group]);
    else append(to, from->length[group] * from->length[channel], from->stride[channel]);
}

static void view_conv_tensor(const assay_problem *p, assay_slot slot, cudnn_view *v) {
    const assay_tensor *from = &p->tensor[slot];
    assay_tensor *to = &v->tensor[slot];
    const int rank = p->tensor[ASSAY_X].rank;
    *to = (assay_tensor){.dtype = from->dtype};
    if (slot == ASSAY_BIAS) append(to, 1, 0);
    else if (slot != ASSAY_W) append(to, from->length[0], from->stride[0]);
    append_channels(to, from, group_axis(slot), v->calls == 1);
    if (slot == ASSAY_W) append(to, from->length[2], from->stride[2]);
    if (rank == ASSAY_FIRST_SPATIAL + 1) append(to, 1, 0);
    for (int i = ASSAY_FIRST_SPATIAL; i < rank; i++) {
        if (slot == ASSAY_BIAS) append(to, 1, 0);
        else append(to, from->length[i], from->stride[i]);
    }
    if (slot == ASSAY_ADDEND) shorten_repeated_axes(to);
    settle_single_axes(to, looks_channels_last(p, slot));
    v->group_bytes[slot] = v->calls == 1 ? 0 : from->stride[group_axis(slot)] * size_of(from->dtype);
    v->alignment[slot] = start_alignment(p, slot, v->group_bytes[slot]);
}

static bool is_in_order(const assay_tensor *t, bool channels_last) {
    int64_t slower = INT64_MAX;
    for (int place = 0; place < t->rank; place++) {
        const int axis = axis_at(place, t->rank, channels_last);
        if (t->length[axis] <= 1) continue;
        if (t->stride[axis] > slower) return false;
        slower = t->stride[axis];
    }
    return true;
}

static bool has_all_channels_last(const cudnn_view *v) {
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++)
        if (!is_in_order(&v->tensor[slot], true)) return false;
    return true;
}

/* cuDNN does not refuse the layouts that its documentation leaves out, and gives wrong results on them. */
static assay_status check_layouts(const assay_problem *p, const cudnn_view *v, assay_error *error) {
    if (p->op != ASSAY_CONV || p->direction == ASSAY_BACKWARD_BIAS) return ASSAY_OK;
    if (!is_in_order(&v->tensor[ASSAY_W], false) && !is_in_order(&v->tensor[ASSAY_W], true))
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "cuDNN's filter formats are KCYX and KYXC");
    if (is_fp8(p->tensor[assay_roles_of(p->direction).a].dtype) && !has_all_channels_last(v))
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "cuDNN's fp8 convolutions have their channels last");
    return ASSAY_OK;
}

/* Whether the elements are adjacent along one axis, and repeat along none. */
static bool lies_in_rows(const assay_tensor *t) {
    bool has_adjacent_axis = assay_elements(t) <= 1;
    for (int axis = 0; axis < t->rank; axis++) {
        if (t->length[axis] <= 1) continue;
        if (t->stride[axis] == 0) return assay_elements(t) == 0;
        if (t->stride[axis] == 1) has_adjacent_axis = true;
    }
    return has_adjacent_axis;
}

static assay_status check_fusion_layouts(const assay_problem *p, const cudnn_view *v, assay_error *error) {
    if (p->op == ASSAY_CONV && p->direction == ASSAY_BACKWARD_BIAS) return ASSAY_OK;
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++)
        if (!lies_in_rows(&v->tensor[slot]))
            return ASSAY_FAIL(error, ASSAY_UNSUPPORTED,
                              "a run-time fusion engine needs a stride of 1 in each tensor, and none of 0");
    const bool has_byte_operands = size_of(p->tensor[assay_roles_of(p->direction).a].dtype) == 1;
    if (p->op == ASSAY_CONV && has_byte_operands && !has_all_channels_last(v))
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "a run-time fusion engine takes int8 with its channels last");
    return ASSAY_OK;
}

assay_status cudnn_check_engine(const assay_problem *p, const cudnn_view *v, bool compiles, assay_error *error) {
    if (compiles) return check_fusion_layouts(p, v, error);
    const int64_t *result = v->tensor[ASSAY_OUT].length;
    if (p->op == ASSAY_MATMUL && p->beta != 0 && !p->has_addend && result[1] == 1 && result[2] == 1)
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED,
                          "the engine takes a 1 by 1 addend for a bias, which may not share the result's memory");
    return ASSAY_OK;
}

static void view_conv(const assay_problem *p, cudnn_view *v) {
    for (int i = 0; i < LENGTH_OF(conv_slots); i++) {
        const assay_slot slot = conv_slots[i];
        if (assay_uses(p, slot) && !groups_follow_channels(&p->tensor[slot], group_axis(slot)))
            v->calls = p->tensor[ASSAY_X].length[1];
    }
    for (int i = 0; i < LENGTH_OF(conv_slots); i++)
        if (assay_uses(p, conv_slots[i])) view_conv_tensor(p, conv_slots[i], v);
    const int axes = p->tensor[ASSAY_X].rank - ASSAY_FIRST_SPATIAL;
    v->axes = MAX(axes, 2);
    const int added_axes = v->axes - axes;
    for (int i = 0; i < v->axes; i++) {
        const assay_window window = i < added_axes ? (assay_window){1, 1, 0, 0} : p->window[i - added_axes];
        v->stride[i] = window.stride;
        v->dilation[i] = window.dilation;
        v->before[i] = window.before;
        v->after[i] = window.after;
    }
}

/* Where a slot of the view lies in a matmul's product; -1 if it is no part of that. */
static int place_in_product(assay_slot slot) {
    switch (slot) {
    case ASSAY_X: return PRODUCT_A;
    case ASSAY_Y: return PRODUCT_B;
    case ASSAY_OUT: return PRODUCT_RESULT;
    case ASSAY_ADDEND: return PRODUCT_ADDEND;
    default: return -1;
    }
}

static void view_matrix(const assay_problem *p, assay_slot slot, cudnn_view *v) {
    const int place = place_in_product(slot);
    const matrix m = v->product.matrix[place];
    assay_tensor *to = &v->tensor[slot];
    *to = (assay_tensor){.dtype = m.dtype};
    if (m.group_stride == 0) append(to, 1, MAX(m.rows * m.row_stride, m.columns * m.column_stride));
    else append(to, v->product.batch, m.group_stride);
    append(to, m.rows, m.row_stride);
    append(to, m.columns, m.column_stride);
    if (slot == ASSAY_ADDEND) {
        shorten_repeated_axes(to);
        settle_single_axes(to, false);
    }
    v->source[slot] = v->product.slot[place];
    v->alignment[slot] = product_alignment(p, &v->product, place);
}

/* The bias, or an operand's scales by their strides. */
static assay_status view_factors(const assay_problem *p, assay_slot slot, cudnn_view *v, assay_error *error) {
    const assay_tensor *from = &p->tensor[slot];
    int64_t batch = 1;
    int64_t step = 0;
    bool joins = true;
    for (int axis = from->rank - 3; axis >= 0; axis--)
        if (from->length[axis] != 1)
            joins &= join_axis(&batch, 1, (int64_t *[]){&step}, from->length[axis], &from->stride[axis]);
    if (batch != 1 && !(joins && batch == v->product.batch && v->calls == 1))
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "cuDNN has one batch axis, and these scales need several");
    assay_tensor *to = &v->tensor[slot];
    *to = (assay_tensor){.dtype = from->dtype};
    append(to, batch, step);
    if (slot == ASSAY_BIAS) append(to, 1, 0);
    else append(to, from->length[from->rank - 2], from->stride[from->rank - 2]);
    append(to, from->length[from->rank - 1], from->stride[from->rank - 1]);
    settle_single_axes(to, false);
    v->alignment[slot] = start_alignment(p, slot, 0);
    return ASSAY_OK;
}

/* cuDNN describes tiled scales with their padding, and with the strides that they would have along the sum. */
static assay_status view_tiled_scales(const assay_problem *p, assay_slot operand, cudnn_view *v, assay_error *error) {
    const assay_slot slot = assay_scale_slot((int)operand);
    const scale_axes axes = scale_axes_of(p, operand);
    if (v->calls != 1 || axes.matrices != v->tensor[operand].length[0])
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "cuDNN has one batch axis, and these scales need several");
    const int64_t across = multiple_above(axes.across.length, TILE_ROWS);
    const int64_t along = multiple_above(axes.along.length, TILE_COLUMNS);
    assay_tensor *to = &v->tensor[slot];
    *to = (assay_tensor){.dtype = p->tensor[slot].dtype};
    append(to, axes.matrices, across * along);
    if (operand == ASSAY_X) append(to, across, along);
    append(to, along, 1);
    if (operand == ASSAY_Y) append(to, across, along);
    v->is_tiled[slot] = true;
    v->alignment[slot] = start_alignment(p, slot, 0);
    return ASSAY_OK;
}

static assay_status view_matmul(const assay_problem *p, cudnn_view *v, assay_error *error) {
    ASSAY_TRY(product_of(p, &v->product, error));
    v->calls = v->product.calls;
    for (assay_slot slot = ASSAY_X; slot <= ASSAY_OUT; slot++) view_matrix(p, slot, v);
    if (p->has_addend) view_matrix(p, ASSAY_ADDEND, v);
    if (p->add_bias) ASSAY_TRY(view_factors(p, ASSAY_BIAS, v, error));
    for (assay_slot operand = ASSAY_X; operand <= ASSAY_Y; operand++) {
        if (!p->block[operand].rows) continue;
        if (p->has_tiled_scales[operand]) ASSAY_TRY(view_tiled_scales(p, operand, v, error));
        else ASSAY_TRY(view_factors(p, assay_scale_slot((int)operand), v, error));
    }
    return ASSAY_OK;
}

assay_tensor cudnn_scalar(assay_dtype dtype, int rank) {
    assay_tensor scalar = {.dtype = dtype};
    while (scalar.rank < rank) append(&scalar, 1, 1);
    return scalar;
}

assay_status cudnn_view_of(const assay_problem *p, cudnn_view *v, assay_error *error) {
    *v = (cudnn_view){.calls = 1};
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) v->source[slot] = slot;
    ASSAY_TRY(check_block_scales(p, error));
    if (p->op == ASSAY_MATMUL) ASSAY_TRY(view_matmul(p, v, error));
    else view_conv(p, v);
    ASSAY_TRY(check_layouts(p, v, error));
    if (!p->has_scale_out) return ASSAY_OK;
    v->tensor[ASSAY_SCALE_OUT] = cudnn_scalar(p->tensor[ASSAY_SCALE_OUT].dtype, v->tensor[ASSAY_OUT].rank);
    v->alignment[ASSAY_SCALE_OUT] = start_alignment(p, ASSAY_SCALE_OUT, 0);
    return ASSAY_OK;
}

int64_t cudnn_view_offset(const assay_problem *problem, const cudnn_view *view, assay_slot slot, int64_t call) {
    if (problem->op == ASSAY_CONV) return call * view->group_bytes[slot];
    const int place = place_in_product(slot);
    return place < 0 ? 0 : product_offset(&view->product, place, call);
}

assay_declaration cudnn_declare(const assay_problem *problem, cudnn_notes notes) {
    const assay_roles roles = assay_roles_of(problem->direction);
    const assay_dtype operand = problem->tensor[roles.a].dtype;
    const assay_format *result = assay_format_of(problem->tensor[roles.result].dtype);
    assay_declaration d = {.nondeterministic = notes.nondeterministic, .drops_nans = !notes.propagates_nans};
    if (notes.winograd) d.transform = ASSAY_WINOGRAD;
    else if (notes.fft) d.transform = ASSAY_FFT;
    if (notes.tensor_core && operand == ASSAY_F32) d.input_bits = 11;        /* TF32 */
    if (is_fp8(operand)) d.accumulator_bits = FP8_ACCUMULATOR_BITS;          /* fp8 always runs on tensor cores */
    d.rounds_before_adding = problem->beta != 0 && has_half_result(problem); /* cuDNN does not promise one rounding */
    if (notes.down_converts && size_of(operand) > 2) { /* The whole operation runs in f16, and so does its result. */
        d.input_bits = 11;
        d.partial_bits = 11;
        d.splits = 1;
        d.half_range = true;
        d.rounds_before_adding = true;
    }
    if (notes.reduced_reduction) {
        if (d.partial_bits == 0 && !result->integer) d.partial_bits = result->bits;
        d.splits = 0;
        d.rounds_before_adding = true;
    }
    return d;
}
