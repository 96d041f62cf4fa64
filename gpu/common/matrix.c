#include "matrix.h"

static matrix last_two(const assay_tensor *t, bool transpose) {
    const matrix m = {
        NULL, t->dtype, t->length[t->rank - 2], t->length[t->rank - 1], t->stride[t->rank - 2], t->stride[t->rank - 1],
        0};
    return transpose ? transposed(m) : m;
}

bool join_axis(int64_t *count, int tensors, int64_t *const *stride, int64_t length, const int64_t *slower) {
    for (int t = 0; t < tensors; t++)
        if (*count > 1 && slower[t] != *stride[t] * *count) return false;
    for (int t = 0; t < tensors && *count == 1; t++) *stride[t] = slower[t];
    *count *= length;
    return true;
}

assay_status product_of(const assay_problem *problem, product *p, assay_error *error) {
    const assay_roles roles = assay_roles_of(problem->direction);
    const assay_tensor *t[] = {&problem->tensor[roles.a], &problem->tensor[roles.b], &problem->tensor[roles.result]};
    *p = (product){last_two(t[0], roles.result == ASSAY_Y), last_two(t[1], roles.result == ASSAY_X),
                   last_two(t[2], false), .batch = 1, .calls = 1};
    for (int axis = t[0]->rank - 3; axis >= 0; axis--) {
        const int64_t length = problem->tensor[ASSAY_OUT].length[axis];
        int64_t stride[3];
        for (int i = 0; i < 3; i++) stride[i] = t[i]->length[axis] == length ? t[i]->stride[axis] : 0;
        if (length == 1) continue;
        if (t[2]->length[axis] != length) {
            if (!join_axis(&p->a.columns, 2, (int64_t *[]){&p->a.column_stride, &p->b.row_stride}, length, stride))
                return ASSAY_FAIL(
                    error, ASSAY_UNSUPPORTED,
                    "the library has no sum over a batch axis, and these strides do not join it to the inner axis");
            p->b.rows = p->a.columns;
        } else if (!join_axis(&p->batch, 3,
                              (int64_t *[]){&p->a.group_stride, &p->b.group_stride, &p->result.group_stride}, length,
                              stride)) {
            for (int i = 0; i < 3; i++) p->outer_stride[p->outer_axes][i] = stride[i];
            p->calls *= p->outer_length[p->outer_axes++] = length;
        }
    }
    return ASSAY_OK;
}

static int64_t element_size(const product *p, int which) {
    return size_of(which == 0 ? p->a.dtype : which == 1 ? p->b.dtype : p->result.dtype);
}

int64_t product_offset(const product *p, int which, int64_t call) {
    int64_t offset = 0;
    for (int i = 0; i < p->outer_axes; call /= p->outer_length[i++])
        offset += call % p->outer_length[i] * p->outer_stride[i][which];
    return offset * element_size(p, which);
}

int64_t product_alignment(const assay_problem *problem, const product *p, int which) {
    const assay_roles roles = assay_roles_of(problem->direction);
    int64_t elements = problem->offset[which == 0 ? roles.a : which == 1 ? roles.b : roles.result];
    for (int i = 0; i < p->outer_axes; i++) elements |= p->outer_stride[i][which];
    return alignment_of(elements * element_size(p, which), ASSAY_ALIGNMENT);
}
