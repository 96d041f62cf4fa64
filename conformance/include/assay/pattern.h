/* A large tensor whose elements are copies from a small table. Assay's large test data has this form, so a backend's
 * memory can write such a tensor, and compare one, with only the table crossing to the device.
 *
 * Each axis maps the tensor's index to the table's. `assay_pattern_run_at` is the whole definition, and compiles as
 * CUDA too. A backend needs this header only for the optional entries `expand` and `compare_pattern` of its memory.
 */
#ifndef ASSAY_PATTERN_H
#define ASSAY_PATTERN_H

#include <assay/backend.h>

#ifdef __CUDACC__
#define ASSAY_HOST_DEVICE __host__ __device__
#else
#define ASSAY_HOST_DEVICE
#endif

typedef enum {
    /* The table's index is the tensor's. */
    ASSAY_AXIS_SAME,
    /* The table is laid down over and over, each time rotated by a random number of `unit`s, but for the first.
     * With `parts`, each `extra` indices of the tensor do that alike, with their own part of the table. */
    ASSAY_AXIS_ROTATED,
    /* At `start`, the table's next `unit` indices are repeated until they fill `extra` more. A negative `extra`
     * skips that many. */
    ASSAY_AXIS_REPEATED,
    /* The table lies at `start`, with zeros before and after it. */
    ASSAY_AXIS_WINDOW,
    /* The table is laid down over and over, and is zero outside a window of its own size. The window moves evenly
     * from 0 to `extra` over `steps` steps, one for each `unit` indices of the axis `steering`. It starts at a multiple
     * of `start`. */
    ASSAY_AXIS_STAGGERED,
} assay_axis_kind;

typedef struct {
    assay_axis_kind kind;
    int steering;
    bool cancels; /* the repeats take random signs, in pairs that are opposite */
    bool rotates; /* each repeat is rotated by a random number of indices */
    int64_t size; /* the table's length */
    int64_t unit, start, extra, steps, parts;
    uint64_t key; /* of the random numbers */
} assay_axis_map;

/* The tensor and the table are both packed, with their axes in `order` from the slowest to the fastest. */
struct assay_pattern {
    assay_buffer tensor, table;
    int64_t element_bytes;
    bool integer;
    int rank;
    int order[ASSAY_MAX_RANK];
    int64_t first[ASSAY_MAX_RANK], length[ASSAY_MAX_RANK]; /* the box of the large tensor that `tensor` holds */
    assay_axis_map map[ASSAY_MAX_RANK];
};

/* Adjacent elements of the tensor that are `sign` times adjacent elements of the table. */
typedef struct {
    int64_t offset, count;
    int sign; /* 1, -1 or 0 */
} assay_pattern_run;

/* The finaliser of SplitMix64. */
ASSAY_HOST_DEVICE static inline uint64_t assay_pattern_mix(uint64_t key, int64_t number) {
    uint64_t z = key + (uint64_t)number * UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

ASSAY_HOST_DEVICE static inline assay_pattern_run assay_run_of(int64_t offset, int64_t count, int sign) {
    const assay_pattern_run run = {offset, count, sign};
    return run;
}

/* A random number from 0 to before `choices`, which is under 2^32. */
ASSAY_HOST_DEVICE static inline int64_t assay_pattern_draw(uint64_t key, int64_t number, int64_t choices) {
    return (int64_t)((assay_pattern_mix(key, number) >> 32) * (uint64_t)choices >> 32);
}

/* The run at `within` of a stretch of `size` indices that is rotated by less than its size. */
ASSAY_HOST_DEVICE static inline assay_pattern_run assay_wrapping_run(int64_t size, int64_t rotation, int64_t within) {
    const int64_t rotated = within + rotation;
    return rotated >= size ? assay_run_of(rotated - size, size - within, 1) : assay_run_of(rotated, size - rotated, 1);
}

ASSAY_HOST_DEVICE static inline assay_pattern_run assay_rotated_run(const assay_axis_map *map, int64_t i) {
    const int64_t size = map->parts ? map->size / map->parts : map->size;
    const int64_t part = map->parts ? i / map->extra : 0;
    const int64_t in_part = i - part * map->extra;
    const int64_t turn = in_part / size;
    const int64_t within = in_part - turn * size;
    const int64_t rotation = turn == 0 ? 0 : assay_pattern_draw(map->key, turn, size / map->unit) * map->unit;
    assay_pattern_run run = assay_wrapping_run(size, rotation, within);
    run.offset += part * size;
    if (map->parts && run.count > map->extra - in_part) run.count = map->extra - in_part;
    return run;
}

/* A repeat and its mirror image add the same number to `*pair_key`, and have opposite signs. */
ASSAY_HOST_DEVICE static inline assay_pattern_run assay_repeated_run(const assay_axis_map *map, int64_t i,
                                                                     uint64_t *pair_key) {
    if (i < map->start) return assay_run_of(i, map->start - i, 1);
    if (i - map->start >= map->extra) return assay_run_of(i - map->extra, map->size - (i - map->extra), 1);
    const int64_t repeat = (i - map->start) / map->unit;
    const int64_t within = i - map->start - repeat * map->unit;
    const int64_t rotation = map->rotates ? assay_pattern_draw(~map->key, repeat, map->unit) : 0;
    assay_pattern_run run = assay_wrapping_run(map->unit, rotation, within);
    run.offset += map->start;
    if (!map->cancels) return run;
    const int64_t mirror = map->extra / map->unit - 1 - repeat;
    *pair_key += assay_pattern_mix(map->key, repeat < mirror ? repeat : mirror);
    run.sign = repeat < mirror ? 1 : -1;
    return run;
}

/* `origin` is an index of the tensor that has the table's index 0. */
ASSAY_HOST_DEVICE static inline assay_pattern_run assay_window_run(int64_t size, int64_t start, int64_t origin,
                                                                   int64_t i) {
    if (i < start) return assay_run_of(0, start - i, 0);
    if (i >= start + size) return assay_run_of(0, INT64_MAX, 0);
    const int64_t offset = (i - origin) % size;
    const int64_t left = start + size - i;
    return assay_run_of(offset, left < size - offset ? left : size - offset, 1);
}

ASSAY_HOST_DEVICE static inline assay_pattern_run assay_axis_run(const assay_axis_map *map, const int64_t *index,
                                                                 int axis, uint64_t *pair_key) {
    const int64_t i = index[axis];
    switch (map->kind) {
    case ASSAY_AXIS_ROTATED: return assay_rotated_run(map, i);
    case ASSAY_AXIS_REPEATED: return assay_repeated_run(map, i, pair_key);
    case ASSAY_AXIS_WINDOW: return assay_window_run(map->size, map->start, map->start, i);
    case ASSAY_AXIS_STAGGERED: {
        const int64_t step = index[map->steering] / map->unit % map->steps;
        const int64_t start = step * (map->extra / map->start) / (map->steps - 1) * map->start;
        return assay_window_run(map->size, start, 0, i);
    }
    case ASSAY_AXIS_SAME: break;
    }
    return assay_run_of(i, map->size - i, 1);
}

/* The run that starts at the tensor's element number `n`. */
ASSAY_HOST_DEVICE static inline assay_pattern_run assay_pattern_run_at(const assay_pattern *pattern, int64_t n) {
    int64_t index[ASSAY_MAX_RANK];
    for (int i = pattern->rank - 1; i >= 0; i--) {
        const int axis = pattern->order[i];
        const int64_t outer = n / pattern->length[axis];
        index[axis] = pattern->first[axis] + n - outer * pattern->length[axis];
        n = outer;
    }
    assay_pattern_run run = {0, 1, 1};
    int64_t stride = 1;
    uint64_t pair_key = 0;
    bool is_adjacent = true; /* every faster axis is the table's own, whole */
    for (int i = pattern->rank - 1; i >= 0; i--) {
        const int axis = pattern->order[i];
        const assay_axis_map *map = &pattern->map[axis];
        const assay_pattern_run along = assay_axis_run(map, index, axis, &pair_key);
        if (is_adjacent) {
            const int64_t left = pattern->first[axis] + pattern->length[axis] - index[axis];
            run.count += ((along.count < left ? along.count : left) - 1) * stride;
            is_adjacent = map->kind == ASSAY_AXIS_SAME && pattern->length[axis] == map->size;
        }
        run.offset += along.offset * stride;
        run.sign *= along.sign;
        stride *= map->size;
    }
    if (pair_key != 0 && assay_pattern_mix(pair_key, 0) & 1) run.sign = -run.sign;
    return run;
}

/* Bits above the element's size mean nothing. A zero keeps its code, since that of minus zero may be NaN. */
ASSAY_HOST_DEVICE static inline uint64_t assay_negated_bits(uint64_t bits, int64_t bytes, bool is_integer) {
    const uint64_t sign_bit = UINT64_C(1) << (8 * bytes - 1);
    if (is_integer) return 0 - bits;
    return bits & (sign_bit - 1) ? bits ^ sign_bit : bits;
}

/* The bits of the tensor's element, from those of the table's. */
ASSAY_HOST_DEVICE static inline uint64_t assay_pattern_element(const assay_pattern *pattern, uint64_t bits, int sign) {
    if (sign >= 0) return sign == 0 ? 0 : bits;
    return assay_negated_bits(bits, pattern->element_bytes, pattern->integer);
}

#endif
