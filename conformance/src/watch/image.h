/* What loading and collecting share: a zone's bytes, as the host draws them. */
#ifndef ASSAY_IMAGE_H
#define ASSAY_IMAGE_H

#include "watch.h"

/* All ones is a NaN in every float format. What may be written has a guard that no NaN is. */
enum { ASSAY_NAN_BYTE = 0xff, ASSAY_INTEGER_BYTE = 0x7b, ASSAY_WRITTEN_BYTE = 0xa5 };

/* The kinds of item on the shelf. A tensor's image is `placement * ASSAY_SLOTS + slot`. */
enum { ASSAY_LAST_RESULT = -1, ASSAY_PLAIN_GUARD = -2 };

/* The identity of what the workspace holds: its guards are the same whatever the data. */
enum { ASSAY_GUARDS_ONLY = 1 };

static inline assay_slot assay_result_slot(const assay_watch *watch) {
    return assay_roles_of(watch->problem->direction).result;
}
static inline int64_t assay_image_bytes(const assay_piece *piece) { return piece->lead + piece->bytes + piece->trail; }

/* `offset` bytes into a piece's image: in its zone, and where the shelf has it. */
static inline assay_buffer assay_in_zone(const assay_zone *zone, const assay_piece *piece, int64_t offset) {
    return (assay_buffer){zone->handle, zone->start + piece->offset - piece->lead + offset};
}
static inline assay_buffer assay_on_shelf(const assay_watch *watch, int64_t offset) {
    return (assay_buffer){watch->shelf.handle, offset};
}

/* Host memory that the backend has been told of. */
assay_status assay_image_reserve(assay_watch *watch, assay_array *image, int64_t bytes, assay_error *error);
void assay_image_release(assay_watch *watch, assay_array *image);

/* Fills `watch->image[slot]`. */
assay_status assay_image_draw(assay_watch *watch, assay_slot slot, const assay_piece *piece, bool with_elements,
                              assay_error *error);

#endif
