#include "host.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20, HUGE_PAGE = 2 * MEGABYTE };

/* The number after `key` in a file of the kernel's. */
static int64_t read_figure(const char *path, const char *key, int64_t otherwise) {
    FILE *file = fopen(path, "re");
    char line[256], *end;
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        const int64_t figure = strtoll(line + strlen(key), &end, 10);
        if (end != line + strlen(key)) otherwise = figure;
        break;
    }
    if (file) fclose(file);
    return otherwise;
}

int64_t assay_host_available(void) {
    const int64_t system = assay_saturating_mul(read_figure("/proc/meminfo", "MemAvailable:", INT64_MAX), 1024);
    return assay_min(system, read_figure("/sys/fs/cgroup/memory.max", "", INT64_MAX) -
                                 read_figure("/sys/fs/cgroup/memory.stat", "anon ", 0));
}

assay_status assay_host_require(int64_t bytes, assay_error *error) {
    const int64_t available = bytes < INT64_C(32) * MEGABYTE ? INT64_MAX : assay_host_available();
    if (bytes <= available - available / 8 - INT64_C(128) * MEGABYTE) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "needs %s MB more host memory, and %s MB are free",
                      assay_commas(bytes / MEGABYTE).text, assay_commas(available / MEGABYTE).text);
}

/* With no source, writes zeros. */
static void *split_copy(void *to, const void *from, int64_t bytes) {
    if (bytes < MEGABYTE) return from ? memcpy(to, from, (size_t)bytes) : memset(to, 0, (size_t)bytes);
#pragma omp parallel for
    for (int64_t at = 0; at < bytes; at += MEGABYTE / 4)
        if (from) memcpy((char *)to + at, (const char *)from + at, (size_t)assay_min(MEGABYTE / 4, bytes - at));
        else memset((char *)to + at, 0, (size_t)assay_min(MEGABYTE / 4, bytes - at));
    return to;
}

/* Touched at once, so that the next look at the free memory counts it. */
static void populate(void *data, int64_t bytes) {
    if (bytes < HUGE_PAGE) return;
    madvise(data, (size_t)bytes, MADV_HUGEPAGE);
    split_copy(data, NULL, bytes);
}

assay_status assay_array_reserve(assay_array *array, int64_t bytes, assay_error *error) {
    if (bytes <= array->capacity && array->data) return ASSAY_OK;
    assay_array_free(array);
    ASSAY_TRY(assay_host_require(bytes, error));
    const int64_t alignment = bytes < HUGE_PAGE ? 4096 : HUGE_PAGE,
                  capacity = assay_round_up(assay_max(bytes, 1), alignment);
    array->data = aligned_alloc((size_t)alignment, (size_t)capacity);
    if (!array->data)
        return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "cannot allocate %s bytes of host memory", assay_commas(bytes).text);
    array->capacity = capacity;
    populate(array->data, capacity);
    return ASSAY_OK;
}

void assay_array_free(assay_array *array) {
    free(array->data);
    *array = (assay_array){0};
}

bool assay_same_bytes(const void *a, const void *b, int64_t bytes) {
    if (bytes < MEGABYTE) return memcmp(a, b, (size_t)bytes) == 0;
    bool same = true;
#pragma omp parallel for reduction(&& : same)
    for (int64_t at = 0; at < bytes; at += MEGABYTE / 8)
        same = same &&
               memcmp((const char *)a + at, (const char *)b + at, (size_t)assay_min(MEGABYTE / 8, bytes - at)) == 0;
    return same;
}

static assay_status host_write(void *context, assay_buffer to, const void *from, int64_t bytes, assay_error *error) {
    (void)context, (void)error;
    split_copy(assay_address(to), from, bytes);
    return ASSAY_OK;
}

static assay_status host_read(void *context, assay_buffer from, void *to, int64_t bytes, assay_error *error) {
    (void)context, (void)error;
    split_copy(to, assay_address(from), bytes);
    return ASSAY_OK;
}

static assay_status host_fill(void *context, assay_buffer to, uint8_t byte, int64_t bytes, assay_error *error) {
    (void)context, (void)error;
    memset((char *)to.handle + to.offset, byte, (size_t)bytes);
    return ASSAY_OK;
}

static assay_status host_copy(void *context, const assay_pair *pairs, int count, assay_error *error) {
    (void)context, (void)error;
    for (int i = 0; i < count; i++)
        split_copy(assay_address(pairs[i].to), assay_address(pairs[i].from), pairs[i].bytes);
    return ASSAY_OK;
}

static assay_status host_compare(void *context, const assay_pair *pairs, int count, bool *same, assay_error *error) {
    (void)context, (void)error;
    for (int i = 0; i < count; i++)
        same[i] = assay_same_bytes(assay_address(pairs[i].to), assay_address(pairs[i].from), pairs[i].bytes);
    return ASSAY_OK;
}

static assay_status host_reserve(void *context, int64_t bytes, void **handle, assay_error *error) {
    (void)context;
    *handle = mmap(NULL, (size_t)bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*handle != MAP_FAILED) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "cannot reserve %s MB of addresses", assay_commas(bytes / MEGABYTE).text);
}

static void host_free(void *context, void *handle, int64_t bytes) {
    (void)context;
    munmap(handle, (size_t)bytes);
}

static int64_t host_page_size(void *context) {
    (void)context;
    return sysconf(_SC_PAGESIZE);
}

static assay_status host_map(void *context, assay_buffer at, int64_t bytes, assay_error *error) {
    (void)context;
    ASSAY_TRY(assay_host_require(bytes, error));
    if (mprotect(assay_address(at), (size_t)bytes, PROT_READ | PROT_WRITE) != 0)
        return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "cannot map %s bytes of host memory", assay_commas(bytes).text);
    populate(assay_address(at), bytes);
    return ASSAY_OK;
}

const assay_memory assay_host_memory = {
    .write = host_write,
    .read = host_read,
    .fill = host_fill,
    .allocate = host_reserve,
    .free = host_free,
    .page_size = host_page_size,
    .map = host_map,
    .copy = host_copy,
    .compare = host_compare,
};
