/* What a judge keeps from one variant to the next. */
#ifndef ASSAY_STATE_H
#define ASSAY_STATE_H

#include "../assess/compare.h"
#include "../data/store.h"

/* How the last result on one set of data compared. Most variants give the same bytes, and need no comparing. */
typedef struct {
    uint64_t identity; /* of the data; 0 for none */
    assay_tolerance tolerance;
    bool is_measured;
    assay_comparison comparison;
} assay_last_comparison;

typedef struct {
    bool is_shared, is_held;
    int lock_file;
} assay_turn;

typedef struct assay_executor assay_executor;

struct assay_judge {
    const assay_executor *executor; /* NULL to run the backend */
    assay_buffer_set buffers;
    assay_turn turn;
    assay_data_store store;
    assay_last_comparison last[ASSAY_STORED_DATA]; /* beside the store's entries */
    assay_progress own_progress;                   /* if the caller gave none */
};

#endif
