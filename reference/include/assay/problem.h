/* A convolution or matmul, described by plain structs. Nothing here needs linking, so backends
 * share this header with the reference.
 *
 * Every problem has the tensors x, w (a matmul's y), out and bias, named as the forward direction
 * sees them. The direction says which two are read and which one is written (`assay_roles_of`); a
 * gradient lives in its tensor's slot. Every direction computes
 *
 *     result = alpha * (sum of products of a and b) + beta * result + bias
 *
 * and never reads the old result when beta is 0. The forward direction has more, each behind a feature that a backend
 * must list. An operand's element stands for (stored - zero point) * scale, and the steps come in this order:
 *
 *     sum, alpha, beta * addend, bias, activation, gate, scale_out, rounding, zero_out
 *
 *             x                  w                  out                bias
 *   conv      [N, G, C, in...]   [G, K, C, taps...] [N, G, K, out...]  [G, K]; backward_data: [G, C]
 *   matmul    [batch..., M, K]   [batch..., K, N]   [batch..., M, N]   [N]
 *
 * C and K count the channels of one group. A matmul's x, y and out have one rank, with transposes
 * folded into the strides and length 1 on broadcast axes.
 */
#ifndef ASSAY_PROBLEM_H
#define ASSAY_PROBLEM_H

#include <assay/format.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    ASSAY_MAX_TENSORS = 16, /* room for more slots than there are, so that a new one breaks no plugin */
    ASSAY_MAX_RANK = 8,
    ASSAY_MAX_GROUPS = 1024, /* of a grouped matmul */
    ASSAY_FIRST_SPATIAL = 3, /* the first spatial axis of a convolution's x, w and out */
    ASSAY_MAX_SPATIAL = ASSAY_MAX_RANK - ASSAY_FIRST_SPATIAL,
};

typedef enum {
    ASSAY_OK,
    ASSAY_INVALID,     /* the input breaks a rule */
    ASSAY_NO_MEMORY,   /* an allocation failed, or would */
    ASSAY_UNSUPPORTED, /* a backend declines the problem */
    ASSAY_FAILED,      /* anything else */
} assay_status;

/* Filled whenever a function returns a status other than ASSAY_OK. May be NULL. */
typedef struct {
    char message[512];
} assay_error;

__attribute__((format(printf, 2, 3))) static inline void assay_say(assay_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
}

/* Sets the message and yields the status: `return ASSAY_FAIL(error, ASSAY_INVALID, "...", ...);` */
#define ASSAY_FAIL(error, status, ...) (assay_say(error, __VA_ARGS__), (assay_status)(status))

/* Returns from the calling function unless the status is ASSAY_OK. */
#define ASSAY_TRY(call)                                                                                                \
    do {                                                                                                               \
        const assay_status assay_tried = (call);                                                                       \
        if (assay_tried != ASSAY_OK) return assay_tried;                                                               \
    } while (0)

/* Problems are told apart by their bytes (`assay_canonical_problem`), so these structs may have no hidden padding. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* Element `index` lies at sum(index[i] * stride[i]) elements from the start. No stride is negative. */
typedef struct {
    assay_dtype dtype;
    int rank;
    int64_t length[ASSAY_MAX_RANK];
    int64_t stride[ASSAY_MAX_RANK];
} assay_tensor;

typedef enum { ASSAY_CONV, ASSAY_MATMUL } assay_op;

typedef enum {
    ASSAY_FORWARD,
    ASSAY_BACKWARD_DATA,
    ASSAY_BACKWARD_WEIGHT,
    ASSAY_BACKWARD_BIAS, /* convolution only */
    ASSAY_DIRECTIONS,
    ASSAY_BACKWARD_X = ASSAY_BACKWARD_DATA,
    ASSAY_BACKWARD_Y = ASSAY_BACKWARD_WEIGHT,
} assay_direction;

typedef enum {
    ASSAY_X,
    ASSAY_W,
    ASSAY_OUT,
    ASSAY_BIAS,
    ASSAY_SCALE_X,
    ASSAY_SCALE_Y,
    ASSAY_ZERO_X,
    ASSAY_ZERO_Y,
    ASSAY_SCALE_OUT, /* these two have one element */
    ASSAY_ZERO_OUT,
    ASSAY_ADDEND,     /* shaped as the sums are */
    ASSAY_GROUP_ENDS, /* i32: a copy of the problem's `group_ends` */
    ASSAY_SLOTS,
    ASSAY_Y = ASSAY_W,
    ASSAY_SCALE_W = ASSAY_SCALE_Y,
    ASSAY_ZERO_W = ASSAY_ZERO_Y,
} assay_slot;

/* One spatial axis: output o and tap t meet input o * stride + t * dilation - before.
 * Negative padding crops. Padding is not a term, so an infinite weight does not meet it. */
typedef struct {
    int64_t stride, dilation, before, after;
} assay_window;

/* The rows and columns of an operand that share one scale, or one zero point. `rows` is 0 where there is none. */
typedef struct {
    int64_t rows, columns;
} assay_block_size;

/* The activations other than ReLU. */
typedef enum { ASSAY_NO_CURVE, ASSAY_GELU, ASSAY_GELU_TANH, ASSAY_SILU, ASSAY_CURVES } assay_curve;

/* A gated matmul's out has N / 2 columns. Each is the activation of one column of the sums, times its partner. */
typedef enum {
    ASSAY_NOT_GATED,
    ASSAY_GATED_HALVES, /* columns j and j + N / 2 */
    ASSAY_GATED_PAIRS,  /* columns 2 j and 2 j + 1 */
    ASSAY_GATES,
} assay_gating;

typedef struct {
    assay_op op;
    assay_direction direction;
    assay_tensor tensor[ASSAY_MAX_TENSORS];
    assay_window window[ASSAY_MAX_SPATIAL]; /* convolution only */
    double alpha, beta;
    bool add_bias; /* forward, and a convolution's backward_data */
    bool relu;     /* forward */
    char unused_after_relu[6];
    /* Element [b..., i, j] of x or w goes with element [b..., i / rows, j / columns] of its scale tensor, whose axes of
     * length 1 are broadcast. A convolution's blocks are 1 by 1, and its scales vary only along w's G and K. */
    assay_block_size block[2];
    /* How a matmul's x and y were stated, before they were brought to one rank. */
    bool transposed[2];
    bool is_transposed_conv; /* as it was stated; it only names the tensors in messages */
    char unused_after_transposed[5];
    int stated_rank[2];
    /* For backends: each tensor starts this many elements past a 256-byte boundary. */
    int64_t offset[ASSAY_MAX_TENSORS];

    assay_block_size zero_block[2]; /* the same as `block`, for the zero points */
    /* An operand's scales lie in tiles of 128 by 4, and not by their strides: see `assay_tiled_offset`. */
    bool has_tiled_scales[2];
    bool bias_joins_the_sum; /* before the scales and alpha, as an i32 */
    bool has_addend;         /* beta multiplies that tensor, and the old result is not read */
    bool has_scale_out, has_zero_out;
    char unused_after_zero_out[2];
    assay_curve curve; /* not together with `relu` */
    assay_gating gate;

    /* A grouped matmul has y as [G, K, N], and its bias as [G, N].
     *   - With x as [1, M, K] and out as [1, M, N], the groups follow each other, and `group_ends` has running ends.
     *   - With x as [G, M, K] and out as [G, M, N], each group uses its first rows, and `group_ends` has their counts.
     * An input's other rows hold NaN, and a result's are not judged. The ends are data: a plan is run with others too.
     */
    int64_t groups; /* 0 for any other problem */
    int32_t group_ends[ASSAY_MAX_GROUPS];

    /* All zeros. New fields come out of this, and are 0 for a backend that does not list their feature. */
    char spare[128];
} assay_problem;

#pragma GCC diagnostic pop

/* The slots that a direction reads and writes. backward_bias is a plain sum: its `b` is ASSAY_SLOTS. */
typedef struct {
    assay_slot a, b, result;
} assay_roles;

static inline assay_roles assay_roles_of(assay_direction direction) {
    static const assay_roles roles[ASSAY_DIRECTIONS] = {
        {ASSAY_X, ASSAY_W, ASSAY_OUT},
        {ASSAY_OUT, ASSAY_W, ASSAY_X},
        {ASSAY_X, ASSAY_OUT, ASSAY_W},
        {ASSAY_OUT, ASSAY_SLOTS, ASSAY_BIAS},
    };
    return roles[direction];
}

/* What a tensor is for. Code that is written once for every tensor goes by this, and not by the slot. */
typedef enum {
    ASSAY_UNUSED,
    ASSAY_ROLE_OPERAND,    /* a factor of the terms */
    ASSAY_ROLE_SCALE,      /* of the tensor that `assay_owner_of` names */
    ASSAY_ROLE_ZERO_POINT, /* likewise */
    ASSAY_ROLE_BIAS,
    ASSAY_ROLE_ADDEND,
    ASSAY_ROLE_INDEX,
    ASSAY_ROLE_RESULT,
} assay_role;

/* These two are about the operands' own. Together they are an operand's companions. */
static inline bool assay_is_scale(assay_slot slot) { return slot == ASSAY_SCALE_X || slot == ASSAY_SCALE_Y; }
static inline bool assay_is_zero_point(assay_slot slot) { return slot == ASSAY_ZERO_X || slot == ASSAY_ZERO_Y; }
static inline bool assay_is_companion(assay_slot slot) { return assay_is_scale(slot) || assay_is_zero_point(slot); }

/* `operand` is ASSAY_X or ASSAY_W. */
static inline assay_slot assay_scale_slot(int operand) { return (assay_slot)(ASSAY_SCALE_X + operand); }
static inline assay_slot assay_zero_slot(int operand) { return (assay_slot)(ASSAY_ZERO_X + operand); }

/* The tensor that a scale or a zero point belongs to. Any other is its own owner. */
static inline assay_slot assay_owner_of(assay_slot slot) {
    if (slot == ASSAY_SCALE_X || slot == ASSAY_ZERO_X) return ASSAY_X;
    if (slot == ASSAY_SCALE_Y || slot == ASSAY_ZERO_Y) return ASSAY_Y;
    return slot == ASSAY_SCALE_OUT || slot == ASSAY_ZERO_OUT ? ASSAY_OUT : slot;
}

static inline assay_block_size assay_block_of(const assay_problem *problem, assay_slot companion) {
    return (assay_is_scale(companion) ? problem->block : problem->zero_block)[assay_owner_of(companion)];
}

static inline assay_role assay_role_of(const assay_problem *problem, assay_slot slot) {
    const assay_roles roles = assay_roles_of(problem->direction);
    if (slot == roles.result) return ASSAY_ROLE_RESULT;
    if (slot == roles.a || slot == roles.b) return ASSAY_ROLE_OPERAND;
    switch (slot) {
    case ASSAY_BIAS: return problem->add_bias ? ASSAY_ROLE_BIAS : ASSAY_UNUSED;
    case ASSAY_SCALE_X:
    case ASSAY_SCALE_Y: return assay_block_of(problem, slot).rows ? ASSAY_ROLE_SCALE : ASSAY_UNUSED;
    case ASSAY_ZERO_X:
    case ASSAY_ZERO_Y: return assay_block_of(problem, slot).rows ? ASSAY_ROLE_ZERO_POINT : ASSAY_UNUSED;
    case ASSAY_SCALE_OUT: return problem->has_scale_out ? ASSAY_ROLE_SCALE : ASSAY_UNUSED;
    case ASSAY_ZERO_OUT: return problem->has_zero_out ? ASSAY_ROLE_ZERO_POINT : ASSAY_UNUSED;
    case ASSAY_ADDEND: return problem->has_addend ? ASSAY_ROLE_ADDEND : ASSAY_UNUSED;
    case ASSAY_GROUP_ENDS: return problem->groups ? ASSAY_ROLE_INDEX : ASSAY_UNUSED;
    default: return ASSAY_UNUSED;
    }
}

/* Whether the problem reads or writes the tensor in this slot. */
static inline bool assay_uses(const assay_problem *problem, assay_slot slot) {
    return assay_role_of(problem, slot) != ASSAY_UNUSED;
}

static inline bool assay_has_scales(const assay_problem *problem) {
    return problem->block[ASSAY_X].rows || problem->block[ASSAY_Y].rows;
}
static inline bool assay_has_zero_points(const assay_problem *problem) {
    return problem->zero_block[ASSAY_X].rows || problem->zero_block[ASSAY_Y].rows;
}

static inline bool assay_is_tiled(const assay_problem *problem, assay_slot slot) {
    return assay_is_scale(slot) && problem->has_tiled_scales[assay_owner_of(slot)];
}

/* The tensor that beta multiplies. */
static inline assay_slot assay_beta_slot(const assay_problem *problem) {
    return problem->has_addend ? ASSAY_ADDEND : assay_roles_of(problem->direction).result;
}
static inline bool assay_reads_result(const assay_problem *problem) {
    return problem->beta != 0 && !problem->has_addend;
}

/* The rows of a grouped matmul's x and out that one group uses: `count` from [matrix, first]. */
typedef struct {
    int64_t matrix, first, count;
} assay_group_rows;

static inline assay_group_rows assay_rows_of_group(const assay_problem *problem, int64_t group) {
    const bool is_masked = problem->tensor[ASSAY_OUT].length[0] > 1;
    const int64_t first = is_masked || group == 0 ? 0 : problem->group_ends[group - 1];
    const assay_group_rows rows = {is_masked ? group : 0, first, problem->group_ends[group] - first};
    return rows;
}

/* The rows of all the groups together. */
static inline int64_t assay_used_rows(const assay_problem *problem) {
    int64_t rows = 0;
    for (int64_t group = 0; group < problem->groups; group++) rows += assay_rows_of_group(problem, group).count;
    return rows;
}

/* Tiled scales are `rows` (along M or N) by `columns` (along K) for each matrix of the batch. Each matrix is padded
 * with zeros to whole tiles, so the offset of matrix number `matrices` is the size of all. */
static inline int64_t assay_tiled_offset(int64_t rows, int64_t columns, int64_t matrix, int64_t row, int64_t column) {
    const int64_t tiles_across = (columns + 3) / 4;
    const int64_t tiles_down = (rows + 127) / 128;
    const int64_t tile = (matrix * tiles_down + row / 128) * tiles_across + column / 4;
    return 512 * tile + 16 * (row % 32) + 4 * (row % 128 / 32) + column % 4;
}

static inline int64_t assay_elements(const assay_tensor *tensor) {
    int64_t count = 1;
    for (int i = 0; i < tensor->rank; i++) count *= tensor->length[i];
    return count;
}

#endif
