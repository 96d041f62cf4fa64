/* One buffer in the backend's memory, with what surrounds it. */
#ifndef ASSAY_ZONE_H
#define ASSAY_ZONE_H

#include "device.h"

enum { ASSAY_MAX_GUARD = 1 << 16 };

typedef enum {
    ASSAY_GUARDED,     /* guard bytes on both sides */
    ASSAY_FLUSH_END,   /* as near the next unmapped page as its alignment allows */
    ASSAY_FLUSH_START, /* likewise the previous one */
} assay_placement;

/* A box of a tensor that is moved in one transfer, with the guard bytes on each side. A tensor is one
 * piece unless it is very large or its strides leave vast gaps, which then need no memory. */
typedef struct {
    assay_tensor tensor;
    int64_t first[ASSAY_MAX_RANK];
    int64_t offset; /* of its first element, in bytes from the tensor's */
    int64_t lead, bytes, trail;
} assay_piece;

typedef struct {
    int64_t offset, bytes;
} assay_extent;

typedef struct {
    void *handle;
    int64_t reserved;
    assay_extent *mapped;
    int64_t mapped_count;
    bool sparse;

    assay_tensor tensor; /* as last placed */
    int64_t misalignment;
    assay_placement placement;
    int64_t start; /* of the tensor */
    assay_piece *piece;
    int64_t pieces;
} assay_zone;

/* Finds room for a tensor that starts `misalignment` elements past an aligned address, reusing the
 * zone's memory where it can. A tensor that is never transferred stays `whole`: one piece. */
assay_status assay_zone_place(const assay_device *device, assay_zone *zone, const assay_tensor *tensor,
                              int64_t misalignment, assay_placement placement, bool whole, assay_error *error);
bool assay_zone_is_placed(const assay_zone *zone, const assay_tensor *tensor, int64_t misalignment,
                          assay_placement placement);
void assay_zone_free(const assay_device *device, assay_zone *zone);

#endif
