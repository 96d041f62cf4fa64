/* What every CUDA backend needs: a device, its memory, and its errors. */
#ifndef GPU_DEVICE_H
#define GPU_DEVICE_H

#include "numbers.h"
#include <cuda_runtime_api.h>
#include <library_types.h>

/* Writes, fills and copies are queued on the default stream. Work on another must wait for them. */
extern const assay_memory cuda_memory;

assay_status cuda_open(int worker, assay_environment *environment, assay_error *error);

/* Waits for every stream, and reports a failed launch or kernel. */
assay_status cuda_wait(assay_error *error);

/* Such as 90 for an H100. */
int cuda_capability(void);

cudaDataType_t cuda_type(assay_dtype dtype);

#endif
