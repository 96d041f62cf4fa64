/* Copies of one case's buffers, kept in the backend's memory. Its variants share their data, so all but the first
 * restore their inputs from here, and have them checked against it, with nothing crossing to the host. */
#ifndef ASSAY_SHELF_H
#define ASSAY_SHELF_H

#include "device.h"

enum { ASSAY_SHELF_ITEMS = 512 };

typedef struct {
    uint64_t identity;
    int kind;
} assay_label;

/* Start from all zeros but `budget`, the most bytes that it may map. */
typedef struct {
    int64_t budget;
    void *handle;
    int64_t first_chunk, mapped, used;
    bool is_reserved;
    int count;
    struct {
        assay_label label;
        int64_t offset;
    } item[ASSAY_SHELF_ITEMS];
} assay_shelf;

/* Both give an offset into `handle`, or 0: for no such item, and for no room or a memory that cannot copy. An item
 * is aligned as `like` is. */
int64_t assay_shelf_find(const assay_shelf *shelf, assay_label label);
int64_t assay_shelf_add(const assay_device *device, assay_shelf *shelf, assay_label label, assay_buffer like,
                        int64_t bytes);

/* Forgets the items and keeps the memory. */
void assay_shelf_clear(assay_shelf *shelf);
void assay_shelf_free(const assay_device *device, assay_shelf *shelf);

#endif
