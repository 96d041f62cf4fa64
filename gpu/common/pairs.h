/* Copying and comparing several stretches of device memory in one launch, on the default stream. */
#ifndef GPU_PAIRS_H
#define GPU_PAIRS_H

#include <assay/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With `same`, which the device can address, clears the entry of each pair that differs. Without it, copies. */
void launch_pairs(const assay_pair *pairs, int count, bool *same);

#ifdef __cplusplus
}
#endif

#endif
