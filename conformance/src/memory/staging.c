#include "staging.h"
#include "expand.h"
#include "threads.h"
#include <assay/arithmetic.h>
#include <string.h>

/* A stray read of a float input finds NaN. What may be written has a guard that no NaN is. */
enum { NAN_BYTE = 0xff, INTEGER_BYTE = 0x7b, WRITABLE_BYTE = 0xa5 };

enum { TILING_STRETCH = 1 << 13 };

uint8_t assay_guard_byte(const assay_buffer_set *set, int number) {
    if (number == ASSAY_WORKSPACE || number == assay_result_number(set)) return WRITABLE_BYTE;
    const assay_format *format = assay_format_of(set->loaded.problem->tensor[number].dtype);
    if (!format->nan) return INTEGER_BYTE;
    return format->size == 1 ? (uint8_t)format->poison : NAN_BYTE;
}

void assay_pinned_free(const assay_device *device, assay_array *array) {
    if (array->data) assay_device_unpin(device, array->data);
    assay_array_free(array);
}

assay_status assay_pinned_reserve(const assay_device *device, assay_array *array, int64_t bytes, assay_error *error) {
    if (array->data && bytes <= array->capacity) return ASSAY_OK;
    assay_pinned_free(device, array);
    const int64_t room_to_grow = assay_min(bytes / 4, 1 << 21);
    ASSAY_TRY(assay_array_reserve(array, assay_max(bytes + room_to_grow, 1 << 18), error));
    assay_device_pin(device, array->data, array->capacity);
    return ASSAY_OK;
}

static bool is_one_value(const assay_tensor *table) { return assay_tensor_span(table) == 1; }

/* Elements that share memory hold equal values, so it does not matter which is written last. */
static void write_overlapping(const assay_tensor *box, const char *from, const assay_tensor *laid_out, char *to) {
    const int64_t size = assay_format_of(box->dtype)->size;
    for (int64_t n = 0; n < assay_elements(box); n++) {
        int64_t index[ASSAY_MAX_RANK];
        assay_tensor_index(box, n, index);
        const int64_t source = assay_tensor_offset(box, index);
        const int64_t target = assay_tensor_offset(laid_out, index);
        if (assay_is_half_byte(laid_out->dtype))
            assay_store(laid_out->dtype, to, target, assay_load(box->dtype, from, source));
        else memcpy(to + target * size, from + source * size, (size_t)size);
    }
}

/* Expands a packed box of the tensor on the host. */
static assay_status expand_box(assay_buffer_set *set, const assay_contents *contents, const assay_tensor *box,
                               const int64_t *first, const char **elements, assay_error *error) {
    ASSAY_TRY(assay_array_reserve(&set->box, assay_packed_bytes(box), error));
    assay_pattern pattern = assay_pattern_of(box, first, contents->map);
    pattern.table.handle = (void *)contents->values;
    pattern.tensor.handle = set->box.data;
    assay_expand(&pattern);
    *elements = set->box.data;
    return ASSAY_OK;
}

static assay_status draw_elements(assay_buffer_set *set, const assay_contents *contents, const assay_piece *piece,
                                  char *to, assay_error *error) {
    assay_tensor box = contents->table;
    memcpy(box.length, piece->tensor.length, sizeof box.length);
    const char *from = contents->values;
    if (!contents->map) {
        from += assay_tensor_offset(&contents->table, piece->first) * assay_format_of(box.dtype)->size;
    } else if (is_one_value(&contents->table) && assay_elements(&contents->table) > 1) {
        memset(box.stride, 0, sizeof box.stride);
    } else {
        assay_tensor_pack(&box, NULL);
        ASSAY_TRY(expand_box(set, contents, &box, piece->first, &from, error));
    }
    if (!assay_tensor_overlaps(&piece->tensor)) return assay_tensor_copy(&box, from, &piece->tensor, to, error);
    write_overlapping(&box, from, &piece->tensor, to);
    return ASSAY_OK;
}

typedef struct {
    const assay_problem *problem;
    assay_slot slot;
    assay_tensor packed;
    const char *from;
    char *to;
} tiling;

static void tile_scales(void *context, int64_t start, int64_t count) {
    const tiling *t = context;
    const int64_t size = assay_format_of(t->packed.dtype)->size;
    const assay_block_size block = assay_block_of(t->problem, t->slot);
    for (int64_t n = start; n < start + count; n++) {
        int64_t index[ASSAY_MAX_RANK];
        assay_tensor_index(&t->packed, n, index);
        index[t->packed.rank - 2] *= block.rows;
        index[t->packed.rank - 1] *= block.columns;
        memcpy(t->to + assay_companion_offset(t->problem, t->slot, index) * size, t->from + n * size, (size_t)size);
    }
}

/* The padding of the tiles is zeros. */
static assay_status draw_tiled(assay_buffer_set *set, assay_slot slot, const assay_piece *piece, char *to,
                               assay_error *error) {
    const assay_contents *contents = &set->loaded.contents[slot];
    tiling t = {set->loaded.problem, slot, set->loaded.problem->tensor[slot], contents->values, to};
    assay_tensor_pack(&t.packed, NULL);
    if (contents->map) ASSAY_TRY(expand_box(set, contents, &t.packed, NULL, &t.from, error));
    assay_fill_bytes(to, 0, piece->bytes);
    assay_for_each_stretch(assay_elements(&t.packed), TILING_STRETCH, tile_scales, &t);
    return ASSAY_OK;
}

assay_status assay_draw_image(assay_buffer_set *set, int number, const assay_piece *piece, bool with_elements,
                              assay_error *error) {
    assay_tensor_buffer *buffer = &set->buffer[number];
    ASSAY_TRY(assay_pinned_reserve(&set->device, &buffer->image, assay_image_bytes(piece), error));
    char *image = buffer->image.data;
    const uint8_t guard = assay_guard_byte(set, number);
    const int64_t with_gaps = assay_fills_its_bytes(&piece->tensor) ? 0 : piece->bytes;
    assay_fill_bytes(image, guard, piece->before + with_gaps);
    assay_fill_bytes(image + piece->before + piece->bytes, guard, piece->after);
    buffer->image_is_whole = buffer->memory.pieces == 1;
    if (!with_elements) return ASSAY_OK;
    if (assay_is_tiled(set->loaded.problem, (assay_slot)number))
        return draw_tiled(set, (assay_slot)number, piece, image + piece->before, error);
    return draw_elements(set, &set->loaded.contents[number], piece, image + piece->before, error);
}

assay_tensor assay_device_table(const assay_buffer_set *set, int number) {
    int order[ASSAY_MAX_RANK];
    assay_tensor_order(&set->loaded.problem->tensor[number], order);
    assay_tensor table = set->loaded.contents[number].table;
    assay_tensor_pack(&table, order);
    return table;
}

/* The axis along which a packed tensor's elements are adjacent. */
static int adjacent_axis(const assay_tensor *tensor) {
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->stride[axis] == 1 && tensor->length[axis] > 1) return axis;
    return 0;
}

bool assay_has_device_pattern(const assay_buffer_set *set, int number) {
    const assay_tensor *tensor = &set->loaded.problem->tensor[number];
    if (!assay_is_half_byte(tensor->dtype)) return true;
    const int axis = adjacent_axis(tensor);
    const assay_axis_map *map = &set->loaded.contents[number].map[axis];
    /* A staggered window's unit is along another axis. */
    const int64_t unit = map->kind == ASSAY_AXIS_STAGGERED ? 0 : map->unit;
    const bool keeps_pairs = (tensor->length[axis] | map->size | unit | map->start | map->extra) % 2 == 0;
    return keeps_pairs && !map->rotates && number != assay_result_number(set);
}

/* Turns a pattern of half bytes into one of bytes, which have two of them each. */
static void join_pairs(assay_pattern *pattern, int axis) {
    assay_axis_map *map = &pattern->map[axis];
    pattern->length[axis] /= 2;
    map->size /= 2;
    map->start /= 2;
    map->extra /= 2;
    if (map->kind != ASSAY_AXIS_STAGGERED) map->unit /= 2;
    for (assay_axis_map *other = pattern->map; other < pattern->map + pattern->rank; other++)
        if (other->kind == ASSAY_AXIS_STAGGERED && other->steering == axis) other->unit /= 2;
}

assay_pattern assay_device_pattern(const assay_buffer_set *set, int number) {
    const assay_tensor *tensor = &set->loaded.problem->tensor[number];
    assay_pattern pattern = assay_pattern_of(tensor, NULL, set->loaded.contents[number].map);
    assay_tensor_order(tensor, pattern.order);
    if (assay_is_half_byte(tensor->dtype)) join_pairs(&pattern, adjacent_axis(tensor));
    pattern.tensor = assay_buffer_at(&set->buffer[number].memory, 0);
    pattern.table = assay_buffer_at(&set->buffer[number].table, 0);
    return pattern;
}
