/* A problem in the terms that cuDNN takes. It needs no CUDA. */
#ifndef GPU_CUDNN_VIEW_H
#define GPU_CUDNN_VIEW_H

#include "../common/matrix.h"

typedef struct {
    /* A convolution's tensors are [N, C, spatial...] with at least two spatial axes, and a matmul's
     * [batch, rows, columns], with a as x, b as y and the result as out. Every other has the result's rank. */
    assay_tensor tensor[ASSAY_SLOTS];
    assay_slot source[ASSAY_SLOTS]; /* the problem's slot */
    int64_t alignment[ASSAY_SLOTS];
    bool is_tiled[ASSAY_SLOTS];
    int axes;
    int64_t stride[ASSAY_MAX_SPATIAL], dilation[ASSAY_MAX_SPATIAL], before[ASSAY_MAX_SPATIAL], after[ASSAY_MAX_SPATIAL];
    int64_t calls; /* cuDNN has no group stride: where groups do not lie along the channels, each is one call */
    int64_t group_bytes[ASSAY_SLOTS];
    product product;
} cudnn_view;

assay_status cudnn_view_of(const assay_problem *problem, cudnn_view *view, assay_error *error);

/* Declines what cuDNN does not promise of an engine that compiles at run time, or of a prebuilt one, where those
 * engines accept it and then go wrong. */
assay_status cudnn_check_engine(const assay_problem *problem, const cudnn_view *view, bool compiles,
                                assay_error *error);

/* A tensor of one element. */
assay_tensor cudnn_scalar(assay_dtype dtype, int rank);

/* Where a tensor starts in one call, in bytes. */
int64_t cudnn_view_offset(const assay_problem *problem, const cudnn_view *view, assay_slot slot, int64_t call);

/* An engine's numerical notes. */
typedef struct {
    bool tensor_core, down_converts, reduced_reduction, fft, winograd, nondeterministic;
    bool propagates_nans; /* only an engine with STRICT_NAN_PROP promises that */
} cudnn_notes;

assay_declaration cudnn_declare(const assay_problem *problem, cudnn_notes notes);

#endif
