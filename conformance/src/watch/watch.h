/* The watch on every execution: guarded buffers going in, and proof that only the result changed coming out. */
#ifndef ASSAY_WATCH_H
#define ASSAY_WATCH_H

#include "host.h"
#include "shelf.h"
#include "zone.h"

enum { ASSAY_WORKSPACE = ASSAY_SLOTS, ASSAY_ZONES };

/* Where a tensor's elements come from, and where the result's go. `data` is laid out as `piece->tensor`. */
typedef struct {
    assay_status (*render)(void *context, assay_slot slot, const assay_piece *piece, void *data, assay_error *error);
    assay_status (*receive)(void *context, const assay_piece *piece, const void *data, assay_error *error);
    void *context;
    uint64_t identity; /* equal only for equal contents; not 0 */
} assay_contents;

typedef struct {
    assay_device device;
    assay_zone zone[ASSAY_ZONES];
    assay_array image[ASSAY_SLOTS], readback; /* an image is a piece with its guards, as it is written */
    bool is_drawn[ASSAY_SLOTS];               /* the image is that of the whole zone, as last loaded */
    uint64_t holds[ASSAY_ZONES];              /* the identity of each zone that was last found intact; else 0 */
    assay_shelf shelf;
    assay_problem shelved_for;
    int64_t shelved[ASSAY_ZONES]; /* where the shelf has what each zone was loaded with; else 0 */
    const assay_problem *problem;
    assay_contents contents;
    assay_buffers buffers;
} assay_watch;

/* Bit z of `flushed` gives zone z that placement; the others are guarded. */
assay_status assay_watch_load(assay_watch *watch, const assay_problem *problem, assay_contents contents,
                              int64_t workspace, assay_placement placement, unsigned flushed, assay_error *error);

/* After the run: hands the result over, or fills in a `memory` verdict. If `*repeats` is set, a result with the very
 * bytes of the last one that was handed over for these contents may stay where it is, and `*repeats` then stays set. */
assay_status assay_watch_collect(assay_watch *watch, bool *repeats, assay_verdict *verdict, assay_error *error);

/* Hands over a result that stayed. */
assay_status assay_watch_fetch(assay_watch *watch, assay_verdict *verdict, assay_error *error);

/* Whether the backend's memory still answers. */
bool assay_watch_responds(assay_watch *watch);

static inline bool assay_uses_zone(const assay_problem *problem, int zone) {
    return zone == ASSAY_WORKSPACE || assay_uses(problem, (assay_slot)zone);
}
const char *assay_zone_name(const assay_problem *problem, int zone);

/* Frees the zones above `bytes`; with 0, everything. */
void assay_watch_trim(assay_watch *watch, int64_t bytes);

#endif
