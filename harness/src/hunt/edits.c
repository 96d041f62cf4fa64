#include "hunt.h"
#include <assay/arithmetic.h>
#include <assay/text.h>

/* A trait of the whole problem, or of any one spatial axis i. */
#define WHOLE(name, test, edit)                                                                                        \
    static bool has_##name(const assay_draft *d) { return test; }                                                      \
    static void remove_##name(assay_draft *d) { edit; }
#define BY_AXIS(name, test, edit)                                                                                      \
    static bool has_##name(const assay_draft *d) {                                                                     \
        for (int i = 0; i < d->axes; i++)                                                                              \
            if (test) return true;                                                                                     \
        return false;                                                                                                  \
    }                                                                                                                  \
    static void remove_##name(assay_draft *d) {                                                                        \
        for (int i = 0; i < d->axes; i++)                                                                              \
            if (test) (edit);                                                                                          \
    }

/* A matmul's m (0), n (1) or k (2), where `operand` holds it. */
static int64_t *matrix_length(assay_draft *d, int operand, int which) {
    return &d->length[operand][d->rank[operand] - 1 - ((which == 2) == (operand != d->transposed[operand]))];
}

static int64_t length_of(const assay_draft *d, int which) { return *matrix_length((assay_draft *)d, which % 2, which); }

static void set_length(assay_draft *d, int which, int64_t length) {
    for (int operand = 0; operand < 2; operand++)
        if (which == operand || which == 2) *matrix_length(d, operand, which) = length;
}

/* The one of them that this direction sums over. */
static int summed(const assay_draft *d) {
    return strcmp(d->direction, "backward_y") == 0 ? 0 : strcmp(d->direction, "backward_x") == 0 ? 1 : 2;
}

static void untranspose(assay_draft *d, int operand) {
    int64_t *last = &d->length[operand][d->rank[operand] - 1], kept = *last;
    *last = last[-1];
    last[-1] = kept;
    d->transposed[operand] = false;
}

static void unbatch(assay_draft *d) {
    for (int i = 0; i < 2; i++) memmove(d->length[i], d->length[i] + 1, (size_t)--d->rank[i] * sizeof(int64_t));
}

static void set_groups(assay_draft *d, int64_t groups) {
    d->in_channels = d->in_channels / d->groups * groups;
    d->out_channels = d->out_channels / d->groups * groups;
    d->groups = groups;
}

WHOLE(offset, d->offset[0] || d->offset[1] || d->offset[2], memset(d->offset, 0, sizeof d->offset))
WHOLE(gap, d->gap[0] || d->gap[1] || d->gap[2], memset(d->gap, 0, sizeof d->gap))
WHOLE(relu, d->relu, d->relu = false)
WHOLE(bias, d->bias, d->bias = false)
WHOLE(beta, d->beta != 0, d->beta = 0)
WHOLE(alpha, d->alpha != 1, d->alpha = 1)
WHOLE(out_dtype, d->out_dtype[0], d->out_dtype[0] = '\0')
WHOLE(channels_last, d->layout[0] && !assay_is_matmul(d), d->layout[0] = '\0')
WHOLE(column_major, d->layout[0] && assay_is_matmul(d), d->layout[0] = '\0')
WHOLE(third_axis, d->axes > 2, d->axes = 2)
WHOLE(batch, d->batch > 1, d->batch = 1)
WHOLE(matrices, d->rank[0] > 2, unbatch(d))
WHOLE(groups, d->groups > 1, set_groups(d, 1))
WHOLE(transposed_x, d->transposed[0], untranspose(d, 0))
WHOLE(transposed_y, d->transposed[1], untranspose(d, 1))
WHOLE(ragged_sum, assay_is_matmul(d) && length_of(d, summed(d)) % 64 != 0,
      set_length(d, summed(d), assay_max(64, length_of(d, summed(d)) / 64 * 64)))
BY_AXIS(dilation, d->dilation[i] > 1, d->dilation[i] = 1)
BY_AXIS(stride, d->stride[i] > 1, d->stride[i] = 1)
BY_AXIS(more_after, d->after[i] > d->before[i], d->before[i] = d->after[i])
BY_AXIS(more_before, d->before[i] > d->after[i], d->after[i] = d->before[i])
BY_AXIS(wide_padding, assay_min(d->before[i], d->after[i]) > d->dilation[i] * (d->filter[i] - 1),
        d->before[i] = d->after[i] = d->dilation[i] * (d->filter[i] - 1))
BY_AXIS(padding, d->before[i] > 0 && d->after[i] > 0,
        (d->before[i] -= assay_min(d->before[i], d->after[i]), d->after[i] = 0,
         d->input[i] = assay_max(d->input[i], d->dilation[i] * d->filter[i])))
BY_AXIS(taps, d->filter[i] > 1, d->filter[i] = 1)

#define TRAIT(name, text)                                                                                              \
    { text, has_##name, remove_##name }

static const assay_trait traits[] = {
    TRAIT(offset, "a tensor starts off an aligned address"),
    TRAIT(gap, "a tensor has gaps"),
    TRAIT(relu, "there is a ReLU"),
    TRAIT(bias, "there is a bias"),
    TRAIT(beta, "beta is not 0"),
    TRAIT(alpha, "alpha is not 1"),
    TRAIT(out_dtype, "the output is wider than the operands"),
    TRAIT(channels_last, "channels are last"),
    TRAIT(column_major, "the layout is column major"),
    TRAIT(third_axis, "there are three spatial axes"),
    TRAIT(batch, "the batch is above 1"),
    TRAIT(matrices, "there is a batch"),
    TRAIT(groups, "there are groups"),
    TRAIT(transposed_x, "x is transposed"),
    TRAIT(transposed_y, "y is transposed"),
    TRAIT(ragged_sum, "the length of the sum is no multiple of 64"),
    TRAIT(dilation, "the dilation is above 1"),
    TRAIT(stride, "the stride is above 1"),
    TRAIT(more_after, "the padding after exceeds the padding before"),
    TRAIT(more_before, "the padding before exceeds the padding after"),
    TRAIT(wide_padding, "the padding is as wide as the filter"),
    TRAIT(padding, "both sides are padded"),
    TRAIT(taps, "the filter has several taps"),
};

const assay_trait *assay_trait_at(int index) { return index < ASSAY_COUNT(traits) ? &traits[index] : NULL; }

enum { WAYS = 5 };

/* The boldest first. Two of them keep a multiple of 8 one. */
static int64_t smaller(int64_t value, int64_t least, int way) {
    const int64_t tried[WAYS] = {least, 8, value / 16 * 8, value / 2, value - (value > 16 && value % 8 == 0 ? 8 : 1)};
    return tried[way] >= least && tried[way] < value ? tried[way] : value;
}

static bool shrink_matmul(assay_draft *d, int which, int way) {
    if (which <= 2) set_length(d, which, smaller(length_of(d, which), 1, way));
    for (int i = 0; i < 2 && which == 3 && d->rank[i] > 2; i++) d->length[i][0] = smaller(d->length[i][0], 2, way);
    return which <= 3;
}

static bool shrink_conv(assay_draft *d, int which, int way) {
    int64_t *const lists[] = {d->input, d->filter, d->stride, d->dilation, d->before, d->after};
    const int list = (which - 4) % ASSAY_COUNT(lists),
              axis = (which - 4) / ASSAY_COUNT(lists) - 1; /* -1 is every axis at once */
    if (which == 0) d->batch = smaller(d->batch, 1, way);
    if (which == 1) set_groups(d, smaller(d->groups, 1, way));
    if (which == 2) d->in_channels = d->groups * smaller(d->in_channels / d->groups, 1, way);
    if (which == 3) d->out_channels = d->groups * smaller(d->out_channels / d->groups, 1, way);
    for (int i = 0; which >= 4 && i < d->axes; i++)
        if (axis < 0 || axis == i) lists[list][i] = smaller(lists[list][i], list < 4, way);
    return which < 4 || axis < d->axes;
}

bool assay_shrink_draft(assay_draft *d, int edit) {
    if (edit < ASSAY_COUNT(traits)) {
        /* Evening out the padding, or filling the sum, would make the problem larger. */
        const bool grows = traits[edit].holds == has_more_after || traits[edit].holds == has_more_before ||
                           traits[edit].holds == has_ragged_sum;
        if (!grows && traits[edit].holds(d)) traits[edit].remove(d);
        return true;
    }
    edit -= ASSAY_COUNT(traits);
    return (assay_is_matmul(d) ? shrink_matmul : shrink_conv)(d, edit / WAYS, edit % WAYS);
}
